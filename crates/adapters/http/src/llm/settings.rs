//! A plan's `[llm.NAME]` table.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;
use whyso_core::{Error, Grading, Result};

use crate::endpoint::{Address, without_credentials};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct LlmSettings {
    /// Such as http://127.0.0.1:11434 or https://api.example.com/v1.
    pub url: String,
    pub model: String,
    pub api: LlmApi,
    /// The environment variable that holds the key; never the key itself.
    pub key_env: Option<String>,
    /// The header that carries the key, for a server that wants no bearer token.
    pub key_header: Option<String>,
    /// Calls under way at one time.
    pub concurrency: u32,
    pub requests_per_minute: Option<f64>,
    pub timeout_seconds: f64,
    /// Further tries after a time-out, a lost connection or a fault of the server's.
    pub retries: u32,
    /// How long one call waits on a busy server before the run pauses.
    pub max_wait_seconds: f64,
    /// For narrating. A judge is asked at 0.
    pub temperature: f64,
    /// The context window. Ollama is told to use it; for any server, a prompt that fills it is unscored.
    pub context_tokens: Option<u32>,
    /// Room added to every reply, for a model that thinks before it answers. At 0 a model gets room when it needs it.
    pub reasoning_tokens: u32,
    /// How hard the model thinks, in its server's words, such as "none" or "low".
    pub reasoning_effort: Option<String>,
    /// Further fields for every request.
    #[ts(type = "Record<string, unknown>")]
    pub extra_body: BTreeMap<String, Value>,
    pub narrate_from: NarrateFrom,
    pub grading: Grading,
    /// With `grading = "margin"`, the margin above which an item fits.
    pub margin_threshold: f64,
    /// The paths of files that replace built-in prompts, by the prompt's name.
    pub prompts: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum LlmApi {
    /// Ollama's own if the server says that it is Ollama, else OpenAI's.
    #[default]
    Auto,
    OpenAi,
    Ollama,
}

/// What a language model is told when it narrates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum NarrateFrom {
    /// The attributes of the removal set, and of other items of the history.
    #[default]
    Causes,
    /// The history and the recommended item.
    History,
}

impl Default for LlmSettings {
    fn default() -> Self {
        Self {
            url: String::new(),
            model: String::new(),
            api: LlmApi::Auto,
            key_env: None,
            key_header: None,
            concurrency: 4,
            requests_per_minute: None,
            timeout_seconds: 300.0,
            retries: 3,
            max_wait_seconds: 120.0,
            temperature: 0.0,
            context_tokens: None,
            reasoning_tokens: 0,
            reasoning_effort: None,
            extra_body: BTreeMap::new(),
            narrate_from: NarrateFrom::Causes,
            grading: Grading::Grade,
            margin_threshold: 0.0,
            prompts: BTreeMap::new(),
        }
    }
}

impl LlmSettings {
    /// Looks at nothing but the settings.
    pub fn validate(&self) -> Result<()> {
        self.validate_server()?;
        require(!self.model.trim().is_empty(), "model", "the name that the server knows the model by")
    }

    /// All but the model, which is not yet chosen when a server's models are listed.
    pub(super) fn validate_server(&self) -> Result<()> {
        require(!self.url.trim().is_empty(), "url", "the server's address, such as http://127.0.0.1:11434")?;
        Address::parse(&self.url)?;
        let is_name = |name: &String| {
            let capitals = name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
            capitals && !name.is_empty()
        };
        let is_header = |name: &String| {
            let is_for_keys = ["key", "token", "auth"].iter().any(|word| name.to_lowercase().contains(word));
            is_for_keys && name.bytes().all(|byte| byte.is_ascii_alphabetic() || b"-_".contains(&byte))
        };
        self.extra_body.iter().try_for_each(|(name, value)| validate_field(name, value, true))?;
        let rules = [
            (self.key_header.as_ref().is_none_or(is_header), "key_header", "a header's name, such as api-key"),
            (
                self.reasoning_effort.as_ref().is_none_or(|effort| !effort.is_empty()),
                "reasoning_effort",
                "a word such as low",
            ),
            (self.key_env.as_ref().is_none_or(is_name), "key_env", "a variable's name in capitals, not the key itself"),
            ((1..=256).contains(&self.concurrency), "concurrency", "a number from 1 to 256"),
            (self.requests_per_minute.is_none_or(|rate| rate >= 0.01), "requests_per_minute", "0.01 or more"),
            ((0.01..=86_400.0).contains(&self.timeout_seconds), "timeout_seconds", "a number from 0.01 to 86400"),
            (self.retries <= 20, "retries", "a number from 0 to 20"),
            ((0.0..=86_400.0).contains(&self.max_wait_seconds), "max_wait_seconds", "a number from 0 to 86400"),
            ((0.0..=2.0).contains(&self.temperature), "temperature", "a number from 0 to 2"),
            (self.context_tokens.is_none_or(|tokens| tokens >= 64), "context_tokens", "64 or more"),
            (self.reasoning_tokens <= 200_000, "reasoning_tokens", "a number from 0 to 200000"),
            (self.margin_threshold.is_finite(), "margin_threshold", "a finite number"),
            (self.prompts.values().all(|path| !path.is_empty()), "prompts", "names of prompts with paths of files"),
        ];
        rules.into_iter().try_for_each(|(holds, key, wanted)| require(holds, key, wanted))
    }

