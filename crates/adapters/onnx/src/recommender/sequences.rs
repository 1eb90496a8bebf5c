//! Asking a model that takes a history as a sequence.

use whyso_core::{Item, Result};

use super::OnnxRecommender;
use crate::sequence::{AuxInput, Batch, Layout};

/// Steps in a trial of a model that takes any number.
const TRIAL_STEPS: usize = 4;

impl OnnxRecommender {
    pub(super) fn score_sequences(&self, histories: &[&[Item]], scores: &mut Vec<f32>) -> Result<()> {
        // Without a fixed window only equal lengths share a run, or a row would depend on its neighbours.
        let steps = |history: &[Item]| self.signature.input.width().unwrap_or(history.len().max(1));
        for alike in histories.chunk_by(|a, b| steps(a) == steps(b)) {
            let steps = steps(alike[0]);
            for rows in alike.chunks(self.batch(steps)) {
                self.run_sequences(&self.lay_out(rows, steps, self.layout), rows.len(), scores)?;
            }
        }
        Ok(())
    }

    fn lay_out(&self, histories: &[&[Item]], steps: usize, layout: Layout) -> Batch {
        let latest = |history: &&[Item]| {
            history[history.len().saturating_sub(steps)..].iter().map(|&item| self.column(item) as i64).collect()
        };
        let rows = histories.iter().cycle().take(self.signature.batch.unwrap_or(histories.len())).map(latest);
        Batch { rows: rows.collect(), steps, padding: self.signature.padding.unwrap_or(0) as i64, layout }
    }

    fn run_sequences(&self, batch: &Batch, rows: usize, scores: &mut Vec<f32>) -> Result<()> {
        let feeds = batch.feeds(&self.signature.input, &self.signature.aux_inputs, self.signature.columns);
        self.run(feeds, rows, |row| batch.last_step(row), scores)
    }

    /// The layout under which the model heeds a history's items and ignores what fills the other steps.
    pub(super) fn find_layout(&self) -> Layout {
        let layouts = Layout::candidates(&self.signature.aux_inputs);
        let [_, _, ..] = layouts[..] else { return layouts[0] };
        let steps = self.signature.input.width().unwrap_or(TRIAL_STEPS);
        let other = (self.item_ids.len() - 1) as Item;
        let merit = |&layout: &Layout| {
            let ask = |item: Item, filler: Option<Item>| {
                let (mut batch, mut scores) = (self.lay_out(&[&[item]], steps, layout), Vec::new());
                batch.padding = filler.map_or(batch.padding, |item| self.column(item) as i64);
                self.run_sequences(&batch, 1, &mut scores).ok()?;
                scores.iter().all(|score| !score.is_nan()).then_some(scores)
            };
            let usual = ask(0, None)?;
            let (by_item, by_filler) = (distance(&usual, &ask(other, None)?), distance(&usual, &ask(0, Some(other))?));
            Some((by_item > 0.0, by_filler < 1e-3 * by_item))
        };
        // Of equals the last is taken, and so the likeliest.
        layouts.into_iter().rev().max_by_key(merit).unwrap_or_default()
    }

    /// Goes on from "a sequence of items".
    pub(super) fn describe_aux_inputs(&self) -> String {
        let words = |(port, aux): &(crate::session::Port, AuxInput)| {
            let what = match aux {
                AuxInput::Mask if self.layout.masks_padding => "on for padding",
                AuxInput::Mask => "on for items",
                AuxInput::Length => "their number",
                AuxInput::Positions => "the steps from 0",
                AuxInput::Segments => "all 0",
                AuxInput::Candidates => "every column",
            };
            format!("; {:?}: {what}", port.name)
        };
        let all: String = self.signature.aux_inputs.iter().map(words).collect();
        let side = if self.layout.pads_right { "right" } else { "left" };
        if all.is_empty() { all } else { format!(" (padded on the {side}{all})") }
    }
}

/// The greatest difference between two rows, over the items that neither hides.
fn distance(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one - other).abs()).filter(|gap| gap.is_finite()).fold(0.0, f32::max)
}
