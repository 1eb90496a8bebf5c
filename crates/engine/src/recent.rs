//! The list of recently opened projects. It is a convenience, so failing to keep it is no error.

use std::{
    fs,
    path::{Path, PathBuf},
};

use whyso_project::paths;

const KEPT: usize = 12;

fn file() -> PathBuf {
    paths::home().join("recent.json")
}

pub(crate) fn list() -> Vec<PathBuf> {
    fs::read(file()).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

pub(crate) fn remember(project: &Path) {
    let earlier = list();
    if earlier.first().is_none_or(|first| first != project) {
        save([project.into()].into_iter().chain(earlier.into_iter().filter(|other| other != project)));
    }
}

pub(crate) fn forget(project: &Path) {
    save(list().into_iter().filter(|other| other != project));
}

fn save(projects: impl Iterator<Item = PathBuf>) {
    if let Ok(json) = serde_json::to_vec_pretty(&projects.take(KEPT).collect::<Vec<_>>()) {
        let _ = paths::make_folder(&paths::home()).and_then(|()| paths::write_bytes(&file(), &json));
    }
}
