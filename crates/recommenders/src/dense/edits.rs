//! Forward passes for a history with some items removed, and for a shortlist of items.

use whyso_core::{Activation, Item, Normalise};
use whyso_learn::kernels::{self, Packed};

use super::DensePath;

/// A history of distinct items, as the sum of their rows in the first layer.
#[derive(Clone)]
pub struct Encoded {
    sum: Vec<f32>,
    count: usize,
}

/// Some histories, taken through every layer but the last.
pub struct Pass {
    histories: Vec<Encoded>,
    /// Each layer's outputs, with the histories' rows end to end.
    trace: Vec<Vec<f32>>,
}

impl Pass {
    pub fn history(&self, at: usize) -> &Encoded {
        &self.histories[at]
    }

    fn states(&self) -> &[f32] {
        &self.trace[self.trace.len() - 1]
    }
}

/// The last layer, cut down to a few items.
pub struct Shortlist {
    items: Vec<Item>,
    decoder: Option<(Packed, Vec<f32>)>,
}

impl DensePath {
    pub fn encode(&self, history: &[Item]) -> Encoded {
        let first = &self.layers[0];
        let mut sum = vec![0.0; first.outputs()];
        for &item in history {
            kernels::add_scaled(&mut sum, first.row(item), 1.0);
        }
        Encoded { sum, count: history.len() }
    }

    /// `history` without `removed`, which are distinct items of it, and with `added`, which are not.
    pub fn edited(&self, history: &Encoded, removed: &[Item], added: &[Item]) -> Encoded {
        let mut sum = history.sum.clone();
        removed.iter().for_each(|&item| kernels::add_scaled(&mut sum, self.layers[0].row(item), -1.0));
        added.iter().for_each(|&item| kernels::add_scaled(&mut sum, self.layers[0].row(item), 1.0));
        Encoded { sum, count: history.count.strict_sub(removed.len()) + added.len() }
    }

    pub fn pass(&self, histories: Vec<Encoded>) -> Pass {
        let first = &self.layers[0];
        let mut rows = Vec::with_capacity(histories.len() * first.outputs());
        for history in &histories {
            let start = rows.len();
            rows.extend_from_slice(&first.bias);
            kernels::add_scaled(&mut rows[start..], &history.sum, self.scale(history.count));
        }
        kernels::activate(&mut rows, first.activation);
        Pass { histories, trace: self.trace(rows) }
    }

    /// Every item's logit for each history of the pass, end to end.
    pub fn logits(&self, pass: &Pass) -> Vec<f32> {
        self.decode(pass.states())
    }

    pub fn shortlist(&self, items: &[Item]) -> Shortlist {
        let decoder = self.decoder().map(|layer| {
            let weights = Packed::from_columns(layer.inputs, items.iter().map(|&item| layer.column(item)));
            (weights, items.iter().map(|&item| layer.bias[item as usize]).collect())
        });
        Shortlist { items: items.to_vec(), decoder }
    }

    /// The shortlist's part of [`Self::logits`], to the last bit.
    pub fn logits_of(&self, shortlist: &Shortlist, pass: &Pass) -> Vec<f32> {
        let states = pass.states();
        match &shortlist.decoder {
            Some((weights, bias)) => weights.apply(states, Some(bias)),
            None => {
                let rows = states.chunks_exact(self.items());
                rows.flat_map(|row| shortlist.items.iter().map(|&item| row[item as usize])).collect()
            }
        }
    }

    /// To first order, how much the weighted sum of logits in `blend` changes when each of `kept`
    /// is removed from history `at`, and then when each of `gone` is put back: one backward pass.
    pub fn toggles(&self, pass: &Pass, at: usize, blend: &[(Item, f32)], kept: &[Item], gone: &[Item]) -> Vec<f32> {
        let history = pass.history(at);
        let outputs =
            |layer: usize| &pass.trace[layer][at * self.layers[layer].outputs()..][..self.layers[layer].outputs()];
        let mut delta = vec![0.0; outputs(pass.trace.len() - 1).len()];
        for &(item, weight) in blend {
            self.add_logit_slope(&mut delta, item, weight);
        }
        for layer in (0..pass.trace.len()).rev() {
            kernels::scale_by_slope(&mut delta, outputs(layer), self.layers[layer].activation);
            if layer > 0 {
                let gate = (self.layers[layer - 1].activation == Activation::Relu).then(|| outputs(layer - 1));
                delta = self.layers[layer].packed().apply_transposed(&delta, gate);
            }
        }
        let along = kernels::dot(&delta, &history.sum);
        let mut changes = Vec::with_capacity(kept.len() + gone.len());
        for (items, count, sign) in [(kept, history.count.saturating_sub(1), -1.0), (gone, history.count + 1, 1.0)] {
            let (before, after) = (self.scale(history.count), self.scale(count));
            let change =
                |&item| (after - before) * along + sign * after * kernels::dot(&delta, self.layers[0].row(item));
            changes.extend(items.iter().map(change));
        }
        changes
    }

    /// What each item weighs in a history of `count`.
    fn scale(&self, count: usize) -> f32 {
        match self.normalise {
            // Subtraction leaves a little rounding behind, which a tiny floor would blow up.
            _ if count == 0 => 0.0,
            Normalise::None => 1.0,
            Normalise::L1 { floor } => 1.0 / (count as f32).max(floor),
            Normalise::L2 { floor } => 1.0 / (count as f32).sqrt().max(floor),
        }
    }
}
