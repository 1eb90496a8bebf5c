//! Cases, with their observations and records. They are read back in the plan's order, whatever
//! order they ended in.

use std::collections::{HashMap, HashSet};

use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use whyso_core::{Error, Observations, Observed, Outcome, Result, Series};

use super::{Store, json, runs::Part, seal::CaseDigest, tallies::Tally};

pub struct StoredCase {
    pub position: u32,
    pub name: String,
    pub source: String,
    pub title: String,
}

/// `seals` go by the cases' positions.
pub(super) fn put_seals(db: &Connection, part: &Part, seals: &[(u32, String)]) -> rusqlite::Result<()> {
    let mut update = db.prepare_cached("UPDATE cases SET seal = ?3 WHERE part = ?1 AND position = ?2")?;
    seals.iter().try_for_each(|(position, seal)| update.execute(params![part.id, position, seal]).map(drop))
}

impl Store {
    pub fn finished_positions(&self, part: &Part) -> Result<HashSet<u32>> {
        self.sql(|db| {
            db.prepare("SELECT position FROM cases WHERE part = ?1")?.query_map([part.id], |row| row.get(0))?.collect()
        })
    }

    /// Seals each case as it is stored. `known` remembers the row and the digest of each series from one
    /// call to the next. After an error it is stale.
    pub fn save_cases(
        &self,
        part: &Part,
        cases: &[(u32, &str, Observed)],
        known: &mut HashMap<Series, (i64, [u8; 32])>,
    ) -> Result<()> {
        self.write(|db| {
            let mut add_case = db.prepare_cached("INSERT INTO cases VALUES (?1, ?2, ?3, ?4, ?5, '')")?;
            let mut add_series = db.prepare_cached(
                "INSERT INTO series (json) VALUES (?1) ON CONFLICT DO UPDATE SET json = json RETURNING id",
            )?;
            let mut add_observation =
                db.prepare_cached("INSERT INTO observations VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)")?;
            let mut add_record = db.prepare_cached("INSERT INTO records VALUES (?1, ?2, ?3, ?4, ?5)")?;
            let mut seals = Vec::new();
            for (position, name, observed) in cases {
                add_case.execute(params![part.id, position, name, observed.source, observed.title])?;
                let mut digest = CaseDigest::new(*position, name, &observed.source, &observed.title);
                for (seq, (series, outcome)) in (0_i64..).zip(&observed.observations) {
                    let (id, series) = match known.get(series) {
                        Some(&row) => row,
                        None => {
                            let json = json(series);
                            let row = (add_series.query_row([&json], |row| row.get(0))?, Sha256::digest(&json).into());
                            *known.entry(series.clone()).or_insert(row)
                        }
                    };
                    // SQLite may not give the sign of a zero back.
                    let value = outcome.value().map(|value| value + 0.0);
                    let (reason, applies) = (outcome.reason(), outcome.applies());
                    add_observation.execute(params![part.id, position, seq, id, value, reason, applies])?;
                    digest.observe(&series, value, reason, applies);
                }
                for (seq, record) in (0_i64..).zip(&observed.records) {
                    add_record.execute(params![part.id, record.table, position, seq, record.json])?;
                    digest.record(record.table, &record.json);
                }
                seals.push((*position, digest.seal(part)));
            }
            put_seals(db, part, &seals)?;
            Tally(&part.fingerprint).add(db, seals.iter().map(|(_, seal)| seal))
        })
    }

