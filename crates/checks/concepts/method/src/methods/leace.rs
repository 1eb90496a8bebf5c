//! LEACE (Belrose et al. 2023): the least change to the model's last states after which no linear
//! classifier can tell the concept. The estimate is how the prediction moves, whatever the new value.

use whyso_core::{Outcome, Result, Seed};
use whyso_learn::linear::{Design, Link, Plane, add_scaled, dot, length, less};

use super::{Estimates, Explainer, Guess, Question, pool::Pool};
use crate::graph::Change;

/// So small a ridge gives the pseudo-inverse.
const RIDGE: f64 = 1e-9;
/// A whitened direction shorter than this is not erased.
const TOLERANCE: f64 = 0.01;
/// The share of the logits' variance that a linear head may leave unexplained.
const MISFIT: f64 = 0.05;
/// One text in so many tests the head.
const HELD_OUT: usize = 5;

/// By the paper's plain formula, with no shrinkage.
pub struct Eraser {
    mean: Vec<f64>,
    /// Each direction that is taken out, with the weights that say how much of it a row has.
    directions: Vec<(Vec<f64>, Vec<f64>)>,
}

impl Eraser {
    /// `None` if the rows do not vary.
    pub fn fit(rows: &[impl AsRef<[f64]>], values: &[usize]) -> Option<Self> {
        let design = Design::new(rows, RIDGE)?;
        let mut directions: Vec<(Vec<f64>, Vec<f64>)> = Vec::new();
        // Gram-Schmidt in the whitened space, where the inner product is that of the inverse covariance.
        for value in 0..=*values.iter().max()? {
            let (mut direction, mut weights) = design.regress(|row| f64::from(values[row] == value));
            for (earlier, earlier_weights) in &directions {
                let overlap = dot(&direction, earlier_weights);
                add_scaled(&mut direction, earlier, -overlap);
                add_scaled(&mut weights, earlier_weights, -overlap);
            }
            let size = dot(&direction, &weights).max(0.0).sqrt();
            if size > TOLERANCE {
                direction.iter_mut().chain(&mut weights).for_each(|entry| *entry /= size);
                directions.push((direction, weights));
            }
        }
        Some(Self { mean: design.mean, directions })
    }

    pub fn erase(&self, row: &[f64]) -> Vec<f64> {
        let (centred, mut erased) = (less(row, &self.mean), row.to_vec());
        self.directions
            .iter()
            .for_each(|(direction, weights)| add_scaled(&mut erased, direction, -dot(weights, &centred)));
        erased
    }
}

pub(super) struct Leace {
    /// The model's last layer, recovered from its states and its answers on the pool.
    head: Plane,
    link: Link,
    erasers: Vec<Option<Eraser>>,
}

/// With no more texts than states a plane passes through any answers, so it is tried on texts that it has not seen.
fn ensure_linear(states: &[&Vec<f64>], logs: &[Vec<f64>]) -> Result<(), &'static str> {
    let seen = states.len() - states.len().div_ceil(HELD_OUT);
    let holds = Design::new(&states[..seen], RIDGE).is_some_and(|design| {
        let head = design.fit(&logs[..seen]);
        let squares = |fitted: &dyn Fn(usize) -> Vec<f64>| -> f64 {
            (seen..logs.len()).map(|at| length(&less(&logs[at], &fitted(at))).powi(2)).sum()
        };
        squares(&|at| head.at(states[at])) <= MISFIT * squares(&|_| head.level.clone())
    });
    match holds {
        true => Ok(()),
        false if seen <= states[0].len() => Err("the pool is too small to recover the model's last layer"),
        false => Err("the model's answer is not a linear function of the states that it shows"),
    }
}

impl Leace {
    pub fn new(pool: &Pool) -> Result<Self, &'static str> {
        pool.shows_states()?;
        let (states, logs): (Vec<_>, _) = (pool.readings.iter().map(|one| &one.states).collect(), pool.logits());
        let head = Design::new(&states, RIDGE).ok_or("the model's last states do not vary")?.fit(&logs);
        ensure_linear(&states, &logs)?;
        let eraser = |node: usize| {
            let (states, values) = (node != pool.graph.outcome).then(|| pool.states_with(node))??;
            Eraser::fit(&states, &values)
        };
        Ok(Self { head, link: pool.link, erasers: (0..pool.graph.nodes.len()).map(eraser).collect() })
    }
}

impl Explainer for Leace {
    fn explain(&self, question: &Question<'_>, _: &Guess, _: Seed) -> Result<Estimates> {
        let (states, chances) = (&question.reading.states, &question.reading.chances[0]);
        let one = |change: &Change| {
            let shift = self.erasers[change.concept]
                .as_ref()
                .map(|eraser| self.head.shift(&less(&eraser.erase(states), states)));
            let estimate = shift.map(|shift| self.link.effect_of_shift(chances, &shift).into());
            Outcome::from_option(estimate, "the pool has fewer than two values of the concept")
        };
        Ok(question.changes.iter().map(one).collect())
    }
}
