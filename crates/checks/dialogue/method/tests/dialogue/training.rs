use rand::Rng;
use whyso_core::{Dialogue, Seed};
use whyso_dialogue::{Annotator, TRAININGS};

use crate::{check, dialogue, found, run};

const LABELS: [&str; 3] = ["ask", "tell", "urge"];

/// Sixty dialogues of five turns. `text` is given the dialogue's number and the turn's label.
fn world(label: impl Fn(usize, usize) -> usize, text: impl Fn(usize, usize) -> String) -> Vec<Dialogue> {
    let mut random = Seed::new(5).random();
    let mut turn = |id: usize| {
        let label = label(id, random.random_range(0..3));
        (text(id, label), LABELS[label])
    };
    (0..60).map(|id| dialogue(id, [(); 5].map(|()| turn(id)))).collect()
}

#[test]
fn words_that_give_the_label_away_are_learned() {
    let all = world(|_, drawn| drawn, |id, label| format!("{} word{id}", ["which?", "indeed.", "do!"][label]));
    let findings = run(&check(all.clone(), all));
    for (metric, group) in [("accuracy", None), ("pair_auc", None), ("pair_accuracy", Some(TRAININGS[1]))] {
        assert_eq!(found(&findings, metric, group).estimate, Some(1.0), "{metric}");
    }
}

/// A dialogue's own word gives its one label away, so any leak between folds would score 100%.
#[test]
fn no_dialogue_is_tagged_by_a_classifier_that_saw_it_or_a_copy() {
    let label = |id: usize| (Seed::new(id as u64).number() % 3) as usize;
    let all = world(|id, _| label(id), |id, _| format!("word{id} again word{id}"));
    let copies: Vec<_> =
        all.iter().map(|dialogue| Dialogue { id: format!("copy {}", dialogue.id), ..dialogue.clone() }).collect();
    for (labelled, dialogues) in
        [(all.clone(), all.clone()), ([&all[..], &copies].concat(), all.clone()), (all, copies[..40].to_vec())]
    {
        let accuracy = found(&run(&check(labelled, dialogues)), "accuracy", None).clone();
        assert!(accuracy.estimate < Some(0.55) && accuracy.unscored == 0, "{accuracy:?}");
    }
}

/// The words say nothing. The stand-in models can read the label from the length of the text.
#[test]
fn text_models_supply_what_the_words_lack() {
    let all = world(|_, drawn| drawn, |id, label| format!("word{id:02}{}", "x".repeat(label)));
    let by_length = |texts: &[&str]| {
        Ok(texts.iter().map(|text| (6..9).map(|length| f32::from(text.len() == length)).collect()).collect())
    };
    let accuracy = |annotator| {
        let findings = run(&whyso_dialogue::Alignment { annotator, ..check(all.clone(), all.clone()) });
        found(&findings, "accuracy", None).estimate.unwrap()
    };
    assert!(accuracy(Annotator::TfIdf) < 0.5);
    assert_eq!(
        [Annotator::Encoder(Box::new(by_length)), Annotator::FineTuned(Box::new(by_length))].map(accuracy),
        [1.0; 2]
    );
}

#[test]
fn labels_of_another_taxonomy_test_the_pairs_alone() {
    let taught = world(|_, drawn| drawn, |id, label| format!("{} word{id}", ["which?", "indeed.", "do!"][label]));
    let other = (0..20)
        .map(|id| dialogue(100 + id, [(format!("which? new{id}"), "QUESTION"), (format!("do! new{id}"), "PUSH")]));
    let findings = run(&check(taught, other.collect()));
    assert_eq!(
        (found(&findings, "accuracy", None).scored, found(&findings, "pair_auc", None).estimate),
        (300, Some(1.0))
    );
    assert_eq!(found(&findings, "hard_pair_accuracy", Some(TRAININGS[1])).estimate, None);
}

#[test]
fn a_fine_tuned_model_is_not_tested_on_what_it_may_have_been_taught() {
    let taught = world(|_, drawn| drawn, |id, label| format!("word{id}{label}"));
    let mut unlabelled = vec![dialogue(100, [("Well".into(), "ask")])];
    unlabelled[0].turns[1].utterances[0].label = None;
    let annotator = Annotator::FineTuned(Box::new(|texts| Ok(vec![vec![1.0, 0.0, 0.0]; texts.len()])));
    let findings = run(&whyso_dialogue::Alignment { annotator, ..check(taught, unlabelled) });
    for metric in ["accuracy", "pair_auc"] {
        let summary = found(&findings, metric, None);
        assert!(summary.estimate.is_none() && summary.reason.as_ref().unwrap().contains("fine-tuned"), "{summary:?}");
    }
}

#[test]
fn the_estimate_of_calls_counts_both_tests_where_the_labels_differ() {
    let taught = world(|_, drawn| drawn, |id, _| format!("word{id}"));
    let calls = |label| {
        let audited = (0..30).map(|id| dialogue(100 + id, [("Well".into(), label)]));
        check(taught.clone(), audited.collect()).annotations().1
    };
    assert_eq!((calls("ask"), calls("QUESTION")), (30 + 30, 30 + 30 + 200));
}
