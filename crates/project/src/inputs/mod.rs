//! The files that a run's results depend on, known by their hashes.

mod rejections;
mod served;

use std::path::Path;

use serde::{Deserialize, Serialize};
use whyso_core::{Error, Result};

use self::served::Answers;
pub use self::{
    rejections::{rejections, warn_of_rejections},
    served::{Served, other_model},
};
use crate::paths;

/// A file that results depend on, or a model behind a URL.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputFile {
    /// The plan's key for it.
    pub key: String,
    pub name: String,
    pub sha256: String,
    /// Those of a model that no file holds whole, to fixed probes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    answers: Option<Answers>,
}

impl InputFile {
    /// The key of the users file among a run's inputs.
    pub const USERS: &str = "users";
    /// The key of what no check hashes itself, and of paths that share a name.
    pub const OTHER: &str = "other";

    pub fn hash(key: &str, path: &Path) -> Result<Self> {
        Ok(Self { key: key.into(), name: paths::file_name(path), sha256: paths::sha256(path)?, answers: None })
    }

    pub fn is_served(&self) -> bool {
        self.answers.is_some()
    }

    /// Equal, or a served model whose answers differ only by noise.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let answers = self.answers.as_ref().zip(other.answers.as_ref());
        self == other || (self.is_namesake_of(other) && answers.is_some_and(|(ours, theirs)| ours.are_like(theirs)))
    }

    /// Under the same key and name, whatever it holds.
    pub fn is_namesake_of(&self, other: &Self) -> bool {
        (&self.key, &self.name) == (&other.key, &other.name)
    }

    /// With the same name and contents, whatever its key.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        (&self.name, &self.sha256) == (&other.name, &other.sha256)
    }
}

/// The names of the files in `now` that `before` knows under the same name with other contents.
pub fn changed_files(before: &[InputFile], now: &[InputFile]) -> Vec<String> {
    let changed = |file: &&InputFile| !before.contains(file) && before.iter().any(|old| old.is_namesake_of(file));
    now.iter().filter(changed).map(|file| file.name.clone()).collect()
}

/// Fails if a file is not among those that a stored run was made from.
pub fn require_unchanged(files: &[InputFile], stored: &[InputFile]) -> Result<()> {
    files.iter().find(|file| !stored.iter().any(|old| old.is_same_as(file))).map_or(Ok(()), |file| {
        let message = format!("{} has changed since this audit was run.", file.name);
        Err(Error::bad_file(message, "Put the earlier file back, or run the plan again."))
    })
}
