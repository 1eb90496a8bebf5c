//! One thing to be rated, with all that the organiser knows of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{Alternative, Question};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// Such as "fit-17-3fa90c", given when the item is drawn. It ends in a hash of the texts, so that
    /// another study's answers are not taken for this one's.
    pub id: String,
    pub question: Question,
    /// The person, text or dialogue that it comes from. Items of one source are not independent.
    pub source: String,
    /// What a rater reads first.
    pub context: Vec<Passage>,
    /// One, or two for a pair.
    pub sides: Vec<Side>,
    /// What each automatic judge said: a value from 0 to 1 as in `Form::value`, or the class of a choice.
    pub verdicts: BTreeMap<String, f64>,
    /// The fields by which its answers go back into the audit.
    pub record: Map<String, Value>,
    /// The share of its source's judged items for which the answer is so plainly yes that nobody is asked. It stands
    /// for the rest. At 1 there is no rest, and it only counts its source.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub settled: f64,
}

pub(crate) fn is_zero(share: &f64) -> bool {
    *share == 0.0
}

/// A share of yes among all items, from that among those that are not `settled`.
pub(crate) fn of_all(share: f64, settled: f64) -> f64 {
    settled + (1.0 - settled) * share
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "StudyPassage")]
pub struct Passage {
    pub label: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// The system whose text it is. No rater is told.
    pub subject: String,
    pub text: String,
}

/// All that could be asked of one question.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    pub items: Vec<Item>,
    /// For a choice.
    pub alternatives: Vec<Alternative>,
}

impl Passage {
    pub fn new(label: &str, text: impl Into<String>) -> Self {
        Self { label: label.into(), text: text.into() }
    }
}

impl Side {
    pub fn new(subject: impl Into<String>, text: impl Into<String>) -> Self {
        Self { subject: subject.into(), text: text.into() }
    }
}

impl Item {
    pub fn new(question: Question, source: &str, context: Vec<Passage>, sides: Vec<Side>) -> Self {
        let (verdicts, record) = Default::default();
        Self { id: String::new(), question, source: source.into(), context, sides, verdicts, record, settled: 0.0 }
    }

    /// `fields` is a JSON object.
    pub fn recording(self, fields: Value) -> Self {
        let Value::Object(record) = fields else { unreachable!("a record is an object") };
        Self { record, ..self }
    }

    pub fn is_asked(&self) -> bool {
        self.settled < 1.0
    }

    pub fn subjects(&self) -> Vec<&str> {
        self.sides.iter().map(|side| side.subject.as_str()).collect()
    }
}

impl From<Vec<Item>> for Pool {
    fn from(items: Vec<Item>) -> Self {
        Self { items, alternatives: Vec::new() }
    }
}
