//! A model's folder, laid out as on the Hugging Face hub.

use std::{
    fs, io,
    path::{Component, Path, PathBuf},
};

use serde_json::Value;
use whyso_core::{Error, Result, limits};

const TOKENIZER: &str = "tokenizer.json";
const NETWORKS: [&str; 2] = ["model.onnx", "onnx/model.onnx"];
const MODULES: &str = "modules.json";
pub(crate) const MODULE_WEIGHTS: &str = "model.safetensors";
const USUAL_TOKENS: u64 = 512;

/// Every file that is read if it is there, but for those of further modules.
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
    MODULES,
    "config_sentence_transformers.json",
];

/// The files of the model in `folder`, for a fingerprint.
pub fn model_files(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = FILES.iter().map(|name| folder.join(name)).filter(|path| path.is_file()).collect();
    // Weights may have any name. A network that can't be read is refused when it is opened.
    let weights = NETWORKS.iter().flat_map(|name| whyso_onnx::model_files(&folder.join(name)).unwrap_or_default());
    let modules = modules(folder).unwrap_or_default().into_iter().filter(|(kind, _)| kind != "Transformer");
    let of_modules = modules.flat_map(|(_, module)| ["config.json", MODULE_WEIGHTS].map(|name| module.join(name)));
    let others: Vec<PathBuf> =
        weights.chain(of_modules.filter(|path| path.is_file())).filter(|path| !files.contains(path)).collect();
    files.extend(others);
    files
}

/// The type and the folder of each of its sentence-transformers modules, in order. A module of
/// another library keeps its whole name.
pub(crate) fn modules(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let path = folder.join(MODULES);
    let listed = settings(&path)?;
    if listed.is_null() {
        let usual = [("Pooling", "1_Pooling"), ("Dense", "2_Dense"), ("Dense", "3_Dense")];
        let usual = usual.into_iter().map(|(kind, name)| (kind.to_owned(), folder.join(name)));
        return Ok(usual.filter(|(_, module)| module.is_dir()).collect());
    }
    let module = |module: &Value| {
        let (kind, place) = (module["type"].as_str()?, Path::new(module["path"].as_str()?));
        let short = kind.strip_prefix("sentence_transformers.").and_then(|kind| kind.rsplit('.').next());
        let is_inside = place.components().all(|part| matches!(part, Component::Normal(_)));
        is_inside.then(|| (short.unwrap_or(kind).to_owned(), folder.join(place)))
    };
    let modules: Option<Vec<_>> = listed.as_array().and_then(|listed| listed.iter().map(module).collect());
    modules.ok_or_else(|| damaged(&path, &"it is no list of modules within the model's folder"))
}

pub(crate) struct Folder {
    pub tokenizer: PathBuf,
    pub network: PathBuf,
    pub config: Value,
    pub lowers_case: bool,
    pub max_tokens: usize,
}

impl Folder {
    pub fn read(folder: &Path) -> Result<Self> {
        let hint = "Name a model that has been exported to ONNX, with its tokenizer.json beside it.";
        let lacks = |name: &str| {
            bad_model(folder, &format!("holds no {name}, so it is not a text model that Whyso can run"), hint)
        };
        let network = NETWORKS.iter().map(|name| folder.join(name)).find(|path| path.is_file());
        let network = network.ok_or_else(|| lacks(NETWORKS[0]))?;
        let tokenizer = Some(folder.join(TOKENIZER)).filter(|path| path.is_file()).ok_or_else(|| lacks(TOKENIZER))?;
        let config = settings(&folder.join("config.json"))?;
        // RoBERTa and its kin number positions from 2.
        let kind = config["model_type"].as_str().unwrap_or_default();
        let unused = if ["roberta", "camembert", "mpnet"].iter().any(|family| kind.contains(family)) { 2 } else { 0 };
        let sentences = settings(&folder.join("sentence_bert_config.json"))?;
        // A tokenizer without a limit states 1e30, which is no u64.
        let limits = [
            config["max_position_embeddings"].as_u64().map(|positions| positions.saturating_sub(unused)),
            settings(&folder.join("tokenizer_config.json"))?["model_max_length"].as_u64(),
            sentences["max_seq_length"].as_u64(),
        ];
        let max_tokens = limits.into_iter().flatten().filter(|&limit| limit >= 8).min().unwrap_or(USUAL_TOKENS);
        let lowers_case = sentences["do_lower_case"] == true;
        Ok(Self { tokenizer, network, config, lowers_case, max_tokens: max_tokens as usize })
    }
}

/// Null if there is no such file.
pub(crate) fn settings(path: &Path) -> Result<Value> {
    limits::TEXT.check(fs::metadata(path).map_or(0, |about| about.len()), format_args!("{} holds", path.display()))?;
    match fs::read(path) {
        Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| damaged(path, &cause)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Value::Null),
        Err(cause) => Err(Error::reading(path, &cause)),
    }
}

/// `what` reads on from the file's name.
pub(crate) fn bad_model(path: &Path, what: &str, hint: &str) -> Error {
    Error::bad_model(format!("{} {what}.", path.display()), hint)
}

pub(crate) fn damaged(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    let what = format!("cannot be used: {}", cause.to_string().trim_end_matches('.'));
    bad_model(path, &what, "Download or export the model again.")
}

pub(crate) fn unsupported(path: &Path, what: &str) -> Error {
    let hint = "Export the whole model to ONNX, with the output sentence_embedding, or choose another.";
    bad_model(path, &format!("has {what}, which Whyso can't apply"), hint)
}
