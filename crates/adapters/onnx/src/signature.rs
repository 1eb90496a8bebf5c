//! How a model wants to be asked, as told by its input and output shapes and the id map.

use std::path::Path;

use itertools::Itertools;
use whyso_core::{Error, Result};

use crate::{
    sequence::{AuxInput, SequenceSettings},
    session::{Port, Session},
};

const WANTED: &str = "Export it to take either a row with a 1 for each item of the history, or the history's item \
                      indices with at most inputs named like mask, length, positions or candidates beside them, and \
                      to give one score an item.";

const ONLY_HISTORIES: &str = "Whyso can give only a history and what follows from it";

pub(crate) struct Signature {
    pub input: Port,
    pub aux_inputs: Vec<(Port, AuxInput)>,
    pub output: Port,
    /// It takes the latest items that fit its input's width, or all if that may vary. Otherwise, a multi-hot row.
    pub is_sequence: bool,
    /// The only batch size that the model takes, if it is fixed.
    pub batch: Option<usize>,
    /// Lines in the id map: the items, and padding if any.
    pub columns: usize,
    pub padding: Option<usize>,
}

impl Signature {
    pub fn read(session: &Session, model: &Path, ids: &[String], ids_path: &Path) -> Result<Self> {
        let unsupported = |what: String| Error::unsupported(format!("{} {what}.", model.display()), WANTED);
        let inputs = session.inputs();
        let names = inputs.iter().map(|(name, _)| format!("{name:?}")).join(", ");
        let is_one_id = |port: &Port| match port.shape[..] {
            [_, Some(1)] => true,
            [] | [_] => !port.is_float() && port.width() != Some(ids.len()),
            _ => false,
        };
        if !inputs.is_empty() && inputs.iter().all(|(_, port)| port.as_ref().is_some_and(is_one_id)) {
            return Err(user_only(model, &names));
        }
        let (mut others, mut aux_inputs) = (Vec::new(), Vec::new());
        for (name, port) in &inputs {
            let is_table =
                |port: &&Port| port.shape.len() <= 2 && (port.is_float() || port.is_index() || port.is_flag());
            let port = port.as_ref().filter(is_table).cloned();
            let port =
                port.ok_or_else(|| unsupported(format!("has an input, {name:?}, that is not a table of numbers")))?;
            match AuxInput::of(&port).filter(|_| inputs.len() > 1) {
                Some(aux) => aux_inputs.push((port, aux)),
                None => others.push(port),
            }
        }
        let input = match &others[..] {
            [port] if aux_inputs.is_empty() || port.is_index() => port.clone(),
            _ if inputs.is_empty() => return Err(unsupported("takes no input".into())),
            _ => return Err(unsupported(format!("takes {} inputs ({names}), and {ONLY_HISTORIES}", inputs.len()))),
        };
        if !aux_inputs.is_empty() && is_one_id(&input) && input.name.to_lowercase().contains("user") {
            return Err(user_only(model, &names));
        }

        // A VAE may also give its mean and variance, so the output that fits the id map comes first.
        let outputs = session.outputs().into_iter().filter(|port| port.is_float() && port.shape.len() <= 3);
        let gap = |width: usize| (2 * u8::from(width != ids.len()), width.abs_diff(ids.len()));
        let output = outputs.min_by_key(|port| port.width().map_or((1, 0), gap));
        let output = output.ok_or_else(|| unsupported("gives no table of scores".into()))?;

        let is_sequence = !aux_inputs.is_empty()
            || input.is_index() && input.width().is_none_or(|width| width != output.width().unwrap_or(ids.len()));
        if let (false, Some(taken), Some(given)) = (is_sequence, input.width(), output.width())
            && taken != given
        {
            let what = format!("takes {taken} columns but gives {given}, so it does not score the items that it takes");
            return Err(unsupported(what));
        }
        let batch = if input.shape.len() == 2 { input.shape[0] } else { Some(1) };
        let padding = padding(ids).or(is_sequence.then_some(0));
        let signature = Self { input, aux_inputs, output, is_sequence, batch, columns: ids.len(), padding };
        match signature.output.width().or(signature.input.width().filter(|_| !is_sequence)) {
            Some(width) if width != ids.len() => Err(signature.wrong_length(model, ids_path, width)),
            _ => Ok(signature),
        }
    }

    /// Refuses settings that can't hold for this model, and takes the padding's column from them.
    pub fn settle(&mut self, settings: SequenceSettings, model: &Path, ids: &[String]) -> Result<()> {
        let model = model.display();
        if !self.is_sequence && settings != SequenceSettings::default() {
            let message = format!("{model} takes a multi-hot history, which has no window and no padding.");
            return Err(Error::bad_plan(message, "Remove `window`, `padding_side` and `padding_id`."));
        }
        if let Some((window, width)) = settings.window.zip(self.input.width()).filter(|(window, width)| window > width)
        {
            let message = format!("`window` is {window}, but {model} takes {width} steps.");
            return Err(Error::bad_plan(message, format!("Give {width} or less, or leave it out.")));
        }
        let Some(id) = settings.padding_id else { return Ok(()) };
        let column = usize::try_from(id).ok().filter(|&column| column < self.columns);
        if let Some((column, named)) = column.zip(padding(ids)).filter(|(column, named)| column != named) {
            return Err(Error::bad_plan(
                format!(
                    "`padding_id` is {column}, the column of the item {:?}, but the id map has padding at {named}.",
                    ids[column]
                ),
                "Columns count from 0. Correct `padding_id` or the id map.",
            ));
        }
        self.padding = column.or(padding(ids));
        Ok(())
    }

    pub fn wrong_length(&self, model: &Path, ids_path: &Path, width: usize) -> Error {
        let hint = if width == self.columns + 1 {
            "If the model's first column is padding, add [PAD] as line 1. Line n must name the model's column n."
        } else if width + 1 == self.columns {
            "If line 1 is a header or padding that the model lacks, remove it. Line n must name the model's column n."
        } else {
            "Use the id map that was written with this model. Line n must name the model's column n."
        };
        let (ids, model, lines) = (ids_path.display(), model.display(), self.columns);
        Error::bad_model(format!("The id map {ids} has {lines} ids, but {model} has {width} columns."), hint)
    }
}

/// The column that is named as padding, if one is.
fn padding(ids: &[String]) -> Option<usize> {
    ids.iter()
        .position(|id| ["[pad]", "<pad>", "[padding]", "<padding>"].iter().any(|name| id.eq_ignore_ascii_case(name)))
}

fn user_only(model: &Path, names: &str) -> Error {
    Error::unsupported(
        format!(
            "{} takes only an id for each user ({names}), not a history. It cannot be asked what it would recommend \
             without some items, so Whyso can neither find nor test removal sets, nor answer what-if edits.",
            model.display()
        ),
        "Export a model that scores a history, or use a built-in one such as \"ease\" as a stand-in. An audit of the \
         explanations that the system logged remains possible, as that does not ask the model.",
    )
}
