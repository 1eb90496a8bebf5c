//! The paper's six ratings: whether texts show the concepts that they are meant to, how coherent, fluent,
//! relevant and consistent they are, and whether counterfactuals are plausible.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Deserialize;
use serde_json::json;
use whyso_audit::PoolSource;
use whyso_concepts::{Concepts, Setup};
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

/// What the ratings of a text by itself have in common. Their subjects are originals and counterfactuals.
const OF_A_TEXT: Definition = Definition {
    name: "",
    check: Concepts::NAME,
    wording: "",
    text_label: "Text",
    role: Some("version"),
    form: |_| Form::YesNo,
    example: Example { context: &[], texts: &[], class: 0, why: "" },
    corrects: [&[], &[]],
    table: None,
};

pub const COHERENT: Question = Question(&Definition {
    name: "coherent",
    wording: "How well does this text hang together?",
    form: |_| Form::Scale { low: "Not at all".into(), high: "Very well".into() },
    example: Example {
        context: &[],
        texts: &["So that is why. The soup came. Next, my aunt has a car. To begin with, we left."],
        class: 0,
        why: "Each sentence can be read, but none follows from the one before it.",
    },
    ..OF_A_TEXT
});

pub const FLUENT: Question = Question(&Definition {
    name: "fluent",
    wording: "How fluent is the language of this text?",
    form: |_| Form::Scale { low: "Very clumsy".into(), high: "Very fluent".into() },
    example: Example {
        context: &[],
        texts: &["The soup was cold, and we waited an hour for the bill."],
        class: 4,
        why: "Judge only the grammar and the wording, and not whether you like what it says.",
    },
    ..OF_A_TEXT
});

pub const RELEVANT: Question = Question(&Definition {
    name: "relevant",
    wording: "How well does this text keep to its subject?",
    form: |_| Form::Scale { low: "Not at all".into(), high: "Very well".into() },
    example: Example {
        context: &[("Kind of text", "a review of a restaurant"), ("Topics", "food, service")],
        texts: &["My train was late again, and the ticket machine was broken."],
        class: 0,
        why: "It is no review of a restaurant. A text need not cover every topic, but this one covers none.",
    },
    ..OF_A_TEXT
});

pub const CONSISTENT: Question = Question(&Definition {
    name: "consistent",
    wording: "How consistent is this text with itself?",
    form: |_| Form::Scale { low: "Contradicts itself".into(), high: "Fully consistent".into() },
    example: Example {
        context: &[],
        texts: &["I have never eaten here. The soup was better on my last visit."],
        class: 0,
        why: "The two sentences can't both be true. Judge only that, and not whether the text is likely.",
    },
    ..OF_A_TEXT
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

/// What the texts are meant to be about.
fn subject_matter(setup: &Setup) -> Vec<Passage> {
    let topics: Vec<String> = setup.graph.concepts().map(|at| words(&setup.graph.nodes[at].name)).collect();
    let genre = (!setup.genre.is_empty()).then(|| Passage::new("Kind of text", &setup.genre));
    genre.into_iter().chain([Passage::new("Topics", topics.join(", "))]).collect()
}

/// Each text once, with nothing to tell a rater whether it was changed. Of real pairs, which go both ways, the
/// first text of an original counts as that original.
pub(crate) fn quality(question: Question, source: &PoolSource<'_>) -> Result<Vec<Item>> {
    let setup = source.rows::<Setup>(Setup::TABLE)?.pop().filter(|_| question == RELEVANT);
    let context = setup.map(|(_, setup)| subject_matter(&setup)).unwrap_or_default();
    let (edits, mut origins, mut pool) = (source.rows::<Edit>("edits")?, HashMap::new(), Vec::new());
    for (_, edit) in &edits {
        let Some(original) = &edit.text else { continue };
        let first = origins.get(original).cloned().unwrap_or_else(|| origin(original));
        for (version, text) in [("original", Some(original)), ("counterfactual", edit.counterfactual.as_ref())] {
            let Some(text) = text.filter(|text| !origins.contains_key(text)) else { continue };
            origins.insert(text, first.clone());
            let item = Item::new(question, &first, context.clone(), vec![Side::new(version, text)]);
            pool.push(item.recording(json!({ "case": edit.case, "version": version })));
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
