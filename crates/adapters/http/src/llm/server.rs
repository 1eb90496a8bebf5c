//! One try at a prompt, and whose fault a failure is: the request's form, the prompt's or the server's.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use serde_json::Value;
use whyso_core::{Grading, Message, Outcome, Prompt, Result, Role, Seed};

use super::{
    LlmSettings,
    dialect::Dialect,
    fallbacks::{Fallback, Fallbacks},
    parse,
    transport::{KEY_HINT, Transport},
};
use crate::{
    caller::{Failure, Parsed, Record},
    endpoint::Endpoint,
    exchange::Answer,
    runtime::locked,
};

const QUESTION: &str = "Is snow cold? Answer with one word.";
/// How long Ollama is trusted to have the same weights under a name.
const DIGEST_LIFE: Duration = Duration::from_secs(5);

pub(super) struct Server {
    pub transport: Transport,
    /// Those that have made this server accept a request.
    pub fallbacks: Mutex<Fallbacks>,
    digest: tokio::sync::Mutex<Option<(Instant, Option<String>)>>,
}

struct Chat {
    from: Endpoint,
    request: Value,
    answer: Answer,
    /// `None` if the answer is an error, or no chat reply.
    parsed: Option<Parsed>,
}

impl Server {
    pub fn new(settings: &LlmSettings) -> Result<Self> {
        Ok(Self {
            transport: Transport::new(settings)?,
            fallbacks: Mutex::default(),
            digest: tokio::sync::Mutex::default(),
        })
    }

    pub async fn try_prompt(&self, prompt: &Prompt, is_last_try: bool) -> Result<Record, Failure> {
        let dialect = self.transport.dialect().await?;
        let digest = if dialect == Dialect::Ollama { self.digest().await? } else { None };
        let mut chat = self.chat(dialect, prompt).await?;
        let status = chat.answer.status.as_u16();
        let own_fault = match status {
            _ if chat.parsed.is_some() => None,
            400 | 403 | 422 | 451 => Some("the server refuses this prompt, though not others"),
            200 | 500 | 502 if is_last_try => Some("the server fails on this prompt, though not on others"),
            _ => None,
        };
        // Filters word their refusals in many ways, and one prompt must not block a run for ever.
        if let Some(reason) = own_fault
            && self.chat(dialect, &without_data(prompt)).await.is_ok_and(|twin| twin.is_answered())
        {
            chat = self.chat(dialect, prompt).await?;
            chat.parsed = chat.parsed.or_else(|| (chat.answer.status == status).then(|| unanswered(reason)));
        }
        let needs_log_probs = prompt.log_probs && self.transport.settings.grading == Grading::Margin;
        if needs_log_probs
            && chat.lacks_log_probs(dialect)
            && self.chat(dialect, &without_data(prompt)).await?.lacks_log_probs(dialect)
        {
            let why = "gives no log-probabilities, which judging by margin needs";
            return Err(Failure::Refused(why.into(), "Set `grading` to \"grade\"."));
        }
        let Chat { from, request, answer, parsed } = chat;
        let Some(mut parsed) = parsed else {
            let hint = "Check `url` (for most servers it ends in /v1), `model` and any setting that the server names.";
            return Err(match answer.status.is_success() {
                true => Failure::Failed(format!("sent no chat reply, but {}", from.error_text(&answer))),
                false => Failure::of(&from, &answer, KEY_HINT, hint),
            });
        };
        if let Some((model, digest)) = parsed.model.as_mut().zip(digest) {
            *model += &format!("@{digest}");
        }
        Ok(Record::new(&from, &request, &answer, parsed))
    }

    /// Ollama answers with the name that it was asked for, whatever weights have been put under it.
    async fn digest(&self) -> Result<Option<String>, Failure> {
        let mut known = self.digest.lock().await;
        if known.as_ref().is_none_or(|(since, _)| since.elapsed() > DIGEST_LIFE) {
            let short = |model: Value| Some(model["digest"].as_str()?.trim_start_matches("sha256:").get(..12)?.into());
            let digest = self.transport.listed().await?.and_then(short);
            *known = Some((Instant::now(), digest));
        }
        Ok(known.as_ref().and_then(|(_, digest)| digest.clone()))
    }

    /// Asks again at once while the server refuses a field that can be changed or left out.
    async fn chat(&self, dialect: Dialect, prompt: &Prompt) -> Result<Chat, Failure> {
        let (settings, path) = (&self.transport.settings, dialect.chat_path(self.transport.address.path()));
        let mut made = locked(&self.fallbacks).clone();
        loop {
            let request = dialect.request(settings, prompt, &made);
            let (from, answer) = self.transport.exchange(&path, Some(&request)).await?;
            let reply = answer.json();
            let answer = Answer { status: parse::true_status(answer.status, &reply), ..answer };
            let parsed = match dialect.parts(&reply).filter(|_| answer.status.is_success()) {
                Some(parts) => Some(parse::read(&parts, prompt, settings.context_tokens)),
                None => parse::refusal(&answer).map(unanswered),
            };
            let candidates = match answer.status.as_u16() {
                _ if parsed.is_some() => Vec::new(),
                // Not every server says that it is the log-probabilities which it refuses.
                400 | 403 | 422 => [Fallback::answering(&answer.body), vec![Fallback::NoLogProbs]].concat(),
                500 => Fallback::answering(&answer.body),
                _ => Vec::new(),
            };
            let mut amended = candidates.into_iter().map(|one| made.iter().copied().chain([one]).collect());
            if let Some(more) = amended.find(|more| dialect.request(settings, prompt, more) != request) {
                made = more;
                continue;
            }
            let chat = Chat { from, request, answer, parsed };
            if chat.is_answered() {
                locked(&self.fallbacks).extend(made);
            }
            return Ok(chat);
        }
    }
}

impl Chat {
    /// A model that spent all its tokens thinking has taken the request too, whatever the status.
    fn is_answered(&self) -> bool {
        let only_thought = |parsed: &Parsed| parsed.text.reason() == Some(parse::ONLY_THOUGHT);
        self.parsed.as_ref().is_some_and(|parsed| self.answer.status.is_success() || only_thought(parsed))
    }

    fn lacks_log_probs(&self, dialect: Dialect) -> bool {
        let has_text = self.parsed.as_ref().is_some_and(|parsed| parsed.text.value().is_some());
        has_text && dialect.parts(&self.answer.json()).is_some_and(|parts| parts.log_probs[0].is_null())
    }
}

fn unanswered(reason: &str) -> Parsed {
    Parsed { prompt_tokens: Some(0), reply_tokens: Some(0), ..Parsed::of(Outcome::unscored(reason)) }
}

/// A prompt of the same form, with none of the user's data.
fn without_data(prompt: &Prompt) -> Prompt {
    let message = |&Message { role, .. }: &Message| {
        let content = match role {
            Role::System => "Be brief.",
            Role::User => QUESTION,
            Role::Assistant => "Yes",
        };
        Message { role, content: content.into() }
    };
    Prompt { messages: prompt.messages.iter().map(message).collect(), ..prompt.clone() }
}

/// The least prompt that shows a server to work. It is asked as a judge is, and holds none of the user's data.
pub(super) fn test_prompt(log_probs: bool) -> Prompt {
    without_data(&Prompt {
        messages: [Role::System, Role::User].map(|role| Message { role, content: String::new() }).into(),
        max_tokens: if log_probs { 16 } else { 200 },
        temperature: Some(0.0),
        seed: Seed::new(0),
        repeat: String::new(),
        log_probs,
    })
}
