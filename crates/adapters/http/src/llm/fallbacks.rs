//! What Whyso changes in a request when a server refuses one of its fields.

use std::collections::BTreeSet;

use whyso_core::{Message, Role};

/// Of two that answer the same error, the milder comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fallback {
    CompletionTokens,
    LongerReply,
    NoSeed,
    LeastTemperature,
    NoTemperature,
    FewerTokens,
    NoLogProbs,
    NoSystemRole,
}

pub(super) type Fallbacks = BTreeSet<Fallback>;

/// The words by which servers complain of what each one mends.
const ERROR_WORDS: [(Fallback, &[&str]); 8] = [
    (Fallback::CompletionTokens, &["max_completion_tokens"]),
    (Fallback::LongerReply, &["max_tokens", "max_output_tokens", "max_completion_tokens", "max_new_tokens"]),
    (Fallback::NoSeed, &["seed"]),
    (Fallback::LeastTemperature, &["temperature"]),
    (Fallback::NoTemperature, &["temperature"]),
    (Fallback::FewerTokens, &["logprob"]),
    (Fallback::NoLogProbs, &["logprob", "log prob", "log-prob", "log_prob"]),
    (
        Fallback::NoSystemRole,
        &[
            "system role",
            "system message",
            "system prompt",
            "system instruction",
            "'system'",
            "got system",
            "developer instruction",
            "roles must alternate",
        ],
    ),
];

impl Fallback {
    /// Those that may answer an error, by where it names them, since it may go on to echo the whole request.
    pub fn answering(error_text: &str) -> Vec<Self> {
        let error_text = error_text.to_lowercase();
        let place = |&(fallback, words): &(Self, &[&str])| {
            Some((words.iter().filter_map(|word| error_text.find(word)).min()?, fallback))
        };
        let named: BTreeSet<(usize, Self)> = ERROR_WORDS.iter().filter_map(place).collect();
        named.into_iter().map(|(_, fallback)| fallback).collect()
    }

    /// For those that can change a result. It reads on from the model's name.
    pub fn note(self, all: &Fallbacks) -> Option<&'static str> {
        match self {
            Self::LeastTemperature if !all.contains(&Self::NoTemperature) => {
                Some("takes no temperature of 0, so it is asked at 0.01")
            }
            Self::NoTemperature => Some("takes no temperature, so it is asked at its own"),
            Self::NoLogProbs => Some("gives no log-probabilities, so only its words are read"),
            Self::NoSystemRole => Some("takes no system message, so its instructions open the first user message"),
            _ => None,
        }
    }
}

/// With instructions as the user's, and turns that alternate, as Gemma's and Mistral's templates demand.
pub(super) fn without_system_role(messages: &[Message]) -> Vec<Message> {
    let mut turns: Vec<Message> = Vec::new();
    for Message { role, content } in messages {
        let role = if *role == Role::System { Role::User } else { *role };
        match turns.last_mut().filter(|last| last.role == role) {
            Some(last) => last.content += &format!("\n\n{content}"),
            None => turns.push(Message { role, content: content.clone() }),
        }
    }
    turns
}
