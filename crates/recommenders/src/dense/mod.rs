//! The fast path for dense networks: the same scores as the model's own, to rounding, for a small
//! part of the work.
//!
//! The first layer is a sum of the history's rows, so a removal is a subtraction. The last layer
//! can be decoded for a shortlist of items alone. Everything here runs on the calling thread.

mod edits;
mod gradient;

use std::sync::OnceLock;

pub use edits::{Encoded, Pass, Shortlist};
use itertools::Itertools;
use ndarray::{Array2, ArrayView2};
use whyso_core::{Activation, DenseLayer, DenseNetwork, Item, Normalise, Output};
use whyso_learn::kernels::{self, Packed};

/// A [`DenseNetwork`] with its weights laid out for speed.
pub struct DensePath {
    normalise: Normalise,
    layers: Vec<Layer>,
    output: Output,
}

/// Each layout is made when first needed: the outer layers of a large catalogue are hundreds of megabytes.
struct Layer {
    inputs: usize,
    /// Inputs × outputs.
    rows: Vec<f32>,
    bias: Vec<f32>,
    activation: Activation,
    columns: OnceLock<Vec<f32>>,
    forward: OnceLock<Packed>,
    backward: OnceLock<Packed>,
}

impl Layer {
    fn new(layer: &DenseLayer) -> Self {
        Self {
            inputs: layer.weights.nrows(),
            rows: layer.weights.as_standard_layout().as_slice().expect("standard layout").to_vec(),
            bias: layer.bias.to_vec(),
            activation: layer.activation,
            columns: OnceLock::new(),
            forward: OnceLock::new(),
            backward: OnceLock::new(),
        }
    }

    fn outputs(&self) -> usize {
        self.bias.len()
    }

    fn weights(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape((self.inputs, self.outputs()), &self.rows).expect("a bias for each output")
    }

    fn row(&self, input: Item) -> &[f32] {
        &self.rows[input as usize * self.outputs()..][..self.outputs()]
    }

    fn column(&self, output: Item) -> &[f32] {
        let columns = self.columns.get_or_init(|| self.weights().t().iter().copied().collect());
        &columns[output as usize * self.inputs..][..self.inputs]
    }

    fn packed(&self) -> &Packed {
        self.forward.get_or_init(|| Packed::new(self.weights()))
    }

    fn forward(&self, rows: &[f32]) -> Vec<f32> {
        let mut outputs = self.packed().apply(rows, Some(&self.bias));
        kernels::activate(&mut outputs, self.activation);
        outputs
    }

    fn backward(&self, deltas: &[f32]) -> Vec<f32> {
        self.backward.get_or_init(|| Packed::new(self.weights().t())).apply(deltas, None)
    }
}

impl DensePath {
    pub fn new(network: &DenseNetwork) -> Self {
        let layers = network.layers.iter().map(Layer::new).collect();
        Self { normalise: network.normalise, layers, output: network.output }
    }

    pub fn items(&self) -> usize {
        self.layers[0].inputs
    }

    /// The model's output for each history. An item named twice counts once.
    pub fn score(&self, histories: &[&[Item]]) -> Array2<f32> {
        let encode = |history: &&[Item]| self.encode(&history.iter().copied().sorted_unstable().dedup().collect_vec());
        self.table(self.logits(&self.pass(histories.iter().map(encode).collect())))
    }

    /// The model's output for rows of one weight an item.
    pub fn score_weights(&self, weights: ArrayView2<'_, f32>) -> Array2<f32> {
        let inputs = self.normalised(weights).0;
        self.table(self.layers.iter().fold(inputs, |rows, layer| layer.forward(&rows)))
    }

    /// Turns one row of logits into the model's output.
    pub fn finish(&self, logits: &mut [f32]) {
        match self.output {
            Output::Identity => {}
            Output::Sigmoid => kernels::activate(logits, Activation::Sigmoid),
            Output::Softmax => _ = kernels::softmax(logits),
            Output::LogSoftmax => {
                let shift = kernels::log_sum_exp(logits);
                logits.iter_mut().for_each(|logit| *logit -= shift);
            }
        }
    }

    fn table(&self, mut logits: Vec<f32>) -> Array2<f32> {
        logits.chunks_exact_mut(self.items()).for_each(|row| self.finish(row));
        Array2::from_shape_vec((logits.len() / self.items(), self.items()), logits).expect("whole rows")
    }

    /// None where the first layer is the only one.
    fn decoder(&self) -> Option<&Layer> {
        self.layers[1..].last()
    }

    /// The outputs of each layer but the decoder, given those of the first.
    fn trace(&self, first: Vec<f32>) -> Vec<Vec<f32>> {
        let mut trace = vec![first];
        for layer in self.layers.get(1..self.layers.len() - 1).unwrap_or_default() {
            trace.push(layer.forward(&trace[trace.len() - 1]));
        }
        trace
    }

    /// Every item's logit, for rows of the last layer's inputs.
    fn decode(&self, states: &[f32]) -> Vec<f32> {
        self.decoder().map_or_else(|| states.to_vec(), |decoder| decoder.forward(states))
    }

    /// The rows as the first layer sees them, and the norm of each before its floor.
    fn normalised(&self, weights: ArrayView2<'_, f32>) -> (Vec<f32>, Vec<f32>) {
        assert_eq!(weights.ncols(), self.items());
        let mut rows = weights.as_standard_layout().as_slice().expect("standard layout").to_vec();
        let divide = |row: &mut [f32]| {
            let (norm, floor) = match self.normalise {
                Normalise::None => return 1.0,
                Normalise::L1 { floor } => (row.iter().map(|weight| weight.abs()).sum(), floor),
                Normalise::L2 { floor } => (kernels::dot(row, row).sqrt(), floor),
            };
            let divisor = norm.max(floor).max(f32::MIN_POSITIVE);
            row.iter_mut().for_each(|weight| *weight /= divisor);
            norm
        };
        let norms = rows.chunks_exact_mut(self.items()).map(divide).collect();
        (rows, norms)
    }
}
