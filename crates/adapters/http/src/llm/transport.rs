//! The way to one language-model server: its key, its dialect, and what it says of its models.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::OnceCell;
use whyso_core::{Error, Result};

use super::{LlmApi, LlmSettings, dialect::Dialect, keys};
use crate::{
    caller::Failure,
    endpoint::{Address, Endpoint},
    exchange::{Answer, Limits},
};

pub(super) const KEY_HINT: &str = "Store the right key for this host, or name its environment variable in `key_env`.";

/// Key and dialect are looked up at the first request, so a run that finds every reply in its
/// project needs neither a key nor a server.
pub(super) struct Transport {
    pub settings: LlmSettings,
    pub address: Address,
    plain: OnceCell<Endpoint>,
    with_stored_key: OnceCell<Option<Endpoint>>,
    dialect: OnceCell<Dialect>,
}

impl Transport {
    pub fn new(settings: &LlmSettings) -> Result<Self> {
        settings.validate_server()?;
        Ok(Self {
            settings: settings.clone(),
            address: Address::parse(&settings.url)?,
            plain: OnceCell::new(),
            with_stored_key: OnceCell::new(),
            dialect: OnceCell::new(),
        })
    }

    pub async fn dialect(&self) -> Result<Dialect, Failure> {
        let detect = async || {
            // Other servers imitate parts of Ollama's API, but not this greeting.
            let (_, answer) = self.exchange(&self.ollama_path("/"), None).await?;
            Ok(if answer.body.trim() == "Ollama is running" { Dialect::Ollama } else { Dialect::OpenAi })
        };
        match self.settings.api {
            LlmApi::Auto => self.dialect.get_or_try_init(detect).await.copied(),
            LlmApi::OpenAi => Ok(Dialect::OpenAi),
            LlmApi::Ollama => Ok(Dialect::Ollama),
        }
    }

    pub async fn models(&self) -> Result<Vec<String>, Failure> {
        let hint = "Check `url`; for most servers it ends in /v1.";
        let dialect = self.dialect().await?;
        let (from, answer) = self.exchange(&dialect.models_path(self.address.path()), None).await?;
        if !answer.status.is_success() {
            return Err(Failure::of(&from, &answer, KEY_HINT, hint));
        }
        let names = dialect.model_names(&answer.json());
        let mut names = names.ok_or_else(|| Failure::Refused("sent no list of models".into(), hint))?;
        names.sort_unstable();
        Ok(names.iter().map(|name| from.hide(name)).collect())
    }

    /// The model's entry in Ollama's list, if it is there under this name.
    pub async fn listed(&self) -> Result<Option<Value>, Failure> {
        let (_, answer) = self.exchange(&self.ollama_path("/api/tags"), None).await?;
        let short = |name: &str| name.to_lowercase().trim_end_matches(":latest").to_owned();
        let is_ours = |model: &&Value| model["name"].as_str().map(short) == Some(short(&self.settings.model));
        Ok(answer.json()["models"].as_array().into_iter().flatten().find(is_ours).cloned())
    }

    /// What Ollama says of the model, by any of the names that it takes for it.
    pub async fn shown(&self) -> Result<Option<Value>, Failure> {
        let (_, answer) =
            self.exchange(&self.ollama_path("/api/show"), Some(&json!({ "model": self.settings.model }))).await?;
        Ok(serde_json::from_str(&answer.body).ok().filter(|_| answer.status.is_success()))
    }

    fn ollama_path(&self, path: &str) -> String {
        Dialect::Ollama.base(self.address.path()) + path
    }

    pub async fn exchange(&self, path: &str, body: Option<&Value>) -> Result<(Endpoint, Answer), Failure> {
        let limits = Limits::within(Duration::from_secs_f64(self.settings.timeout_seconds));
        let send = async |server: &Endpoint| {
            let endpoint = server.at(path);
            let answer =
                if let Some(body) = body { endpoint.post(body, limits).await } else { endpoint.get(limits).await };
            Ok((endpoint, answer?))
        };
        let plain = self.plain.get_or_try_init(async || keys::endpoint(&self.settings)).await?;
        if plain.has_credentials() {
            return send(plain).await;
        }
        // Opening the keychain may prompt the user, so for a local server it waits until a key is demanded.
        let mut refused = None;
        if self.address.is_loopback() && !self.with_stored_key.initialized() {
            let (endpoint, answer) = send(plain).await?;
            if !matches!(answer.status.as_u16(), 401 | 403) {
                return Ok((endpoint, answer));
            }
            refused = Some((endpoint, answer));
        }
        match (self.with_stored_key.get_or_try_init(|| self.open_keychain()).await?, refused) {
            (Some(keyed), _) => send(keyed).await,
            (None, Some(refused)) => Ok(refused),
            (None, None) => send(plain).await,
        }
    }

    async fn open_keychain(&self) -> Result<Option<Endpoint>> {
        let host = self.address.host();
        let key = tokio::task::spawn_blocking(move || keys::from_keychain(&host)).await.map_err(Error::internal)?;
        key.map(|key| keys::endpoint_with(&self.settings, Some(key))).transpose()
    }
}
