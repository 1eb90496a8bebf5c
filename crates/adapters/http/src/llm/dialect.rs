//! The two forms in which servers take a chat: OpenAI's, which most copy, and Ollama's own.

use serde_json::{Value, json};
use whyso_core::Prompt;

use super::{
    LlmSettings,
    fallbacks::{Fallback, Fallbacks, without_system_role},
};

/// Enough to hold both "yes" and "no" in their several spellings.
const LIKELIEST_TOKENS: u32 = 10;
/// The most that OpenAI's API used to list, and some of its copies still do.
const FEW_TOKENS: u32 = 5;
/// The least that OpenAI's newer models allow for a reply.
const LEAST_REPLY: u32 = 16;
const LEAST_TEMPERATURE: f64 = 0.01;
/// How a filtered reply ends. Gemini may give its own word for it, alone or after "content_filter: ".
const FILTERS: [&str; 7] =
    ["content_filter", "safety", "prohibited_content", "blocklist", "recitation", "spii", "sensitive"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    OpenAi,
    Ollama,
}

/// The parts of a reply, wherever its dialect keeps them.
pub(super) struct Parts<'a> {
    pub message: &'a Value,
    pub finish: &'a Value,
    pub model: &'a Value,
    pub prompt_tokens: &'a Value,
    pub reply_tokens: &'a Value,
    /// Those of the reply's tokens that went on thinking which the server does not show.
    pub hidden_tokens: &'a Value,
    /// Gemini counts its thinking here alone.
    pub all_tokens: &'a Value,
    pub log_probs: &'a Value,
}

impl Parts<'_> {
    pub fn is_cut_off(&self) -> bool {
        self.ended_by(&["length", "max_tokens", "model_length"])
    }

    pub fn is_filtered(&self) -> bool {
        self.ended_by(&FILTERS)
    }

    pub fn ended_by(&self, reasons: &[&str]) -> bool {
        let finish = self.finish.as_str().unwrap_or_default().to_lowercase();
        reasons.iter().any(|reason| finish.starts_with(reason))
    }
}

impl Dialect {
    /// `given` is the path in the settings, which may be the server's root, its base or the very endpoint.
    pub fn chat_path(self, given: &str) -> String {
        self.base(given) + if self == Self::Ollama { "/api/chat" } else { "/chat/completions" }
    }

    pub fn models_path(self, given: &str) -> String {
        self.base(given) + if self == Self::Ollama { "/api/tags" } else { "/models" }
    }

    pub fn base(self, given: &str) -> String {
        let base = given.trim_end_matches("/chat/completions");
        match self {
            Self::OpenAi if given.is_empty() => "/v1".into(),
            Self::OpenAi => base.into(),
            Self::Ollama => {
                ["/v1", "/api/chat", "/api"].iter().find_map(|end| base.strip_suffix(end)).unwrap_or(base).into()
            }
        }
    }

    pub fn request(self, settings: &LlmSettings, prompt: &Prompt, fallbacks: &Fallbacks) -> Value {
        let has = |fallback| fallbacks.contains(&fallback);
        let least = if has(Fallback::LongerReply) { LEAST_REPLY } else { 0 };
        let max_tokens = least.max(prompt.max_tokens + settings.reasoning_tokens);
        // Any temperature but the two usual ones is the user's own choice, and is never dropped.
        let temperature = match prompt.temperature.unwrap_or(settings.temperature) {
            0.0 | 1.0 if has(Fallback::NoTemperature) => None,
            0.0 if has(Fallback::LeastTemperature) => Some(LEAST_TEMPERATURE),
            temperature => Some(temperature),
        };
        // With one seed for every repeat, a server would sample the same text and hide its noise.
        let seed = (!has(Fallback::NoSeed)).then(|| prompt.seed.child(&prompt.repeat).number() >> 33);
        let mut request = json!({ "model": settings.model, "messages": prompt.messages, "stream": false });
        if has(Fallback::NoSystemRole) {
            request["messages"] = json!(without_system_role(&prompt.messages));
        }
        let fields = match self {
            Self::OpenAi => {
                let limit = if has(Fallback::CompletionTokens) { "max_completion_tokens" } else { "max_tokens" };
                json!({ limit: max_tokens, "temperature": temperature, "seed": seed, "reasoning_effort": settings.reasoning_effort })
            }
            Self::Ollama => {
                let think = match settings.reasoning_effort.as_deref() {
                    Some("none") => json!(false),
                    Some(effort) => json!(effort),
                    None => json!((settings.reasoning_tokens == 0).then_some(false)),
                };
                let options = json!({ "num_predict": max_tokens, "temperature": temperature, "seed": seed, "num_ctx": settings.context_tokens });
                json!({ "options": options, "truncate": false, "shift": false, "think": think })
            }
        };
        merge(&mut request, &fields);
        if prompt.log_probs && !has(Fallback::NoLogProbs) {
            request["logprobs"] = true.into();
            request["top_logprobs"] = if has(Fallback::FewerTokens) { FEW_TOKENS } else { LIKELIEST_TOKENS }.into();
        }
        merge(&mut request, &json!(settings.extra_body));
        request
    }

    /// `None` if this is no chat reply at all.
    pub fn parts(self, reply: &Value) -> Option<Parts<'_>> {
        let choice = &reply["choices"][0];
        let parts = match self {
            Self::OpenAi => Parts {
                message: &choice["message"],
                finish: &choice["finish_reason"],
                model: &reply["model"],
                prompt_tokens: &reply["usage"]["prompt_tokens"],
                reply_tokens: &reply["usage"]["completion_tokens"],
                hidden_tokens: &reply["usage"]["completion_tokens_details"]["reasoning_tokens"],
                all_tokens: &reply["usage"]["total_tokens"],
                log_probs: &choice["logprobs"]["content"],
            },
            Self::Ollama => Parts {
                message: &reply["message"],
                finish: &reply["done_reason"],
                model: &reply["model"],
                prompt_tokens: &reply["prompt_eval_count"],
                reply_tokens: &reply["eval_count"],
                hidden_tokens: &Value::Null,
                all_tokens: &Value::Null,
                log_probs: &reply["logprobs"],
            },
        };
        let broke_off = reply["done"] == false || parts.finish == "error";
        (!broke_off && (parts.message.is_object() || parts.is_filtered() || parts.is_cut_off())).then_some(parts)
    }

    pub fn model_names(self, reply: &Value) -> Option<Vec<String>> {
        let (list, field) =
            if self == Self::Ollama { (&reply["models"], "name") } else { (reply.get("data").unwrap_or(reply), "id") };
        Some(list.as_array()?.iter().filter_map(|model| model[field].as_str().map(String::from)).collect())
    }
}

/// Objects are merged field by field, and nulls are left out.
fn merge(into: &mut Value, from: &Value) {
    let Value::Object(fields) = from else { return into.clone_from(from) };
    if !into.is_object() {
        *into = json!({});
    }
    fields.iter().filter(|(_, value)| !value.is_null()).for_each(|(name, value)| merge(&mut into[name], value));
}
