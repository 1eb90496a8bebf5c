//! Language models, and the record of every call made to one.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Outcome, Result, Seed};

/// `Err` stops the run; a reply that can't be used is unscored.
pub trait LanguageModel: Send + Sync {
    /// One reply for each prompt, in order.
    fn complete(&self, prompts: &[Prompt]) -> Result<Vec<Reply>>;
}

#[derive(Clone, Debug, PartialEq)]
pub struct Prompt {
    pub messages: Vec<Message>,
    pub max_tokens: u32,
    /// `None` leaves it to the model's settings.
    pub temperature: Option<f64>,
    /// The server's seed is drawn from this and `repeat`.
    pub seed: Seed,
    /// Tells apart calls that must each be made afresh even if they ask the same thing.
    pub repeat: String,
    /// Asks for the likeliest first tokens. The reply may then end in mid-sentence.
    pub log_probs: bool,
}

impl Prompt {
    /// About how many tokens its messages take: one for five letters, one for each digit or mark,
    /// and a few around every message. The usual four bytes a token is too few for lists of items.
    pub fn rough_tokens(&self) -> u32 {
        let fifths = |c: char| {
            if c == ' ' {
                0
            } else if c.is_ascii_alphabetic() {
                1
            } else {
                5
            }
        };
        self.messages.iter().map(|message| message.content.chars().map(fifths).sum::<u32>() / 5 + 6).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub role: Role,
    pub content: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    System,
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub completion: Outcome<Completion>,
    /// The key of the stored call.
    pub call: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Completion {
    /// Trimmed, and without the model's thinking.
    pub text: String,
    /// The likeliest first tokens, if they were asked for and the server gave them.
    pub log_probs: Option<Vec<TokenLogProb>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct TokenLogProb {
    pub token: String,
    pub log_prob: f64,
}

/// How a language model's verdict is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Grading {
    /// It writes a grade from 0 to 3.
    #[default]
    Grade,
    /// Yes or no, by the log-probability of "yes" less that of "no".
    Margin,
}

/// One request to a language model or a narrator's endpoint, and what came of it.
/// It never holds a credential or a header.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ModelCall")]
pub struct Call {
    pub key: String,
    /// The server's name in the plan.
    pub server: String,
    pub host: String,
    pub repeat: String,
    /// The JSON that was sent.
    pub request: String,
    /// The HTTP status and the body that came back.
    pub status: u16,
    pub reply: String,
    /// The model that the server says answered, which may not be the one asked for.
    pub model: Option<String>,
    /// As the server counted them.
    pub prompt_tokens: Option<u32>,
    pub reply_tokens: Option<u32>,
    /// Either the text or the reason why there is none.
    pub text: Option<String>,
    pub reason: Option<String>,
    pub log_probs: Option<Vec<TokenLogProb>>,
}

/// Where calls are kept, so that none is made twice.
pub trait CallLog: Send + Sync {
    fn get(&self, key: &str) -> Result<Option<Call>>;

    fn put(&self, call: &Call) -> Result<()>;
}
