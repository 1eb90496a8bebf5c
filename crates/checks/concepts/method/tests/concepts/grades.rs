//! Metrics and LEACE against the reference, methods on a model whose truth is known, and the intervals' coverage.

use std::{collections::BTreeMap, sync::Arc};

use rand::seq::IndexedRandom;
use whyso_concepts::{
    Claim, ClaimedEffect, Concepts, Distance, EditRow, Eraser, Explained, Link, Method, Pairs, Reader, Reading, Sheet,
    Source, Truth,
};
use whyso_core::{Experiment, Observations, Observed, Outcome, Result, Seed};

use crate::support::{check, findings, found, numbers, observe, reference, simulated, world};

/// Gives each text the probabilities that stand in it, as JSON.
struct Literal;

impl Reader for Literal {
    fn identity(&self) -> String {
        String::new()
    }

    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>> {
        let read = |text: &&str| Reading { chances: vec![serde_json::from_str(text).unwrap()], states: Vec::new() };
        Ok(texts.iter().map(read).map(Outcome::Scored).collect())
    }
}

/// Each of the reference's rows is an edit of a real pair, and its estimate is a claim about that edit alone.
#[test]
fn the_metrics_match_the_reference() {
    let Some(reference) = reference("concept_metrics.json") else { return };
    let [truths, estimates]: [Vec<Vec<f64>>; 2] = ["reference", "estimate"].map(|key| numbers(&reference[key]));
    let (examples, changes): (Vec<usize>, Vec<String>) =
        (numbers(&reference["example"]), numbers(&reference["change"]));
    let (mut observations, mut errors) = (Observations::default(), 0.0);
    for example in 0..=2 {
        let row = |id: &str, split: &str, text: &[f64], on: &str| {
            let flags = ["a", "b", "c"].map(|concept| u8::from(on.contains(concept)).to_string());
            (0, [id, split, &format!("{text:?}")].map(String::from).into_iter().chain(flags).collect())
        };
        let mut rows = vec![row("x", "test", &[0.0; 3], ""), row("y", "pool", &[9.0; 3], "abc")];
        let mut claim = Claim::default();
        for at in (0..examples.len()).filter(|&at| examples[at] == example) {
            let distance = Distance::between(&truths[at], &estimates[at]);
            for (key, own) in [("cosine", distance.cosine), ("l2", distance.l2), ("normdiff", distance.norms)] {
                assert!((own - numbers::<f64>(&reference[key][at])).abs() < 1e-12);
            }
            errors += distance.error() / examples.len() as f64;
            rows.push(row("x", "test", &truths[at], &changes[at]));
            let effect = ["p", "q", "r"].map(String::from).into_iter().zip(estimates[at].clone()).collect();
            claim.effects.push(ClaimedEffect {
                concept: changes[at].clone(),
                from: None,
                to: Some("1".into()),
                effect,
            });
        }
        let names = ["original_id", "split", "text", "a", "b", "c"].map(String::from).into();
        let pairs = Pairs::new(&[Sheet { names, rows, split: None }], [None; 3], None, Seed::new(0)).unwrap();
        let mut check = check(Truth::Pairs(pairs), &[]);
        let classes = ["p", "q", "r"].map(String::from);
        check.claims = vec![("vendor".into(), claim.checked(check.truth.graph(), &classes, Link::Softmax).unwrap())];
        check.models =
            vec![Explained { name: "m".into(), classes: classes.into(), source: Source::Given(Arc::new(Literal)) }];
        observations.push(&example.to_string(), observe(&check).swap_remove(0).observations);
    }
    let findings = Concepts::summarise(&observations, Seed::new(0));
    for (metric, key) in [("error_distance", "ed_macro"), ("order_faithfulness", "of_macro")] {
        let own = found(&findings, "vendor", metric).estimate.unwrap();
        assert!((own - numbers::<f64>(&reference[key])).abs() < 1e-12, "{metric}: {own}");
    }
    assert!((errors - numbers::<f64>(&reference["ed_micro"])).abs() < 1e-12);
}

#[test]
fn leace_matches_the_reference() {
    let Some(reference) = reference("leace.json") else { return };
    for case in reference["cases"].as_array().unwrap() {
        let eraser = Eraser::fit(&numbers::<Vec<Vec<f64>>>(&case["x"]), &numbers::<Vec<usize>>(&case["z"])).unwrap();
        for (rows, erased) in [("x", "erased"), ("x_new", "erased_new")] {
            let own =
                numbers::<Vec<Vec<f64>>>(&case[rows]).iter().flat_map(|row| eraser.erase(row)).collect::<Vec<_>>();
            let expected = numbers::<Vec<Vec<f64>>>(&case["plain_formula"][erased]).concat();
            assert_eq!(own.len(), expected.len());
            own.iter()
                .zip(expected)
                .for_each(|(own, expected)| assert!((own - expected).abs() < 1e-5, "{}", case["name"]));
        }
    }
}

