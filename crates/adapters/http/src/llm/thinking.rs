//! Whether a model ran out of tokens while it thought, and how many it then gets.

use serde_json::Value;
use whyso_core::{Call, Prompt};

use super::{
    LlmSettings,
    dialect::{Dialect, Parts},
    parse::{self, ONLY_THOUGHT},
};

/// The most that every usual server allows for one reply.
const ROOM: u32 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Room {
    Enough,
    Lacking,
    /// If the model thinks. Some templates open the block of thought, so only its end would show it.
    PerhapsLacking,
}

pub(super) fn with_room(prompt: &Prompt, settings: &LlmSettings) -> Prompt {
    let room = settings.context_tokens.map_or(ROOM, |window| ROOM.min(window / 2));
    Prompt { max_tokens: room.max(prompt.max_tokens.saturating_mul(2)), ..prompt.clone() }
}

pub(super) fn room_of(prompt: &Prompt, call: &Call) -> Room {
    if call.reason.as_deref() == Some(ONLY_THOUGHT) {
        return Room::Lacking;
    }
    let room = |parts: &Parts<'_>| {
        let text = parse::content(parts);
        let word =
            call.text.iter().flat_map(|text| text.split(|c: char| !c.is_alphanumeric())).find(|word| !word.is_empty());
        // All that is wanted of a reply with log-probabilities is its first word or letter.
        let is_answer = |word: &str| word.len() == 1 || ["yes", "no", "equal"].contains(&word.to_lowercase().as_str());
        if !parts.is_cut_off() || (prompt.log_probs && word.is_some_and(is_answer)) {
            Room::Enough
        } else if parse::thought(parts) || !text.contains(char::is_alphanumeric) {
            Room::Lacking
        } else {
            Room::PerhapsLacking
        }
    };
    of_reply(call, room).unwrap_or(Room::Enough)
}

pub(super) fn shows_thinking(call: &Call) -> bool {
    of_reply(call, parse::thought).unwrap_or(false)
}

fn of_reply<T>(call: &Call, read: impl Fn(&Parts<'_>) -> T) -> Option<T> {
    let reply: Value = serde_json::from_str(&call.reply).ok()?;
    [Dialect::OpenAi, Dialect::Ollama].into_iter().find_map(|dialect| dialect.parts(&reply)).map(|parts| read(&parts))
}
