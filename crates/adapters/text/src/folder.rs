//! A model's folder, laid out as on the Hugging Face hub.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use serde_json::Value;
use whyso_core::{Error, ErrorCode, Result, limits};

const TOKENIZER: &str = "tokenizer.json";
const NETWORKS: [&str; 2] = ["model.onnx", "onnx/model.onnx"];
const USUAL_TOKENS: u64 = 512;

/// Every file that is read if it is there.
pub const FILES: &[&str] = &[
    TOKENIZER,
    "config.json",
    "tokenizer_config.json",
    "sentence_bert_config.json",
    "1_Pooling/config.json",
    "model.onnx",
    "model.onnx_data",
    "model.onnx.data",
    "onnx/model.onnx",
    "onnx/model.onnx_data",
];

/// The files of the model in `folder`, for a fingerprint.
pub fn model_files(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = FILES.iter().map(|name| folder.join(name)).filter(|path| path.is_file()).collect();
    // Weights may have any name. A network that can't be read is refused when it is opened.
    let weights = NETWORKS.iter().flat_map(|name| whyso_onnx::model_files(&folder.join(name)).unwrap_or_default());
    let others: Vec<PathBuf> = weights.filter(|path| !files.contains(path)).collect();
    files.extend(others);
    files
}

pub(crate) struct Folder {
    pub tokenizer: PathBuf,
    pub network: PathBuf,
    pub config: Value,
    pub pooling: Value,
    pub max_tokens: usize,
}

impl Folder {
    pub fn read(folder: &Path) -> Result<Self> {
        let lacks = |name: &str| {
            Error::new(
                ErrorCode::BadModel,
                format!("{} holds no {name}, so it is not a text model that Whyso can run.", folder.display()),
                "Name a model that has been exported to ONNX, with its tokenizer.json beside it.",
            )
        };
        let network = NETWORKS.iter().map(|name| folder.join(name)).find(|path| path.is_file());
        let network = network.ok_or_else(|| lacks(NETWORKS[0]))?;
        let tokenizer = Some(folder.join(TOKENIZER)).filter(|path| path.is_file()).ok_or_else(|| lacks(TOKENIZER))?;
        let config = settings(&folder.join("config.json"))?;
        // RoBERTa and its kin number positions from 2.
        let kind = config["model_type"].as_str().unwrap_or_default();
        let unused = if ["roberta", "camembert", "mpnet"].iter().any(|family| kind.contains(family)) { 2 } else { 0 };
        // A tokenizer without a limit states 1e30, which is no u64.
        let limits = [
            config["max_position_embeddings"].as_u64().map(|positions| positions.saturating_sub(unused)),
            settings(&folder.join("tokenizer_config.json"))?["model_max_length"].as_u64(),
            settings(&folder.join("sentence_bert_config.json"))?["max_seq_length"].as_u64(),
        ];
        let max_tokens = limits.into_iter().flatten().filter(|&limit| limit >= 8).min().unwrap_or(USUAL_TOKENS);
        let pooling = settings(&folder.join("1_Pooling/config.json"))?;
        Ok(Self { tokenizer, network, config, pooling, max_tokens: max_tokens as usize })
    }
}

/// Null if there is no such file.
fn settings(path: &Path) -> Result<Value> {
    limits::TEXT.check(fs::metadata(path).map_or(0, |about| about.len()), format_args!("{} holds", path.display()))?;
    match fs::read(path) {
        Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| damaged(path, &cause)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Value::Null),
        Err(cause) => Err(Error::reading(path, &cause)),
    }
}

pub(crate) fn damaged(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::BadModel,
        format!("{} cannot be used: {}.", path.display(), cause.to_string().trim_end_matches('.')),
        "Download or export the model again.",
    )
}
