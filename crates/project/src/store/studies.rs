//! Studies, and the transactions that people's answers need: unlike a case, one can't be computed again.

use std::time::Duration;

use rusqlite::{OptionalExtension, Row, params};
use serde::{Serialize, de::DeserializeOwned};
use whyso_core::{Error, Result, words::suggest};

use super::{FORMAT, Store, json};

/// All of a study but its design.
#[derive(Clone, Debug)]
pub struct Study {
    pub(super) id: i64,
    pub name: String,
    pub key: String,
    pub simulated: bool,
    pub open: bool,
    pub code: String,
    /// JSON.
    parts: String,
}

const STUDY: &str = "SELECT id, name, key, simulated, open, code, parts FROM studies";

fn study(row: &Row<'_>) -> rusqlite::Result<Study> {
    let (id, name, key, simulated, open, code, parts) = row.try_into()?;
    Ok(Study { id, name, key, simulated, open, code, parts })
}

impl Study {
    pub fn new(name: &str, key: String, code: String, simulated: bool, fingerprints: &[String]) -> Self {
        Self { id: 0, name: name.into(), key, simulated, open: true, code, parts: json(&fingerprints) }
    }

    pub fn was_drawn_from(&self, fingerprint: &str) -> bool {
        self.parts.contains(fingerprint)
    }
}

impl Store {
    /// The project's folder of tables of labels.
    pub const LABELS: &str = "studies";

    /// How long someone who deletes may be kept waiting for readers.
    pub const SCRUB_PATIENCE: Duration = Duration::from_secs(2);

    /// From now on a commit waits for the disk, and what is deleted is overwritten.
    pub fn durable(self) -> Result<Self> {
        // Savepoints keep their pages in memory, and not in a temporary file.
        let pragmas =
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY";
        self.sql(|db| db.execute_batch(pragmas))?;
        Ok(self)
    }

    /// All of `work`, or none of it. It may be nested, and then only the outermost commits.
    pub fn atomically<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let [begin, commit, undo] = match self.db.is_autocommit() {
            true => ["BEGIN IMMEDIATE", "COMMIT", "ROLLBACK"],
            false => ["SAVEPOINT part", "RELEASE part", "ROLLBACK TO part; RELEASE part"],
        };
        let run = |statement| self.sql(|db| db.prepare_cached(statement)?.execute([]).map(drop));
        run(begin)?;
        let done = whyso_core::guarded(work).and_then(|value| run(commit).map(|()| value));
        if done.is_err() && !self.db.is_autocommit() {
            self.sql(|db| db.execute_batch(undo))?;
        }
        done
    }

    /// Whether a transaction is under way. A full disk can end one by itself.
    pub fn is_writing(&self) -> bool {
        !self.db.is_autocommit()
    }

    /// How many rows this connection has changed.
    pub fn changes(&self) -> u64 {
        self.db.total_changes()
    }

    /// Empties the write-ahead log, which would go on holding what was deleted. False if a reader
    /// still needs the log after `patience`.
    pub fn scrub(&self, patience: Duration) -> Result<bool> {
        self.sql(|db| {
            let usual: u32 = db.pragma_query_value(None, "busy_timeout", |row| row.get(0))?;
            db.busy_timeout(patience)?;
            let busy = db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>(0));
            db.busy_timeout(Duration::from_millis(usual.into()))?;
            Ok(!busy?)
        })
    }

    /// For work that began before its transaction. A deleted study's id may have gone to a new one.
    pub fn require_study(&self, study: &Study) -> Result<()> {
        let message = format!("The study \"{}\" was deleted in the meantime.", study.name);
        let gone = Error::not_found(message, "Nothing was stored. Choose a study that exists.");
        self.study_by_key(&study.key)?.map(drop).ok_or(gone)
    }

    /// Oldest first.
    pub fn studies(&self) -> Result<Vec<Study>> {
        self.sql(|db| db.prepare(&format!("{STUDY} ORDER BY id"))?.query_map([], study)?.collect())
    }

    pub fn study(&self, name: &str) -> Result<Study> {
        let all = self.studies()?;
        all.iter().find(|study| study.name == name).cloned().ok_or_else(|| {
            let names: Vec<&str> = all.iter().map(|study| study.name.as_str()).collect();
            let hint = if names.is_empty() { "Make one first.".into() } else { suggest(name, &names) };
            Error::not_found(format!("The project has no study called \"{name}\"."), hint)
        })
    }

    pub fn study_by_key(&self, key: &str) -> Result<Option<Study>> {
        self.sql(|db| db.prepare_cached(&format!("{STUDY} WHERE key = ?1"))?.query_row([key], study).optional())
    }

    pub fn design<Design: DeserializeOwned>(&self, study: &Study) -> Result<Design> {
        let query = "SELECT design FROM studies WHERE id = ?1";
        self.parse(&self.sql(|db| db.query_row(query, [study.id], |row| row.get::<_, String>(0)))?)
    }

    pub fn add_study(&self, study: &Study, design: &impl Serialize) -> Result<Study> {
        let Study { name, key, simulated, open, code, parts, .. } = study;
        let insert = "INSERT INTO studies (name, key, simulated, open, code, parts, design, format)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)";
        self.atomically(|| {
            self.sql(|db| db.execute(insert, params![name, key, simulated, open, code, parts, json(design), FORMAT]))?;
            let study = self.study(name)?;
            self.seal_study(&study).map(|()| study)
        })
    }

    pub fn update_study(&self, study: &Study, open: bool, code: &str) -> Result<()> {
        let values = params![study.id, open, code];
        self.sql(|db| db.execute("UPDATE studies SET open = ?2, code = ?3 WHERE id = ?1", values).map(drop))
    }

    /// Changes whenever the answers that count do.
    pub fn studies_revision(&self) -> Result<String> {
        let query = "SELECT coalesce(group_concat(id || ':' || turn || ':' || (SELECT count(*) FROM answers WHERE rater = id)), '')
            FROM raters WHERE finished AND excluded IS NULL AND model IS NULL";
        self.sql(|db| db.query_row(query, [], |row| row.get(0)))
    }
}
