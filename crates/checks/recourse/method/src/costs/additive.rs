//! The `additive` cost, which is Whyso's own: for each feature a rising piecewise-linear curve,
//! times a multiplier that is log-linear in the person's circumstances.

use serde::{Deserialize, Serialize};
use whyso_stats::Duel;
use whyso_tabular::Space;

use super::{
    Price,
    terms::{Example, Layout, Sparse},
    training::{Differentiable, sparse_slope, train},
};

/// How strongly neighbouring slopes of a curve are held together.
const SMOOTHNESS: f64 = 6.0;
/// How strongly a term is held to its feature's level, and that to the level of all.
const LIKENESS: f64 = 0.5;
/// Times the root of the number of comparisons, the price of depending on a circumstance.
const SPARSITY: f64 = 0.2;
/// Moving at all is first taken to cost this much less, in logarithms, than crossing a stretch.
const THRESHOLD: f64 = -2.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Additive {
    layout: Layout,
    /// For each term of a change. All are positive.
    weights: Vec<f64>,
    /// Feature by feature, for each term of a person.
    dependencies: Vec<f64>,
}

impl Additive {
    /// The parameters are logarithms: one for each term, each feature and the whole, then the dependencies.
    pub(super) fn fit(layout: Layout, examples: &[Example], duels: &[Duel]) -> Self {
        let start = vec![0.0; layout.owners.len() + layout.features() * (1 + layout.circumstances) + 1];
        let mut model = Self { layout, weights: Vec::new(), dependencies: Vec::new() };
        train(&mut model, start, examples, duels);
        model
    }

    /// The place of the whole's parameter.
    fn whole(&self) -> usize {
        self.layout.owners.len() + self.layout.features()
    }

    fn multiplier(&self, feature: usize, person: &Sparse) -> f64 {
        let weights = &self.dependencies[feature * self.layout.circumstances..];
        person.iter().map(|&(term, value)| weights[term] * value).sum::<f64>().exp()
    }

    /// Each term of a change, with its feature and what it costs.
    fn parts<'a>(&'a self, example: &'a Example) -> impl Iterator<Item = (usize, usize, f64)> + 'a {
        let owners = &self.layout.owners;
        example.steps.chunk_by(|a, b| owners[a.0] == owners[b.0]).flat_map(move |steps| {
            let feature = owners[steps[0].0];
            let multiplier = self.multiplier(feature, &example.person);
            steps.iter().map(move |&(term, value)| (term, feature, multiplier * self.weights[term] * value))
        })
    }

    pub(super) fn price<'a>(&'a self, space: &'a Space, person: &'a [f64]) -> Price<'a> {
        let terms = Layout::person(space, person);
        let scaled = |(weight, &feature): (&f64, &usize)| weight * self.multiplier(feature, &terms);
        let weights: Vec<f64> = self.weights.iter().zip(&self.layout.owners).map(scaled).collect();
        Box::new(move |target| {
            let mut cost = 0.0;
            self.layout.each_step(space, person, target, |term, value| cost += weights[term] * value);
            cost
        })
    }
}

impl Differentiable for Additive {
    fn set(&mut self, parameters: &[f64]) {
        let (layout, whole) = (&self.layout, self.whole());
        let weight = |(term, feature): (usize, &usize)| {
            let usual = if layout.is_threshold(term) { THRESHOLD } else { 0.0 };
            (usual + parameters[term] + parameters[layout.owners.len() + feature] + parameters[whole]).exp()
        };
        self.weights = layout.owners.iter().enumerate().map(weight).collect();
        self.dependencies = parameters[whole + 1..].to_vec();
    }

    fn cost(&self, example: &Example) -> f64 {
        self.parts(example).map(|part| part.2).sum()
    }

    fn add_slopes(&self, example: &Example, weight: f64, slopes: &mut [f64]) {
        let whole = self.whole();
        for (term, feature, part) in self.parts(example) {
            [term, self.layout.owners.len() + feature, whole].into_iter().for_each(|at| slopes[at] += weight * part);
            let slopes = &mut slopes[whole + 1 + feature * self.layout.circumstances..];
            example.person.iter().for_each(|&(term, value)| slopes[term] += weight * part * value);
        }
    }

    fn add_penalty(&self, parameters: &[f64], comparisons: usize, slopes: &mut [f64]) {
        let (whole, sparsity) = (self.whole(), SPARSITY * (comparisons as f64).sqrt());
        for (at, (slope, &value)) in slopes.iter_mut().zip(parameters).enumerate() {
            *slope += if at <= whole { LIKENESS * value } else { sparsity * sparse_slope(value) + 4.0 * value };
        }
        for (first, second) in self.layout.neighbours() {
            let pull = SMOOTHNESS * (parameters[first] - parameters[second]);
            slopes[first] += pull;
            slopes[second] -= pull;
        }
    }
}
