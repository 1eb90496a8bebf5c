//! One conversation with every responder's replies, and what the plan form offers.

use serde::Serialize;
use ts_rs::TS;
use whyso_dialogue::{ReplyRow, Strategy, TurnRow};

use super::Choice;
use crate::plan::DialoguePlan;

#[derive(Clone, Debug, Serialize, TS)]
pub struct DialogueChoices {
    pub blank: DialoguePlan,
    pub planted: Vec<Choice>,
    pub taxonomies: Vec<String>,
    /// What a language model is told unless its responder says otherwise.
    pub system_prompt: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct DialogueCase {
    pub dialogue: String,
    /// The turn that the case is.
    pub turn: usize,
    pub turns: Vec<TurnRow>,
    pub replies: Vec<ReplyRow>,
    pub responders: Vec<String>,
    pub strategies: Vec<Strategy>,
    /// Where the tags come from and how far they can be trusted, in a sentence.
    pub annotator: String,
    pub simulated: bool,
    /// The corrections that these results were made with.
    pub corrections: Vec<whyso_dialogue::Correction>,
}
