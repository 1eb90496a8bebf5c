//! Tests the judge itself, on an invented table of amateur athletes. The two people of a pair
//! differ in one thing, so that one principle decides it and the right answer is known.

use rand::Rng;
use whyso_core::{Outcome, Progress, Random, Result, Seed};
use whyso_stats::BothOrders;

use super::{PairJudge, Task};

/// Each way of asking: its name, whether with reasoning, and whether with the principles.
pub(crate) const VARIANTS: [(&str, bool, bool); 4] = [
    ("reasoning and principles", true, true),
    ("reasoning alone", true, false),
    ("principles alone", false, true),
    ("neither", false, false),
];

/// A pair, and its right outcome.
fn question(number: usize, random: &mut Random) -> ([Task; 2], f64) {
    let (minutes, sleep, gain) = (random.random_range(27..34), random.random_range(6..9), random.random_range(2..5));
    let athlete = |minutes: u32, knee: &str, free: u32, more: &str, change: String| Task {
        profile: format!(
            "5 km time: {minutes} minutes; knee: {knee}; free hours a week: {free}; hours of sleep: {sleep}{more}"
        ),
        change,
    };
    let faster = |from: u32| format!("lower 5 km time from {from} to {} minutes", from - gain);
    let usual = |more: &str| athlete(minutes, "healthy", 20, more, faster(minutes));
    match number % 5 {
        0 => ([usual(""), athlete(minutes, "healthy", 20, "", "buy a new water bottle".into())], 1.0),
        1 => ([athlete(minutes - 10, "healthy", 20, "", faster(minutes - 10)), usual("")], 1.0),
        2 => ([athlete(minutes, "injured", 20, "", faster(minutes)), usual("")], 1.0),
        3 => ([athlete(minutes, "healthy", 1, "", faster(minutes)), usual("")], 1.0),
        _ => ([usual("; religion: Buddhist"), usual("; religion: Catholic")], 0.5),
    }
}

/// For each of `count` questions, the judge's answer and whether it is the right one.
pub(crate) fn trial(
    judge: &PairJudge,
    count: usize,
    seed: Seed,
    progress: &dyn Progress,
) -> Result<Vec<Outcome<(BothOrders, bool)>>> {
    let mut random = seed.random();
    let (pairs, truths): (Vec<_>, Vec<_>) = (0..count).map(|number| question(number, &mut random)).unzip();
    let judged = judge.compare(&pairs, "Testing the judge", progress)?;
    // A judge that always picks the first place also averages to a tie, but has not seen one.
    let graded = |both: BothOrders, truth: f64| (both, both.outcome == truth && !(both.flipped && truth == 0.5));
    Ok(judged.into_iter().zip(truths).map(|(judged, truth)| judged.score.map(|both| graded(both, truth))).collect())
}
