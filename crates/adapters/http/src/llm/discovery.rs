//! What is asked of a server before a run. Each is one try, and nothing is logged or cached.

use std::{sync::Arc, time::Instant};

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Call, CallLog, Error, ErrorCode, Grading, Result};

use super::{LlmApi, LlmClient, LlmSettings, dialect::Dialect, server::test_prompt, transport::Transport};
use crate::{caller::Failure, endpoint::without_credentials, runtime::wait};

/// Where Ollama listens unless told otherwise.
pub const OLLAMA_URL: &str = "http://127.0.0.1:11434";

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "LlmConnection")]
pub struct Connection {
    /// The one in use; never `auto`.
    pub api: LlmApi,
    /// The model that answered, by the server's account.
    pub model: Option<String>,
    /// For one short reply, with any time that the model took to load.
    pub seconds: f64,
    /// Whether it can judge by margin.
    pub log_probs: bool,
    /// Either its reply or the reason why that would have been unscored.
    pub text: Option<String>,
    pub reason: Option<String>,
    /// Sentences on how it has to be asked, and on where it runs.
    pub notes: Vec<String>,
}

/// Where a model's prompts end up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    ThisMachine,
    Elsewhere,
    /// An Ollama on this machine sends them on.
    OllamasCloud,
    /// The server is on this machine, but does not say whether it sends them on.
    Unknown,
}

struct NoLog;

impl CallLog for NoLog {
    fn get(&self, _: &str) -> Result<Option<Call>> {
        Ok(None)
    }

    fn put(&self, _: &Call) -> Result<()> {
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct FoundOllama {
    pub url: String,
    pub models: Vec<String>,
}

/// The names of the server's models, sorted. `settings.model` may be empty.
pub fn list_models(settings: &LlmSettings) -> Result<Vec<String>> {
    let transport =
        Transport::new(&LlmSettings { timeout_seconds: settings.timeout_seconds.min(20.0), ..settings.clone() })?;
    wait(transport.models()).map_err(|failure| to_error(failure, settings))
}

/// Sends one fixed question, as a run would, and none of the user's data.
pub fn test_connection(settings: &LlmSettings) -> Result<Connection> {
    let once = LlmSettings { retries: 0, max_wait_seconds: 0.0, grading: Grading::Grade, ..settings.clone() };
    let client = LlmClient::new(&settings.model, &once, Arc::new(NoLog), Arc::default(), Arc::default())?;
    let dialect = wait(client.server.transport.dialect()).map_err(|failure| to_error(failure, settings))?;
    let start = Instant::now();
    let Call { model, text, reason, log_probs, .. } = client.calls(&[test_prompt(true)]).map_err(unpaused)?.remove(0);
    let seconds = start.elapsed().as_secs_f64();
    let relayed = (place_of(settings) == Place::OllamasCloud).then_some("runs in Ollama's cloud, off this machine");
    Ok(Connection {
        api: if dialect == Dialect::Ollama { LlmApi::Ollama } else { LlmApi::OpenAi },
        model,
        seconds,
        log_probs: log_probs.is_some(),
        text,
        reason,
        notes: relayed.into_iter().chain(client.notes()).map(|note| format!("It {note}.")).collect(),
    })
}

/// A server on this machine is asked, since a cloud model can be copied to any name. It is sent only that name.
pub fn place_of(settings: &LlmSettings) -> Place {
    let model = settings.model.trim().to_lowercase();
    if !settings.is_local() {
        return Place::Elsewhere;
    }
    if model.rsplit_once(':').is_some_and(|(_, tag)| tag == "cloud" || tag.ends_with("-cloud")) {
        return Place::OllamasCloud;
    }
    // Ollama speaks OpenAI's API too.
    let api = if settings.api == LlmApi::Ollama { LlmApi::Ollama } else { LlmApi::Auto };
    let asked = async || -> Result<Place, Failure> {
        let transport = Transport::new(&LlmSettings { api, timeout_seconds: 10.0, ..settings.clone() })?;
        if transport.dialect().await? != Dialect::Ollama {
            return Ok(Place::ThisMachine);
        }
        let about = if let Some(listed) = transport.listed().await? { Some(listed) } else { transport.shown().await? };
        Ok(about.map_or(Place::Unknown, |about| {
            let has = |field: &str| about[field].as_str().is_some_and(|text| !text.is_empty());
            if has("remote_host") || has("remote_model") { Place::OllamasCloud } else { Place::ThisMachine }
        }))
    };
    wait(asked()).unwrap_or(Place::Unknown)
}

/// The Ollama at `url`, which is usually [`OLLAMA_URL`], if there is one.
pub fn find_ollama(url: &str) -> Option<FoundOllama> {
    let transport =
        Transport::new(&LlmSettings { url: url.into(), timeout_seconds: 2.0, ..LlmSettings::default() }).ok()?;
    wait(async {
        transport.dialect().await.ok().filter(|&dialect| dialect == Dialect::Ollama)?;
        Some(FoundOllama { url: without_credentials(url)?, models: transport.models().await.ok()? })
    })
}

fn to_error(failure: Failure, settings: &LlmSettings) -> Error {
    unpaused(failure.error(&format!("The server at {}", settings.host())))
}

/// Here there is no run to pause.
fn unpaused(error: Error) -> Error {
    match error {
        Error { code: ErrorCode::Paused, message, .. } => {
            Error::network(message, "Check the address and that the server is ready, and try again.")
        }
        error => error,
    }
}
