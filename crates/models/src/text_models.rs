//! Text models: in the folder that the user named, or fetched by name and kept.

use std::{
    env,
    path::{Path, PathBuf},
};

use whyso_core::{ErrorCode, Progress, Result};
use whyso_http::{ModelForm, fetch_model, is_fetched};
use whyso_project::paths;
use whyso_python::{Readings, Transformer};
use whyso_text::{Classifier, Encoder, Text};

/// `name` is a folder, or else a model's name on the hub that `HF_ENDPOINT` can move.
pub fn locate(name: &str, form: ModelForm, progress: &dyn Progress) -> Result<PathBuf> {
    if Path::new(name).is_dir() {
        return Ok(paths::absolute(Path::new(name)));
    }
    let mirror = env::var("HF_ENDPOINT").ok().filter(|url| !url.is_empty());
    fetch_model(name, form, mirror.as_deref(), &paths::home().join("models"), progress)
}

/// As [`locate`], in ONNX where the hub has that, and else in safetensors.
pub fn locate_classifier(name: &str, progress: &dyn Progress) -> Result<PathBuf> {
    if !is_fetched(name, ModelForm::Safetensors, &paths::home().join("models")) {
        match locate(name, ModelForm::Onnx, progress) {
            Ok(folder) if !is_onnx(&folder) => {}
            Err(error) if error.code == ErrorCode::BadModel => {}
            located => return located,
        }
    }
    locate(name, ModelForm::Safetensors, progress)
}

fn is_onnx(folder: &Path) -> bool {
    let has = |file: &str| folder.join(file).is_file();
    has("tokenizer.json") && (has("model.onnx") || has("onnx/model.onnx"))
}

/// A sequence classifier, which may also show its states.
pub enum TextClassifier {
    Onnx(Box<(Classifier, Option<Encoder>)>),
    Python(Transformer),
}

impl TextClassifier {
    pub fn open(folder: &Path) -> Result<Self> {
        let has_weights =
            ["model.safetensors", "model.safetensors.index.json"].iter().any(|file| folder.join(file).is_file());
        Ok(match has_weights && !is_onnx(folder) {
            true => Self::Python(Transformer::open(&paths::absolute(folder))?),
            false => Self::Onnx(Box::new((Classifier::open(folder)?, Encoder::open(folder).ok()))),
        })
    }

    /// Empty if the model does not give them.
    pub fn labels(&self) -> &[String] {
        match self {
            Self::Onnx(model) => model.0.labels(),
            Self::Python(model) => model.labels(),
        }
    }

    pub fn is_multi_label(&self) -> bool {
        match self {
            Self::Onnx(model) => model.0.is_multi_label(),
            Self::Python(model) => model.is_multi_label(),
        }
    }

    pub fn read(&self, texts: &[&str]) -> Result<Readings> {
        match self {
            Self::Python(model) => model.read(texts),
            Self::Onnx(model) => {
                let texts: Vec<Text<'_>> = texts.iter().copied().map(Text::One).collect();
                let states = model.1.as_ref().map(|encoder| encoder.states(&texts)).transpose()?;
                Ok(Readings { logits: model.0.logits(&texts)?.values, states: states.map(|rows| rows.values) })
            }
        }
    }
}
