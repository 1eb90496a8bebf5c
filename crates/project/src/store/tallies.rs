//! Sealed sums of rows' seals, which show that a row was taken out of a set, or put into it.
//!
//! A tally is only ever changed by the difference that a lawful write makes, and never worked out
//! afresh. So whatever Whyso does next, a set that was altered stays at odds with its tally.

use rusqlite::{Connection, OptionalExtension, params};
use serde::Serialize;
use whyso_core::{Fingerprint, hex};

/// The tally of this name. A part's goes by its fingerprint, and a study's by its key.
#[derive(Clone, Copy)]
pub(super) struct Tally<'a>(pub &'a str);

pub(super) const RUNS: Tally<'_> = Tally("runs");
pub(super) const CALLS: Tally<'_> = Tally("calls");
pub(super) const STUDIES: Tally<'_> = Tally("studies");
pub(super) const CALIBRATIONS: Tally<'_> = Tally("calibrations");

/// A row's seal, in 128 bits.
pub(super) fn seal_of(kind: &str, row: &impl Serialize) -> String {
    hex(&Fingerprint::new(kind).with_json(row).bytes()[..16])
}

fn total(seals: impl IntoIterator<Item = impl AsRef<str>>) -> u128 {
    let number = |seal: &str| seal.get(..32).and_then(|seal| u128::from_str_radix(seal, 16).ok()).unwrap_or_default();
    seals.into_iter().map(|seal| number(seal.as_ref())).fold(0, u128::wrapping_add)
}

impl Tally<'_> {
    fn seal(self, db: &Connection, sum: &str) -> rusqlite::Result<String> {
        let salt: Option<String> = db.prepare_cached("SELECT max(salt) FROM salt")?.query_row([], |row| row.get(0))?;
        Ok(seal_of("tally", &(salt, self.0, sum)))
    }

    /// `None` if the tally is gone or altered.
    pub fn sum(self, db: &Connection) -> rusqlite::Result<Option<String>> {
        let mut query = db.prepare_cached("SELECT sum, seal FROM tallies WHERE name = ?1")?;
        let row: Option<(String, String)> = query.query_row([self.0], |row| row.try_into()).optional()?;
        let Some((sum, seal)) = row else { return Ok(None) };
        Ok((self.seal(db, &sum)? == seal).then_some(sum))
    }

    fn put(self, db: &Connection, verb: &str, sum: u128) -> rusqlite::Result<()> {
        let sum = format!("{sum:032x}");
        let mut insert = db.prepare_cached(&format!("{verb} INTO tallies VALUES (?1, ?2, ?3)"))?;
        insert.execute(params![self.0, sum, self.seal(db, &sum)?]).map(drop)
    }

    /// For a set that comes into being with these rows.
    pub fn open(self, db: &Connection, seals: impl IntoIterator<Item = impl AsRef<str>>) -> rusqlite::Result<()> {
        self.put(db, "INSERT OR IGNORE", total(seals))
    }

    pub fn close(self, db: &Connection) -> rusqlite::Result<()> {
        db.execute("DELETE FROM tallies WHERE name = ?1", [self.0]).map(drop)
    }

    fn shift(self, db: &Connection, by: u128) -> rusqlite::Result<()> {
        self.sum(db)?.map_or(Ok(()), |sum| self.put(db, "REPLACE", total([sum]).wrapping_add(by)))
    }

    pub fn add(self, db: &Connection, seals: impl IntoIterator<Item = impl AsRef<str>>) -> rusqlite::Result<()> {
        self.shift(db, total(seals))
    }

    /// An empty seal stands for no row.
    pub fn exchange(self, db: &Connection, old: &str, new: &str) -> rusqlite::Result<()> {
        self.shift(db, total([new]).wrapping_sub(total([old])))
    }

    /// Whether these are the seals of just the rows that were stored.
    pub fn matches(self, db: &Connection, seals: impl IntoIterator<Item = impl AsRef<str>>) -> rusqlite::Result<bool> {
        Ok(self.sum(db)?.map(|sum| total([sum])) == Some(total(seals)))
    }
}
