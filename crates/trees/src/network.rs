//! A smooth model as a list of numbers, each made from earlier ones, and its gradient by backpropagation.

use std::f64::consts::FRAC_2_SQRT_PI;

use crate::{Ensemble, Input, Link, Node};

/// It names other units by their places.
#[derive(Clone, Debug)]
pub enum Unit {
    Input(Input),
    /// Units with their weights, and a bias.
    Sum(Vec<(usize, f64)>, f64),
    Product(usize, usize),
    Curve(Curve, usize),
    LogSumExp(Vec<usize>),
}

#[derive(Clone, Copy, Debug)]
pub enum Curve {
    Clip(f64, f64),
    /// These two have the scale of their negative side.
    LeakyRelu(f64),
    Elu(f64),
    Sigmoid,
    Tanh,
    Softplus,
    Erf,
    Exp,
    Log,
    Power(f64),
}

#[derive(Clone, Debug, Default)]
pub struct Network {
    units: Vec<Unit>,
    /// The unit of each class's score.
    pub classes: Vec<usize>,
}

/// For each column of a row, the inputs that read it, each with its value and the slope there.
pub struct Gradient<'a>(Vec<Vec<(&'a Input, f64, f64)>>);

impl Curve {
    /// Its height and its slope.
    fn at(self, x: f64) -> (f64, f64) {
        let sigmoid = |x: f64| 1.0 / (1.0 + (-x).exp());
        match self {
            Self::Clip(low, _) if x <= low => (low, 0.0),
            Self::Clip(_, high) if x >= high => (high, 0.0),
            Self::LeakyRelu(scale) if x < 0.0 => (scale * x, scale),
            Self::Elu(scale) if x < 0.0 => (scale * x.exp_m1(), scale * x.exp()),
            Self::Clip(..) | Self::LeakyRelu(_) | Self::Elu(_) => (x, 1.0),
            Self::Sigmoid => (sigmoid(x), sigmoid(x) * sigmoid(-x)),
            Self::Tanh => (x.tanh(), x.cosh().powi(-2)),
            Self::Softplus => (x.max(0.0) + (-x.abs()).exp().ln_1p(), sigmoid(x)),
            Self::Erf => (libm::erf(x), FRAC_2_SQRT_PI * (-x * x).exp()),
            Self::Exp => (x.exp(), x.exp()),
            Self::Log => (x.ln(), x.recip()),
            Self::Power(power) => (x.powf(power), power * x.powf(power - 1.0)),
        }
    }
}

impl Network {
    /// None unless the ensemble is a linear model.
    pub fn linear(model: &Ensemble) -> Option<Self> {
        let mut sums = vec![(Vec::new(), 0.0); model.outputs];
        for tree in &model.trees {
            let [Node::Leaf(intercept)] = tree.nodes[..] else { return None };
            sums[tree.output].1 += model.scale * intercept;
        }
        model.slopes.iter().for_each(|term| sums[term.output].0.push((term.input, model.scale * term.weight)));
        let mut network = Self { units: model.inputs.iter().cloned().map(Unit::Input).collect(), classes: Vec::new() };
        let mut sums = network.extend(sums.into_iter().map(|(terms, bias)| Unit::Sum(terms, bias)));
        if let [lone] = sums[..] {
            sums.insert(0, network.add(Unit::Sum(vec![(lone, -1.0)], 0.0)));
        }
        network.classes = match model.link {
            Link::Raw => sums,
            Link::Logistic => network.curved(Curve::Sigmoid, &sums),
            Link::Softmax if model.outputs > 1 => {
                let logs = network.log_softmax(&sums);
                network.curved(Curve::Exp, &logs)
            }
            _ => return None,
        };
        Some(network)
    }

    /// Gives its place.
    pub fn add(&mut self, unit: Unit) -> usize {
        self.units.push(unit);
        self.units.len() - 1
    }

    pub fn extend(&mut self, units: impl IntoIterator<Item = Unit>) -> Vec<usize> {
        units.into_iter().map(|unit| self.add(unit)).collect()
    }

    pub fn curved(&mut self, curve: Curve, units: &[usize]) -> Vec<usize> {
        self.extend(units.iter().map(|&unit| Unit::Curve(curve, unit)))
    }

    pub fn log_softmax(&mut self, units: &[usize]) -> Vec<usize> {
        let total = self.add(Unit::LogSumExp(units.into()));
        self.extend(units.iter().map(|&unit| Unit::Sum(vec![(unit, 1.0), (total, -1.0)], 0.0)))
    }

    fn values(&self, row: &[f64]) -> Vec<f64> {
        let mut values: Vec<f64> = Vec::with_capacity(self.units.len());
        for unit in &self.units {
            values.push(match *unit {
                Unit::Input(ref input) => input.value(row[input.column]),
                Unit::Sum(ref terms, bias) => terms.iter().fold(bias, |sum, &(at, weight)| sum + weight * values[at]),
                Unit::Product(first, second) => values[first] * values[second],
                Unit::Curve(curve, at) => curve.at(values[at]).0,
                Unit::LogSumExp(ref all) => {
                    let greatest = all.iter().map(|&at| values[at]).fold(f64::MIN, f64::max);
                    greatest + all.iter().map(|&at| (values[at] - greatest).exp()).sum::<f64>().ln()
                }
            });
        }
        values
    }

    /// One for each class.
    pub fn scores(&self, row: &[f64]) -> Vec<f64> {
        let values = self.values(row);
        self.classes.iter().map(|&at| values[at]).collect()
    }

    /// That of the classes' scores, summed with these weights.
    pub fn gradient(&self, row: &[f64], weights: &[f64]) -> Gradient<'_> {
        let (values, mut columns) = (self.values(row), vec![Vec::new(); row.len()]);
        let mut slopes = vec![0.0; values.len()];
        self.classes.iter().zip(weights).for_each(|(&at, weight)| slopes[at] += weight);
        for (own, unit) in self.units.iter().enumerate().rev() {
            let slope = slopes[own];
            match *unit {
                _ if slope == 0.0 => {}
                Unit::Input(ref input) => columns[input.column].push((input, values[own], slope)),
                Unit::Sum(ref terms, _) => terms.iter().for_each(|&(at, weight)| slopes[at] += slope * weight),
                Unit::Product(first, second) => {
                    slopes[first] += slope * values[second];
                    slopes[second] += slope * values[first];
                }
                Unit::Curve(curve, at) => slopes[at] += slope * curve.at(values[at]).1,
                Unit::LogSumExp(ref all) => {
                    all.iter().for_each(|&at| slopes[at] += slope * (values[at] - values[own]).exp());
                }
            }
        }
        Gradient(columns)
    }
}

impl Gradient<'_> {
    /// To first order, what it does to give a column this value. Encoders are followed exactly, so it may be a category.
    pub fn effect(&self, column: usize, value: f64) -> f64 {
        self.0[column].iter().map(|(input, before, slope)| slope * (input.value(value) - before)).sum()
    }
}
