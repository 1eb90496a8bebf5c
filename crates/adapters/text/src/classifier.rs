//! A sequence classifier: a logit for each of its labels.

use std::path::Path;

use whyso_core::Result;

use crate::{
    Rows, Text,
    folder::{Folder, bad_model},
    model::Model,
    pooling::Pooling,
};

/// Any number of threads may use one at once.
pub struct Classifier {
    model: Model,
    labels: Vec<String>,
    is_multi_label: bool,
}

impl Classifier {
    pub fn open(path: &Path) -> Result<Self> {
        let folder = Folder::read(path)?;
        let problem = &folder.config["problem_type"];
        if problem == "regression" {
            let what = "is a model for regression, so its outputs are no classes";
            return Err(bad_model(path, what, "Name a sequence classifier."));
        }
        let names = &folder.config["id2label"];
        let labels = (0..).map_while(|at: usize| names[at.to_string()].as_str().map(Into::into)).collect();
        let mut model = Model::open(&folder, &["logits"])?;
        model.pooling = vec![Pooling::First];
        Ok(Self { model, labels, is_multi_label: problem == "multi_label_classification" })
    }

    /// Whether each logit has a sigmoid of its own, in place of one softmax for all.
    pub fn is_multi_label(&self) -> bool {
        self.is_multi_label
    }

    /// The names of the columns of [`Self::logits`]. Empty if the model does not give them.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    pub fn logits(&self, texts: &[Text<'_>]) -> Result<Rows> {
        self.model.run(texts)
    }
}
