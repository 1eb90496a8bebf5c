//! A fully connected layer that learns by backpropagation and Adam.
//!
//! A network is a few of these, wired by its owner: call [`Learner::forward`] from first to last,
//! work out the loss's gradient, and hand it back through [`Learner::learn`] from last to first.

use ndarray::{Array1, Array2, ArrayView2, Axis};
use rand::Rng;
use whyso_core::{Activation, DenseLayer, Random};

use crate::{Adam, kernels, product};

const LAYOUT: &str = "parameters, outputs and gradients are row-major";

/// The inputs that are not zero: their positions and values.
pub type SparseRow = Vec<(u32, f32)>;

pub struct Learner {
    pub layer: DenseLayer,
    weights: Adam,
    bias: Adam,
}

impl Learner {
    /// Weights and bias start uniform within ±1/√inputs.
    pub fn new(inputs: usize, outputs: usize, activation: Activation, rate: f32, random: &mut Random) -> Self {
        let bound = (inputs.max(1) as f32).sqrt().recip();
        let mut draw = || random.random_range(-bound..bound);
        let weights = Array2::from_shape_simple_fn((inputs, outputs), &mut draw);
        let bias = Array1::from_shape_simple_fn(outputs, &mut draw);
        let layer = DenseLayer { weights, bias, activation };
        Self { layer, weights: Adam::new(inputs * outputs, rate), bias: Adam::new(outputs, rate) }
    }

    pub fn forward(&self, inputs: ArrayView2<'_, f32>) -> Array2<f32> {
        forward(&self.layer, inputs)
    }

    pub fn forward_sparse(&self, inputs: &[SparseRow]) -> Array2<f32> {
        forward_sparse(&self.layer, inputs)
    }

    /// Takes one step, given the loss's `gradient` at the `outputs` that [`Self::forward`] gave.
    /// Returns its gradient at the inputs.
    pub fn learn(
        &mut self,
        inputs: ArrayView2<'_, f32>,
        outputs: ArrayView2<'_, f32>,
        gradient: Array2<f32>,
    ) -> Array2<f32> {
        let gradient = self.before_activation(outputs, gradient);
        let at_inputs = product(gradient.view(), self.layer.weights.t());
        self.step(&product(inputs.t(), gradient.view()), &gradient);
        at_inputs
    }

    /// As [`Self::learn`], for a first layer.
    pub fn learn_sparse(&mut self, inputs: &[SparseRow], outputs: ArrayView2<'_, f32>, gradient: Array2<f32>) {
        let gradient = self.before_activation(outputs, gradient);
        let mut at_weights = Array2::zeros(self.layer.weights.dim());
        for (row, slopes) in inputs.iter().zip(gradient.rows()) {
            for &(input, value) in row {
                at_weights.row_mut(input as usize).scaled_add(value, &slopes);
            }
        }
        self.step(&at_weights, &gradient);
    }

    fn before_activation(&self, outputs: ArrayView2<'_, f32>, mut gradient: Array2<f32>) -> Array2<f32> {
        let outputs = outputs.as_slice().expect(LAYOUT);
        kernels::scale_by_slope(gradient.as_slice_mut().expect(LAYOUT), outputs, self.layer.activation);
        gradient
    }

    fn step(&mut self, at_weights: &Array2<f32>, at_sums: &Array2<f32>) {
        let at_bias = at_sums.sum_axis(Axis(0));
        self.weights.step(self.layer.weights.as_slice_mut().expect(LAYOUT), at_weights.as_slice().expect(LAYOUT));
        self.bias.step(self.layer.bias.as_slice_mut().expect(LAYOUT), at_bias.as_slice().expect(LAYOUT));
    }
}

/// A layer's outputs, one row for each row of inputs.
pub fn forward(layer: &DenseLayer, inputs: ArrayView2<'_, f32>) -> Array2<f32> {
    finish(layer, product(inputs, layer.weights.view()))
}

pub fn forward_sparse(layer: &DenseLayer, inputs: &[SparseRow]) -> Array2<f32> {
    let mut sums = Array2::zeros((inputs.len(), layer.bias.len()));
    for (row, mut sum) in inputs.iter().zip(sums.rows_mut()) {
        for &(input, value) in row {
            sum.scaled_add(value, &layer.weights.row(input as usize));
        }
    }
    finish(layer, sums)
}

fn finish(layer: &DenseLayer, mut sums: Array2<f32>) -> Array2<f32> {
    sums += &layer.bias;
    kernels::activate(sums.as_slice_mut().expect(LAYOUT), layer.activation);
    sums
}
