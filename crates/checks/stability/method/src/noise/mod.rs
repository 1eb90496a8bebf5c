//! The five kinds of noise of *RobustExplain* (arXiv 2601.19120), each at five severities. The
//! severities are those of its released code. Where that code departs from the paper's account (it
//! deletes for dilution, and inserts for drift), we follow the paper.

mod categories;
mod draw;
mod edit;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::{
    categories::Categories,
    draw::Perturber,
    edit::{Edit, Edited, Field, Mark},
};

pub const LEVELS: [u8; 5] = [1, 2, 3, 4, 5];

whyso_core::choices! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
    #[serde(rename_all = "snake_case")]
    #[ts(rename = "NoiseKind")]
    pub enum Kind {
        Noise = "noise": "Random unseen items are put in, like stray clicks.",
        Shuffle = "shuffle": "Events change places.",
        Dilution = "dilution": "Items from the user's least-used categories are put in.",
        Drift = "drift": "Events are replaced by items of other categories.",
        Missing = "missing": "Events lose their rating, time or category.",
    }
}

impl Kind {
    /// The percentage of a history that is changed at one of [`LEVELS`].
    pub fn percent(self, level: u8) -> usize {
        let percents = match self {
            Self::Noise => [5, 10, 20, 35, 50],
            Self::Shuffle => [10, 25, 50, 75, 100],
            Self::Dilution | Self::Drift => [10, 20, 30, 40, 50],
            Self::Missing => [10, 20, 35, 50, 70],
        };
        percents[usize::from(level) - 1]
    }

    /// In how many places a history of so many events is changed.
    fn places(self, level: u8, events: usize) -> usize {
        (events * self.percent(level) / 100).max(if self == Self::Shuffle { 2 } else { 1 })
    }

    /// The group of its findings at one level, or over all of them.
    pub fn group(self, level: Option<u8>) -> String {
        level.map_or_else(|| self.name().into(), |level| format!("{}, level {level}", self.name()))
    }
}
