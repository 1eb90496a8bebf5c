//! Language models and other servers: what a run will ask of them, and their prompts.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What a whole run would send to one server. Replies that the project already holds, and items
/// that share their attributes, make the real figures smaller.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct ServerCost {
    /// Its name in the plan.
    pub name: String,
    pub host: String,
    /// Whether the data stays on this machine. Null if a server there does not say.
    pub local: Option<bool>,
    /// Null where it can't be told beforehand.
    pub calls: Option<f64>,
    pub prompt_tokens: f64,
    pub reply_tokens: f64,
    /// All of this in a sentence.
    pub sentence: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PromptText {
    /// Its key in `LlmSettings.prompts`.
    pub name: String,
    pub text: String,
    pub built_in: String,
    /// The file that replaces the built-in text, if one does.
    pub path: Option<PathBuf>,
}
