//! The bias-corrected and accelerated bootstrap (Efron 1987) for a ratio of sums over independent
//! sources. A mean is such a ratio, and so is the ratio of two paired means. Set sizes are skewed,
//! where plain percentiles cover too seldom.

use rand::Rng;
use whyso_core::Seed;

use crate::{CONFIDENCE, normal_cdf, normal_quantile, wilson};

const RESAMPLES: usize = 2000;

/// One source's share of the numerator and of the denominator.
pub(crate) type Part = (f64, f64);

fn total(parts: impl Iterator<Item = Part>) -> Part {
    parts.fold((0.0, 0.0), |sum, part| (sum.0 + part.0, sum.1 + part.1))
}

pub(crate) fn ratio(parts: &[Part]) -> f64 {
    let (above, below) = total(parts.iter().copied());
    above / below
}

/// Needs two sources or more, each with a denominator above zero.
pub(crate) fn interval(parts: &[Part], seed: Seed) -> (f64, f64) {
    let estimate = ratio(parts);
    let slack = 1e-12 * estimate.abs().max(1.0);
    if parts.iter().all(|part| (part.0 / part.1 - estimate).abs() <= slack) {
        return unanimous(estimate, parts.len());
    }
    let mut random = seed.random();
    let (count, mut dice) = (parts.len() as u64, vec![0u32; parts.len()]);
    let mut draws: Vec<f64> = (0..RESAMPLES)
        .map(|_| {
            // With no call to the generator among the additions, the sums stay in registers.
            random.fill(&mut dice[..]);
            let (above, below) = total(dice.iter().map(|&die| parts[((u64::from(die) * count) >> 32) as usize]));
            above / below
        })
        .collect();
    draws.sort_unstable_by(f64::total_cmp);

    // Draws equal to the estimate count half, or data with few distinct values would look biased.
    let under = draws.partition_point(|&draw| draw < estimate - slack);
    let up_to = draws.partition_point(|&draw| draw <= estimate + slack);
    let bias = normal_quantile(((under + up_to) as f64 / (2 * RESAMPLES) as f64).clamp(0.01, 0.99));
    let acceleration = acceleration(parts);
    let end = |z: f64| {
        let level = normal_cdf(bias + (bias + z) / (1.0 - acceleration * (bias + z)).max(0.05));
        draws[((level * RESAMPLES as f64) as usize).min(RESAMPLES - 1)]
    };
    let z = widened(normal_quantile(0.5 + CONFIDENCE / 2.0), parts.len() as f64);
    (end(-z).min(estimate), end(z).max(estimate))
}

/// Equal values resample to themselves, yet a share of the population may differ unseen. The interval
/// lets as large a share as Wilson's bound allows lie off by the value's own size, and by 1 at least.
fn unanimous(value: f64, sources: usize) -> (f64, f64) {
    let reach = wilson::around(0.0, sources as f64, CONFIDENCE).1 * value.abs().max(1.0);
    (value - reach, value + reach)
}

/// A small sample's bootstrap is too narrow, as a z interval is beside Student's (Hesterberg 2015).
/// The series is Fisher's expansion of the t quantile.
pub(crate) fn widened(z: f64, n: f64) -> f64 {
    let freedom = n - 1.0;
    let t = z
        + (z.powi(3) + z) / (4.0 * freedom)
        + (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / (96.0 * freedom * freedom);
    t * (n / freedom).sqrt()
}

/// The skew of the jackknife's values.
fn acceleration(parts: &[Part]) -> f64 {
    let (above, below) = total(parts.iter().copied());
    let left_out: Vec<f64> = parts.iter().map(|part| (above - part.0) / (below - part.1)).collect();
    let mean = left_out.iter().sum::<f64>() / parts.len() as f64;
    let (squares, cubes) = total(left_out.iter().map(|value| ((mean - value).powi(2), (mean - value).powi(3))));
    if squares > 1e-24 { cubes / (6.0 * squares.powf(1.5)) } else { 0.0 }
}
