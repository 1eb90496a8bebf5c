//! The score interval for a proportion (Wilson 1927), without continuity correction.

use crate::normal_quantile;

/// `trials` must be at least 1.
pub fn wilson(successes: usize, trials: usize, confidence: f64) -> (f64, f64) {
    let (n, z) = (trials as f64, normal_quantile(0.5 + confidence / 2.0));
    let share = successes as f64 / n;
    let shrink = 1.0 + z * z / n;
    let centre = (share + z * z / (2.0 * n)) / shrink;
    let half = z * (share * (1.0 - share) / n + z * z / (4.0 * n * n)).sqrt() / shrink;
    (if successes == 0 { 0.0 } else { centre - half }, if successes == trials { 1.0 } else { centre + half })
}
