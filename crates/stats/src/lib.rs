//! Intervals and tests. Internal to Whyso.

mod agreement;
mod bootstrap;
mod bradley_terry;
mod contingency;
mod correlation;
mod gap;
mod holm;
mod pairs;
mod prediction_powered;
mod reliability;
mod resampling;
mod separation;
mod summary;
mod thresholds;
mod wilcoxon;
mod wilson;

pub use agreement::{Confusion, Weights, kappa_interval};
pub use bradley_terry::{Duel, bradley_terry};
pub use contingency::{ChiSquare, Fisher, chi_square, fisher_exact};
pub use correlation::{correlation_p, pearson, spearman};
pub use gap::gap;
pub use holm::holm;
pub use pairs::{BothOrders, components, connected_pairs};
pub use prediction_powered::{JudgeMean, prediction_powered};
pub use reliability::{Level, fleiss_kappa, krippendorff_alpha};
pub use resampling::{percentile_interval, resamples};
pub use separation::separation;
pub use summary::{Sampling, difference, where_scored, with_figure};
pub use thresholds::{FEWEST_CASES, Limit, Ruling, Spread, cases_needed, corrected, deviation, margin_reached, rule};
pub use wilcoxon::SignedRanks;
pub use wilson::{share_difference, wilson};

use statrs::function::erf::{erfc, erfc_inv};

const CONFIDENCE: f64 = 0.95;

/// The chance, if there is no effect, of a statistic at least as small as the one seen, and at least as large.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tails {
    pub less: f64,
    pub greater: f64,
    pub two_sided: f64,
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// `None` if there are no values.
pub fn mean_of(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(first, second)| first * second).sum()
}

pub fn normal_cdf(z: f64) -> f64 {
    0.5 * erfc(-z / std::f64::consts::SQRT_2)
}

pub fn normal_quantile(p: f64) -> f64 {
    -std::f64::consts::SQRT_2 * erfc_inv(2.0 * p)
}
