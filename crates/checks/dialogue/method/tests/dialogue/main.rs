//! The dialogue check on made-up dialogues whose truth is known.

mod intervals;
mod pair_encoder;
mod titles;
mod training;
mod turns;

use std::sync::Arc;

use whyso_core::{Dialogue, Experiment, Finding, NoCache, Observations, Role, Seed, Silent, Summary, Utterance};
use whyso_dialogue::{Alignment, Annotator, Taxonomy, Titles};

/// The seeker speaks before each of the recommender's turns, which are given with their labels.
fn dialogue(id: usize, turns: impl IntoIterator<Item = (String, &'static str)>) -> Dialogue {
    let mut dialogue = Dialogue { id: id.to_string(), turns: Vec::new() };
    for (text, label) in turns {
        dialogue.push(Role::User, Utterance { text: "Go on".into(), ..Utterance::default() });
        dialogue.push(Role::Assistant, Utterance { text, label: Some(label.into()), titles: Vec::new() });
    }
    dialogue
}

fn check(labelled: Vec<Dialogue>, dialogues: Vec<Dialogue>) -> Alignment {
    Alignment {
        audited: (0..dialogues.len()).collect(),
        taxonomy: Taxonomy::fitting(&labelled),
        titles: Titles::named_in(dialogues.iter()),
        labelled: Arc::new(labelled),
        dialogues: Arc::new(dialogues),
        annotator: Annotator::TfIdf,
        teaching: String::new(),
        hard_negatives: true,
        pair_encoder: None,
        responders: Vec::new(),
        context_turns: None,
        preferences: Default::default(),
        corrections: Vec::new(),
    }
}

fn run(check: &Alignment) -> Vec<Finding> {
    let (seed, mut all) = (Seed::new(1), Observations::default());
    let shared = check.prepare(&NoCache, seed, &Silent).unwrap();
    for case in check.cases() {
        let observed = check.observe(&shared, &case, seed.child(&case)).unwrap();
        all.push(&observed.source, observed.observations);
    }
    Alignment::summarise(&all, seed)
}

#[track_caller]
fn found<'a>(findings: &'a [Finding], metric: &str, group: Option<&str>) -> &'a Summary {
    &findings
        .iter()
        .find(|found| found.series.metric == metric && found.series.group.as_deref() == group)
        .unwrap()
        .summary
}
