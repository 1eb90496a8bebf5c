//! Which of a decision's factors an explanation names.

mod readers;
mod wordings;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::{
    readers::{Encode, EncoderReader, LlmReader, Reader},
    wordings::Wordings,
};

/// Something about a case that can be undone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ReasonFactor")]
pub struct Factor {
    /// An item's id, a column's name, or what the edits call it.
    pub key: String,
    pub label: String,
    /// What it is in this case.
    pub value: Option<String>,
    /// What it is counted under, across cases.
    pub kind: Option<String>,
}

/// What one system said of one decision.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Statement {
    pub text: Option<String>,
    /// Ids, codes or the names of factors.
    pub cited: Option<Vec<String>>,
    pub advice: Option<String>,
    /// The keys of the stored calls that it came from.
    pub calls: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// Places among the factors.
    pub named: Vec<usize>,
    /// Those of them that prose only mentions, which may or may not be to give them as reasons.
    pub mentioned: Vec<usize>,
    /// What the case has and the model was not given, such as a film that was rated low.
    pub unheeded: Vec<String>,
    /// What the case is known to lack.
    pub lacking: Vec<String>,
    /// Codes and names that stand for nothing known, and so may hide anything.
    pub unknown: Vec<String>,
    pub marks: Vec<Mark>,
    /// Its reader could not have seen that something was made up.
    pub is_partial: bool,
    pub by: String,
    pub calls: Vec<String>,
}

/// The bytes of a text that name something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub start: usize,
    pub end: usize,
    /// Its key, if it is a factor.
    pub factor: Option<String>,
}

impl Reading {
    pub(crate) fn of_cited(cited: &[String], find: impl Fn(&str) -> Option<usize>) -> Self {
        let unknown = cited.iter().filter(|cited| find(cited).is_none()).cloned().collect();
        Self { named: cited.iter().filter_map(|cited| find(cited)).collect(), unknown, ..Self::default() }
    }

    /// In order, and with nothing named twice.
    pub(crate) fn tidied(mut self) -> Self {
        self.named.sort_unstable();
        self.named.dedup();
        for list in [&mut self.unheeded, &mut self.lacking, &mut self.unknown] {
            list.sort_unstable();
            list.dedup();
        }
        self
    }

    /// How many things are named. Those that are no factors take a place, and have no effect.
    pub fn size(&self) -> usize {
        self.named.len() + self.unheeded.len() + self.lacking.len()
    }

    /// The statement's own text, or else the words for what it cites.
    pub(crate) fn shown(&self, statement: &Statement, factors: &[Factor]) -> (Option<String>, Vec<Mark>) {
        if statement.text.is_some() || self.by.is_empty() {
            return (statement.text.clone().or_else(|| Some(statement.cited.as_ref()?.join("; "))), self.marks.clone());
        }
        let own = self.named.iter().map(|&at| (&factors[at].label, Some(factors[at].key.clone())));
        let others = self.unheeded.iter().chain(&self.lacking).chain(&self.unknown).map(|words| (words, None));
        let (mut text, mut marks) = (String::new(), Vec::new());
        for (words, factor) in own.chain(others) {
            text += if text.is_empty() { "" } else { "; " };
            marks.push(Mark { start: text.len(), end: text.len() + words.len(), factor });
            text += words;
        }
        (Some(text), marks)
    }
}
