//! The project's record of calls to language models, which is also their cache.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use rusqlite::{OptionalExtension, params};
use whyso_core::{Call, CallLog, Result};

use super::{Store, json};

/// Opens the project at the first call, by when it exists.
pub(crate) struct ProjectCalls {
    folder: PathBuf,
    store: Mutex<Option<Store>>,
}

impl ProjectCalls {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), store: Mutex::new(None) }
    }

    fn with<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let mut held = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        let store = held.take().map_or_else(|| Store::open(&self.folder), Ok)?;
        work(held.insert(store))
    }
}

impl CallLog for ProjectCalls {
    fn get(&self, key: &str) -> Result<Option<Call>> {
        self.with(|store| store.call(key))
    }

    fn put(&self, call: &Call) -> Result<()> {
        let insert = "INSERT INTO calls VALUES (?1, ?2) ON CONFLICT DO NOTHING";
        self.with(|store| store.write(|db| db.prepare_cached(insert)?.execute(params![call.key, json(call)]).map(drop)))
    }
}

impl Store {
    pub fn call(&self, key: &str) -> Result<Option<Call>> {
        let json: Option<String> = self.sql(|db| {
            db.prepare_cached("SELECT json FROM calls WHERE key = ?1")?.query_row([key], |row| row.get(0)).optional()
        })?;
        json.map(|json| self.parse(&json)).transpose()
    }

    /// The keys of all calls, of every run, in order.
    pub fn call_keys(&self) -> Result<Vec<String>> {
        self.sql(|db| db.prepare("SELECT key FROM calls ORDER BY key")?.query_map([], |row| row.get(0))?.collect())
    }

    pub fn add_calls(&self, calls: &[Call]) -> Result<()> {
        let insert = "INSERT OR IGNORE INTO calls VALUES (?1, ?2)";
        self.write(|db| calls.iter().try_for_each(|call| db.execute(insert, params![call.key, json(call)]).map(drop)))
    }

    /// A mark for [`Self::calls_after`].
    pub fn last_call(&self) -> Result<i64> {
        self.sql(|db| db.query_row("SELECT coalesce(max(rowid), 0) FROM calls", [], |row| row.get(0)))
    }

    pub fn calls_after(&self, mark: i64) -> Result<Vec<Call>> {
        let query = "SELECT json FROM calls WHERE rowid > ?1";
        let rows: Vec<String> = self.sql(|db| db.prepare(query)?.query_map([mark], |row| row.get(0))?.collect())?;
        rows.iter().map(|json| self.parse(json)).collect()
    }
}
