//! The most that Whyso takes of each thing, set well above what real data sets and servers need.
//! docs/limits.md lists the same figures.

use std::fmt::Display;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub most: u64,
    /// The limit with its unit, as messages and the docs give it.
    pub stated: &'static str,
    pub hint: &'static str,
}

impl Limit {
    const fn new(most: u64, stated: &'static str, hint: &'static str) -> Self {
        Self { most, stated, hint }
    }

    /// `what` leads up to the limit: "ratings.csv has".
    pub fn check(self, found: impl TryInto<u64>, what: impl Display) -> Result<()> {
        if self.allows(found) { Ok(()) } else { Err(self.refusal(what)) }
    }

    pub fn allows(self, found: impl TryInto<u64>) -> bool {
        found.try_into().is_ok_and(|found| found <= self.most)
    }

    pub fn refusal(self, what: impl Display) -> Error {
        Error::bad_file(format!("{what} more than {}, which is Whyso's limit.", self.stated), self.hint)
    }
}

const MB: u64 = 1_000_000;
const GB: u64 = 1_000_000_000;

/// A table that is read as it streams by, once unpacked.
pub const TABLE: Limit = Limit::new(16 * GB, "16 GB", "Export a sample of the users, or fewer columns.");
/// What has to be held at once.
pub const WHOLE: Limit =
    Limit::new(2 * GB, "2 GB", "Save the table as CSV, as JSON Lines or as smaller Parquet files.");
/// Unpacked bytes for each packed one, once there are [`PACKING_FROM`] of them.
pub const PACKING: Limit = Limit::new(500, "500 times its size", "If it is a real table, unpack it first.");
pub const PACKING_FROM: u64 = 16 * MB;
pub const LINE: Limit = Limit::new(256 * MB, "256 MB", "Save it with one row on each line.");
pub const ROWS: Limit = Limit::new(500_000_000, "500 million rows", "Export a sample of the users.");
pub const COLUMNS: Limit =
    Limit::new(20_000, "20,000 columns", "Save it with one row for each record, and only the columns that matter.");
/// From the first cell that holds anything to the last.
pub const SHEET: Limit =
    Limit::new(100_000_000, "100 million cells", "Delete any stray cell far from the table, or save it as CSV.");

/// Lists and records inside one another.
pub const NESTING: Limit = Limit::new(64, "64 levels", "Flatten it, or leave the nested part out.");
pub const FOLDERS: Limit = Limit::new(8, "8 levels", "Name the folder that holds the table itself.");

/// A plan, a prompt, a world or a model's settings.
pub const TEXT: Limit = Limit::new(64 * MB, "64 MB", "Check that it is the right file.");
/// Protocol buffers can hold no more. Weights in other files don't count.
pub const MODEL: Limit = Limit::new(i32::MAX as u64, "2 GiB", "Export it with its weights as external data.");

pub const CATALOGUE: Limit =
    Limit::new(10_000_000, "10 million items", "Leave out the rarest items, or audit one part of the catalogue.");
/// Of one audited user.
pub const HISTORY: Limit = Limit::new(
    100_000,
    "100,000 items",
    "If that id stands for a robot or for all guests, take its rows out, or list other `users`.",
);

/// One reply of a server. Each score that a recommender was asked for adds [`BYTES_A_SCORE`].
pub const REPLY: Limit = Limit::new(16 * MB, "16 MB", "Check the address, and the server's log.");
pub const BYTES_A_SCORE: u64 = 64;

/// For checking the docs against.
pub const ALL: [Limit; 14] =
    [TABLE, WHOLE, PACKING, LINE, ROWS, COLUMNS, SHEET, NESTING, FOLDERS, TEXT, MODEL, CATALOGUE, HISTORY, REPLY];
