//! SPINRec (Barkan et al., *Fidelity-Aware Recommendation Explanations via Stochastic Path
//! Integration*), in the form that Cahlik et al. (2026) test.
//!
//! Item i scores the mean of ∂f_t/∂x_i over 50 points from a baseline z to x, where z_i is 1 with
//! probability popularity_i / greatest popularity.

use ndarray::{Array1, Array2, Axis};
use rand::Rng;
use whyso_core::{Item, Outcome, Result, Seed, Structure};

use crate::{audience::Audiences, differences, probe::Probe, recommendation::by_score};

const POINTS: usize = 50;

pub(crate) fn rank(probe: &Probe<'_>, audiences: &Audiences, seed: Seed) -> Result<Outcome<Vec<Item>>> {
    let (history, target) = (&probe.recommendation.history, probe.recommendation.target);
    let path = || path(probe, audiences, seed);
    // The sum over the path ranks as the mean does.
    let scores = match (probe.dense, probe.model.structure()) {
        (Some(dense), _) => {
            probe.count(POINTS);
            dense.gradients(path().view(), &[target; POINTS], Some(history)).sum_axis(Axis(0))
        }
        // A linear model has the same gradient everywhere.
        (None, Structure::ItemToItem(weights)) => {
            probe.count(1);
            history.iter().map(|&item| weights.at(item, target)).collect()
        }
        (None, _) => {
            let mut sums = Array1::zeros(history.len());
            for point in path().rows() {
                sums += &Array1::from(differences::slopes(point, history, &|rows| probe.outputs_weighted(rows))?);
            }
            sums
        }
    };
    if !scores.iter().all(|score| score.is_finite()) {
        return Ok(Outcome::unscored("the recommended item's score has no finite slope on the way to the history"));
    }
    Ok(Outcome::Scored(by_score(history, &scores.to_vec())))
}

/// Evenly spaced rows, of which the last is x.
fn path(probe: &Probe<'_>, audiences: &Audiences, seed: Seed) -> Array2<f32> {
    let (greatest, mut random) = (audiences.sizes().max().unwrap_or(0).max(1) as f64, seed.random());
    let mut baseline: Vec<bool> = audiences.sizes().map(|size| random.random_bool(size as f64 / greatest)).collect();
    // Many models rule out what is in the history, and the target must keep a score.
    baseline[probe.recommendation.target as usize] = false;
    Array2::from_shape_fn((POINTS, baseline.len()), |(point, item)| {
        let (from, to) = (f32::from(baseline[item]), f32::from(probe.recommendation.seen[item]));
        from + (to - from) * (point + 1) as f32 / POINTS as f32
    })
}
