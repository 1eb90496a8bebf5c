//! How a node follows from its parents: a sum, plus normal noise, cut into ordered values. Fitted
//! to data, that is an ordered probit (McKelvey and Zavoina 1975).

use std::{collections::BTreeMap, f64::consts::TAU};

use rand::Rng;
use whyso_core::Random;
use whyso_learn::Adam;
use whyso_stats::{normal_cdf, normal_quantile};

use super::{Graph, Values};

const STEPS: usize = 300;
const RATE: f32 = 0.04;
/// Keeps a weight finite where a parent's value settles the child's.
const PENALTY: f64 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Equation {
    pub intercept: f64,
    /// Each parent, with what each of its values adds.
    pub terms: Vec<(usize, Vec<f64>)>,
    /// The noise's standard deviation.
    pub noise: f64,
    /// Where each value but the first begins.
    pub cuts: Vec<f64>,
}

fn quantile(share: f64) -> f64 {
    normal_quantile(share.clamp(1e-12, 1.0 - 1e-12))
}

/// By Box and Muller's method.
pub(crate) fn standard_normal(random: &mut Random) -> f64 {
    (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt() * (TAU * random.random::<f64>()).cos()
}

/// The cuts that give standard normal noise these shares, which need not add up to 1.
pub(crate) fn cuts_for(shares: &[f64]) -> Vec<f64> {
    let total: f64 = shares.iter().sum();
    (1..shares.len()).map(|end| quantile(shares[..end].iter().sum::<f64>() / total)).collect()
}

impl Equation {
    fn mean(&self, values: &[usize]) -> f64 {
        self.intercept + self.terms.iter().map(|(parent, addends)| addends[values[*parent]]).sum::<f64>()
    }

    /// `draw` is standard normal.
    pub fn value(&self, values: &[usize], draw: f64) -> usize {
        let sum = self.mean(values) + self.noise * draw;
        self.cuts.partition_point(|&cut| cut <= sum)
    }

    /// The draws between which the node takes `value`.
    fn bounds(&self, values: &[usize], value: usize) -> (f64, f64) {
        let mean = self.mean(values);
        let scaled = |cut: &f64| (cut - mean) / self.noise;
        let low = value.checked_sub(1).map_or(f64::NEG_INFINITY, |before| scaled(&self.cuts[before]));
        (low, self.cuts.get(value).map_or(f64::INFINITY, scaled))
    }

    /// A draw of the noise, among those that give the node `value`.
    pub fn abduct(&self, values: &[usize], value: usize, random: &mut Random) -> f64 {
        let (low, high) = self.bounds(values, value);
        let (start, end) = (normal_cdf(low), normal_cdf(high));
        quantile(start + random.random::<f64>() * (end - start)).max(low + 1e-9).min(high - 1e-9)
    }

    /// By penalised maximum likelihood, from the rows in which the node and its parents are known.
    pub fn fit<'a>(graph: &Graph, node: usize, rows: impl Iterator<Item = &'a Values>) -> Self {
        let (parents, size) = (&graph.nodes[node].parents, graph.nodes[node].values.len());
        let (mut counts, mut shares) = (BTreeMap::<Vec<usize>, f64>::new(), vec![0.5; size]);
        for row in rows {
            let seen = |at: usize| if at == node || parents.contains(&at) { row[at] } else { Some(0) };
            let Some(values) = (0..row.len()).map(seen).collect::<Option<Vec<_>>>() else { continue };
            shares[values[node]] += 1.0;
            *counts.entry(values).or_default() += 1.0;
        }
        let terms = parents.iter().map(|&parent| (parent, vec![0.0; graph.nodes[parent].values.len()])).collect();
        let mut equation = Self { intercept: 0.0, terms, noise: 1.0, cuts: cuts_for(&shares) };
        if parents.is_empty() {
            return equation;
        }
        let mut numbers: Vec<f32> = equation.numbers().map(|number| *number as f32).collect();
        let mut adam = Adam::new(numbers.len(), RATE);
        for _ in 0..STEPS {
            let slopes: Vec<f32> = equation.slopes(node, &counts).numbers().map(|slope| *slope as f32).collect();
            adam.step(&mut numbers, &slopes);
            (1..size - 1).for_each(|at| numbers[at] = numbers[at].max(numbers[at - 1] + 0.01));
            equation.numbers().zip(&numbers).for_each(|(number, &new)| *number = new.into());
        }
        equation
    }

    /// The cuts, and then the addends.
    fn numbers(&mut self) -> impl Iterator<Item = &mut f64> {
        self.cuts.iter_mut().chain(self.terms.iter_mut().flat_map(|(_, addends)| addends))
    }

    /// The gradient of the penalised negative log-likelihood, laid out as an equation.
    fn slopes(&self, node: usize, counts: &BTreeMap<Vec<usize>, f64>) -> Self {
        let mut slopes = self.clone();
        slopes.numbers().for_each(|number| *number *= PENALTY);
        slopes.cuts.fill(0.0);
        for (values, count) in counts {
            let (low, high) = self.bounds(values, values[node]);
            let weight = count / (normal_cdf(high) - normal_cdf(low)).max(1e-12);
            let [at_low, at_high] = [low, high].map(|z| weight * (-z * z / 2.0).exp() / TAU.sqrt());
            values[node].checked_sub(1).into_iter().for_each(|before| slopes.cuts[before] += at_low);
            slopes.cuts.get_mut(values[node]).into_iter().for_each(|cut| *cut -= at_high);
            slopes.terms.iter_mut().for_each(|(parent, addends)| addends[values[*parent]] += at_high - at_low);
        }
        slopes
    }
}
