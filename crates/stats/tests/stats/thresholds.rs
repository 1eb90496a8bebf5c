//! The verdict rule, against Wilson's interval and against simulated audits whose truth is known.

use rand::Rng;
use whyso_core::{Outcome, Random, Sample, Seed};
use whyso_stats::{Limit, Ruling, Sampling, Spread, cases_needed, corrected, rule, wilson};

fn scored(values: impl IntoIterator<Item = f64>) -> Sample {
    (0..).zip(values.into_iter().map(Outcome::Scored)).collect()
}

fn sampling() -> Sampling<'static> {
    Sampling::independent(Seed::new(1))
}

fn rate_verdict(random: &mut Random, truth: f64, cases: usize, limit: Limit, comparisons: usize) -> Ruling {
    let sample = scored((0..cases).map(|_| f64::from(random.random_bool(truth))));
    rule(&sampling().rate(&sample), Spread::Share, limit, comparisons)
}

#[test]
fn a_widened_rate_is_wilson_s_interval_at_the_corrected_confidence() {
    for (successes, trials) in [(40, 40), (38, 40), (1, 200)] {
        let summary = sampling().rate(&scored((0..trials).map(|case| f64::from(case < successes))));
        let (wide, expected) = (corrected(&summary, Spread::Share, 20), wilson(successes, trials, 1.0 - 0.05 / 20.0));
        assert!((wide.low.unwrap() - expected.0).abs() < 1e-9 && (wide.high.unwrap() - expected.1).abs() < 1e-9);
    }
}

#[test]
fn equal_values_leave_room_for_cases_not_seen() {
    let of = |cases: usize| sampling().mean(&scored(vec![0.0; cases]));
    assert!(of(20).low < Some(-0.1) && of(20).high > Some(0.1) && of(2000).high < Some(0.002));
    let verdict = |cases, limit| rule(&of(cases), Spread::Unanimous, Limit::AtMost(limit), 10);
    assert_eq!([verdict(20, 0.05), verdict(2000, 0.0)], [Ruling::Inconclusive; 2]);
    assert_eq!([verdict(2000, 0.05), verdict(2000, -0.05)], [Ruling::Met, Ruling::NotMet]);
    assert_eq!(sampling().bounded(&scored([1.0; 20]), 0.0, 1.0).high, Some(1.0));
}

#[test]
fn a_handful_of_cases_gets_no_verdict() {
    let summary = sampling().mean(&scored((0..9).map(f64::from)));
    assert_eq!(rule(&summary, Spread::Varied, Limit::AtLeast(1000.0), 1), Ruling::Inconclusive);
}

#[test]
fn a_system_just_at_its_limit_in_ten_groups_is_seldom_failed() {
    let mut random = Seed::new(4).random();
    let mut failed = |comparisons: usize| {
        let mut audit =
            || (0..10).any(|_| rate_verdict(&mut random, 0.7, 50, Limit::AtLeast(0.7), comparisons) == Ruling::NotMet);
        (0..300).filter(|_| audit()).count()
    };
    let (with, without) = (failed(10), failed(1));
    assert!(with <= 15 && without > 30, "{with} of 300 with the correction, and {without} without");
}

#[test]
fn the_advised_sample_reaches_a_verdict_about_four_times_in_five() {
    let (mut random, cases) = (Seed::new(5).random(), cases_needed(0.5, 0.15, 6));
    let met =
        (0..300).filter(|_| rate_verdict(&mut random, 0.6, cases, Limit::AtLeast(0.45), 6) == Ruling::Met).count();
    assert!((215..=265).contains(&met), "{met} of 300, from {cases} cases");
}
