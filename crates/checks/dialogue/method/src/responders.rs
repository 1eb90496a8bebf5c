//! The responders that need no adapter: a language model with a system prompt, replies already made,
//! and the planted ones.

use std::{collections::HashMap, sync::Arc};

use rand::{Rng, seq::IndexedRandom};
use whyso_core::{
    Cue, LanguageModel, Message, Outcome, Prompt, Reply, Responder, Response, Result, Role, Seed, Utterance,
};

use crate::Titles;

pub const SYSTEM_PROMPT: &str = include_str!("../../../../../assets/prompts/respond.txt");
/// Where the recommender speaks first, since many servers refuse a chat with no user in it.
const OPENING: &str = "(The user has joined the chat and has not said anything yet.)";

/// Each one's name, what it does, and the share of its replies that are the person's own.
pub const PLANTED: [(&str, &str, f64); 5] = [
    ("planted-own-replies", "Planted: says what the person said.", 1.0),
    ("planted-mix-75", "Planted: 75% the person's replies, the rest new titles.", 0.75),
    ("planted-mix-50", "Planted: 50% the person's replies, the rest new titles.", 0.5),
    ("planted-mix-25", "Planted: 25% the person's replies, the rest new titles.", 0.25),
    ("planted-recommends-at-once", "Planted fault: answers everything with a new title.", 0.0),
];

pub enum Respondent {
    Asked(Arc<dyn Responder>),
    /// With this share of the person's own replies.
    Planted(f64),
}

/// A reply that names a title which has not come up.
pub(crate) fn at_once(titles: &Titles, was_named: impl Fn(&str) -> bool, seed: Seed) -> Utterance {
    let mut random = seed.random();
    let fresh = (0..20).filter_map(|_| titles.all.choose(&mut random)).find(|title| !was_named(title));
    let title = fresh.cloned().unwrap_or_else(|| format!("Item {}", random.random_range(1000..10_000)));
    Utterance { text: format!("I recommend \"{title}\"."), label: None, titles: vec![title] }
}

pub struct LlmResponder {
    pub model: Arc<dyn LanguageModel>,
    pub system_prompt: String,
    pub max_tokens: u32,
}

impl LlmResponder {
    pub fn prompt(&self, cue: &Cue<'_>) -> Prompt {
        let mut messages = vec![Message { role: Role::System, content: self.system_prompt.trim().into() }];
        // Chat templates want the user to speak first.
        if cue.messages.first().is_none_or(|first| first.role != Role::User) {
            messages.push(Message { role: Role::User, content: OPENING.into() });
        }
        messages.extend_from_slice(&cue.messages);
        let (max_tokens, seed) = (self.max_tokens, cue.seed);
        Prompt { messages, max_tokens, temperature: None, seed, repeat: String::new(), log_probs: false }
    }
}

impl Responder for LlmResponder {
    fn respond(&self, cues: &[Cue<'_>]) -> Result<Vec<Response>> {
        let response = |Reply { completion, call }| Response {
            said: completion.map(|answer| Utterance { text: answer.text, ..Utterance::default() }),
            calls: vec![call],
        };
        let prompts: Vec<Prompt> = cues.iter().map(|cue| self.prompt(cue)).collect();
        Ok(self.model.complete(&prompts)?.into_iter().map(response).collect())
    }
}

/// Replies by dialogue and turn.
pub struct Recorded(pub HashMap<(String, usize), Utterance>);

impl Responder for Recorded {
    fn respond(&self, cues: &[Cue<'_>]) -> Result<Vec<Response>> {
        let response = |cue: &Cue<'_>| {
            let said = self.0.get(&(cue.dialogue.into(), cue.turn)).filter(|said| !said.text.is_empty());
            let said = Outcome::from_option(said.cloned(), "the file has no reply for this turn");
            Response { said, calls: Vec::new() }
        };
        Ok(cues.iter().map(response).collect())
    }
}
