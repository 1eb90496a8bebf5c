//! Dated records of what people did. Each entry's hash covers the one before it, and the last hash
//! is kept apart, so that an entry can't be changed or dropped unnoticed.

use rusqlite::{OptionalExtension, params};
use serde::{Serialize, de::DeserializeOwned};
use whyso_core::{Fingerprint, Result};

use super::{Store, json, tallies::Tally};

#[derive(Clone, Copy)]
pub enum Book {
    /// The lock, then its amendments.
    Plan,
    Reviews,
    DeletedStudies,
}

#[derive(Clone)]
pub struct Dated<T> {
    /// From 0.
    pub number: usize,
    /// In UTC, as RFC 3339.
    pub date: String,
    pub hash: String,
    pub entry: T,
}

type Line = (u32, String, String, String);

impl Book {
    fn name(self) -> &'static str {
        match self {
            Self::Plan => "plan",
            Self::Reviews => "reviews",
            Self::DeletedStudies => "deleted studies",
        }
    }

    pub(super) fn tally(self) -> Tally<'static> {
        Tally(self.name())
    }
}

fn link(before: &str, date: &str, json: &str) -> String {
    Fingerprint::new("ledger").with(before).with(date).with(json).finish()
}

fn head(db: &rusqlite::Connection, book: Book) -> rusqlite::Result<(String, u32)> {
    let query = "SELECT hash, entries FROM ledger_heads WHERE book = ?1";
    Ok(db.query_row(query, [book.name()], |row| row.try_into()).optional()?.unwrap_or_default())
}

impl Store {
    /// Gives the entry's number.
    pub fn append(&self, book: Book, entry: &impl Serialize) -> Result<usize> {
        let json = json(entry);
        let append = |db: &rusqlite::Connection| {
            let date: String = db.query_row("SELECT strftime('%Y-%m-%dT%H:%M:%SZ')", [], |row| row.get(0))?;
            let (before, number) = head(db, book)?;
            let hash = link(&before, &date, &json);
            db.execute(
                "INSERT INTO ledger VALUES (?1, ?2, ?3, ?4, ?5)",
                params![book.name(), number, date, json, hash],
            )?;
            db.execute(
                "INSERT OR REPLACE INTO ledger_heads VALUES (?1, ?2, ?3)",
                params![book.name(), hash, number + 1],
            )?;
            book.tally().add(db, [hash])?;
            Ok(number as usize)
        };
        self.atomically(|| self.sql(append))
    }

    pub(super) fn adopt_books(&self) -> Result<()> {
        [Book::Plan, Book::Reviews, Book::DeletedStudies].into_iter().try_for_each(|book| {
            let lines = self.lines(book)?;
            self.sql(|db| book.tally().open(db, lines.iter().map(|line| &line.3)))
        })
    }

    /// The hash of each entry.
    pub(super) fn hashes(&self, book: Book) -> Result<Vec<String>> {
        Ok(self.lines(book)?.into_iter().map(|line| line.3).collect())
    }

    fn lines(&self, book: Book) -> Result<Vec<Line>> {
        self.sql(|db| {
            let mut query = db.prepare("SELECT seq, date, json, hash FROM ledger WHERE book = ?1 ORDER BY seq")?;
            query.query_map([book.name()], |row| row.try_into())?.collect()
        })
    }

    pub fn entries<T: DeserializeOwned>(&self, book: Book) -> Result<Vec<Dated<T>>> {
        let dated = |(number, date, json, hash): Line| {
            Ok(Dated { number: number as usize, date, hash, entry: self.parse(&json)? })
        };
        self.lines(book)?.into_iter().map(dated).collect()
    }

    /// The number of the first entry that was changed or removed.
    pub fn broken_entry(&self, book: Book) -> Result<Option<usize>> {
        self.at_once(|| {
            let (lines, mut before) = (self.lines(book)?, "");
            for (at, (number, date, json, hash)) in lines.iter().enumerate() {
                if *number as usize != at || link(before, date, json) != *hash {
                    return Ok(Some(at));
                }
                before = hash;
            }
            let (last, entries) = self.sql(|db| head(db, book))?;
            if last != before || entries as usize != lines.len() {
                return Ok(Some(lines.len().min(entries.saturating_sub(1) as usize)));
            }
            let is_tallied = self.sql(|db| book.tally().matches(db, lines.iter().map(|line| &line.3)))?;
            Ok((!is_tallied).then_some(lines.len()))
        })
    }
}
