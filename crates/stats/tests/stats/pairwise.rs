use proptest::prelude::*;
use serde_json::{Value, from_value};
use whyso_core::{Outcome, Seed};
use whyso_stats::{BothOrders, Duel, bradley_terry, components, connected_pairs, spearman};

fn reference(name: &str) -> Option<Value> {
    let path = whyso_testing::shared(&format!("reference/{name}.json"))?;
    Some(serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap())
}

fn assert_close(ours: &[f64], expected: &Value) {
    let expected: Vec<f64> = from_value(expected.clone()).unwrap();
    assert_eq!(ours.len(), expected.len());
    assert!(ours.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-5), "{ours:?} against {expected:?}");
}

#[test]
fn bradley_terry_matches_choix() {
    let Some(reference) = reference("statistics") else { return };
    for case in reference["cases"]["bradley_terry"].as_array().unwrap() {
        let (input, expected) = (&case["input"], &case["expected"]);
        let wins: Vec<(usize, usize)> = from_value(input["wins"].clone()).unwrap();
        let duels: Vec<_> = wins.into_iter().map(|(first, second)| Duel { first, second, outcome: 1.0 }).collect();
        let items = input["n_items"].as_u64().unwrap() as usize;
        match bradley_terry(items, &duels, 2.0 * input["l2"].as_f64().unwrap()) {
            Some(scores) => assert_close(&scores, &expected["log_strengths"]),
            None => assert_eq!(expected["mle_exists"], false),
        }
    }
}

#[test]
fn a_tie_counts_half() {
    let Some(reference) = reference("bradley_terry_ties") else { return };
    let rows: Vec<(usize, usize, f64)> = from_value(reference["comparisons"].clone()).unwrap();
    let duels: Vec<_> = rows.into_iter().map(|(first, second, outcome)| Duel { first, second, outcome }).collect();
    for (penalty, expected) in reference["costs_by_lambda"].as_object().unwrap() {
        assert_close(&bradley_terry(5, &duels, penalty.parse().unwrap()).unwrap(), expected);
    }
    assert_eq!(bradley_terry(5, &duels, 0.0), None);
}

#[test]
fn spearman_matches_scipy() {
    let Some(reference) = reference("statistics") else { return };
    for case in reference["cases"]["spearman"].as_array().unwrap() {
        let side = |name: &str| from_value::<Vec<f64>>(case["input"][name].clone()).unwrap();
        match (spearman(&side("x"), &side("y")), case["expected"]["rho"].as_f64()) {
            (Some(ours), Some(expected)) => assert!((ours - expected).abs() < 1e-9, "{case}"),
            (ours, expected) => assert_eq!(ours, expected),
        }
    }
}

#[test]
fn a_judge_that_favours_a_place_flips_and_says_nothing() {
    let both = |forward, backward| BothOrders::of(Outcome::Scored(forward), Outcome::Scored(backward));
    assert_eq!(both(1.0, 1.0), Outcome::Scored(BothOrders { outcome: 0.5, ties: 0.0, flipped: true }));
    assert_eq!(both(1.0, 0.0), Outcome::Scored(BothOrders { outcome: 1.0, ties: 0.0, flipped: false }));
    assert_eq!(both(0.5, 1.0), Outcome::Scored(BothOrders { outcome: 0.25, ties: 0.5, flipped: false }));
    assert!(BothOrders::of(Outcome::Scored(1.0), Outcome::unscored("unreadable")).value().is_none());
}

proptest! {
    #[test]
    fn pairs_are_distinct_and_connected(blocks in prop::collection::vec(0..4_usize, 2..60), count in 0..150_usize) {
        let pairs = connected_pairs(&blocks, count, Seed::new(1));
        prop_assert_eq!(components(blocks.len(), pairs.iter().copied()), 1);
        let distinct: std::collections::HashSet<_> = pairs.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
        prop_assert_eq!(distinct.len(), pairs.len());
        prop_assert!(pairs.len() <= count.max(blocks.len() - 1));
        prop_assert!(pairs.iter().filter(|&&(a, b)| blocks[a] != blocks[b]).count() <= 3);
    }
}
