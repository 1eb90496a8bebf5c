//! Lists folders, for choosing files where there is no native dialog.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Error, ErrorCode, Result};
use whyso_project::{Store, paths};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Folder {
    pub path: PathBuf,
    pub parent: Option<PathBuf>,
    /// Folders first, then by name.
    pub entries: Vec<FolderEntry>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FolderEntry {
    pub name: String,
    pub path: PathBuf,
    pub is_folder: bool,
    pub is_project: bool,
}

pub(crate) fn list(path: Option<&Path>) -> Result<Folder> {
    let path = paths::absolute(&path.map(Into::into).or_else(dirs::home_dir).unwrap_or_default());
    let inside = fs::read_dir(&path).map_err(|cause| {
        Error::new(
            ErrorCode::MissingFile,
            format!("The folder {} could not be opened: {cause}.", path.display()),
            "Check the path.",
        )
    })?;
    let mut entries: Vec<FolderEntry> = inside
        .filter_map(|entry| {
            let path = entry.ok()?.path();
            let name = path.file_name()?.to_str().filter(|name| !name.starts_with('.'))?.into();
            Some(FolderEntry { name, is_folder: path.is_dir(), is_project: Store::exists(&path), path })
        })
        .collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    Ok(Folder { parent: path.parent().map(Into::into), path, entries })
}
