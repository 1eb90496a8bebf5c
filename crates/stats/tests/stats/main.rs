mod agreement;
mod correction;
mod pairwise;
mod reference;
mod simulation;
mod thresholds;
mod unscored;

use proptest::prelude::*;
use rand::Rng;
use whyso_core::{Observations, Outcome, Sample, Seed, Series};
use whyso_stats::{Sampling, difference, where_scored, wilson};

fn scored(values: impl IntoIterator<Item = f64>) -> Sample {
    (0..).zip(values.into_iter().map(Outcome::Scored)).collect()
}

fn sampling() -> Sampling<'static> {
    Sampling::independent(Seed::new(1))
}

#[test]
fn wilson_matches_statsmodels() {
    let Some(path) = whyso_testing::shared("reference/statistics.json") else { return };
    let reference: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut compared = 0;
    for case in reference["cases"]["wilson"].as_array().unwrap() {
        let (input, expected) = (&case["input"], &case["expected"]);
        let Some(low) = expected["low"].as_f64() else { continue };
        let count = |key: &str| input[key].as_u64().unwrap() as usize;
        let ours = wilson(count("k"), count("n"), input["confidence"].as_f64().unwrap());
        assert!((ours.0 - low).abs() < 1e-9 && (ours.1 - expected["high"].as_f64().unwrap()).abs() < 1e-9, "{case}");
        compared += 1;
    }
    assert!(compared > 5);
}

#[test]
fn intervals_cover_a_skewed_mean_about_95_times_in_100() {
    let mut random = Seed::new(2).random();
    let covered = (0..500).filter(|_| {
        let summary = sampling().mean(&scored((0..40).map(|_| -random.random::<f64>().ln())));
        summary.low.unwrap() <= 1.0 && 1.0 <= summary.high.unwrap()
    });
    let covered = covered.count();
    assert!((460..=490).contains(&covered), "{covered} of 500");
}

#[test]
fn repeating_a_person_does_not_narrow_the_interval() {
    let series = Series::about("method", "accent").of("size");
    let summarise = |copies: usize| {
        let mut all = Observations::default();
        for person in 0..30 {
            for _ in 0..copies {
                all.push(&person.to_string(), [(&series, Outcome::Scored(f64::from(person * person % 7)))]);
            }
        }
        Sampling::of(&all, Seed::new(3)).mean(all.get(&series).unwrap())
    };
    let (once, eight) = (summarise(1), summarise(8));
    assert_eq!((once.low, once.high, eight.scored), (eight.low, eight.high, 240));
}

#[test]
fn unscored_cases_are_counted_and_never_averaged() {
    let mut sample = scored([2.0, 4.0]);
    sample.extend([(2, Outcome::unscored("no set")), (3, Outcome::unscored("no set")), (4, Outcome::unscored("odd"))]);
    let summary = sampling().mean(&sample);
    assert_eq!((summary.estimate, summary.scored, summary.unscored), (Some(3.0), 2, 3));
    assert_eq!(summary.reason.as_deref(), Some("no set"));
    assert_eq!(sampling().mean(&sample[2..].to_vec()).estimate, None);
    assert_eq!(sampling().mean(&sample[..1].to_vec()).low, None);
}

#[test]
fn a_unanimous_rate_is_not_certain() {
    let summary = sampling().rate(&scored([1.0; 20]));
    assert!((summary.low.unwrap() - 0.8389).abs() < 1e-4);
    assert_eq!(summary.high, Some(1.0));
}

#[test]
fn pairs_leave_out_cases_that_either_side_lacks() {
    let first = scored([1.0, 2.0, 3.0]);
    let second = vec![(0, Outcome::Scored(2.0)), (1, Outcome::unscored("no set")), (2, Outcome::Scored(6.0))];
    assert_eq!(sampling().ratio(&first, &second).estimate, Some(0.5));
    assert_eq!(sampling().mean(&difference(&first, &second)).estimate, Some(-2.0));
    assert_eq!(where_scored(&first, &second), Some(2.0));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_interval_holds_the_estimate_and_stays_within_the_data(values in prop::collection::vec(-50.0..50.0f64, 2..30)) {
        let summary = sampling().mean(&scored(values.clone()));
        let (low, estimate, high) = (summary.low.unwrap(), summary.estimate.unwrap(), summary.high.unwrap());
        prop_assert!(low <= estimate && estimate <= high);
        prop_assert!(values.iter().any(|&value| value <= low + 1e-9) && values.iter().any(|&value| value >= high - 1e-9));
    }
}

#[test]
fn separation_matches_scipys_mann_whitney_with_ties() {
    let (area, reach) = whyso_stats::separation(&[3.0, 5.0, 5.0, 8.0, 9.0, 4.0], &[1.0, 2.0, 5.0, 3.0, 6.0]);
    assert!((area - 0.75).abs() < 1e-12 && (reach - 0.353_749_11).abs() < 1e-6);
}
