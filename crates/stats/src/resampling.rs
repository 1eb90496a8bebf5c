//! The percentile bootstrap, for statistics that are no ratio of sums. Sources are resampled whole.

use rand::Rng;
use whyso_core::Seed;

use crate::CONFIDENCE;

/// `count` samples of the sources, each as large as the whole and drawn with replacement.
pub fn resamples<T>(sources: &[T], count: usize, seed: Seed) -> impl Iterator<Item = Vec<&T>> {
    let mut random = seed.random();
    (0..count)
        .map(move |_| sources.iter().map(|_| &sources[random.random_range(0..sources.len() as u32) as usize]).collect())
}

/// The middle 95% of the draws. `None` where they show no spread, since that would claim certainty.
pub fn percentile_interval(draws: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let mut draws = Vec::from_iter(draws);
    draws.sort_unstable_by(f64::total_cmp);
    let tail = ((1.0 - CONFIDENCE) / 2.0 * draws.len() as f64) as usize;
    Some((*draws.get(tail)?, draws[draws.len() - 1 - tail])).filter(|(low, high)| low < high)
}
