//! The explained model's logits as a function of the concepts: a ridge regression on their values and on
//! pairs of values, since good food counts for less beside good service than alone.

use ndarray::{Array2, ArrayView1};
use whyso_learn::{
    Cholesky,
    linear::{Design, Plane, dot, less},
};

const RIDGE: f64 = 0.01;
/// How much a pair of values may weigh beside a single one. Held-out texts of the pool choose.
const PAIR_WEIGHTS: [f64; 4] = [0.0, 0.1, 0.3, 0.9];
/// One text in so many is held out for that.
const VALIDATION: usize = 4;
/// With more values than this in all, or more texts times pairs, pairs are left out.
const MOST_VALUES: usize = 48;
const MOST_CELLS: usize = 10_000_000;
/// Residuals are taken to follow Student's t, so that an odd text settles nothing.
const DEGREES_OF_FREEDOM: f64 = 4.0;

/// For each concept, the weight of each of its values.
pub(super) type Profile = Vec<Vec<f64>>;

fn features(profile: &Profile, pair_weight: f64) -> Vec<f64> {
    let mut row = profile.concat();
    let mut before = 0;
    for own in profile.iter().filter(|_| pair_weight > 0.0) {
        for earlier in 0..before {
            let scale = pair_weight * row[earlier];
            row.extend(own.iter().map(|share| scale * share));
        }
        before += own.len();
    }
    row
}

struct Fit {
    plane: Plane,
    pair_weight: f64,
}

impl Fit {
    fn new(profiles: &[Profile], logits: &[Vec<f64>], pair_weight: f64) -> Option<Self> {
        let rows: Vec<Vec<f64>> = profiles.iter().map(|profile| features(profile, pair_weight)).collect();
        // The ridge goes by the mean variance, which the many small columns of pairs would thin out.
        let ridge = RIDGE * rows.first()?.len() as f64 / profiles[0].concat().len() as f64;
        Some(Self { plane: Design::new(&rows, ridge)?.fit(logits), pair_weight })
    }

    fn at(&self, profile: &Profile) -> Vec<f64> {
        self.plane.at(&features(profile, self.pair_weight))
    }

    fn residuals(&self, profiles: &[Profile], logits: &[Vec<f64>]) -> Vec<Vec<f64>> {
        profiles.iter().zip(logits).map(|(profile, own)| less(own, &self.at(profile))).collect()
    }
}

/// The last texts are held out, and not random ones, since texts of one original stand together.
fn best_pair_weight(profiles: &[Profile], logits: &[Vec<f64>]) -> Option<f64> {
    let first = profiles.first().filter(|first| first.concat().len() <= MOST_VALUES)?;
    (profiles.len() * features(first, 1.0).len() <= MOST_CELLS).then_some(())?;
    let cut = profiles.len() - profiles.len() / VALIDATION;
    let tried = PAIR_WEIGHTS.into_iter().filter_map(|weight| {
        let left = Fit::new(&profiles[..cut], &logits[..cut], weight)?.residuals(&profiles[cut..], &logits[cut..]);
        Some((weight, left.iter().map(|residual| dot(residual, residual)).sum::<f64>()))
    });
    tried.min_by(|one, other| one.1.total_cmp(&other.1)).map(|(weight, _)| weight)
}

pub(super) struct Surface {
    fit: Fit,
    /// The residuals' covariance, unless there are none.
    spread: Option<Cholesky>,
}

impl Surface {
    /// `None` if the concepts do not vary.
    pub fn new(profiles: &[Profile], logits: &[Vec<f64>]) -> Option<Self> {
        let fit = Fit::new(profiles, logits, best_pair_weight(profiles, logits).unwrap_or(0.0))?;
        let (left, classes) = (fit.residuals(profiles, logits), logits[0].len());
        let mut covariance = Array2::from_shape_fn((classes, classes), |(one, other)| {
            left.iter().map(|residual| residual[one] * residual[other]).sum::<f64>() / left.len() as f64
        });
        let floor = RIDGE * covariance.diag().sum() / classes as f64;
        covariance.diag_mut().mapv_inplace(|variance| variance + floor);
        Some(Self { fit, spread: Cholesky::of(covariance.view()) })
    }

    pub fn at(&self, profile: &Profile) -> Vec<f64> {
        self.fit.at(profile)
    }

    /// How likely logits are to lie this far off the surface, as a logarithm and up to a constant.
    pub fn log_likelihood(&self, residual: &[f64]) -> f64 {
        let residual = ArrayView1::from(residual);
        let distance = self.spread.as_ref().map_or(0.0, |spread| spread.solve(residual).dot(&residual));
        -(DEGREES_OF_FREEDOM + residual.len() as f64) / 2.0 * (distance / DEGREES_OF_FREEDOM).ln_1p()
    }
}
