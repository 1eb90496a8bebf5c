//! Whether texts show the concepts that they are meant to, and whether counterfactuals are plausible.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde_json::json;
use whyso_core::{Fingerprint, Result};
use whyso_study::{Item, Passage, Question, Side};

use super::Source;

/// Each concept's value, where it is known.
type Values = BTreeMap<String, Option<String>>;

#[derive(Deserialize)]
struct Edit {
    case: String,
    concept: String,
    from: String,
    to: String,
    text: Option<String>,
    counterfactual: Option<String>,
    concepts: Values,
    concepts_after: Values,
}

/// The edits of one text are not independent.
fn origin(text: &str) -> String {
    Fingerprint::new("text").with(text).finish()[..12].into()
}

fn words(name: &str) -> String {
    name.replace('_', " ")
}

pub(super) fn concept(source: &Source<'_>) -> Result<Vec<Item>> {
    let (edits, mut seen, mut pool) = (source.rows::<Edit>("edits")?, HashSet::new(), Vec::new());
    for (_, edit) in &edits {
        let Some(original) = &edit.text else { continue };
        let texts = [(Some(original), &edit.concepts), (edit.counterfactual.as_ref(), &edit.concepts_after)];
        for (text, values) in texts.into_iter().filter_map(|(text, values)| Some((text?, values))) {
            for (name, value) in values.iter().filter_map(|(name, value)| Some((name, value.as_ref()?))) {
                if seen.insert((text, name)) {
                    let context = vec![Passage::new("Concept", format!("{}: {}", words(name), words(value)))];
                    let item = Item::new(Question::Concept, &origin(original), context, vec![Side::new(name, text)]);
                    pool.push(item.recording(json!({ "case": edit.case, "concept": name, "value": value })));
                }
            }
        }
    }
    Ok(pool)
}

pub(super) fn plausible(source: &Source<'_>) -> Result<Vec<Item>> {
    let item = |(_, edit): (u32, Edit)| {
        let (original, changed) = (edit.text?, edit.counterfactual?);
        let change = format!("{}: from {} to {}", words(&edit.concept), words(&edit.from), words(&edit.to));
        let context = vec![Passage::new("Original text", &original), Passage::new("What was changed", change)];
        let item = Item::new(Question::Plausible, &origin(&original), context, vec![Side::new(&edit.concept, changed)]);
        Some(item.recording(json!({ "case": edit.case, "concept": edit.concept, "from": edit.from, "to": edit.to })))
    };
    Ok(source.rows("edits")?.into_iter().filter_map(item).collect())
}
