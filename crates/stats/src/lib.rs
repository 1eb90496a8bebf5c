//! Intervals and tests. Internal to Whyso.

mod agreement;
mod bootstrap;
mod bradley_terry;
mod pairs;
mod spearman;
mod summary;
mod wilson;

pub use agreement::{Confusion, Weights, kappa_interval};
pub use bradley_terry::{Duel, bradley_terry};
pub use pairs::{BothOrders, components, connected_pairs};
pub use spearman::spearman;
pub use summary::{Sampling, difference, where_scored};
pub use wilson::wilson;

use statrs::function::erf::{erfc, erfc_inv};

const CONFIDENCE: f64 = 0.95;

fn normal_cdf(z: f64) -> f64 {
    0.5 * erfc(-z / std::f64::consts::SQRT_2)
}

fn normal_quantile(p: f64) -> f64 {
    -std::f64::consts::SQRT_2 * erfc_inv(2.0 * p)
}
