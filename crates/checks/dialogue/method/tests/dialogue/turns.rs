use std::sync::Arc;

use whyso_core::{Dialogue, Experiment, NoCache, Role, Seed, Silent, Utterance};
use whyso_dialogue::{Alignment, Annotator, Recorded, ReplyRow, Respondent, TurnRow};

use crate::{check, dialogue};

fn said(text: &str, titles: &[&str]) -> Utterance {
    Utterance { text: text.into(), label: None, titles: titles.iter().map(|&title| title.into()).collect() }
}

fn exchange(id: &str, seeker: Utterance, recommender: Utterance) -> Dialogue {
    let mut dialogue = Dialogue { id: id.into(), turns: Vec::new() };
    dialogue.push(Role::User, seeker);
    dialogue.push(Role::Assistant, recommender);
    dialogue
}

/// Answers the first turn of dialogue "a".
fn answering(text: &str, check: Alignment) -> Alignment {
    let replies = Recorded([(("a".into(), 1), said(text, &[]))].into());
    Alignment { responders: vec![("system".into(), Respondent::Asked(Arc::new(replies)))], ..check }
}

fn rows(check: &Alignment, case: &str) -> (TurnRow, ReplyRow) {
    let seed = Seed::new(1);
    let records = check.observe(&check.prepare(&NoCache, seed, &Silent).unwrap(), case, seed).unwrap().records;
    (serde_json::from_str(&records[1].json).unwrap(), serde_json::from_str(&records[0].json).unwrap())
}

#[test]
fn titles_that_a_file_leaves_unmarked_still_count() {
    let all = vec![
        exchange("a", said("I loved \"Toy Story\"", &[]), said("See Heat", &["Heat"])),
        exchange("b", said("Hi", &[]), said("See \"Blade Runner\"", &[])),
    ];
    let check = answering("\"Toy Story\" is great, and so is \"Heat\"", check(Vec::new(), all));
    assert_eq!(rows(&check, "a:1").1.titles, ["Heat"]);
    assert_eq!(rows(&check, "b:1").0.titles, ["Blade Runner"]);
}

#[test]
fn a_sentence_may_end_inside_quotation_marks_or_asterisks() {
    for (text, sentences) in [
        ("You might like \"Heat.\" Have you seen it?", 2),
        ("**Great choice!** What else? (I wonder.) Tell me", 4),
        ("\"Mamma Mia!\" is fun, and so is \"Airplane!\" (1980).", 1),
    ] {
        let mut taught = dialogue(0, [(text.into(), "ask")]);
        taught.push(Role::Assistant, Utterance { label: Some("tell".into()), ..said("Indeed.", &[]) });
        let check = check(vec![taught], vec![exchange("a", said("Hi", &[]), said("Hello", &[]))]);
        assert_eq!(rows(&answering(text, check), "a:1").1.strategies.len(), sentences, "{text}");
    }
}

#[test]
fn the_annotator_abstains_where_it_cannot_read_the_sentence_that_leads() {
    let mut taught = dialogue(0, [("Hello there.".into(), "no_strategy")]);
    let question = Utterance { label: Some("opinion_inquiry".into()), ..said("Which kind do you like?", &[]) };
    taught.push(Role::Assistant, question);
    let strategy = |text: &str, annotator| {
        let check = check(vec![taught.clone()], vec![exchange("a", said("Hi", &[]), said("Hello", &[]))]);
        rows(&answering(text, Alignment { annotator, ..check }), "a:1").1.strategy
    };
    let certain = || Annotator::FineTuned(Box::new(|texts| Ok(vec![vec![9.0, 0.0]; texts.len()])));
    for text in
        ["Which kind do you like?", "Absolutely! Which kind do you like?", "Which kind do you like? Sag es mir."]
    {
        assert_eq!(strategy(text, Annotator::TfIdf).as_deref(), Some("opinion_inquiry"), "{text}");
        assert!(strategy(text, certain()).is_some(), "{text}");
    }
    for text in ["zxq", "?!", "Schau dir diesen Film an. Which kind do you like?"] {
        assert_eq!([strategy(text, Annotator::TfIdf), strategy(text, certain())], [None, None], "{text}");
    }
    assert_eq!(strategy("like you do kind which there", Annotator::TfIdf), None);
}

#[test]
fn by_peoples_labels_an_echo_of_the_person_has_no_strategy() {
    let all = vec![Dialogue { id: "a".into(), ..dialogue(0, [("Which?".into(), "ask")]) }];
    let check = Alignment { annotator: Annotator::People, ..check(all.clone(), all) };
    let (person, reply) = rows(&answering("Which?", check), "a:1");
    assert_eq!((person.strategy.as_deref(), reply.strategy), (Some("ask"), None));
}