    /// Visits each stored case with its observations.
    pub fn each_case(
        &self,
        part: &Part,
        mut visit: impl FnMut(StoredCase, Vec<(&Series, Outcome<f64>)>) -> Result<()>,
    ) -> Result<()> {
        self.require_sealed(part)?;
        let cases: Vec<StoredCase> = self.sql(|db| {
            let mut query =
                db.prepare("SELECT position, name, source, title FROM cases WHERE part = ?1 ORDER BY position")?;
            let cases = query.query_map([part.id], |row| {
                let (position, name, source, title) = row.try_into()?;
                Ok(StoredCase { position, name, source, title })
            })?;
            cases.collect()
        })?;
        let rows: Vec<(i64, String)> =
            self.sql(|db| db.prepare("SELECT id, json FROM series")?.query_map([], |row| row.try_into())?.collect())?;
        let series: HashMap<i64, Series> =
            rows.iter().map(|(id, json)| Ok((*id, self.parse(json)?))).collect::<Result<_>>()?;
        for case in cases {
            let observations = self.sql(|db| {
                let mut query = db.prepare_cached(
                    "SELECT series, value, reason, applies FROM observations WHERE part = ?1 AND position = ?2 ORDER BY seq",
                )?;
                let observations = query.query_map(params![part.id, case.position], |row| {
                    let (id, value, reason, applies): (i64, Option<f64>, Option<String>, bool) = row.try_into()?;
                    let series = series.get(&id).ok_or(rusqlite::Error::QueryReturnedNoRows)?;
                    let lacking = if applies { Outcome::Unscored } else { Outcome::NotApplicable };
Ok((series, value.map_or_else(|| lacking(reason.unwrap_or_default()), Outcome::Scored)))
                })?;
                observations.collect()
            })?;
            visit(case, observations)?;
        }
        Ok(())
    }

    /// The stored cases, and their observations, in which case n is the nth of them.
    pub fn observations(&self, part: &Part) -> Result<(Vec<StoredCase>, Observations)> {
        let (mut cases, mut all) = (Vec::new(), Observations::default());
        self.each_case(part, |case, observations| {
            all.push(&case.source, observations);
            cases.push(case);
            Ok(())
        })?;
        Ok((cases, all))
    }

    /// Visits each row of one of the check's own tables, with the position of its case.
    pub fn each_record<T: DeserializeOwned>(
        &self,
        part: &Part,
        table: &str,
        mut visit: impl FnMut(u32, T) -> Result<()>,
    ) -> Result<()> {
        self.require_sealed(part)?;
        let mut query = self
            .db
            .prepare("SELECT position, json FROM records WHERE part = ?1 AND table_name = ?2 ORDER BY position, seq")
            .map_err(|cause| super::failure(&self.folder, &cause))?;
        for row in self.sql(|_| query.query_map(params![part.id, table], |row| <(u32, String)>::try_from(row)))? {
            let (position, json) = self.sql(|_| row)?;
            visit(position, self.parse(&json)?)?;
        }
        Ok(())
    }

    pub fn position(&self, part: &Part, case: &str) -> Result<u32> {
        let query = "SELECT position FROM cases WHERE part = ?1 AND name = ?2";
        self.sql(|db| db.query_row(query, params![part.id, case], |row| row.get(0)).optional())?.ok_or_else(|| {
            Error::not_found(format!("The latest run has no case \"{case}\"."), "Choose one from the list of cases.")
        })
    }

    /// The id and title of the cases whose ids hold `text`, the shortest first.
    pub fn cases_called(&self, part: &Part, text: &str, limit: usize) -> Result<Vec<(String, String)>> {
        let query = "SELECT name, title FROM cases WHERE part = ?1 AND instr(lower(name), lower(?2))
            ORDER BY length(name), position LIMIT ?3";
        self.sql(|db| {
            db.prepare(query)?.query_map(params![part.id, text, limit as i64], |row| row.try_into())?.collect()
        })
    }

    /// One case's rows of one table.
    pub fn records<T: DeserializeOwned>(&self, part: &Part, table: &str, position: u32) -> Result<Vec<T>> {
        let rows: Vec<String> = self.sql(|db| {
            let mut query = db.prepare_cached(
                "SELECT json FROM records WHERE part = ?1 AND table_name = ?2 AND position = ?3 ORDER BY seq",
            )?;
            query.query_map(params![part.id, table, position], |row| row.get(0))?.collect()
        })?;
        rows.iter().map(|json| self.parse(json)).collect()
    }
}
