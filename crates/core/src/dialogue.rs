//! Conversations with a recommender, and the systems that can take the recommender's part in one.

use serde::Serialize;

use crate::{Message, Outcome, Result, Role, Seed};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Dialogue {
    pub id: String,
    /// The user and the recommender take turns.
    pub turns: Vec<Turn>,
}

/// All that one side says before the other speaks. The recommender is the assistant.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Turn {
    pub role: Role,
    pub utterances: Vec<Utterance>,
}

/// A message, or in some corpora a sentence.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Utterance {
    pub text: String,
    /// Its strategy, as someone labelled it.
    pub label: Option<String>,
    /// The titles that the file says it names.
    pub titles: Vec<String>,
}

impl Dialogue {
    /// Adds to the last turn if that is the same side's.
    pub fn push(&mut self, role: Role, utterance: Utterance) {
        match self.turns.last_mut().filter(|turn| turn.role == role) {
            Some(turn) => turn.utterances.push(utterance),
            None => self.turns.push(Turn { role, utterances: vec![utterance] }),
        }
    }

    /// Where the recommender's turns stand. They are the ones that are numbered, from 1.
    pub fn places(&self) -> Vec<usize> {
        (0..self.turns.len()).filter(|&place| self.turns[place].role == Role::Assistant).collect()
    }

    /// The recommender's utterances.
    pub fn said(&self) -> impl Iterator<Item = &Utterance> {
        self.turns.iter().filter(|turn| turn.role == Role::Assistant).flat_map(|turn| &turn.utterances)
    }
}

impl Turn {
    /// An utterance a line.
    pub fn text(&self) -> String {
        self.utterances.iter().map(|utterance| utterance.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    pub fn message(&self) -> Message {
        Message { role: self.role, content: self.text() }
    }
}

/// A dialogue up to one of the recommender's turns.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue<'a> {
    pub dialogue: &'a str,
    pub turn: usize,
    pub messages: Vec<Message>,
    pub seed: Seed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Response {
    /// It has titles or a label only where the responder itself gave them.
    pub said: Outcome<Utterance>,
    /// The keys of the stored calls behind it.
    pub calls: Vec<String>,
}

/// `Err` stops the run; a turn that it can't answer is unscored.
pub trait Responder: Send + Sync {
    /// One response for each cue, in order. Asked again, it gives the same.
    fn respond(&self, cues: &[Cue<'_>]) -> Result<Vec<Response>>;
}
