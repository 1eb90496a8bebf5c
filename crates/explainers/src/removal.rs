//! A method's answer for one recommendation.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Item;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// A set was found, and confirmed on the model itself.
    Found,
    /// The method gave up. A set may still exist.
    #[default]
    NotFound,
    /// It is proved that no part of the history will do.
    NoneExists,
    Unscored,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Removal {
    pub status: Status,
    /// Most important first. Empty unless found.
    pub removed: Vec<Item>,
    /// Whether it is proved that no smaller set exists.
    pub optimal: bool,
    /// A proved lower bound on the size of any set.
    pub bound: Option<usize>,
    /// The target's rank without the set, from 1, on the model itself. `None` if it is off a top N's list.
    pub rank_after: Option<usize>,
    /// Histories scored, on the fast path or not. A gradient counts as one.
    pub queries: usize,
    /// Why it is unscored, as a lower-case phrase.
    pub reason: Option<String>,
    /// The whole history, best first, from the methods that rank it.
    pub ranking: Option<Vec<Item>>,
}

impl Removal {
    pub(crate) fn empty(status: Status) -> Self {
        Self { status, ..Self::default() }
    }

    pub(crate) fn found(removed: Vec<Item>, rank_after: usize) -> Self {
        Self { optimal: removed.len() == 1, removed, rank_after: Some(rank_after), ..Self::empty(Status::Found) }
    }

    pub fn unscored(reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..Self::empty(Status::Unscored) }
    }

    /// Records that no set has fewer than `bound` items.
    pub(crate) fn at_least(self, bound: usize) -> Self {
        let optimal = self.status == Status::Found && self.removed.len() <= bound;
        Self { optimal, bound: Some(if optimal { self.removed.len() } else { bound }), ..self }
    }
}
