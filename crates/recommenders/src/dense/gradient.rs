//! The gradient of one item's output with respect to the history's weights, by the chain rule.

use ndarray::{Array2, ArrayView2};
use whyso_core::{Item, Normalise, Output};
use whyso_learn::kernels;

use super::DensePath;

/// Some items, or `None` for all.
type Columns<'a> = Option<&'a [Item]>;

impl DensePath {
    /// The gradient of the model's output for `targets[r]` at row r of `weights`, with respect to
    /// the weights of `columns`: a row for each r.
    pub fn gradients(&self, weights: ArrayView2<f32>, targets: &[Item], columns: Columns) -> Array2<f32> {
        self.differentiate(false, weights, targets, columns)
    }

    /// As [`Self::gradients`], for the log of the target's probability, which cannot underflow: of
    /// its sigmoid if the model ends in one, else of its softmax.
    pub fn log_gradients(&self, weights: ArrayView2<f32>, targets: &[Item], columns: Columns) -> Array2<f32> {
        self.differentiate(true, weights, targets, columns)
    }

    fn differentiate(&self, of_log: bool, weights: ArrayView2<f32>, targets: &[Item], columns: Columns) -> Array2<f32> {
        assert_eq!(weights.nrows(), targets.len());
        let (inputs, norms) = self.normalised(weights);
        let first = &self.layers[0];
        let trace = self.trace(first.forward(&inputs));
        let deltas = self.output_slopes(of_log, &trace[trace.len() - 1], targets);
        let deltas = self.back_to_first(deltas, &trace);

        let everywhere = columns.is_none().then(|| first.backward(&deltas));
        let all: Vec<Item> = if columns.is_none() { (0..self.items() as Item).collect() } else { Vec::new() };
        let columns = columns.unwrap_or(&all);
        let mut slopes = Vec::with_capacity(targets.len() * columns.len());
        for (row, (input, delta)) in
            inputs.chunks_exact(self.items()).zip(deltas.chunks_exact(first.outputs())).enumerate()
        {
            let plain = |item: Item| match &everywhere {
                Some(slopes) => slopes[row * self.items() + item as usize],
                None => kernels::dot(delta, first.row(item)),
            };
            let (Normalise::L1 { floor } | Normalise::L2 { floor }) = self.normalise else {
                slopes.extend(columns.iter().map(|&item| plain(item)));
                continue;
            };
            // Above the floor, raising one weight also shrinks all the others.
            let held = (0..).zip(input).filter(|&(_, &weight)| weight != 0.0 && norms[row] > floor);
            let along: f32 = held.map(|(item, weight)| weight * plain(item)).sum();
            let divisor = norms[row].max(floor).max(f32::MIN_POSITIVE);
            slopes.extend(columns.iter().map(|&item| {
                let weight = input[item as usize];
                let growth = if matches!(self.normalise, Normalise::L1 { .. }) { weight.signum() } else { weight };
                (plain(item) - along * growth) / divisor
            }));
        }
        Array2::from_shape_vec((targets.len(), columns.len()), slopes).expect("whole rows")
    }

    /// The gradient with respect to each row of `states`.
    fn output_slopes(&self, of_log: bool, states: &[f32], targets: &[Item]) -> Vec<f32> {
        if self.output == Output::Sigmoid || (self.output == Output::Identity && !of_log) {
            let width = self.decoder().map_or(self.items(), |decoder| decoder.inputs);
            let mut deltas = vec![0.0; states.len()];
            for ((state, delta), &target) in states.chunks_exact(width).zip(deltas.chunks_exact_mut(width)).zip(targets)
            {
                let logit = match self.decoder() {
                    Some(decoder) => decoder.bias[target as usize] + kernels::dot(state, decoder.column(target)),
                    None => state[target as usize],
                };
                let (chance, against) = (1.0 / (1.0 + (-logit).exp()), 1.0 / (1.0 + logit.exp()));
                let slope = match self.output {
                    Output::Identity => 1.0,
                    _ if of_log => against,
                    _ => chance * against,
                };
                self.add_logit_slope(delta, target, slope);
            }
            return deltas;
        }
        let mut logits = self.decode(states);
        for (row, &target) in logits.chunks_exact_mut(self.items()).zip(targets) {
            kernels::softmax(row);
            let slope = if self.output == Output::Softmax && !of_log { row[target as usize] } else { 1.0 };
            row[target as usize] -= 1.0;
            // Subnormal numbers add nothing to the sums, and are very slow on some processors.
            row.iter_mut()
                .for_each(|chance| *chance = if (*chance * slope).abs() < 1e-30 { 0.0 } else { -*chance * slope });
        }
        if let Some(decoder) = self.decoder() { decoder.backward(&logits) } else { logits }
    }

    /// Adds the gradient of `weight` × the item's logit with respect to the last layer's input.
    pub(super) fn add_logit_slope(&self, delta: &mut [f32], item: Item, weight: f32) {
        match self.decoder() {
            Some(decoder) => kernels::add_scaled(delta, decoder.column(item), weight),
            None => delta[item as usize] += weight,
        }
    }

    /// Carries gradients back to the first layer's sums. `trace` has each layer's outputs but the decoder's.
    fn back_to_first(&self, mut deltas: Vec<f32>, trace: &[Vec<f32>]) -> Vec<f32> {
        for (at, outputs) in trace.iter().enumerate().rev() {
            kernels::scale_by_slope(&mut deltas, outputs, self.layers[at].activation);
            if at > 0 {
                deltas = self.layers[at].backward(&deltas);
            }
        }
        deltas
    }
}
