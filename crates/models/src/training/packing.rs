//! A finished job as bytes for a project's cache: its result as a line of JSON, and then its model's files.

use std::{collections::BTreeMap, env, fs, path::Path};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use whyso_core::{Error, Progress, Result};
use whyso_onnx::Runtime;
use whyso_project::paths;
use whyso_text::{FILES, model_files};

use super::Trainer;

fn scratch() -> Result<tempfile::TempDir> {
    tempfile::tempdir().map_err(|cause| Error::writing(&env::temp_dir(), &cause))
}

impl Trainer {
    /// As [`Trainer::run`], for a job that exports a model.
    pub fn packed(&self, kind: &str, job: &Value, prefix: &str, progress: &dyn Progress) -> Result<Vec<u8>> {
        Runtime::load()?;
        let folder = scratch()?;
        let work = folder.path().join("job");
        let mut result = self.run(kind, job, &work, prefix, progress)?;
        let read =
            |path: &Path| Ok((paths::file_name(path), fs::read(path).map_err(|cause| Error::reading(path, &cause))?));
        let files =
            model_files(&work.join("model")).iter().map(|path| read(path)).collect::<Result<BTreeMap<_, _>>>()?;
        result["files"] = json!(files.iter().map(|(name, bytes)| (name, bytes.len())).collect::<BTreeMap<_, _>>());
        let mut bytes = format!("{result}\n").into_bytes();
        files.values().for_each(|file| bytes.extend_from_slice(file));
        Ok(bytes)
    }
}

/// The job's result, and what `open` makes of its model's folder, which is then deleted.
pub fn unpack_model<R: DeserializeOwned, M>(bytes: &[u8], open: impl FnOnce(&Path) -> Result<M>) -> Result<(R, M)> {
    let damaged = || {
        let message = "A fine-tuned model that is kept in the project is damaged.";
        Error::bad_project(message, "Run the plan into a new project folder.")
    };
    let (line, mut rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)? + 1);
    let (result, folder): (Value, _) = (serde_json::from_slice(line).map_err(|_| damaged())?, scratch()?);
    let lengths: BTreeMap<String, usize> = serde_json::from_value(result["files"].clone()).map_err(|_| damaged())?;
    for (name, length) in lengths {
        let file = rest.split_off(..length).filter(|_| FILES.contains(&name.as_str())).ok_or_else(damaged)?;
        let path = folder.path().join(name);
        fs::write(&path, file).map_err(|cause| Error::writing(&path, &cause))?;
    }
    Ok((serde_json::from_value(result).map_err(|_| damaged())?, open(folder.path())?))
}
