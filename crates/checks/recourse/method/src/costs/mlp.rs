//! The `mlp` cost (Kenny, Anzagira, Bewley, Lecue and Veloso): a network with one hidden layer.
//!
//! A search finds any hole in a free network, so this one has none. Weights from the change are
//! positive, the activations rise, and what the network gives for no change is taken off.

use rand::Rng;
use serde::{Deserialize, Serialize};
use whyso_core::Seed;
use whyso_stats::Duel;
use whyso_tabular::Space;

use super::{
    Price,
    terms::{Example, Layout, Sparse},
    training::{Differentiable, sparse_slope, train},
};

const HIDDEN: usize = 12;
const SMOOTHNESS: f64 = 1.0;
const DECAY: f64 = 0.05;
const SPARSITY: f64 = 0.04;
/// The logarithm from which weights of a change start, and to which they decay.
const USUAL: f64 = -2.0;

type Layer = [f64; HIDDEN];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mlp {
    layout: Layout,
    /// A row for each term of a change, then the output's weights, the biases, and a row for each
    /// term of a person. Up to the biases they are positive.
    rows: Vec<Layer>,
}

/// A smooth ramp and its slope. Every third unit has it mirrored, so that costs can level off too.
fn activation(unit: usize, input: f64) -> (f64, f64) {
    let (root, bend) = ((input * input + 4.0).sqrt(), if unit % 3 == 2 { -1.0 } else { 1.0 });
    ((input + bend * root) / 2.0, (1.0 + bend * input / root) / 2.0)
}

fn add(layer: &mut Layer, row: &Layer, times: f64) {
    layer.iter_mut().zip(row).for_each(|(sum, weight)| *sum += times * weight);
}

impl Mlp {
    pub(super) fn fit(layout: Layout, examples: &[Example], duels: &[Duel], seed: Seed) -> Self {
        let mut random = seed.child("mlp").random();
        // Each unit starts out listening mostly to one feature.
        let mut start = Vec::new();
        for &feature in &layout.owners {
            let lean = |unit: usize| if unit % layout.features() == feature % HIDDEN { 1.5 } else { -0.5 };
            start.extend((0..HIDDEN).map(|unit| USUAL + lean(unit) + random.random_range(-0.2..0.2)));
        }
        start.resize(start.len() + HIDDEN * (2 + layout.circumstances), 0.0);
        let mut model = Self { layout, rows: Vec::new() };
        train(&mut model, start, examples, duels);
        model
    }

    fn output(&self) -> usize {
        self.layout.owners.len()
    }

    /// The units' inputs when nothing changes.
    fn resting(&self, person: &Sparse) -> Layer {
        let mut inputs = self.rows[self.output() + 1];
        person.iter().for_each(|&(term, value)| add(&mut inputs, &self.rows[self.output() + 2 + term], value));
        inputs
    }

    fn inputs(&self, example: &Example) -> (Layer, Layer) {
        let resting = self.resting(&example.person);
        let mut moved = resting;
        example.steps.iter().for_each(|&(term, value)| add(&mut moved, &self.rows[term], value));
        (resting, moved)
    }

    fn rise(&self, (resting, moved): (Layer, Layer)) -> f64 {
        let rise = |unit: usize| activation(unit, moved[unit]).0 - activation(unit, resting[unit]).0;
        (0..HIDDEN).map(|unit| self.rows[self.output()][unit] * rise(unit)).sum()
    }

    pub(super) fn price<'a>(&'a self, space: &'a Space, person: &'a [f64]) -> Price<'a> {
        let resting = self.resting(&Layout::person(space, person));
        Box::new(move |target| {
            let mut moved = resting;
            self.layout.each_step(space, person, target, |term, value| add(&mut moved, &self.rows[term], value));
            self.rise((resting, moved))
        })
    }
}

impl Differentiable for Mlp {
    fn set(&mut self, parameters: &[f64]) {
        let output = self.output();
        let row = |(at, row): (usize, &Layer)| if at <= output { row.map(f64::exp) } else { *row };
        self.rows = parameters.as_chunks().0.iter().enumerate().map(row).collect();
    }

    fn cost(&self, example: &Example) -> f64 {
        self.rise(self.inputs(example))
    }

    fn add_slopes(&self, example: &Example, weight: f64, slopes: &mut [f64]) {
        let (slopes, output, (resting, moved)) =
            (slopes.as_chunks_mut::<HIDDEN>().0, self.output(), self.inputs(example));
        let (mut by_step, mut by_rest) = ([0.0; HIDDEN], [0.0; HIDDEN]);
        for unit in 0..HIDDEN {
            let (after, before) = (activation(unit, moved[unit]), activation(unit, resting[unit]));
            let weight = weight * self.rows[output][unit];
            slopes[output][unit] += weight * (after.0 - before.0);
            (by_step[unit], by_rest[unit]) = (weight * after.1, weight * (after.1 - before.1));
        }
        for &(term, value) in &example.steps {
            add(&mut slopes[term], &std::array::from_fn(|unit| by_step[unit] * self.rows[term][unit]), value);
        }
        add(&mut slopes[output + 1], &by_rest, 1.0);
        example.person.iter().for_each(|&(term, value)| add(&mut slopes[output + 2 + term], &by_rest, value));
    }

    fn add_penalty(&self, parameters: &[f64], comparisons: usize, slopes: &mut [f64]) {
        let (rows, slopes) = (parameters.as_chunks::<HIDDEN>().0, slopes.as_chunks_mut::<HIDDEN>().0);
        let (output, sparsity) = (self.output(), SPARSITY * (comparisons as f64).sqrt());
        for (at, (slopes, row)) in slopes.iter_mut().zip(rows).enumerate() {
            let pull = |value: f64| match at {
                _ if at < output => DECAY * (value - USUAL),
                _ if at <= output + 1 => value / 2.0,
                _ => sparsity * sparse_slope(value) + value / 2.0,
            };
            add(slopes, &row.map(pull), 1.0);
        }
        for (first, second) in self.layout.neighbours() {
            let apart = std::array::from_fn(|unit| rows[first][unit] - rows[second][unit]);
            add(&mut slopes[first], &apart, SMOOTHNESS);
            add(&mut slopes[second], &apart, -SMOOTHNESS);
        }
    }
}
