//! A sequence classifier: a logit for each of its labels.

use std::path::Path;

use whyso_core::Result;

use crate::{
    Rows, Text,
    folder::Folder,
    model::{Model, Pooling},
};

/// Any number of threads may use one at once.
pub struct Classifier {
    model: Model,
    labels: Vec<String>,
}

impl Classifier {
    pub fn open(folder: &Path) -> Result<Self> {
        let folder = Folder::read(folder)?;
        let names = &folder.config["id2label"];
        let labels = (0..).map_while(|at: usize| names[at.to_string()].as_str().map(Into::into)).collect();
        Ok(Self { model: Model::open(&folder, &["logits"], Pooling::First)?, labels })
    }

    /// The names of the columns of [`Self::logits`]. Empty if the model does not give them.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    pub fn logits(&self, texts: &[Text<'_>]) -> Result<Rows> {
        self.model.run(texts)
    }
}
