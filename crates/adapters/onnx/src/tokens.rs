//! A network that takes token ids, with inputs named as Hugging Face's exporters name them.

use std::path::{Path, PathBuf};

use whyso_core::Result;

use crate::{
    file::{ModelFile, bad_model},
    session::{Feed, Port, Session, Values, phrase},
};

const IDS: &str = "input_ids";
const MASK: &str = "attention_mask";
const TYPES: &str = "token_type_ids";
const POSITIONS: &str = "position_ids";
/// Every text is padded to a fixed length, if the model has one.
const MOST_TOKENS: usize = 1 << 20;

/// Each row's token ids and segment ids. Short rows are filled with `padding`, and masked.
pub struct TokenBatch<'a> {
    pub rows: &'a [(&'a [u32], &'a [u32])],
    pub padding: i64,
}

pub struct TokenModel {
    path: PathBuf,
    session: Session,
    inputs: Vec<Port>,
    output: Port,
}

impl TokenModel {
    /// `outputs` are the names that the wanted output may have, the best first.
    pub fn open(path: &Path, outputs: &[&str]) -> Result<Self> {
        let file = ModelFile { graph: Default::default(), ..ModelFile::read(path)? };
        let session = Session::open(&file, None)?;
        let unfit = |why: String| {
            let hint = "Export it with Hugging Face's usual names for its task, and with texts of any length.";
            bad_model(path, format!("is not the kind of text model that is needed: {why}"), hint)
        };
        let input = |(name, port): (&str, Option<Port>)| {
            port.filter(|port| [IDS, MASK, TYPES, POSITIONS].contains(&name) && port.is_index())
                .ok_or_else(|| unfit(format!("its input {name} is not one of whole numbers that a tokenizer gives")))
        };
        let inputs = session.inputs().into_iter().map(input).collect::<Result<Vec<_>>>()?;
        if !inputs.iter().any(|port| port.name == IDS) {
            return Err(unfit(format!("it has no input {IDS}")));
        }
        if let Some(width) = inputs.iter().filter_map(Port::width).find(|&width| width > MOST_TOKENS) {
            return Err(unfit(format!("it takes only texts of {width} tokens")));
        }
        let all = session.outputs();
        let output = outputs.iter().find_map(|name| all.iter().find(|port| port.name == *name && port.is_float()));
        let output = output.cloned().ok_or_else(|| unfit(format!("it has no output {}", outputs.join(" or "))))?;
        Ok(Self { path: path.into(), session, inputs, output })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The name of the output that it gives.
    pub fn output(&self) -> &str {
        &self.output.name
    }

    /// Without a mask, padding would change the answer.
    pub fn takes_padding(&self) -> bool {
        self.inputs.iter().any(|port| port.name == MASK)
    }

    pub fn takes_batches(&self) -> bool {
        self.inputs.iter().all(|port| port.shape.first().is_none_or(Option::is_none))
    }

    /// The output's shape and values.
    pub fn run(&self, batch: &TokenBatch<'_>) -> Result<(Vec<usize>, Vec<f32>)> {
        let longest = batch.rows.iter().map(|(ids, _)| ids.len()).max().unwrap_or(0);
        let feeds = self.inputs.iter().map(|port| feed(port, batch, port.width().unwrap_or(0).max(longest)));
        self.session.run(feeds.collect(), &self.output).map_err(|cause| {
            let hint = "Check that its tokenizer is its own, and that it was exported for texts of any length.";
            bad_model(&self.path, format!("failed on a text of {longest} tokens: {}", phrase(&cause)), hint)
        })
    }
}

fn feed<'a>(port: &'a Port, batch: &TokenBatch<'_>, width: usize) -> Feed<'a> {
    let mut values = Vec::with_capacity(batch.rows.len() * width);
    for &(ids, types) in batch.rows {
        let end = values.len() + width;
        match port.name.as_str() {
            IDS => values.extend(ids.iter().map(|&id| i64::from(id))),
            TYPES => values.extend(types.iter().map(|&id| i64::from(id))),
            POSITIONS => values.extend(0..ids.len() as i64),
            _ => values.extend(ids.iter().map(|_| 1)),
        }
        values.resize(end, if port.name == IDS { batch.padding } else { 0 });
    }
    Feed { port, shape: vec![batch.rows.len(), width], values: Values::Indices(values) }
}
