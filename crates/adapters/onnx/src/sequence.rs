//! What a model of sequences takes: the history's columns, padded, and perhaps a mask, a length,
//! positions or the candidates beside them.

use crate::session::{Feed, Port, Values};

/// What the user knows of such a model. The rest is guessed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SequenceSettings {
    /// The most items that it takes. A model that takes any number of steps is given this many.
    pub window: Option<usize>,
    pub pads_right: Option<bool>,
    /// If it is the number of a column, that column is no item.
    pub padding_id: Option<i32>,
}

/// An input that follows from the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AuxInput {
    Mask,
    Length,
    Positions,
    /// BERT's token types: all 0.
    Segments,
    /// The items to score: all of them.
    Candidates,
}

/// What a graph does not say of itself, and so is found by trial.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Layout {
    pub pads_right: bool,
    /// The mask is on for padding, as in PyTorch, and not for items, as in Hugging Face's models.
    pub masks_padding: bool,
}

impl AuxInput {
    /// By its name. Only a table of booleans is known without one, since a lone number may be a user's id.
    pub fn of(port: &Port) -> Option<Self> {
        let name = port.name.to_lowercase();
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let ends = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
        match port.shape.len() {
            1 | 2 if has(&["mask"]) || port.is_flag() => Some(Self::Mask),
            _ if !port.is_index() => None,
            0..=2 if has(&["length"]) || ends(&["len", "lens"]) => Some(Self::Length),
            1 | 2 if has(&["position", "pos_id"]) => Some(Self::Positions),
            1 | 2 if has(&["token_type", "segment"]) => Some(Self::Segments),
            1 | 2 if has(&["candidate", "item_indices"]) => Some(Self::Candidates),
            _ => None,
        }
    }
}

impl Layout {
    /// Those that a model with these inputs may want, the likeliest first.
    pub fn candidates(aux_inputs: &[(Port, AuxInput)], pads_right: Option<bool>) -> Vec<Self> {
        let has = |wanted| aux_inputs.iter().find(|(_, aux)| *aux == wanted).map(|(port, _)| port);
        let (mask, right) = (has(AuxInput::Mask), has(AuxInput::Length).is_some());
        let of_padding = mask.is_some_and(|port| port.name.to_lowercase().contains("pad"));
        let is_open = pads_right.is_none() && (right || mask.is_some());
        let sides = &[pads_right.unwrap_or(right), !right][..if is_open { 2 } else { 1 }];
        let senses = &[of_padding, !of_padding][..if mask.is_some() { 2 } else { 1 }];
        let with = |&pads_right: &bool| senses.iter().map(move |&masks_padding| Self { pads_right, masks_padding });
        sides.iter().flat_map(with).collect()
    }
}

/// Histories side by side, each cut or padded to the same number of steps.
pub(crate) struct Batch {
    /// The latest columns of each, at most `steps` of them.
    pub rows: Vec<Vec<i64>>,
    pub steps: usize,
    pub padding: i64,
    pub layout: Layout,
}

impl Batch {
    /// The step whose scores are for the whole of a row.
    pub fn last_step(&self, row: usize) -> usize {
        if self.layout.pads_right { self.rows[row].len().max(1) - 1 } else { self.steps - 1 }
    }

    pub fn feeds<'a>(&self, input: &'a Port, aux_inputs: &'a [(Port, AuxInput)], columns: usize) -> Vec<Feed<'a>> {
        let (rows, steps) = (self.rows.len(), self.steps);
        let slots = || self.rows.iter().flat_map(|row| self.slots(row));
        let counting = |port: &'a Port, width: usize| {
            let copies = if port.shape.len() == 2 { rows } else { 1 };
            Feed::table(port, rows, width, Values::Indices((0..copies).flat_map(|_| 0..width as i64).collect()))
        };
        let aux = |(port, aux): &'a (Port, AuxInput)| match aux {
            AuxInput::Mask => {
                let on = slots().map(|slot| f32::from(slot.is_some() != self.layout.masks_padding));
                Feed::table(port, rows, steps, Values::Weights(on.collect()))
            }
            // Recurrent layers refuse a length of 0, so an empty history is one step of padding.
            AuxInput::Length => {
                let lengths = self.rows.iter().map(|row| row.len().max(1) as i64).collect();
                Feed { port, shape: [rows, 1][..port.shape.len()].into(), values: Values::Indices(lengths) }
            }
            AuxInput::Positions => counting(port, steps),
            AuxInput::Segments => Feed::table(port, rows, steps, Values::Indices(vec![0; rows * steps])),
            AuxInput::Candidates => counting(port, columns),
        };
        let history = Values::Indices(slots().map(|slot| slot.unwrap_or(self.padding)).collect());
        [Feed::table(input, rows, steps, history)].into_iter().chain(aux_inputs.iter().map(aux)).collect()
    }

    fn slots<'a>(&self, row: &'a [i64]) -> impl Iterator<Item = Option<i64>> + 'a {
        let before = if self.layout.pads_right { 0 } else { self.steps - row.len() };
        (0..self.steps).map(move |step| row.get(step.checked_sub(before)?).copied())
    }
}
