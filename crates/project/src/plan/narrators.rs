//! The tables `[narrator.NAME]`, `[responder.NAME]` and `[limits]`, and the rules for the names of servers.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, Result};
use whyso_http::{LlmSettings, NarrateFrom, without_credentials};
use whyso_tables::ReadOptions;

use super::{
    Plan,
    validate::{require, without_secret},
};

const RESERVED: [&str; 3] = ["rules", "people", "annotator"];

/// Someone else's narrator: an endpoint to ask, or a log of what it said.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct NarratorPlan {
    pub url: Option<String>,
    /// An endpoint that explains from the history alone is sent no removal set, and needs none.
    pub narrate_from: NarrateFrom,
    /// A table of user, item and text.
    pub explanations: Option<String>,
    pub read: ReadOptions,
}

/// Caps on what one run may ask of all its servers together. At a cap it pauses.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub calls: Option<u32>,
    pub tokens: Option<u32>,
}

impl Plan {
    /// Without its caps, keys and the pace of its calls, which change no result.
    pub fn unpaced(mut self) -> Self {
        for server in self.llm.values_mut() {
            let LlmSettings {
                concurrency,
                requests_per_minute,
                timeout_seconds,
                retries,
                max_wait_seconds,
                key_env,
                key_header,
                ..
            } = LlmSettings::default();
            let rest = server.clone();
            *server = LlmSettings {
                concurrency,
                requests_per_minute,
                timeout_seconds,
                retries,
                max_wait_seconds,
                key_env,
                key_header,
                ..rest
            };
        }
        Self { limits: Limits::default(), ..self }
    }

    /// The logs that a check audits: each one's name, path and settings.
    pub fn logs(&self) -> impl Iterator<Item = (&String, &String, &ReadOptions)> {
        self.checks.tables().filter(|table| table.grades_logs()).flat_map(|table| table.narrators()).filter_map(
            |name| {
                let narrator = self.narrator.get(name)?;
                Some((name, narrator.explanations.as_ref()?, &narrator.read))
            },
        )
    }

    pub fn unused_narrators(&self) -> impl Iterator<Item = &String> {
        self.narrator.keys().filter(|name| self.checks.tables().all(|table| !table.narrators().contains(name)))
    }

    pub(super) fn validate_servers(&self) -> Result<()> {
        for name in self.llm.keys().chain(self.narrator.keys()).chain(self.responder.keys()) {
            let plain =
                !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
            require(plain, format!("\"{name}\" can't be a name."), "Use letters, digits, - and _ alone.")?;
            require(
                !RESERVED.contains(&name.as_str()) && !name.starts_with("planted-"),
                format!("The name \"{name}\" is reserved."),
                "Choose another.",
            )?;
            require(
                !(self.llm.contains_key(name) && self.narrator.contains_key(name)),
                format!("Both [llm.{name}] and [narrator.{name}] exist."),
                "Rename one of them.",
            )?;
        }
        for (name, settings) in &self.llm {
            settings
                .validate()
                .map_err(|error| Error { message: format!("[llm.{name}]: {}", error.message), ..error })?;
            without_secret(&format!("llm.{name}.url"), &settings.url)?;
        }
        for (name, NarratorPlan { url, explanations, .. }) in &self.narrator {
            let hint = "Give `url` for an endpoint to ask, or `explanations` for a file of what was shown.";
            require(
                url.is_some() != explanations.is_some(),
                format!("[narrator.{name}] needs exactly one of `url` and `explanations`."),
                hint,
            )?;
            if let Some(url) = url {
                require(
                    without_credentials(url).is_some(),
                    format!("The `url` of [narrator.{name}] is no http(s) URL."),
                    "Write it in full, as in http://127.0.0.1:8000/explain.",
                )?;
                without_secret(&format!("narrator.{name}.url"), url)?;
            }
        }
        Ok(())
    }
}

/// A system that replies: a language model with a prompt of its own, an endpoint, or a file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct ResponderPlan {
    pub llm: Option<String>,
    pub system_prompt: Option<String>,
    pub url: Option<String>,
    pub replies: Option<String>,
    pub read: ReadOptions,
}

impl ResponderPlan {
    pub(super) fn validate(&self, name: &str, plan: &Plan) -> Result<()> {
        require(
            !plan.llm.contains_key(name) && !plan.narrator.contains_key(name),
            format!("[responder.{name}] has the name of a language model or a narrator."),
            "Rename one of them.",
        )?;
        require(
            [&self.llm, &self.url, &self.replies].iter().filter(|key| key.is_some()).count() == 1,
            format!("[responder.{name}] needs exactly one of `llm`, `url` and `replies`."),
            "Give `llm` for a language model of the plan, `url` for an endpoint, or `replies` for a file.",
        )?;
        require(
            self.replies.as_deref() != Some(""),
            format!("[responder.{name}] names no file of `replies`."),
            "Choose a table of dialogue, turn and text.",
        )?;
        require(
            self.system_prompt.is_none() || self.llm.is_some(),
            format!("[responder.{name}] has a `system_prompt` but no language model."),
            "Give `llm`, or take the prompt out.",
        )?;
        if let Some(llm) = &self.llm {
            require(
                plan.llm.contains_key(llm),
                format!("There is no language model called \"{llm}\"."),
                format!("Add an [llm.{llm}] table."),
            )?;
        }
        let Some(url) = &self.url else { return Ok(()) };
        require(
            without_credentials(url).is_some(),
            format!("The `url` of [responder.{name}] is no http(s) URL."),
            "Write it in full, as in http://127.0.0.1:8000/reply.",
        )?;
        without_secret(&format!("responder.{name}.url"), url)
    }
}
