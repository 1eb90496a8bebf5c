//! Where a text model's files are: in the folder that the user named, or fetched by name and kept.

use std::{
    env,
    path::{Path, PathBuf},
};

use whyso_core::{Progress, Result};
use whyso_http::{ModelForm, fetch_model};
use whyso_project::paths;

/// `name` is a folder, or else a model's name on the hub that `HF_ENDPOINT` can move.
pub fn locate(name: &str, form: ModelForm, progress: &dyn Progress) -> Result<PathBuf> {
    if Path::new(name).is_dir() {
        return Ok(paths::absolute(Path::new(name)));
    }
    let mirror = env::var("HF_ENDPOINT").ok().filter(|url| !url.is_empty());
    fetch_model(name, form, mirror.as_deref(), &paths::home().join("models"), progress)
}
