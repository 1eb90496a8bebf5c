//! Asking a model that takes a history as a sequence.

use whyso_core::{Item, Recommender, Result};

use super::OnnxRecommender;
use crate::sequence::{AuxInput, Batch, Layout};

/// Steps in a trial of a model that takes any number.
const TRIAL_STEPS: usize = 4;

impl OnnxRecommender {
    pub(super) fn score_sequences(&self, histories: &[&[Item]], scores: &mut Vec<f32>) -> Result<()> {
        // Without a fixed window only equal lengths share a run, or a row would depend on its neighbours.
        let steps = |history: &[Item]| self.steps().unwrap_or(history.len().max(1));
        for alike in histories.chunk_by(|a, b| steps(a) == steps(b)) {
            let steps = steps(alike[0]);
            for rows in alike.chunks(self.batch(steps)) {
                self.run_sequences(&self.lay_out(rows, steps, self.layout), rows.len(), scores)?;
            }
        }
        Ok(())
    }

    /// `None` if each history has as many steps as items.
    fn steps(&self) -> Option<usize> {
        self.signature.input.width().or(self.settings.window)
    }

    fn padding_id(&self) -> i64 {
        self.settings.padding_id.map_or(self.signature.padding.unwrap_or(0) as i64, i64::from)
    }

    fn lay_out(&self, histories: &[&[Item]], steps: usize, layout: Layout) -> Batch {
        let window = self.window().unwrap_or(steps);
        let latest = |history: &&[Item]| {
            history[history.len().saturating_sub(window)..].iter().map(|&item| self.column(item) as i64).collect()
        };
        let rows = histories.iter().cycle().take(self.signature.batch.unwrap_or(histories.len())).map(latest);
        Batch { rows: rows.collect(), steps, padding: self.padding_id(), layout }
    }

    fn run_sequences(&self, batch: &Batch, rows: usize, scores: &mut Vec<f32>) -> Result<()> {
        let feeds = batch.feeds(&self.signature.input, &self.signature.aux_inputs, self.signature.columns);
        self.run(feeds, rows, |row| batch.last_step(row), scores)
    }

    /// The layout under which the model heeds a history's items and ignores what fills the other steps.
    pub(super) fn find_layout(&self) -> Layout {
        let layouts = Layout::candidates(&self.signature.aux_inputs, self.settings.pads_right);
        let [_, _, ..] = layouts[..] else { return layouts[0] };
        let steps = self.steps().unwrap_or(TRIAL_STEPS);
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
    pub(super) fn describe_layout(&self) -> String {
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
        if self.signature.is_sequence {
            format!(" (padded on the {side} with {}{all})", self.padding_id())
        } else {
            all
        }
    }

    /// A wrong guess asks the model about other histories than those meant, and may find no set where there is one.
    pub(super) fn describe_guesses(&self) -> String {
        let guessed = [
            ("`window`", self.window().is_none()),
            ("`padding_side`", self.settings.pads_right.is_none()),
            ("`padding_id`", self.settings.padding_id.is_none()),
        ];
        let keys: Vec<&str> = guessed.into_iter().filter_map(|(key, is_guess)| is_guess.then_some(key)).collect();
        match self.signature.is_sequence && !keys.is_empty() {
            true => format!(" Guessed, and to be set if training differed: {}.", keys.join(", ")),
            false => String::new(),
        }
    }
}

/// The greatest difference between two rows, over the items that neither hides.
fn distance(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one - other).abs()).filter(|gap| gap.is_finite()).fold(0.0, f32::max)
}
