//! The score interval for a proportion (Wilson 1927), without continuity correction.

use crate::{CONFIDENCE, normal_quantile};

/// `trials` must be at least 1.
pub fn wilson(successes: usize, trials: usize, confidence: f64) -> (f64, f64) {
    around(successes as f64 / trials as f64, trials as f64, confidence)
}

pub(crate) fn around(share: f64, n: f64, confidence: f64) -> (f64, f64) {
    let z = normal_quantile(0.5 + confidence / 2.0);
    let shrink = 1.0 + z * z / n;
    let centre = (share + z * z / (2.0 * n)) / shrink;
    let half = z * (share * (1.0 - share) / n + z * z / (4.0 * n * n)).sqrt() / shrink;
    (if share == 0.0 { 0.0 } else { centre - half }, if share == 1.0 { 1.0 } else { centre + half })
}

/// The 95% interval of one share less another, each given as successes and trials (Newcombe 1998).
pub fn share_difference(first: (usize, usize), second: (usize, usize)) -> (f64, f64) {
    let [first, second] = [first, second].map(|(successes, trials)| {
        let (share, (low, high)) = (successes as f64 / trials as f64, wilson(successes, trials, CONFIDENCE));
        (share, share - low, high - share)
    });
    (first.0 - second.0 - first.1.hypot(second.2), first.0 - second.0 + first.2.hypot(second.1))
}
