//! What a study can ask, in the words that raters read. Each check brings its own questions.

use std::{cmp::Ordering, ops::Deref, sync::OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use ts_rs::TS;

use crate::{Alternative, Form};

static ALL: OnceLock<Vec<Question>> = OnceLock::new();

/// It is stored, and compared, by its name.
#[derive(Clone, Copy, Debug, TS)]
#[ts(rename = "StudyQuestion", type = "string")]
pub struct Question(pub &'static Definition);

#[derive(Debug)]
pub struct Definition {
    pub name: &'static str,
    pub check: &'static str,
    pub wording: &'static str,
    /// What its text is called, unless it shows a pair.
    pub text_label: &'static str,
    /// What its sides are, such as "narrator". `None` where they are no systems, and each is met in only a few pairs.
    pub role: Option<&'static str>,
    /// Given the pool's alternatives.
    pub form: fn(Vec<Alternative>) -> Form,
    pub example: Example,
    /// The judged metrics that its answers correct, and those that rest on the same answers of the judge.
    pub corrects: [&'static [&'static str]; 2],
    pub table: Option<LabelTable>,
}

/// A made-up item whose answer is plain. That of a choice needs no texts.
#[derive(Debug)]
pub struct Example {
    /// Labels and texts.
    pub context: &'static [(&'static str, &'static str)],
    pub texts: &'static [&'static str],
    pub class: usize,
    pub why: &'static str,
}

/// A question's answers, in a form that a plan or a judge reads.
#[derive(Clone, Copy, Debug)]
pub struct LabelTable {
    pub name: &'static str,
    /// With spaces between.
    pub fields: &'static str,
    pub rows: LabelRows,
}

#[derive(Clone, Copy, Debug)]
pub enum LabelRows {
    /// One for each item, with the majority's `label`. An even split gives none.
    Majority,
    /// One for each rating, with its value from 0 to 1 in this field.
    Values(&'static str),
    /// One for each rating, with its answer in this field, and its `rater`.
    Answers(&'static str),
}

impl Question {
    /// Names the questions that stored studies and requests may hold. Only the first call counts.
    pub fn register(all: Vec<Self>) {
        ALL.get_or_init(|| all);
    }

    pub fn all() -> &'static [Self] {
        ALL.get().map_or(&[], Vec::as_slice)
    }

    /// The one whose answers make the table of this name.
    pub fn of_table(name: &str) -> Option<Self> {
        Self::all().iter().copied().find(|question| question.table.is_some_and(|table| table.name == name))
    }

    pub fn has_subjects(self) -> bool {
        self.role.is_some()
    }
}

impl Deref for Question {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        self.0
    }
}

impl PartialEq for Question {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Question {}

impl Ord for Question {
    fn cmp(&self, other: &Self) -> Ordering {
        let place = |question: &Self| (Self::all().iter().position(|known| known == question), question.0.name);
        place(self).cmp(&place(other))
    }
}

impl PartialOrd for Question {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Serialize for Question {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for Question {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let found = Self::all().iter().find(|question| question.name == name);
        found.copied().ok_or_else(|| de::Error::custom(format!("there is no question called {name}")))
    }
}

impl std::hash::Hash for Question {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
