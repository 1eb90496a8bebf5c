//! The files that a run's results depend on, known by their hashes.

use std::path::Path;

use serde::{Deserialize, Serialize};
use whyso_core::{Error, ErrorCode, Result};

use crate::paths;

/// A file that results depend on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct InputFile {
    /// The plan's key for it.
    pub key: String,
    pub name: String,
    pub sha256: String,
}

impl InputFile {
    pub fn hash(key: &str, path: &Path) -> Result<Self> {
        Ok(Self { key: key.into(), name: paths::file_name(path), sha256: paths::sha256(path)? })
    }
}

/// The names of the files in `now` that `before` knows under the same name with other contents.
pub(crate) fn changed_files(before: &[InputFile], now: &[InputFile]) -> Vec<String> {
    let changed = |file: &&InputFile| {
        before.iter().any(|old| (&old.key, &old.name) == (&file.key, &file.name) && old.sha256 != file.sha256)
    };
    now.iter().filter(changed).map(|file| file.name.clone()).collect()
}

/// Fails if a file is not among those that a stored run was made from.
pub(crate) fn require_unchanged(files: &[InputFile], stored: &[InputFile]) -> Result<()> {
    files.iter().find(|file| !stored.contains(file)).map_or(Ok(()), |file| {
        let message = format!("{} has changed since this audit was run.", file.name);
        Err(Error::new(ErrorCode::BadFile, message, "Put the earlier file back, or run the plan again."))
    })
}
