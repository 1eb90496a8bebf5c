//! The one client for language models, on OpenAI-compatible servers and on Ollama.

mod adapters;
mod dialect;
mod discovery;
mod fallbacks;
mod keys;
mod parse;
mod server;
mod settings;
mod thinking;
mod transport;

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

pub use adapters::OllamaAdapters;
pub use discovery::{Connection, FoundOllama, OLLAMA_URL, Place, find_ollama, list_models, place_of, test_connection};
pub use keys::{KeySource, forget_key, key_source, store_key};
use server::{Server, test_prompt};
pub use settings::{LlmApi, LlmSettings, NarrateFrom};
use thinking::{Room, room_of, shows_thinking, with_room};
use whyso_core::{Call, CallLog, Completion, ErrorCode, Fingerprint, LanguageModel, Prompt, Reply, Result};

use crate::{
    budget::{Allowance, Budget},
    caller::{CallPolicy, Caller, Context, Query, outcome_of},
    runtime::locked,
};

/// Make one for each `[llm.NAME]` and share it: its limits hold across all who use it.
pub struct LlmClient {
    server: Server,
    caller: Caller,
    identity: Fingerprint,
    /// It has needed room to think, and so gets it at once.
    thinks: AtomicBool,
    thinks_in_test: OnceLock<bool>,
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
        let policy = CallPolicy {
            concurrency: settings.concurrency as usize,
            spacing: Duration::from_secs_f64(settings.requests_per_minute.map_or(0.0, |rate| 60.0 / rate)),
            retries: settings.retries,
            longest_wait: Duration::from_secs_f64(settings.max_wait_seconds),
        };
        Ok(Self {
            server: Server::new(settings)?,
            caller: Caller::new(name, settings.host(), policy, Context { log, budget, cancelled }),
            identity: Fingerprint::new("chat 1").with(name).with_json(&settings.server_identity()),
            thinks: AtomicBool::new(false),
            thinks_in_test: OnceLock::new(),
        })
    }

    /// How the model has had to be asked, where that is not as the settings say. Each reads on from its name.
    pub fn notes(&self) -> Vec<&'static str> {
        let made = locked(&self.server.fallbacks);
        let thinks = "thinks before it answers, so each reply may take up to 4,096 tokens";
        let thinks = self.thinks.load(Ordering::Relaxed).then_some(thinks);
        made.iter().filter_map(|fallback| fallback.note(&made)).chain(thinks).collect()
    }

    /// A prompt whose reply ran out of tokens while the model thought is asked again with room. Each
    /// of the two is a call like any other, so that it is capped, counted and kept.
    fn calls(&self, prompts: &[Prompt]) -> Result<Vec<Call>> {
        let settings = &self.server.transport.settings;
        if settings.reasoning_tokens > 0 {
            return self.ask(prompts);
        }
        let is_stored = |prompt: &Prompt| self.caller.has_stored(&self.query(prompt).key);
        let first_form = |prompt: &Prompt| {
            let roomy = with_room(prompt, settings);
            let skips = !is_stored(prompt)? && (self.thinks.load(Ordering::Relaxed) || is_stored(&roomy)?);
            Ok(if skips { roomy } else { prompt.clone() })
        };
        let asked = prompts.iter().map(first_form).collect::<Result<Vec<_>>>()?;
        let (mut calls, mut cramped) = (self.ask(&asked)?, Vec::new());
        for at in (0..prompts.len()).filter(|&at| asked[at] == prompts[at]) {
            let room = room_of(&prompts[at], &calls[at]);
            if room == Room::Lacking || (room == Room::PerhapsLacking && self.thinks_in_test()?) {
                cramped.push(at);
            }
        }
        if !cramped.is_empty() {
            let again = self.ask(&cramped.iter().map(|&at| with_room(&prompts[at], settings)).collect::<Vec<_>>())?;
            self.thinks.fetch_or(again.iter().any(shows_thinking), Ordering::Relaxed);
            cramped.into_iter().zip(again).for_each(|(at, call)| calls[at] = call);
        }
        Ok(calls)
    }

    fn thinks_in_test(&self) -> Result<bool> {
        if let Some(&known) = self.thinks_in_test.get() {
            return Ok(known);
        }
        let thinks = match self.ask(&[with_room(&test_prompt(false), &self.server.transport.settings)]) {
            // A server that refuses so long a reply has no room to give.
            Err(error) if error.code == ErrorCode::Network => false,
            calls => calls?.iter().any(shows_thinking),
        };
        Ok(*self.thinks_in_test.get_or_init(|| thinks))
    }

    fn ask(&self, prompts: &[Prompt]) -> Result<Vec<Call>> {
        let queries: Vec<_> = prompts.iter().map(|prompt| self.query(prompt)).collect();
        self.caller.ask(&queries, async |prompt: &&Prompt, is_last| self.server.try_prompt(prompt, is_last).await)
    }

    fn query<'a>(&self, prompt: &'a Prompt) -> Query<'a, &'a Prompt> {
        let Prompt { messages, max_tokens, temperature, seed, repeat, log_probs } = prompt;
        let settings = &self.server.transport.settings;
        let asked =
            (messages, max_tokens, temperature.unwrap_or(settings.temperature), seed.number(), repeat, log_probs);
        Query {
            key: self.identity.clone().with_json(&asked).finish(),
            repeat,
            allowance: Allowance { prompt: prompt.rough_tokens(), reply: max_tokens + settings.reasoning_tokens },
            content: prompt,
        }
    }
}

impl LanguageModel for LlmClient {
    fn complete(&self, prompts: &[Prompt]) -> Result<Vec<Reply>> {
        let reply = |call: Call| Reply {
            completion: outcome_of(&call).map(|text| Completion { text, log_probs: call.log_probs }),
            call: call.key,
        };
        Ok(self.calls(prompts)?.into_iter().map(reply).collect())
    }
}