#[test]
fn propagate_beats_both_means_on_every_world_and_is_not_set_against_a_stand_in() {
    for name in ["cv", "violence", "disease"] {
        let methods = [Method::Propagate, Method::FtMatch, Method::GroupMean];
        let findings = findings(&check(simulated(world(name), [1500, 500, 350]), &methods));
        let own =
            findings.iter().filter(|one| one.series.subject == "propagate" && one.series.facet("versus").is_some());
        let wins = own.map(|one| match one.series.metric.as_str() {
            "error_difference" => one.summary.high.unwrap() < 0.0,
            _ => one.summary.low.unwrap() > 0.0,
        });
        assert_eq!(wins.collect::<Vec<_>>(), [true; 4], "{name}");
        assert!(findings.iter().all(|one| one.series.facet("versus") != Some("ft-match")));
        let marked = findings.iter().filter(|one| one.series.metric == "stand_in").map(|one| &one.series.subject);
        assert_eq!(Vec::from_iter(marked), ["propagate", "ft-match"]);
    }
}

/// The concepts by the definition of importance, worked out from the table of edits.
fn true_order(cases: &[Observed]) -> Vec<String> {
    let mut effects = BTreeMap::<String, BTreeMap<_, Vec<Vec<f64>>>>::new();
    for record in cases.iter().flat_map(|case| &case.records).filter(|record| record.table == EditRow::TABLE) {
        let EditRow { concept, from, to, effect, .. } = serde_json::from_str(&record.json).unwrap();
        effects.entry(concept).or_default().entry((from, to)).or_default().extend(effect);
    }
    let size = |all: &Vec<Vec<f64>>| {
        (0..3).map(|class| all.iter().map(|effect| effect[class]).sum::<f64>().abs()).sum::<f64>() / all.len() as f64
    };
    let importance =
        |concept: &String| effects[concept].values().map(size).sum::<f64>() / effects[concept].len() as f64;
    let mut order: Vec<String> = effects.keys().cloned().collect();
    order.sort_by(|a, b| importance(b).total_cmp(&importance(a)));
    order
}

#[test]
fn a_true_order_scores_high_a_reversed_one_low_and_what_is_not_claimed_is_a_gap() {
    let mut check = check(simulated(world("cv"), [1000, 300, 200]), &[Method::ConceptShap, Method::Approx]);
    let order = true_order(&observe(&check));
    let claim = |order: Vec<String>| {
        let effects = vec![ClaimedEffect {
            concept: "gender".into(),
            effect: [("recommended".into(), 0.0)].into(),
            ..ClaimedEffect::default()
        }];
        Claim { order, effects }.checked(check.truth.graph(), check.truth.graph().classes(), Link::Softmax).unwrap()
    };
    check.claims =
        vec![("right".into(), claim(order.clone())), ("wrong".into(), claim(order.into_iter().rev().collect()))];
    let findings = findings(&check);
    let of = |subject, metric| found(&findings, subject, metric).estimate.unwrap();
    assert_eq!(["right", "wrong"].map(|name| of(name, "global_order_faithfulness")), [1.0, 0.0]);
    assert!(of("concept-shap", "global_order_faithfulness") > 0.5);
    assert!((of("right", "coverage") - 1.0 / 8.0).abs() < 0.04 && of("right", "cosine_distance") == 1.0);
    let gaps = found(&findings, "right", "error_distance");
    assert!(gaps.unscored > 100 && gaps.reason.as_deref() == Some("nothing is claimed of this change"));
    assert!(
        of("approx", "coverage") < 1.0 && of("education", "sensitivity") > 1.5 * of("socioeconomic", "sensitivity")
    );
}

/// Audits are drawn from 4,000 graded texts, whose own error distance is the truth.
#[test]
fn the_interval_of_the_error_distance_covers_95_times_in_100() {
    let mut all = observe(&check(simulated(world("violence"), [600, 200, 4000]), &[Method::Propagate]));
    for case in &mut all {
        case.observations.retain(|(series, _)| series.subject == "propagate" && series.metric == "error_distance");
    }
    let summary = |cases: &mut dyn Iterator<Item = &Observed>| {
        let mut observations = Observations::default();
        for (at, case) in cases.enumerate() {
            observations.push(&at.to_string(), case.observations.iter().map(|(series, value)| (series, value.clone())));
        }
        Concepts::summarise(&observations, Seed::new(0)).swap_remove(0).summary
    };
    let (truth, mut random) = (summary(&mut all.iter()).estimate.unwrap(), Seed::new(8).random());
    for size in [60, 350] {
        let covers = |_: &usize| {
            let own = summary(&mut (0..size).map(|_| all.choose(&mut random).unwrap()));
            (own.low.unwrap()..=own.high.unwrap()).contains(&truth)
        };
        let share = (0..400).filter(covers).count() as f64 / 400.0;
        println!("{size} texts: {share}");
        assert!((0.925..=0.99).contains(&share), "{size} texts: {share}");
    }
}
