//! People's answers to one of two questions about a sentence.

use std::{collections::HashMap, sync::Arc};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Attribute, AttributeKind, Catalogue, Entry, Fingerprint, Item, Value, Wording};
use whyso_narrators::description;

use crate::item_text::Fields;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "JudgeTask")]
pub enum Task {
    /// Does the sentence fit the item?
    Match,
    /// Does the sentence read well?
    Readability,
}

impl Task {
    pub const ALL: [Self; 2] = [Self::Match, Self::Readability];

    pub fn name(self) -> &'static str {
        match self {
            Self::Match => "match",
            Self::Readability => "readability",
        }
    }

    /// As it reads in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Match => "fit",
            Self::Readability => "readability",
        }
    }
}

/// Labels are split by a hash of the sentence. So no sentence is in two parts, and none changes
/// its part when rows are added, sorted or split between files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Two fifths.
    Training,
    /// A tenth, which chooses the epoch or the penalty.
    Validation,
    /// Half, on which nothing is fitted or chosen.
    HeldOut,
}

impl Part {
    pub fn of(sentence: &str) -> Self {
        match Fingerprint::new("narrative-labels").with(sentence).bytes() {
            [half, ..] if half % 2 == 1 => Self::HeldOut,
            [_, ..52, ..] => Self::Validation,
            _ => Self::Training,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// Without "Because you watched".
    pub text: String,
    /// For fit only.
    pub item: Option<Item>,
    pub yes: bool,
}

impl Label {
    pub fn part(&self) -> Part {
        Part::of(&self.text)
    }
}

#[derive(Clone, Debug)]
pub struct Labels {
    pub task: Task,
    /// The items that the rows describe.
    pub catalogue: Arc<Catalogue>,
    pub rows: Vec<Label>,
}

impl Labels {
    /// Each row is a sentence, its item's fields if the task has items, and the answer.
    pub fn new(task: Task, rows: Vec<(String, Option<Fields>, bool)>, wording: Wording) -> Self {
        let attributes = attributes(rows.iter().filter_map(|(_, fields, _)| fields.as_ref()));
        let (mut entries, mut places) = (Vec::new(), HashMap::new());
        let mut place = |fields: Fields| {
            *places.entry(fields).or_insert_with_key(|fields| {
                let values = attributes.iter().map(|attribute| value(fields, attribute)).collect();
                entries.push(Entry { id: entries.len().to_string(), title: None, values });
                entries.len() as Item - 1
            })
        };
        let label = |(text, fields, yes): (String, Option<Fields>, bool)| Label {
            text: description(&text, &wording.verb),
            item: fields.map(&mut place),
            yes,
        };
        let rows = rows.into_iter().map(label).collect();
        Self { task, catalogue: Arc::new(Catalogue { attributes, entries, wording }), rows }
    }

    pub fn of(&self, part: Part) -> impl Iterator<Item = &Label> {
        self.rows.iter().filter(move |row| row.part() == part)
    }
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// In order of first appearance. An attribute is numeric if all its values are.
fn attributes<'a>(items: impl Iterator<Item = &'a Fields>) -> Vec<Attribute> {
    let mut attributes: Vec<Attribute> = Vec::new();
    for (name, text) in items.flatten() {
        let at = attributes.iter().position(|known| known.name == *name).unwrap_or_else(|| {
            let kind = if name.contains("year") { AttributeKind::Year } else { AttributeKind::Number };
            attributes.push(Attribute { name: name.clone(), kind });
            attributes.len() - 1
        });
        if number(text).is_none() {
            attributes[at].kind = AttributeKind::Labels;
        }
    }
    attributes
}

fn value(fields: &Fields, attribute: &Attribute) -> Value {
    let Some((_, text)) = fields.iter().find(|(name, _)| *name == attribute.name) else { return Value::Missing };
    match number(text).filter(|_| attribute.kind != AttributeKind::Labels) {
        Some(number) => Value::Number(number),
        None => Value::Labels(
            text.split([',', '|']).map(str::trim).filter(|label| !label.is_empty()).map(Into::into).collect(),
        ),
    }
}
