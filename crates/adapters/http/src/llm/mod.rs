//! The one client for language models, on OpenAI-compatible servers and on Ollama.

mod adapters;
mod dialect;
mod discovery;
mod keys;
mod reading;
mod server;
mod settings;

use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

pub use adapters::OllamaAdapters;
pub use discovery::{Connection, FoundOllama, OLLAMA_URL, find_ollama, list_models, test_connection};
pub use keys::{KeySource, forget_key, key_source, store_key};
use server::Server;
pub use settings::{LlmApi, LlmSettings, NarrateFrom};
use whyso_core::{Call, CallLog, Completion, Fingerprint, LanguageModel, Prompt, Reply, Result};

use crate::{
    budget::{Allowance, Budget},
    caller::{Caller, Manners, Question, outcome_of},
};

/// Make one for each `[llm.NAME]` and share it: its limits hold across all who use it.
pub struct LlmClient {
    server: Server,
    caller: Caller,
    identity: Fingerprint,
}

impl LlmClient {
    /// Makes no call, and reads no key, until a prompt is not found in `log`.
    pub fn new(
        name: &str,
        settings: &LlmSettings,
        log: Arc<dyn CallLog>,
        budget: Arc<Budget>,
        cancelled: Arc<AtomicBool>,
    ) -> Result<Self> {
        settings.validate()?;
        let manners = Manners {
            concurrency: settings.concurrency as usize,
            spacing: Duration::from_secs_f64(settings.requests_per_minute.map_or(0.0, |rate| 60.0 / rate)),
            retries: settings.retries,
            longest_wait: Duration::from_secs_f64(settings.max_wait_seconds),
        };
        Ok(Self {
            server: Server::new(settings)?,
            caller: Caller::new(name, settings.host(), manners, log, budget, cancelled),
            identity: Fingerprint::new("chat 1").with(name).with_json(&settings.server_identity()),
        })
    }

    fn question<'a>(&self, prompt: &'a Prompt) -> Question<'a, &'a Prompt> {
        let Prompt { messages, max_tokens, temperature, seed, repeat, log_probs } = prompt;
        let settings = &self.server.settings;
        let asked =
            (messages, max_tokens, temperature.unwrap_or(settings.temperature), seed.number(), repeat, log_probs);
        Question {
            key: self.identity.clone().with_json(&asked).finish(),
            repeat,
            allowance: Allowance { prompt: prompt.rough_tokens(), reply: max_tokens + settings.reasoning_tokens },
            content: prompt,
        }
    }
}

impl LanguageModel for LlmClient {
    fn complete(&self, prompts: &[Prompt]) -> Result<Vec<Reply>> {
        let questions: Vec<_> = prompts.iter().map(|prompt| self.question(prompt)).collect();
        let calls =
            self.caller.ask(&questions, async |prompt, is_last| self.server.try_prompt(prompt, is_last).await)?;
        let reply = |call: Call| Reply {
            completion: outcome_of(&call).map(|text| Completion { text, log_probs: call.log_probs }),
            call: call.key,
        };
        Ok(calls.into_iter().map(reply).collect())
    }
}
