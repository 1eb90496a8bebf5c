//! Takes another database's cases, cache and calls into this one.

use rusqlite::params;
use whyso_core::Result;

use super::{DATABASE, Store, cache::Cached, runs::Part, tallies::Tally};
use crate::paths;

/// Cases that are here already stay as they are, with their own observations and records.
const CASES: [&str; 4] = [
    "CREATE TEMP TABLE arriving AS SELECT position FROM shard.cases WHERE part = ?2
     EXCEPT SELECT position FROM main.cases WHERE part = ?1",
    "INSERT INTO main.cases SELECT ?1, position, name, source, title, seal FROM shard.cases
     WHERE part = ?2 AND position IN arriving",
    "INSERT INTO main.observations SELECT ?1, position, seq, ours.id, value, reason, applies FROM shard.observations
     JOIN shard.series theirs ON theirs.id = series JOIN main.series ours USING (json)
     WHERE part = ?2 AND position IN arriving",
    "INSERT INTO main.records SELECT ?1, table_name, position, seq, json FROM shard.records
     WHERE part = ?2 AND position IN arriving",
];

const SHARED: &str = "
    INSERT OR IGNORE INTO main.series (json) SELECT json FROM shard.series;
    INSERT OR IGNORE INTO main.shelf SELECT * FROM shard.shelf;";

impl Store {
    /// `parts` pairs each of this project's with the shard's. All of a shard is taken, or none of it.
    /// Rows bring their own seals, so one that was altered in the shard is seen to be here too.
    pub fn absorb(&self, shard: &Store, parts: &[(&Part, &Part)]) -> Result<()> {
        for Cached { sha256, .. } in shard.cached()?.values() {
            let to = self.folder.join("shelf").join(sha256);
            if let Some(bytes) = (!to.is_file()).then(|| shard.cached_bytes(sha256)).flatten() {
                paths::make_folder(&self.folder.join("shelf"))?;
                paths::write_bytes(&to, &bytes)?;
            }
        }
        self.sql(|db| db.execute("ATTACH ?1 AS shard", [shard.folder.join(DATABASE).to_string_lossy()]))?;
        let taken = self.atomically(|| {
            shard.each_call_after(0, |call| self.add_calls(&[call]))?;
            self.sql(|db| {
                db.execute_batch(SHARED)?;
                for (ours, theirs) in parts {
                    CASES.iter().try_for_each(|step| db.execute(step, params![ours.id, theirs.id]).map(drop))?;
                    let query = "SELECT seal FROM main.cases WHERE part = ?1 AND position IN arriving";
                    let seals: Vec<String> =
                        db.prepare(query)?.query_map([ours.id], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?;
                    Tally(&ours.fingerprint).add(db, seals)?;
                    db.execute_batch("DROP TABLE arriving")?;
                }
                Ok(())
            })
        });
        taken.and(self.sql(|db| db.execute_batch("DETACH shard")))
    }
}
