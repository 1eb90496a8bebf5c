//! The area under the ROC curve, which is Mann and Whitney's U as a share of all pairs.

use crate::{CONFIDENCE, correlation::ranks, normal_quantile};

/// The chance that one of `high` is above one of `low`, a tie counting ½; and how far from ½ that may be by
/// luck, at 95%. Neither may be empty.
pub fn separation(high: &[f64], low: &[f64]) -> (f64, f64) {
    let ranks = ranks(&[high, low].concat());
    let (highs, lows, all) = (high.len() as f64, low.len() as f64, ranks.len() as f64);
    let middle = (all + 1.0) / 2.0;
    let lead = ranks[..high.len()].iter().map(|rank| rank - middle).sum::<f64>();
    let variance = ranks.iter().map(|rank| (rank - middle).powi(2)).sum::<f64>() / (all * (all - 1.0) * highs * lows);
    (0.5 + lead / (highs * lows), normal_quantile((1.0 + CONFIDENCE) / 2.0) * variance.sqrt())
}
