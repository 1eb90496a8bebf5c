//! Folds the nodes between a graph's input and output into dense layers.

use ndarray::{Array1, Array2, Axis};
use whyso_core::{Activation, DenseLayer, DenseNetwork, Normalise, Output};

use super::norm;
use crate::{graph::Graph, proto::NodeProto};

/// The graph must be one that ONNX Runtime has loaded, and so has no cycle.
pub(super) fn read(graph: &Graph<'_>, input: &str, output: &str, items: usize) -> Option<DenseNetwork> {
    let mut steps = Vec::new();
    let mut value = output;
    while value != input {
        let node = graph.maker(value)?;
        let constant_first = matches!(node.op_type.as_str(), "Add" | "Mul") && graph.floats(node.operand(0)?).is_some();
        let carried = usize::from(constant_first);
        steps.push(Step { node, carried, made: value });
        value = node.operand(carried)?;
    }
    let network = DenseNetwork { normalise: Normalise::None, layers: Vec::new(), output: Output::Identity };
    let mut chain = Chain { graph, items, network };
    steps.iter().rev().try_for_each(|step| chain.take(step))?;

    let (width, mut network) = (chain.width(), chain.network);
    let last = network.layers.last_mut()?;
    if (last.activation, network.output) == (Activation::Sigmoid, Output::Identity) {
        (last.activation, network.output) = (Activation::Identity, Output::Sigmoid);
    }
    (last.activation == Activation::Identity && width == items).then_some(network)
}

struct Step<'a> {
    node: &'a NodeProto,
    /// Which of the node's inputs comes from the history.
    carried: usize,
    made: &'a str,
}

struct Chain<'a> {
    graph: &'a Graph<'a>,
    items: usize,
    network: DenseNetwork,
}

