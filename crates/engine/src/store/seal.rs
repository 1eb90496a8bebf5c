//! Digests of a part's stored rows, made when it is finished. They go by names and contents, never by
//! row ids, so the same results have the same seal however they were gathered.

use std::collections::{BTreeMap, HashMap};

use rusqlite::{OptionalExtension, Row};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use whyso_core::{Fingerprint, Result, hex};

use super::{Part, Store, json};

/// Digests both by case and by series, so that a changed value is found where the two cross.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Seal {
    /// By the case's name.
    pub cases: BTreeMap<String, String>,
    /// By the series' JSON.
    pub series: BTreeMap<String, String>,
    /// By table, then by the case's name.
    pub records: BTreeMap<String, BTreeMap<String, String>>,
    pub context: String,
    pub findings: String,
}

fn feed(hash: &mut Sha256, bytes: &[u8]) {
    hash.update((bytes.len() as u64).to_le_bytes());
    hash.update(bytes);
}

/// 128 bits, since a large audit holds several for each case.
fn short(hash: Sha256) -> String {
    hex(&hash.finalize()[..16])
}

impl Seal {
    /// Stands for all of the part's results.
    pub fn fingerprint(&self) -> String {
        Fingerprint::new("seal").with(json(self)).finish()
    }
}

impl Store {
    fn scan(&self, part: &Part, query: &str, mut visit: impl FnMut(&Row<'_>) -> rusqlite::Result<()>) -> Result<()> {
        self.sql(|db| {
            let mut query = db.prepare(query)?;
            let mut rows = query.query([part.id])?;
            while let Some(row) = rows.next()? {
                visit(row)?;
            }
            Ok(())
        })
    }

    /// The seal of what is stored now, with these findings in JSON.
    pub(super) fn seal_with(&self, part: &Part, findings: &str) -> Result<Seal> {
        let mut cases: HashMap<u32, (String, Sha256)> = HashMap::new();
        self.scan(part, "SELECT position, name, source, title FROM cases WHERE part = ?1", |row| {
            let case: (u32, String, String, String) = row.try_into()?;
            let hash = Sha256::new_with_prefix(json(&case));
            cases.insert(case.0, (case.1, hash));
            Ok(())
        })?;
        // Rows whose case is gone are filed under its position, so that they show as a change too.
        let orphan = |position: u32| (format!("at position {position}"), Sha256::new());

        let mut series: HashMap<i64, (String, [u8; 32], Option<Sha256>)> = HashMap::new();
        let all: Vec<(i64, String)> =
            self.sql(|db| db.prepare("SELECT id, json FROM series")?.query_map([], |row| row.try_into())?.collect())?;
        for (id, json) in all {
            let name = Sha256::digest(&json).into();
            series.insert(id, (json, name, None));
        }
        let query =
            "SELECT position, series, value, reason, applies FROM observations WHERE part = ?1 ORDER BY position, seq";
        let mut bytes = Vec::new();
        self.scan(part, query, |row| {
            let (position, id, value, reason, applies): (u32, i64, Option<f64>, Option<String>, bool) =
                row.try_into()?;
            let (_, name, hash) = series.entry(id).or_default();
            bytes.clear();
            bytes.extend_from_slice(name);
            bytes.extend_from_slice(&position.to_le_bytes());
            bytes.push(u8::from(value.is_some()) + 2 * u8::from(!applies));
            bytes.extend_from_slice(&value.unwrap_or_default().to_le_bytes());
            bytes.extend_from_slice(reason.unwrap_or_default().as_bytes());
            feed(hash.get_or_insert_default(), &bytes);
            feed(&mut cases.entry(position).or_insert_with(|| orphan(position)).1, &bytes);
            Ok(())
        })?;

        let mut records: HashMap<(String, u32), Sha256> = HashMap::new();
        let query = "SELECT table_name, position, json FROM records WHERE part = ?1 ORDER BY table_name, position, seq";
        self.scan(part, query, |row| {
            feed(records.entry((row.get(0)?, row.get(1)?)).or_default(), row.get::<_, String>(2)?.as_bytes());
            Ok(())
        })?;

        // A later run may add groups to the context, so each run's digest covers its own.
        let query = "SELECT json_remove(context, '$.groups') FROM parts WHERE id = ?1";
        let context: String = self.sql(|db| db.query_row(query, [part.id], |row| row.get(0)))?;
        let [context, findings] = [&context, findings].map(|text| short(Sha256::new_with_prefix(text)));
        let mut seal = Seal { context, findings, ..Seal::default() };
        for ((table, position), hash) in records {
            let case = cases.get(&position).map_or_else(|| orphan(position).0, |case| case.0.clone());
            seal.records.entry(table).or_default().insert(case, short(hash));
        }
        seal.cases = cases.into_values().map(|(name, hash)| (name, short(hash))).collect();
        seal.series = series.into_values().filter_map(|(json, _, hash)| Some((json, short(hash?)))).collect();
        Ok(seal)
    }

    /// The seal of what is stored now.
    pub fn present_seal(&self, part: &Part) -> Result<Seal> {
        let query = "SELECT coalesce(findings, '') FROM parts WHERE id = ?1";
        self.seal_with(part, &self.sql(|db| db.query_row(query, [part.id], |row| row.get::<_, String>(0)))?)
    }

    /// The seal that was made when the part was finished.
    pub fn seal(&self, part: &Part) -> Result<Option<Seal>> {
        let query = "SELECT json FROM seals WHERE part = ?1";
        let json: Option<String> = self.sql(|db| db.query_row(query, [part.id], |row| row.get(0)).optional())?;
        json.map(|json| self.parse(&json)).transpose()
    }
}
