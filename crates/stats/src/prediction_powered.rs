//! Prediction-powered inference (Angelopoulos, Bates, Fannjiang, Jordan and Zrnic 2023), with the
//! tuned weight of PPI++ (Angelopoulos, Duchi and Zrnic 2023).
//!
//! A judge has graded every case, and people a random sample of them. People's mean is moved by
//! λ times the amount by which the judge finds that sample to differ from the whole. λ is the slope
//! of people's ratings on the judge's, so the judge's bias drops out, and a useless judge has no say.

use statrs::distribution::{ContinuousCDF, StudentsT};
use whyso_core::Summary;

use crate::{CONFIDENCE, mean, normal_quantile, wilson};

/// With fewer rated cases than this, neither the slope nor the spread means much.
const FEWEST: usize = 10;

/// A sample without a surprise does not show that there are none, so the squared residuals sum to
/// at least this.
const LEAST_SQUARES: f64 = 2.0;

/// A judge's mean over all cases, and the variance of that mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JudgeMean {
    pub mean: f64,
    pub variance: f64,
}

impl JudgeMean {
    /// One value for each independent case. It needs two.
    pub fn of(values: &[f64]) -> Option<Self> {
        let (mean, count) = (mean(values.iter().copied()), values.len() as f64);
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        (values.len() > 1).then(|| Self { mean, variance: squares / (count - 1.0) / count })
    }
}

/// What people would have said of all cases. `rated` holds people's rating, from 0 to 1, and the
/// judge's, for each case of the sample. The baseline is the judge's own mean.
pub fn prediction_powered(rated: &[(f64, f64)], judge: JudgeMean) -> Summary {
    let summary = Summary { baseline: Some(judge.mean), scored: rated.len(), ..Summary::default() };
    if rated.len() < FEWEST {
        return Summary { reason: Some(format!("people have rated fewer than {FEWEST} of its cases")), ..summary };
    }
    let (people, judged) = (mean(rated.iter().map(|pair| pair.0)), mean(rated.iter().map(|pair| pair.1)));
    let sum = |term: &dyn Fn(f64, f64) -> f64| rated.iter().map(|(y, f)| term(y - people, f - judged)).sum::<f64>();
    let (spread, shared) = (sum(&|_, f| f * f), sum(&|y, f| y * f));
    let (count, gap) = (rated.len() as f64, judge.mean - judged);
    // The slope is itself estimated, which costs a degree of freedom and more the further it is carried.
    let (weight, freedom, leverage) = match spread > 1e-9 && shared > 0.0 {
        true => (shared / spread, count - 2.0, gap * gap / spread),
        false => (0.0, count - 1.0, 0.0),
    };
    let residual = sum(&|y, f| (y - weight * f).powi(2)).max(LEAST_SQUARES) / freedom;
    let variance = residual * (1.0 / count + leverage) + weight * weight * judge.variance;
    let t = StudentsT::new(0.0, 1.0, freedom).expect("there are enough cases").inverse_cdf(0.5 + CONFIDENCE / 2.0);
    // Wilson's interval, at the number of plain ratings that would be as precise. Near 0 and 1, where
    // judges' figures often lie, a symmetric one covers too seldom.
    let estimate = (people + weight * gap).clamp(0.0, 1.0);
    let worth = (estimate * (1.0 - estimate)).max(LEAST_SQUARES / freedom) / variance;
    let (low, high) =
        wilson::around(estimate, worth * (normal_quantile(0.5 + CONFIDENCE / 2.0) / t).powi(2), CONFIDENCE);
    Summary { estimate: Some(estimate), low: Some(low), high: Some(high), ..summary }
}
