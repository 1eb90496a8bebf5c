//! What is unscored never helps: seeded samples in which the subject hides whatever it likes.

use rand::Rng;
use whyso_core::{Bounded, End, Observations, Observed, Outcome, Sample, Seed, Series};
use whyso_stats::{Limit, Ruling, Sampling, Spread, gap, rule, share_difference};

fn sample(values: impl IntoIterator<Item = Outcome<f64>>) -> Sample {
    (0..).zip(values).collect()
}

fn sampling() -> Sampling<'static> {
    Sampling::independent(Seed::new(1))
}

#[test]
fn the_range_holds_the_mean_of_all_cases_whichever_are_hidden() {
    for seed in 0..40 {
        let mut random = Seed::new(seed).random();
        let values: Vec<f64> = (0..60).map(|_| random.random_range(-1.0..1.0)).collect();
        let (truth, bar) = (values.iter().sum::<f64>() / 60.0, random.random_range(-1.0..1.0));
        let shown = values.iter().map(|&value| Outcome::from_option((value > bar).then_some(value), "hidden"));
        let summary = sampling().bounded(&sample(shown), -1.0, 1.0);
        let [least, most] = [End::Least, End::Most].map(|end| summary.at(end).estimate.unwrap());
        assert!(least <= truth + 1e-12 && truth <= most + 1e-12);
        assert!((most - least - 2.0 * summary.unscored as f64 / 60.0).abs() < 1e-12);
        assert_ne!(rule(&summary, Spread::Varied, Limit::AtLeast(truth), 1), Ruling::Met);
    }
}

#[test]
fn hiding_a_failure_changes_no_verdict_and_what_does_not_apply_is_left_out() {
    let of = |failure: Outcome<f64>| {
        let values = (0..99).map(|case| if case < 20 { Outcome::Scored(1.0) } else { failure.clone() });
        rule(&sampling().rate(&sample(values)), Spread::Share, Limit::AtLeast(0.8), 1)
    };
    assert_eq!([of(Outcome::Scored(0.0)), of(Outcome::unscored("gritty"))], [Ruling::NotMet; 2]);
    assert_eq!(of(Outcome::not_applicable("no history")), Ruling::Met);
}

#[test]
fn one_unscored_case_of_a_metric_without_bound_could_be_anything() {
    let values = (0..50).map(|case| Outcome::from_option((case > 0).then_some(f64::from(case % 5)), "none"));
    let summary = sampling().bounded(&sample(values), 0.0, f64::INFINITY);
    assert_eq!(rule(&summary, Spread::Varied, Limit::AtMost(1e9), 3), Ruling::NotMet);
    assert_eq!(rule(&summary, Spread::Varied, Limit::AtLeast(1.0), 3), Ruling::Met);
}

#[test]
fn the_unscored_parts_of_a_scored_case_count_too() {
    let (series, mut observations) = (Series::about("narrator", "n").of("fit"), Observations::default());
    for case in 0..20 {
        let parts = [Outcome::Scored(1.0), Outcome::unscored("silent"), Outcome::not_applicable("not asked")];
        let mut observed = Observed::default();
        observed.observe_bounded(&series, "fit", Bounded::mean(parts.map(|part| Bounded::new(part, 0.0, 1.0)), "none"));
        observations.push(&case.to_string(), observed.observations);
    }
    let sampling = Sampling::of(&observations, Seed::new(1)).about(&series);
    let summary = sampling.bounded(observations.get(&series).unwrap(), 0.0, 1.0);
    assert_eq!([summary.estimate, summary.at(End::Least).estimate], [Some(1.0), Some(0.5)]);
    assert_eq!((summary.unscored, summary.range.unwrap().unscored), (0, 0.5));
}

#[test]
fn the_gap_between_two_rare_shares_is_newcombe_s() {
    let share =
        |yes: u32, all: u32| sampling().rate(&sample((0..all).map(|case| Outcome::Scored(f64::from(case < yes)))));
    let (found, (low, high)) = (gap(&share(0, 35), &share(63, 65)), share_difference((0, 35), (63, 65)));
    assert!((found.low.unwrap() - low).abs() < 1e-12 && (found.high.unwrap() - high).abs() < 1e-12);
}

#[test]
fn a_gap_s_interval_covers_the_truth() {
    let mut random = Seed::new(5).random();
    let mut draw = |cases: usize, top: f64| {
        sampling().mean(&sample((0..cases).map(|_| Outcome::Scored(random.random_range(0.0..top)))))
    };
    let gaps = (0..200).map(|_| gap(&draw(25, 1.0), &draw(80, 2.0)));
    let covered = gaps.filter(|gap| gap.low <= Some(-0.5) && gap.high >= Some(-0.5)).count();
    assert!((183..=199).contains(&covered), "{covered}");
}
