//! Takes another database's cases, shelf and calls into this one.

use std::{collections::BTreeMap, fs, path::Path};

use rusqlite::params;
use sha2::{Digest, Sha256};
use whyso_core::{Call, Result, hex};

use super::{DATABASE, Part, Store, json};
use crate::paths;

/// Cases that are here already stay as they are, with their own observations and records.
const CASES: [&str; 5] = [
    "CREATE TEMP TABLE arriving AS SELECT position FROM shard.cases WHERE part = ?2
     EXCEPT SELECT position FROM main.cases WHERE part = ?1",
    "INSERT INTO main.cases SELECT ?1, position, name, source, title FROM shard.cases
     WHERE part = ?2 AND position IN arriving",
    "INSERT INTO main.observations SELECT ?1, position, seq, ours.id, value, reason FROM shard.observations
     JOIN shard.series theirs ON theirs.id = series JOIN main.series ours USING (json)
     WHERE part = ?2 AND position IN arriving",
    "INSERT INTO main.records SELECT ?1, table_name, position, seq, json FROM shard.records
     WHERE part = ?2 AND position IN arriving",
    "DROP TABLE arriving",
];

const SHARED: &str = "
    INSERT OR IGNORE INTO main.series (json) SELECT json FROM shard.series;
    INSERT OR IGNORE INTO main.calls SELECT * FROM shard.calls;
    INSERT OR IGNORE INTO main.shelf SELECT * FROM shard.shelf;";

/// A thing on the shelf.
#[derive(PartialEq, Eq)]
pub(crate) struct Shelved {
    pub name: String,
    pub sha256: String,
}

impl Store {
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

    /// `None` if it is gone or altered. It is then made again when it is needed.
    pub fn shelved_bytes(&self, sha256: &str) -> Option<Vec<u8>> {
        let bytes = fs::read(self.folder.join("shelf").join(Path::new(sha256).file_name()?)).ok()?;
        (hex(&Sha256::digest(&bytes)) == sha256).then_some(bytes)
    }

    /// By key.
    pub fn shelved(&self) -> Result<BTreeMap<String, Shelved>> {
        self.sql(|db| {
            let mut query = db.prepare("SELECT key, name, sha256 FROM shelf")?;
            query.query_map([], |row| Ok((row.get(0)?, Shelved { name: row.get(1)?, sha256: row.get(2)? })))?.collect()
        })
    }

    /// `parts` pairs each of this project's with the shard's. All of a shard is taken, or none of it.
    pub fn absorb(&self, shard: &Store, parts: &[(&Part, &Part)]) -> Result<()> {
        for Shelved { sha256, .. } in shard.shelved()?.values() {
            let to = self.folder.join("shelf").join(sha256);
            if let Some(bytes) = (!to.is_file()).then(|| shard.shelved_bytes(sha256)).flatten() {
                paths::make_folder(&self.folder.join("shelf"))?;
                paths::write_bytes(&to, &bytes)?;
            }
        }
        self.sql(|db| db.execute("ATTACH ?1 AS shard", [shard.folder.join(DATABASE).to_string_lossy()]))?;
        let taken = self.write(|db| {
            db.execute_batch(SHARED)?;
            for ((ours, theirs), step) in parts.iter().flat_map(|pair| CASES.map(|step| (pair, step))) {
                let mut step = db.prepare(step)?;
                step.execute(&params![ours.id, theirs.id][..step.parameter_count()])?;
            }
            Ok(())
        });
        taken.and(self.sql(|db| db.execute_batch("DETACH shard")))
    }
}
