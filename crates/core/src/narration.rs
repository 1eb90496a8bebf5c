//! Those who put causes into words, and those who grade the words.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Event, Item, Outcome, Result, Seed};

/// What a narrator is told about one recommendation.
#[derive(Clone, Debug)]
pub struct Brief<'a> {
    pub user: &'a str,
    pub target: Item,
    pub history: &'a [Event],
    /// Up to 20 items of the removal set, and up to 20 of the rest of the history.
    pub causes: Vec<Item>,
    pub others: Vec<Item>,
    /// Items of the history whose [`crate::Catalogue::category`] the narrator must not see.
    pub blanked: Vec<Item>,
    /// Tells apart calls that must each be made afresh even if they ask the same thing.
    pub repeat: String,
    pub seed: Seed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Narration {
    /// The whole sentence, as a user would read it.
    pub text: Outcome<String>,
    /// The keys of the stored calls that it came from.
    pub calls: Vec<String>,
}

/// A narrator is made for one catalogue. `Err` stops the run; a single failure is unscored.
pub trait Narrator: Send + Sync {
    /// One narration for each brief, in order.
    fn narrate(&self, briefs: &[Brief<'_>]) -> Result<Vec<Narration>>;

    /// Whether a narration costs next to nothing, so that a null can afford many random sets.
    fn is_cheap(&self) -> bool;

    /// Whether it reads `causes` and `others`. One that does not needs no removal set.
    fn uses_causes(&self) -> bool {
        true
    }

    /// All that it is shown of a brief, in any form. A change to a history reached it if this differs.
    fn shown(&self, brief: &Brief<'_>) -> String {
        format!("{:?}", (brief.target, brief.history, &brief.causes, &brief.others, &brief.blanked))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Judged<T> {
    pub score: Outcome<T>,
    /// The keys of the stored calls that it came from.
    pub calls: Vec<String>,
}

/// The six criteria of linguistic quality, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Quality {
    pub fluency: f64,
    pub grammar: f64,
    pub length: f64,
    pub illustrativeness: f64,
    pub naturalness: f64,
    pub specificity: f64,
}

impl Quality {
    pub fn mean(&self) -> f64 {
        (self.fluency + self.grammar + self.length + self.illustrativeness + self.naturalness + self.specificity) / 6.0
    }
}

/// A judge is made for one catalogue. `Err` stops the run; an abstention is unscored.
pub trait Judge: Send + Sync {
    /// How well `text` describes each item, from 0 to 1.
    fn fit(&self, text: &str, items: &[Item]) -> Result<Vec<Judged<f64>>>;

    fn quality(&self, text: &str) -> Result<Judged<Quality>>;

    /// The share of the alternatives that `text` lists, as in "comedies or westerns", that none of the items is.
    fn idle_alternatives(&self, _text: &str, _items: &[Item]) -> f64 {
        0.0
    }

    /// Whether a grade costs next to nothing.
    fn is_cheap(&self) -> bool;

    /// Whether it grades the six criteria apart. One that does not gives its one verdict for each.
    fn has_criteria(&self) -> bool {
        true
    }
}
