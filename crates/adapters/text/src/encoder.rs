//! Sentence embeddings, pooled as in Sentence-BERT (Reimers and Gurevych 2019).

use std::path::Path;

use whyso_core::Result;

use crate::{
    Rows, Text,
    folder::Folder,
    model::{Model, Pooling},
};

/// Any number of threads may use one at once.
pub struct Encoder(Model);

impl Encoder {
    /// Tokens are averaged, unless the model pools them itself or `1_Pooling/config.json` says otherwise.
    pub fn open(folder: &Path) -> Result<Self> {
        let folder = Folder::read(folder)?;
        let says = |mode: &str| folder.pooling[format!("pooling_mode_{mode}")] == true;
        let pooling = match (says("cls_token"), says("lasttoken")) {
            (true, _) => Pooling::First,
            (_, true) => Pooling::Last,
            _ => Pooling::Mean,
        };
        Model::open(&folder, &["sentence_embedding", "last_hidden_state", "token_embeddings"], pooling).map(Self)
    }

    /// As the model gives them.
    pub fn states(&self, texts: &[Text<'_>]) -> Result<Rows> {
        self.0.run(texts)
    }

    /// Rows of length 1, so that a dot product is a cosine.
    pub fn embed(&self, texts: &[Text<'_>]) -> Result<Rows> {
        let mut rows = self.0.run(texts)?;
        for mut row in rows.values.rows_mut() {
            let length = row.dot(&row).sqrt().max(f32::MIN_POSITIVE);
            row /= length;
        }
        Ok(rows)
    }

    /// The cosine between the two texts of each pair, each embedded alone.
    pub fn similarities(&self, pairs: &[(&str, &str)]) -> Result<Vec<f64>> {
        let texts: Vec<Text<'_>> = pairs.iter().flat_map(|&(one, other)| [one.into(), other.into()]).collect();
        let rows = self.embed(&texts)?.values;
        Ok((0..pairs.len()).map(|at| f64::from(rows.row(2 * at).dot(&rows.row(2 * at + 1))).clamp(-1.0, 1.0)).collect())
    }
}
