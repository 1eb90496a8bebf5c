//! From texts to a row of numbers each: tokens, batches of like length, and the network.

use std::collections::HashMap;

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
use tokenizers::{EncodeInput, Encoding, Tokenizer, TruncationParams};
use whyso_core::{Error, Result};
use whyso_onnx::{TokenBatch, TokenModel};

use crate::{
    folder::{Folder, damaged},
    pooling::Pooling,
};

/// On a CPU larger batches are no faster, and their activations fall out of the cache.
const BATCH_TOKENS: usize = 512;
/// Below this, reading the weights costs more than a little padding does.
const SMALL_BATCH_TOKENS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Text<'a> {
    One(&'a str),
    Pair(&'a str, &'a str),
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Self::One(text)
    }
}

/// One row for each text, in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    pub values: Array2<f32>,
    /// Whether the text was too long, and lost its end.
    pub cut: Vec<bool>,
}

pub(crate) struct Model {
    tokenizer: Tokenizer,
    pub network: TokenModel,
    padding: i64,
    lowers_case: bool,
    /// What goes before every text.
    pub prompt: String,
    /// Their results are joined, end to end.
    pub pooling: Vec<Pooling>,
}

impl Model {
    /// `outputs` are the names that the wanted output may have, the best first.
    pub fn open(folder: &Folder, outputs: &[&str]) -> Result<Self> {
        let unusable = |cause: tokenizers::Error| damaged(&folder.tokenizer, &cause);
        let mut tokenizer = Tokenizer::from_file(&folder.tokenizer).map_err(unusable)?;
        let truncation = TruncationParams { max_length: folder.max_tokens, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(unusable)?;
        let network = TokenModel::open(&folder.network, outputs)?;
        let (padding, lowers_case) = (folder.config["pad_token_id"].as_i64().unwrap_or(0), folder.lowers_case);
        Ok(Self { tokenizer, network, padding, lowers_case, prompt: String::new(), pooling: vec![Pooling::Mean] })
    }

    pub fn run(&self, texts: &[Text<'_>]) -> Result<Rows> {
        let (mut distinct, mut seen) = (Vec::new(), HashMap::new());
        let place = |&text| {
            *seen.entry(text).or_insert_with(|| {
                distinct.push(text);
                distinct.len() - 1
            })
        };
        let places: Vec<usize> = texts.iter().map(place).collect();
        let encodings = distinct.par_iter().map(|&text| self.encode(text)).collect::<Result<Vec<_>>>()?;

        let mut order: Vec<usize> = (0..encodings.len()).collect();
        order.sort_by_key(|&at| encodings[at].len());
        let batches = self.batches(&order, &encodings);
        let answers = batches.par_iter().map(|batch| self.answer(batch, &encodings)).collect::<Result<Vec<_>>>()?;
        let mut rows = vec![Vec::new(); encodings.len()];
        order.iter().zip(answers.into_iter().flatten()).for_each(|(&at, row)| rows[at] = row);

        let width = rows.first().map_or(0, Vec::len);
        let values = places.iter().map(|&at| rows[at].as_slice()).collect::<Vec<_>>().concat();
        Ok(Rows {
            values: Array2::from_shape_vec((texts.len(), width), values).map_err(Error::internal)?,
            cut: places.iter().map(|&at| !encodings[at].get_overflowing().is_empty()).collect(),
        })
    }

    fn encode(&self, text: Text<'_>) -> Result<Encoding> {
        let cased = |text: String| if self.lowers_case { text.to_lowercase() } else { text };
        let input: EncodeInput<'_> = match text {
            Text::One(text) => cased(self.prompt.clone() + text).into(),
            Text::Pair(first, second) => (cased(self.prompt.clone() + first), cased(second.into())).into(),
        };
        self.tokenizer.encode_fast(input, true).map_err(|cause| damaged(self.network.path(), &cause))
    }

    /// Runs of `order`, which is sorted by length, of one length or, if few, padded by up to an eighth.
    fn batches<'a>(&self, mut order: &'a [usize], encodings: &[Encoding]) -> Vec<&'a [usize]> {
        let mut batches = Vec::new();
        while let Some(&first) = order.first() {
            let shortest = encodings[first].len();
            let most = if self.network.takes_batches() { (BATCH_TOKENS / shortest.max(1)).max(1) } else { 1 };
            let up_to = |longest| order.iter().take(most).take_while(|&&at| encodings[at].len() <= longest).count();
            let is_small = self.network.takes_padding() && up_to(shortest) * shortest < SMALL_BATCH_TOKENS;
            let (batch, rest) = order.split_at(up_to(if is_small { shortest + shortest / 8 } else { shortest }));
            batches.push(batch);
            order = rest;
        }
        batches
    }

    fn answer(&self, batch: &[usize], encodings: &[Encoding]) -> Result<Vec<Vec<f32>>> {
        let rows: Vec<_> = batch.iter().map(|&at| (encodings[at].get_ids(), encodings[at].get_type_ids())).collect();
        let (shape, values) = self.network.run(&TokenBatch { rows: &rows, padding: self.padding })?;
        match shape[..] {
            [count, width] if count == rows.len() && width > 0 => Ok(values.chunks(width).map(Into::into).collect()),
            [count, tokens, width] if count == rows.len() && tokens * width > 0 => {
                let each = values.chunks(tokens * width).zip(&rows);
                Ok(each.map(|(all, (ids, _))| self.pool(&all[..ids.len().clamp(1, tokens) * width], width)).collect())
            }
            _ => Err(damaged(self.network.path(), &format!("it answers {} texts with shape {shape:?}", rows.len()))),
        }
    }

    fn pool(&self, tokens: &[f32], width: usize) -> Vec<f32> {
        let tokens = ArrayView2::from_shape((tokens.len() / width, width), tokens).expect("they are whole rows");
        self.pooling.iter().flat_map(|mode| mode.apply(tokens)).collect()
    }
}
