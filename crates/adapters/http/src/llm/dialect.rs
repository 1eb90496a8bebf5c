//! The two forms in which servers take a chat: OpenAI's, which most copy, and Ollama's own.

use serde_json::{Value, json};
use whyso_core::Prompt;

use super::LlmSettings;

/// Enough to hold both "yes" and "no" in their several spellings.
const LIKELIEST_TOKENS: u32 = 10;
/// The most that OpenAI's API used to list, and some of its copies still do.
const FEW_TOKENS: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    OpenAi,
    Ollama,
}

/// What this server has been found to refuse.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Quirks {
    wants_completion_tokens: bool,
    takes_no_seed: bool,
    /// It allows only some temperatures, so a prompt's own gives way to the settings'.
    is_strict_on_temperature: bool,
    lists_few_tokens: bool,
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
    pub log_probs: &'a Value,
}

impl Quirks {
    pub fn after(self, complaint: &str) -> Self {
        Self {
            wants_completion_tokens: self.wants_completion_tokens || complaint.contains("max_completion_tokens"),
            takes_no_seed: self.takes_no_seed || complaint.contains("seed"),
            is_strict_on_temperature: self.is_strict_on_temperature || complaint.contains("temperature"),
            lists_few_tokens: self.lists_few_tokens || complaint.contains("top_logprobs"),
        }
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

    pub fn request(self, settings: &LlmSettings, prompt: &Prompt, quirks: Quirks) -> Value {
        let max_tokens = prompt.max_tokens + settings.reasoning_tokens;
        let temperature =
            prompt.temperature.filter(|_| !quirks.is_strict_on_temperature).unwrap_or(settings.temperature);
        // With one seed for every repeat, a server would sample the same text and hide its noise.
        let seed = prompt.seed.child(&prompt.repeat).number() >> 33;
        let mut request = json!({ "model": settings.model, "messages": prompt.messages, "stream": false });
        match self {
            Self::OpenAi => {
                request[if quirks.wants_completion_tokens { "max_completion_tokens" } else { "max_tokens" }] =
                    max_tokens.into();
                // 1 is the default, and some reasoning models refuse the field whatever it holds.
                if !(quirks.is_strict_on_temperature && temperature == 1.0) {
                    request["temperature"] = temperature.into();
                }
                if !quirks.takes_no_seed {
                    request["seed"] = seed.into();
                }
            }
            Self::Ollama => {
                request["options"] = json!({ "num_predict": max_tokens, "temperature": temperature, "seed": seed });
                if let Some(window) = settings.context_tokens {
                    request["options"]["num_ctx"] = window.into();
                }
                request["truncate"] = false.into();
                request["shift"] = false.into();
                if settings.reasoning_tokens == 0 {
                    request["think"] = false.into();
                }
            }
        }
        if prompt.log_probs {
            request["logprobs"] = true.into();
            request["top_logprobs"] = if quirks.lists_few_tokens { FEW_TOKENS } else { LIKELIEST_TOKENS }.into();
        }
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
                log_probs: &choice["logprobs"]["content"],
            },
            Self::Ollama => Parts {
                message: &reply["message"],
                finish: &reply["done_reason"],
                model: &reply["model"],
                prompt_tokens: &reply["prompt_eval_count"],
                reply_tokens: &reply["eval_count"],
                hidden_tokens: &Value::Null,
                log_probs: &reply["logprobs"],
            },
        };
        let broke_off = reply["done"] == false || parts.finish == "error";
        (!broke_off && (parts.message.is_object() || parts.finish == "content_filter")).then_some(parts)
    }

    pub fn model_names(self, reply: &Value) -> Option<Vec<String>> {
        let (list, field) =
            if self == Self::Ollama { (&reply["models"], "name") } else { (reply.get("data").unwrap_or(reply), "id") };
        Some(list.as_array()?.iter().filter_map(|model| model[field].as_str().map(String::from)).collect())
    }
}
