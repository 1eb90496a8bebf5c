//! Multinomial logistic regression with a ridge penalty, fitted by L-BFGS (Liu and Nocedal 1989).

use std::collections::VecDeque;

use ndarray::Array1;
use serde::{Deserialize, Serialize};

use crate::SparseRow;

const MOST_STEPS: usize = 500;
const REMEMBERED: usize = 10;
/// Of the gradient's greatest entry, for each row.
const TOLERANCE: f64 = 1e-7;
/// The same for a rough fit. It is scikit-learn's default.
const ROUGH_TOLERANCE: f64 = 1e-4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Logistic {
    classes: usize,
    /// The intercepts, and then each column's weights, a class after another.
    weights: Vec<f64>,
}

impl Logistic {
    /// Minimises Σ cross-entropy + `penalty` / 2 · |weights|². Intercepts are not penalised. Each
    /// label is below `classes`, and each column below `width`.
    pub fn fit(rows: &[SparseRow], labels: &[usize], width: usize, classes: usize, penalty: f64) -> Self {
        Self::blank(width, classes).descend(rows, labels, penalty, TOLERANCE)
    }

    /// A rough fit for each penalty, the greatest first. Each starts from the one before, so that
    /// trying several costs little more than trying one.
    pub fn path(rows: &[SparseRow], labels: &[usize], width: usize, classes: usize, penalties: &[f64]) -> Vec<Self> {
        let next = |last: &mut Self, &penalty: &f64| {
            *last = last.descend(rows, labels, penalty, ROUGH_TOLERANCE);
            Some(last.clone())
        };
        penalties.iter().scan(Self::blank(width, classes), next).collect()
    }

    fn blank(width: usize, classes: usize) -> Self {
        Self { classes, weights: vec![0.0; (width + 1) * classes] }
    }

    fn descend(&self, rows: &[SparseRow], labels: &[usize], penalty: f64, tolerance: f64) -> Self {
        let classes = self.classes;
        let objective = |weights: &Array1<f64>| {
            let weights = weights.as_slice().expect("an owned array lies in order");
            let mut gradient: Vec<f64> = weights.iter().map(|weight| penalty * weight).collect();
            gradient[..classes].fill(0.0);
            let mut loss = weights[classes..].iter().map(|weight| penalty / 2.0 * weight * weight).sum::<f64>();
            let mut errors = vec![0.0; classes];
            for (row, &label) in rows.iter().zip(labels) {
                predict(weights, row, &mut errors);
                loss -= errors[label].max(f64::MIN_POSITIVE).ln();
                errors[label] -= 1.0;
                for (start, value) in places(row, classes) {
                    gradient[start..].iter_mut().zip(&errors).for_each(|(sum, error)| *sum += value * error);
                }
            }
            (loss, Array1::from(gradient))
        };
        let best = minimise(objective, self.weights.clone().into(), tolerance * rows.len() as f64);
        Self { classes, weights: best.to_vec() }
    }

    /// One for each class. Columns beyond those fitted are ignored.
    pub fn probabilities(&self, row: &SparseRow) -> Vec<f64> {
        let mut probabilities = vec![0.0; self.classes];
        predict(&self.weights, row, &mut probabilities);
        probabilities
    }
}

/// Writes each class's probability.
fn predict(weights: &[f64], row: &SparseRow, classes: &mut [f64]) {
    classes.fill(0.0);
    for (start, value) in places(row, classes.len()) {
        let weights = weights.get(start..).unwrap_or_default();
        classes.iter_mut().zip(weights).for_each(|(logit, weight)| *logit += value * weight);
    }
    let greatest = classes.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    classes.iter_mut().for_each(|logit| *logit = (*logit - greatest).exp());
    let total: f64 = classes.iter().sum();
    classes.iter_mut().for_each(|odds| *odds /= total);
}

/// Where each of a row's values, the intercept's 1 first, has its weights.
fn places(row: &SparseRow, classes: usize) -> impl Iterator<Item = (usize, f64)> {
    let columns = row.iter().map(move |&(column, value)| ((column as usize + 1) * classes, f64::from(value)));
    [(0, 1.0)].into_iter().chain(columns)
}

fn minimise(objective: impl Fn(&Array1<f64>) -> (f64, Array1<f64>), mut at: Array1<f64>, slack: f64) -> Array1<f64> {
    let (mut loss, mut gradient) = objective(&at);
    // Recent steps, newest first, each with the change in the gradient that it brought, and their product.
    let mut recent = VecDeque::<(Array1<f64>, Array1<f64>, f64)>::new();
    for _ in 0..MOST_STEPS {
        if gradient.iter().all(|slope| slope.abs() <= slack) {
            break;
        }
        let (mut direction, mut shares) = (-&gradient, Vec::new());
        for (step, change, curvature) in &recent {
            let share = step.dot(&direction) / curvature;
            direction.scaled_add(-share, change);
            shares.push(share);
        }
        direction *= match recent.front() {
            Some((_, change, curvature)) => curvature / change.dot(change),
            None => 1.0 / gradient.dot(&gradient).sqrt(),
        };
        for ((step, change, curvature), share) in recent.iter().zip(shares).rev() {
            let back = change.dot(&direction) / curvature;
            direction.scaled_add(share - back, step);
        }
        let lower = (0..40).find_map(|halvings| {
            let step = &direction * 0.5_f64.powi(halvings);
            let (next, slopes) = objective(&(&at + &step));
            (next < loss + 1e-4 * gradient.dot(&step)).then_some((step, next, slopes))
        });
        let Some((step, next, slopes)) = lower else { break };
        at += &step;
        let change = &slopes - &gradient;
        let curvature = step.dot(&change);
        if curvature > 0.0 {
            recent.push_front((step, change, curvature));
            recent.truncate(REMEMBERED);
        }
        (loss, gradient) = (next, slopes);
    }
    at
}
