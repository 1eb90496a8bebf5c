//! Intervals and tests. Internal to Whyso.

mod bootstrap;
mod summary;
mod wilson;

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
