//! One language-model server: its key, its dialect, and a single try at a prompt.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use serde_json::Value;
use tokio::sync::OnceCell;
use whyso_core::{Error, Message, Outcome, Prompt, Result, Role, Seed};

use super::{
    LlmApi, LlmSettings,
    dialect::{Dialect, Quirks},
    keys, reading,
};
use crate::{
    caller::{Heard, Reading, Setback},
    endpoint::{Address, Endpoint},
    exchange::{Answer, Limits},
};

const KEY_CURE: &str = "Store the right key for this host, or name its environment variable in `key_env`.";

/// Key and dialect are looked up at the first request, so a run that finds every reply in its
/// project needs neither a key nor a server.
pub(super) struct Server {
    pub settings: LlmSettings,
    address: Address,
    plain: OnceCell<Endpoint>,
    with_stored_key: OnceCell<Option<Endpoint>>,
    dialect: OnceCell<Dialect>,
    quirks: Mutex<Quirks>,
}

impl Server {
    pub fn new(settings: &LlmSettings) -> Result<Self> {
        settings.validate_server()?;
        Ok(Self {
            settings: settings.clone(),
            address: Address::parse(&settings.url)?,
            plain: OnceCell::new(),
            with_stored_key: OnceCell::new(),
            dialect: OnceCell::new(),
            quirks: Mutex::default(),
        })
    }

    pub async fn dialect(&self) -> Result<Dialect, Setback> {
        let detect = async || {
            // Other servers imitate parts of Ollama's API, but not this greeting.
            let root = Dialect::Ollama.base(self.address.path()) + "/";
            let (_, answer) = self.exchange(&root, None).await?;
            Ok(if answer.body.trim() == "Ollama is running" { Dialect::Ollama } else { Dialect::OpenAi })
        };
        match self.settings.api {
            LlmApi::Auto => self.dialect.get_or_try_init(detect).await.copied(),
            LlmApi::OpenAi => Ok(Dialect::OpenAi),
            LlmApi::Ollama => Ok(Dialect::Ollama),
        }
    }

    pub async fn models(&self) -> Result<Vec<String>, Setback> {
        let cure = "Check `url`; for most servers it ends in /v1.";
        let dialect = self.dialect().await?;
        let (from, answer) = self.exchange(&dialect.models_path(self.address.path()), None).await?;
        if !answer.status.is_success() {
            return Err(Setback::of(&from, &answer, KEY_CURE, cure));
        }
        let names = serde_json::from_str(&answer.body).ok().and_then(|reply| dialect.model_names(&reply));
        let mut names = names.ok_or_else(|| Setback::Refused("sent no list of models".into(), cure))?;
        names.sort_unstable();
        Ok(names.iter().map(|name| from.hide(name)).collect())
    }

    pub async fn try_prompt(&self, prompt: &Prompt, is_last_try: bool) -> Result<Heard, Setback> {
        let dialect = self.dialect().await?;
        let (mut from, mut request, mut answer) = self.chat(dialect, prompt).await?;
        let mut reason = reading::refusal(&answer);
        // One prompt that always breaks a sound server must not pause the run for ever.
        if answer.status == 500 && reason.is_none() && is_last_try && self.is_sound(dialect).await {
            (from, request, answer) = self.chat(dialect, prompt).await?;
            reason = (answer.status == 500).then_some("the server fails on this prompt, though not on others");
        }
        let reading = if let Some(reason) = reason {
            Reading { prompt_tokens: Some(0), reply_tokens: Some(0), ..Reading::of(Outcome::unscored(reason)) }
        } else if answer.status.is_success() {
            let reply = serde_json::from_str(&answer.body).unwrap_or_default();
            let no_chat = || Setback::Failed(format!("sent no chat reply, but {}", from.complaint(&answer)));
            reading::read(&dialect.parts(&reply).ok_or_else(no_chat)?, prompt, self.settings.context_tokens)
        } else {
            let cure = "Check `url` (for most servers it ends in /v1), `model` and any setting that the server names.";
            return Err(Setback::of(&from, &answer, KEY_CURE, cure));
        };
        Ok(Heard::new(&from, &request, &answer, reading))
    }

    async fn is_sound(&self, dialect: Dialect) -> bool {
        self.chat(dialect, &greeting(false)).await.is_ok_and(|(_, _, answer)| answer.status.is_success())
    }

    /// Asks again at once if the server refused a field that can be spelt otherwise or left out.
    async fn chat(&self, dialect: Dialect, prompt: &Prompt) -> Result<(Endpoint, Value, Answer), Setback> {
        let quirks = || self.quirks.lock().unwrap_or_else(PoisonError::into_inner);
        let mut request = dialect.request(&self.settings, prompt, *quirks());
        loop {
            let (from, answer) = self.exchange(&dialect.chat_path(self.address.path()), Some(&request)).await?;
            if matches!(answer.status.as_u16(), 400 | 422) && reading::refusal(&answer).is_none() {
                let mut known = quirks();
                *known = known.after(&answer.body);
                let amended = dialect.request(&self.settings, prompt, *known);
                if amended != request {
                    request = amended;
                    continue;
                }
            }
            return Ok((from, request, answer));
        }
    }

    async fn exchange(&self, path: &str, body: Option<&Value>) -> Result<(Endpoint, Answer), Setback> {
        let limits = Limits::within(Duration::from_secs_f64(self.settings.timeout_seconds));
        let send = async |server: &Endpoint| {
            let endpoint = server.at(path);
            let answer =
                if let Some(body) = body { endpoint.post(body, limits).await } else { endpoint.get(limits).await };
            Ok((endpoint, answer?))
        };
        let from_environment =
            async || Endpoint::new(self.address.clone(), keys::from_environment(&self.settings)?.map(|(_, key)| key));
        let plain = self.plain.get_or_try_init(from_environment).await?;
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
        key.map(|key| Endpoint::new(self.address.clone(), Some(key))).transpose()
    }
}

/// The least prompt that shows a server to work. It holds none of the user's data.
pub(super) fn greeting(log_probs: bool) -> Prompt {
    Prompt {
        messages: vec![Message { role: Role::User, content: "Is snow cold? Answer with one word.".into() }],
        max_tokens: 16,
        temperature: None,
        seed: Seed::new(0),
        repeat: String::new(),
        log_probs,
    }
}
