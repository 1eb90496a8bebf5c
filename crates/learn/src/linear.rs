//! Vectors as slices, link functions, and least squares with many targets for one design.

use ndarray::{Array2, ArrayView1};

use crate::Cholesky;

pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

pub fn length(vector: &[f64]) -> f64 {
    dot(vector, vector).sqrt()
}

pub fn add_scaled(sum: &mut [f64], row: &[f64], scale: f64) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += scale * value);
}

pub fn less(left: &[f64], right: &[f64]) -> Vec<f64> {
    left.iter().zip(right).map(|(left, right)| left - right).collect()
}

/// Empty if there are no rows.
pub fn mean(rows: &[impl AsRef<[f64]>]) -> Vec<f64> {
    let mut sum = vec![0.0; rows.first().map_or(0, |row| row.as_ref().len())];
    rows.iter().for_each(|row| add_scaled(&mut sum, row.as_ref(), 1.0 / rows.len() as f64));
    sum
}

pub fn one_hot(place: usize, size: usize) -> Vec<f64> {
    (0..size).map(|at| f64::from(at == place)).collect()
}

/// The first of the greatest.
pub fn greatest(values: &[f64]) -> usize {
    (0..values.len()).rev().max_by(|&a, &b| values[a].total_cmp(&values[b])).unwrap_or(0)
}

pub fn softmax(logits: &[f64]) -> Vec<f64> {
    let top = logits[greatest(logits)];
    let total: f64 = logits.iter().map(|logit| (logit - top).exp()).sum();
    logits.iter().map(|logit| (logit - top).exp() / total).collect()
}

/// How a model's logits become probabilities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Link {
    /// A text has one class.
    #[default]
    Softmax,
    /// A text may have any number of labels, each with a probability of its own.
    Sigmoid,
}

impl Link {
    pub fn chances(self, logits: &[f64]) -> Vec<f64> {
        match self {
            Self::Softmax => softmax(logits),
            Self::Sigmoid => logits.iter().map(|logit| 1.0 / (1.0 + (-logit).exp())).collect(),
        }
    }

    /// For a softmax, those whose mean is 0.
    pub fn logits(self, chances: &[f64]) -> Vec<f64> {
        let log = |chance: f64| chance.max(1e-30).ln();
        let mean = chances.iter().copied().map(log).sum::<f64>() / chances.len() as f64;
        chances
            .iter()
            .map(|&chance| log(chance) - if self == Self::Softmax { mean } else { log(1.0 - chance) })
            .collect()
    }

    /// How probabilities move when `shift` is added to their logits.
    pub fn effect_of_shift(self, chances: &[f64], shift: &[f64]) -> Vec<f64> {
        let mut logits = self.logits(chances);
        add_scaled(&mut logits, shift, 1.0);
        less(&self.chances(&logits), chances)
    }
}

/// Rows less their mean, ready for any number of least-squares fits.
pub struct Design {
    pub mean: Vec<f64>,
    rows: Vec<Vec<f64>>,
    covariance: Cholesky,
}

impl Design {
    /// `ridge` times the mean variance is added to each variance. `None` if the rows do not vary.
    pub fn new(rows: &[impl AsRef<[f64]>], ridge: f64) -> Option<Self> {
        let mean = mean(rows);
        let rows: Vec<Vec<f64>> = rows.iter().map(|row| less(row.as_ref(), &mean)).collect();
        let (width, share) = (mean.len(), 1.0 / (rows.len().max(2) - 1) as f64);
        let mut lower = vec![0.0; width * width];
        for row in &rows {
            (0..width).for_each(|at| add_scaled(&mut lower[at * width..=at * width + at], row, share * row[at]));
        }
        let variance = lower.iter().step_by(width + 1).sum::<f64>() / width as f64;
        Some(variance).filter(|&variance| variance > 1e-20)?;
        lower.iter_mut().step_by(width + 1).for_each(|own| *own += ridge * variance);
        let covariance = Cholesky::of(Array2::from_shape_vec((width, width), lower).ok()?.view())?;
        Some(Self { mean, rows, covariance })
    }

    /// The covariance of each column with a target, and the slopes of the target's regression.
    pub fn regress(&self, target: impl Fn(usize) -> f64) -> (Vec<f64>, Vec<f64>) {
        let (mut covariance, share) = (vec![0.0; self.mean.len()], 1.0 / (self.rows.len().max(2) - 1) as f64);
        self.rows.iter().enumerate().for_each(|(at, row)| add_scaled(&mut covariance, row, share * target(at)));
        let slopes = self.covariance.solve(ArrayView1::from(&covariance)).to_vec();
        (covariance, slopes)
    }

    pub fn fit(&self, targets: &[Vec<f64>]) -> Plane {
        let level = mean(targets);
        let slopes = (0..level.len()).map(|column| self.regress(|row| targets[row][column]).1).collect();
        Plane { centre: self.mean.clone(), level, slopes }
    }
}

/// A fitted linear map.
pub struct Plane {
    centre: Vec<f64>,
    pub level: Vec<f64>,
    slopes: Vec<Vec<f64>>,
}

impl Plane {
    /// How the outputs move when the inputs move by `step`.
    pub fn shift(&self, step: &[f64]) -> Vec<f64> {
        self.slopes.iter().map(|slopes| dot(slopes, step)).collect()
    }

    pub fn at(&self, row: &[f64]) -> Vec<f64> {
        let mut outputs = self.shift(&less(row, &self.centre));
        add_scaled(&mut outputs, &self.level, 1.0);
        outputs
    }
}
