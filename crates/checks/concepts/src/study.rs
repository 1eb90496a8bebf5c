//! Whether texts show the concepts that they are meant to, and whether counterfactuals are plausible.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde_json::json;
use whyso_audit::PoolSource;
use whyso_concepts::Concepts;
use whyso_core::{Experiment, Fingerprint, Result};
use whyso_study::{Definition, Example, Form, Item, Passage, Question, Side};

pub const CONCEPT: Question = Question(&Definition {
    name: "concept",
    check: Concepts::NAME,
    wording: "Does this text show this concept?",
    text_label: "Text",
    role: Some("concept"),
    form: |_| Form::YesNo,
    example: Example {
        context: &[("Concept", "service: good")],
        texts: &["The soup was cold, but our waiter was quick and kind."],
        class: 0,
        why: "The text need not use the concept's own words. A quick, kind waiter is good service.",
    },
    corrects: [&[], &[]],
    table: None,
});

pub const PLAUSIBLE: Question = Question(&Definition {
    name: "plausible",
    check: Concepts::NAME,
    wording: "How plausible is the changed text?",
    text_label: "Changed text",
    role: Some("concept"),
    form: |_| Form::Scale { low: "Very implausible".into(), high: "Very plausible".into() },
    example: Example {
        context: &[
            ("Original text", "The soup was cold, so I sent it back."),
            ("What was changed", "food: from bad to good"),
        ],
        texts: &["The soup was perfect, so I sent it back."],
        class: 0,
        why: "A plausible text could have been written as it stands. Nobody sends soup back for being perfect.",
    },
    corrects: [&[], &[]],
    table: None,
});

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

pub(crate) fn concept(source: &PoolSource<'_>) -> Result<Vec<Item>> {
    let (edits, mut seen, mut pool) = (source.rows::<Edit>("edits")?, HashSet::new(), Vec::new());
    for (_, edit) in &edits {
        let Some(original) = &edit.text else { continue };
        let texts = [(Some(original), &edit.concepts), (edit.counterfactual.as_ref(), &edit.concepts_after)];
        for (text, values) in texts.into_iter().filter_map(|(text, values)| Some((text?, values))) {
            for (name, value) in values.iter().filter_map(|(name, value)| Some((name, value.as_ref()?))) {
                if seen.insert((text, name)) {
                    let context = vec![Passage::new("Concept", format!("{}: {}", words(name), words(value)))];
                    let item = Item::new(CONCEPT, &origin(original), context, vec![Side::new(name, text)]);
                    pool.push(item.recording(json!({ "case": edit.case, "concept": name, "value": value })));
                }
            }
        }
    }
    Ok(pool)
}

pub(crate) fn plausible(source: &PoolSource<'_>) -> Result<Vec<Item>> {
    let item = |(_, edit): (u32, Edit)| {
        let (original, changed) = (edit.text?, edit.counterfactual?);
        let change = format!("{}: from {} to {}", words(&edit.concept), words(&edit.from), words(&edit.to));
        let context = vec![Passage::new("Original text", &original), Passage::new("What was changed", change)];
        let item = Item::new(PLAUSIBLE, &origin(&original), context, vec![Side::new(&edit.concept, changed)]);
        Some(item.recording(json!({ "case": edit.case, "concept": edit.concept, "from": edit.from, "to": edit.to })))
    };
    Ok(source.rows("edits")?.into_iter().filter_map(item).collect())
}
