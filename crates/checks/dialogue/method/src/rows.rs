//! The rows of the check's own tables, and the corrections that people make to them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Message, Role};

whyso_core::tables! {
    ReplyRow: "replies",
    TurnRow: "turns",
}

/// The subject of findings about the human recommenders.
pub const PEOPLE: &str = "people";

/// A case is one of the recommender's turns. A dialogue without any has the one case of turn 0.
pub fn case_id(dialogue: &str, turn: usize) -> String {
    format!("{dialogue}:{turn}")
}

/// The dialogue and the turn of a case.
pub fn parse_case(case: &str) -> Option<(&str, usize)> {
    let (dialogue, turn) = case.rsplit_once(':')?;
    Some((dialogue, turn.parse().ok()?))
}

/// What a responder said in the person's place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ReplyRow {
    pub dialogue: String,
    pub turn: usize,
    pub responder: String,
    /// `written` or `unscored`.
    pub status: String,
    pub text: Option<String>,
    pub strategy: Option<String>,
    /// Why there is no text, or no strategy.
    pub reason: Option<String>,
    /// That of each sentence.
    pub strategies: Vec<String>,
    pub corrected: bool,
    /// Those that had not come up before.
    pub titles: Vec<String>,
    pub human_text: String,
    pub human_strategy: Option<String>,
    /// The last few messages before it.
    #[ts(type = "unknown")]
    pub context: Vec<Message>,
    pub calls: Vec<String>,
}

/// What the people said.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct TurnRow {
    pub dialogue: String,
    pub turn: usize,
    /// What the seeker said before it, and after it if it is the last.
    pub seeker: Option<String>,
    pub closing: Option<String>,
    /// None in a dialogue that has no recommender turn.
    pub text: Option<String>,
    pub strategy: Option<String>,
    pub reason: Option<String>,
    pub strategies: Vec<String>,
    pub corrected: bool,
    pub titles: Vec<String>,
    /// As the file has them.
    pub labels: Vec<String>,
}

/// A strategy that stands in place of the annotator's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    pub dialogue: String,
    pub turn: usize,
    /// A responder's name, or "people".
    pub responder: String,
    pub strategy: String,
    /// If given, it holds only while the reply is this text.
    #[serde(default)]
    pub text: Option<String>,
}

/// Which of two responders' replies to a turn someone found better, if either.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preferred {
    pub responders: [String; 2],
    pub winner: Option<usize>,
}

pub(crate) fn seeker_text(turn: Option<&whyso_core::Turn>) -> Option<String> {
    turn.filter(|turn| turn.role == Role::User).map(whyso_core::Turn::text)
}
