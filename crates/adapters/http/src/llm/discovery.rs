//! What a settings screen asks of a server. Each is one try, and nothing is logged or cached.

use std::time::Instant;

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Error, ErrorCode, Result};

use super::{
    LlmApi, LlmSettings,
    dialect::Dialect,
    server::{Server, greeting},
};
use crate::{caller::Setback, runtime::wait};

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
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct FoundOllama {
    pub url: String,
    pub models: Vec<String>,
}

/// The names of the server's models, sorted. `settings.model` may be empty.
pub fn list_models(settings: &LlmSettings) -> Result<Vec<String>> {
    let server = Server::new(&LlmSettings { timeout_seconds: settings.timeout_seconds.min(20.0), ..settings.clone() })?;
    wait(server.models()).map_err(|setback| failure(setback, settings))
}

/// Sends one fixed question, and none of the user's data.
pub fn test_connection(settings: &LlmSettings) -> Result<Connection> {
    settings.validate()?;
    let server = Server::new(settings)?;
    let test = async {
        let api = if server.dialect().await? == Dialect::Ollama { LlmApi::Ollama } else { LlmApi::OpenAi };
        let start = Instant::now();
        let reading = match server.try_prompt(&greeting(true), false).await {
            // Some servers refuse a request for log-probabilities, where others ignore it.
            Err(Setback::Refused(..)) => server.try_prompt(&greeting(false), false).await?.reading,
            heard => heard?.reading,
        };
        Ok(Connection {
            api,
            model: reading.model,
            seconds: start.elapsed().as_secs_f64(),
            log_probs: reading.log_probs.is_some(),
            text: reading.text.value().cloned(),
            reason: reading.text.reason().map(String::from),
        })
    };
    wait(test).map_err(|setback| failure(setback, settings))
}

/// The Ollama at `url`, which is usually [`OLLAMA_URL`], if there is one.
pub fn find_ollama(url: &str) -> Option<FoundOllama> {
    let server = Server::new(&LlmSettings { url: url.into(), timeout_seconds: 2.0, ..LlmSettings::default() }).ok()?;
    wait(async {
        server.dialect().await.ok().filter(|&dialect| dialect == Dialect::Ollama)?;
        Some(FoundOllama { url: crate::without_credentials(url)?, models: server.models().await.ok()? })
    })
}

/// Here there is no run to pause.
fn failure(setback: Setback, settings: &LlmSettings) -> Error {
    match setback.error(&format!("The server at {}", settings.host())) {
        Error { code: ErrorCode::Paused, message, .. } => {
            Error::new(ErrorCode::Network, message, "Check the address and that the server is ready, and try again.")
        }
        error => error,
    }
}
