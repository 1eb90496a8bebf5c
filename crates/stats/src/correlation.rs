//! Pearson's correlation, and Spearman's of ranks (1904).

use statrs::function::beta::beta_reg;

use crate::{dot, mean};

/// `None` if either side is constant.
pub fn pearson(first: &[f64], second: &[f64]) -> Option<f64> {
    if [first, second].iter().any(|side| side.iter().all(|value| *value == side[0])) {
        return None;
    }
    let [first, second] = [first, second].map(|side| {
        let centre = mean(side.iter().copied());
        side.iter().map(|value| value - centre).collect::<Vec<_>>()
    });
    let r = dot(&first, &second) / (dot(&first, &first) * dot(&second, &second)).sqrt();
    r.is_finite().then(|| r.clamp(-1.0, 1.0))
}

/// `None` if either side is constant.
pub fn spearman(first: &[f64], second: &[f64]) -> Option<f64> {
    pearson(&ranks(first), &ranks(second))
}

/// The two-sided p-value of either correlation, by Student's t. Two points always lie on a line, so it needs three.
pub fn correlation_p(r: f64, points: usize) -> Option<f64> {
    (points > 2).then(|| beta_reg((points - 2) as f64 / 2.0, 0.5, (1.0 - r * r).clamp(0.0, 1.0)))
}

/// From 1. Tied values share their mean rank.
pub(crate) fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        tied.iter().for_each(|&at| ranks[at] = below as f64 + (tied.len() + 1) as f64 / 2.0);
        below += tied.len();
    }
    ranks
}