impl Chain<'_> {
    fn width(&self) -> usize {
        self.network.layers.last().map_or(self.items, |layer| layer.bias.len())
    }

    fn take(&mut self, step: &Step<'_>) -> Option<()> {
        let (graph, node, width) = (self.graph, step.node, self.width());
        let row = |at: usize| graph.floats(node.operand(at)?)?.row(width).map(Array1::from);
        let (ones, zeros) = (|| Array1::ones(width), || Array1::zeros(width));
        let is_raw = self.network.layers.is_empty() && self.network.normalise == Normalise::None;
        let has_ended = self.network.output != Output::Identity;
        let on_columns = |default| matches!(node.int("axis").unwrap_or(default), 1 | -1);
        match node.op_type.as_str() {
            "Identity" | "Dropout" | "Flatten" => {}
            _ if node.casts_to_float() => {}
            "Softmax" if !has_ended && on_columns(1) => self.network.output = Output::Softmax,
            "LogSoftmax" if !has_ended && on_columns(1) => self.network.output = Output::LogSoftmax,
            "Log" if self.network.output == Output::Softmax => self.network.output = Output::LogSoftmax,
            _ if has_ended => return None,

            "Div" if is_raw => self.network.normalise = norm::of(graph, node.operand(0)?, node.operand(1)?, width)?,
            "LpNormalization" if is_raw && on_columns(-1) => {
                let floor = f32::MIN_POSITIVE;
                self.network.normalise =
                    if node.int("p") == Some(1) { Normalise::L1 { floor } } else { Normalise::L2 { floor } };
            }
            "Gemm" | "MatMul" => self.multiply(node)?,
            "Add" => self.rescale(ones(), row(1 - step.carried)?)?,
            "Sub" => self.rescale(ones(), -row(1)?)?,
            "Mul" => self.rescale(row(1 - step.carried)?, zeros())?,
            "Div" => self.rescale(row(1)?.mapv(f32::recip), zeros())?,
            "BatchNormalization" if node.int("training_mode").unwrap_or(0) == 0 => {
                let (gain, offset, mean, variance) = (row(1)?, row(2)?, row(3)?, row(4)?);
                let epsilon = node.float("epsilon").unwrap_or(1e-5);
                let scales = gain / (variance + epsilon).mapv(f32::sqrt);
                self.rescale(scales.clone(), offset - mean * scales)?;
            }

            "Relu" => self.open_layer()?.activation = Activation::Relu,
            "Tanh" => self.open_layer()?.activation = Activation::Tanh,
            "Sigmoid" => self.open_layer()?.activation = Activation::Sigmoid,
            "LeakyRelu" => {
                let leak = Some(node.float("alpha").unwrap_or(0.01)).filter(|&leak| leak >= 0.0)?;
                self.open_layer()?.activation = Activation::LeakyRelu(leak);
            }
            "Slice" => self.keep(self.slice(node)?)?,
            "Split" if on_columns(0) => self.keep(self.split(step)?)?,
            _ => return None,
        }
        Some(())
    }

    /// The last layer, unless its activation has been applied.
    fn open_layer(&mut self) -> Option<&mut DenseLayer> {
        self.network.layers.last_mut().filter(|layer| layer.activation == Activation::Identity)
    }

    fn multiply(&mut self, node: &NodeProto) -> Option<()> {
        let mut matrix = self.graph.floats(node.operand(1)?)?;
        if node.int("transB").unwrap_or(0) != 0 {
            matrix = matrix.transposed()?;
        }
        let [inputs, outputs] = matrix.shape[..] else { return None };
        if inputs != self.width() || outputs == 0 || node.int("transA").unwrap_or(0) != 0 {
            return None;
        }
        let mut weights = Array2::from_shape_vec((inputs, outputs), matrix.values).ok()?;
        if let Some(alpha) = node.float("alpha").filter(|&alpha| alpha != 1.0) {
            weights *= alpha;
        }
        let bias = match node.operand(2) {
            Some(bias) => Array1::from(self.graph.floats(bias)?.row(outputs)?) * node.float("beta").unwrap_or(1.0),
            None => Array1::zeros(outputs),
        };
        self.network.layers.push(DenseLayer { weights, bias, activation: Activation::Identity });
        Some(())
    }

    /// Folds `y * scales + shifts` into the layer that made y.
    fn rescale(&mut self, scales: Array1<f32>, shifts: Array1<f32>) -> Option<()> {
        let layer = self.open_layer().filter(|_| scales.iter().all(|scale| scale.is_finite()))?;
        if scales.iter().any(|&scale| scale != 1.0) {
            layer.weights *= &scales;
        }
        layer.bias = &layer.bias * &scales + shifts;
        Some(())
    }

    /// Keeps some of the last layer's outputs: a VAE's mean, without its variance.
    fn keep(&mut self, (start, end): (usize, usize)) -> Option<()> {
        let layer = self.network.layers.last_mut().filter(|layer| start < end && end <= layer.bias.len())?;
        layer.weights = layer.weights.slice_axis(Axis(1), (start..end).into()).as_standard_layout().into_owned();
        layer.bias = layer.bias.slice_axis(Axis(0), (start..end).into()).to_owned();
        Some(())
    }

    fn slice(&self, node: &NodeProto) -> Option<(usize, usize)> {
        let width = self.width();
        let setting = |name, input| self.graph.setting(node, name, input, width);
        let (starts, ends) = (setting("starts", 1)??, setting("ends", 2)??);
        let axes = setting("axes", 3)?.unwrap_or_else(|| (0..starts.len() as i64).collect());
        if setting("steps", 4)?.is_some_and(|steps| steps.iter().any(|&step| step != 1)) {
            return None;
        }
        let place = |at: i64| (if at < 0 { at + width as i64 } else { at }).clamp(0, width as i64) as usize;
        let mut kept = (0, width);
        for ((axis, start), end) in axes.into_iter().zip(starts).zip(ends) {
            match axis {
                1 | -1 => kept = (place(start), place(end)),
                _ if start == 0 && end >= i64::from(i32::MAX) => {}
                _ => return None,
            }
        }
        Some(kept)
    }

    fn split(&self, step: &Step<'_>) -> Option<(usize, usize)> {
        let (width, parts) = (self.width(), &step.node.output);
        let part = parts.iter().position(|name| name == step.made)?;
        let equal = || vec![width.div_ceil(parts.len()) as i64; parts.len()];
        let sizes = self.graph.setting(step.node, "split", 1, width)?.unwrap_or_else(equal);
        let edge = |parts: usize| usize::try_from(sizes.get(..parts)?.iter().sum::<i64>()).ok();
        Some((edge(part)?, edge(part + 1)?.min(width)))
    }
}
