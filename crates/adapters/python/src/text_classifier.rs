//! A sequence classifier in safetensors, run by transformers. No code of the model's own is run.

use std::path::Path;

use ndarray::{Array2, s};
use serde::Deserialize;
use serde_json::json;
use whyso_core::{Error, Result};

use crate::bridge::{Bridge, floats};

pub struct Transformer {
    bridge: Bridge,
    about: About,
}

#[derive(Deserialize)]
struct About {
    labels: Vec<String>,
    is_multi_label: bool,
}

/// A row for each text.
pub struct Readings {
    pub logits: Array2<f32>,
    /// The mean of its tokens' last states, if the model shows them.
    pub states: Option<Array2<f32>>,
}

impl Transformer {
    pub fn open(folder: &Path) -> Result<Self> {
        Bridge::load(folder, "transformer", json!({})).map(|(bridge, about)| Self { bridge, about })
    }

    pub fn labels(&self) -> &[String] {
        &self.about.labels
    }

    pub fn is_multi_label(&self) -> bool {
        self.about.is_multi_label
    }

    pub fn read(&self, texts: &[&str]) -> Result<Readings> {
        let classes = self.labels().len();
        let (width, bytes): (usize, _) = self.bridge.ask(&json!({ "do": "score", "texts": texts }), &[])?;
        let rows = Array2::from_shape_vec((texts.len(), width), floats(&bytes)).map_err(Error::internal)?;
        let states = (width > classes).then(|| rows.slice(s![.., classes..]).to_owned());
        Ok(Readings { logits: rows.slice(s![.., ..classes]).to_owned(), states })
    }
}