    /// Who gets the data, such as "127.0.0.1:11434". Empty if `url` is not valid.
    pub fn host(&self) -> String {
        Address::parse(&self.url).map(|address| address.host()).unwrap_or_default()
    }

    /// Whether the server is on this machine.
    pub fn is_local(&self) -> bool {
        Address::parse(&self.url).is_ok_and(|address| address.is_loopback())
    }

    pub fn paths_mut(&mut self) -> Vec<&mut String> {
        self.prompts.values_mut().collect()
    }

    /// The settings that can change a narrative or a verdict, with no credential. The texts of the
    /// prompt files can too, and are for the caller to add.
    pub fn identity(&self) -> Value {
        json!({
            "server": self.server_identity(),
            "temperature": self.temperature,
            "narrate_from": self.narrate_from,
            "grading": self.grading,
            "margin_threshold": (self.grading == Grading::Margin).then_some(self.margin_threshold),
        })
    }

    /// What a reply depends on besides its prompt and temperature.
    pub(super) fn server_identity(&self) -> Value {
        json!({
            "url": without_credentials(&self.url),
            "model": self.model,
            "api": self.api,
            "context_tokens": self.context_tokens,
            "reasoning_tokens": self.reasoning_tokens,
            "reasoning_effort": self.reasoning_effort,
            "extra_body": self.extra_body,
        })
    }
}

/// `is_beside_own` says that the field stands among those that Whyso sets, which caps and readings rely on.
fn validate_field(name: &str, value: &Value, is_beside_own: bool) -> Result<()> {
    const OWN: &str = "model messages stream n temperature seed logprobs top_logprobs max_tokens max_completion_tokens \
                       num_predict num_ctx truncate shift";
    let refuse =
        |why: &str, hint: &str| Err(Error::bad_plan(format!("`extra_body` can't hold `{name}`, {why}."), hint));
    let plain = name.to_lowercase().replace(['-', '_'], "");
    let is_secret = plain == "key"
        || (value.is_string() && ["token", "hftoken", "authtoken", "apitoken"].contains(&plain.as_str()))
        || ["apikey", "accesskey", "accesstoken", "secret", "password", "authorization"]
            .iter()
            .any(|end| plain.ends_with(end));
    match value {
        _ if is_secret => refuse("since a plan is kept in the project", "Give a key by `key_env` or the keychain."),
        _ if is_beside_own && OWN.split(' ').any(|own| own == name) => {
            refuse("which Whyso sets itself", "Remove it. docs/language-models.md lists the settings that govern it.")
        }
        Value::Null => refuse("which has no value", "Remove it."),
        Value::Array(values) => values.iter().try_for_each(|value| validate_field(name, value, false)),
        Value::Object(fields) => {
            fields.iter().try_for_each(|(inner, value)| validate_field(inner, value, name == "options"))
        }
        _ => Ok(()),
    }
}

/// The value is not repeated, since a key may have been pasted where it does not belong.
fn require(holds: bool, key: &str, wanted: &str) -> Result<()> {
    let message = || format!("The language model's `{key}` is missing or not valid.");
    if holds { Ok(()) } else { Err(Error::bad_plan(message(), format!("Set it to {wanted}."))) }
}
