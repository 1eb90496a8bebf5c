//! The editing of a language model's prompts.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Fingerprint, Result};
use whyso_http::LlmSettings;
use whyso_narrators::{BUILT_IN_PROMPTS, Prompts};
use whyso_project::{Store, paths};

use crate::clients::read_prompt;

#[derive(Clone, Debug, Serialize, TS)]
pub struct PromptText {
    /// Its key in `LlmSettings.prompts`.
    pub name: String,
    pub text: String,
    pub built_in: String,
    /// The file that replaces the built-in text, if one does.
    pub path: Option<PathBuf>,
}

pub fn prompts(settings: &LlmSettings) -> Result<Vec<PromptText>> {
    let prompt = |&(name, built_in): &(&str, &str)| {
        let path = settings.prompts.get(name).map(PathBuf::from);
        let text = path.as_deref().map_or_else(|| Ok(built_in.into()), read_prompt)?;
        Ok(PromptText { name: name.into(), text, built_in: built_in.into(), path })
    };
    BUILT_IN_PROMPTS.iter().map(prompt).collect()
}

/// Each text gets a file of its own, so that the prompt of an earlier run is never overwritten.
pub fn save_prompt(project: &Path, name: &str, text: &str) -> Result<PathBuf> {
    Prompts::new(&BTreeMap::from([(name.into(), text.into())]))?;
    let folder = Store::open(project)?.folder().join("prompts");
    let path = folder.join(format!("{name}-{}.txt", &Fingerprint::new("prompt").with(text).finish()[..8]));
    paths::make_folder(&folder)?;
    paths::write_bytes(&path, text.as_bytes())?;
    Ok(path)
}
