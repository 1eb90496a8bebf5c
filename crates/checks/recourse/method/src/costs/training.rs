//! Fits a differentiable cost to comparisons, by the Bradley-Terry likelihood and Adam.

use whyso_learn::Adam;
use whyso_stats::Duel;

use super::terms::Example;

const EPOCHS: usize = 300;
const RATE: f32 = 0.04;

pub(super) trait Differentiable {
    /// Takes new parameters.
    fn set(&mut self, parameters: &[f64]);

    fn cost(&self, example: &Example) -> f64;

    /// Adds `weight` times the slope of the example's cost in each parameter.
    fn add_slopes(&self, example: &Example, weight: f64, slopes: &mut [f64]);

    /// Adds the slopes of the penalty, which is what the model believes before it sees any comparison.
    fn add_penalty(&self, parameters: &[f64], comparisons: usize, slopes: &mut [f64]);
}

/// The slope of |x|, rounded at 0. A penalty with it leaves few parameters far from 0.
pub(super) fn sparse_slope(value: f64) -> f64 {
    value / (value * value + 1e-4).sqrt()
}

pub(super) fn train(model: &mut impl Differentiable, start: Vec<f64>, examples: &[Example], duels: &[Duel]) {
    let (mut parameters, mut adam) = (start.clone(), Adam::new(start.len(), RATE));
    for epoch in 0..EPOCHS {
        model.set(&parameters);
        let costs: Vec<f64> = examples.iter().map(|example| model.cost(example)).collect();
        let mut weights = vec![0.0; examples.len()];
        for duel in duels {
            let slope = duel.slope(&costs);
            weights[duel.first] += slope;
            weights[duel.second] -= slope;
        }
        let mut slopes = vec![0.0; parameters.len()];
        for (example, weight) in examples.iter().zip(weights).filter(|(_, weight)| *weight != 0.0) {
            model.add_slopes(example, weight, &mut slopes);
        }
        model.add_penalty(&parameters, duels.len(), &mut slopes);
        let mut step = vec![0.0; parameters.len()];
        adam.step(&mut step, &slopes.iter().map(|&slope| slope as f32).collect::<Vec<_>>());
        // Steps shrink over the last third, so that the parameters settle.
        let share = (3.0 * (EPOCHS - epoch) as f64 / EPOCHS as f64).min(1.0);
        parameters.iter_mut().zip(step).for_each(|(parameter, step)| *parameter += share * f64::from(step));
    }
    model.set(&parameters);
}
