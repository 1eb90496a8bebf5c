//! Digests of a part's stored rows: each case's as it is stored, and all of them when the part is
//! finished. They go by names and contents, never by row ids, so the same results have the same seal
//! however they were gathered.

use std::collections::{BTreeMap, HashMap};

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use whyso_core::{Finding, Fingerprint, Result, hex};

use super::{
    Store, altered,
    cases::put_seals,
    history::close_finished_runs,
    json,
    runs::Part,
    tallies::{Tally, seal_of},
};

/// Digests both by case and by series, so that a changed value is found where the two cross.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seal {
    /// By the case's name.
    pub cases: BTreeMap<String, String>,
    /// By the series' JSON.
    pub series: BTreeMap<String, String>,
    /// By table, then by the case's name.
    pub records: BTreeMap<String, BTreeMap<String, String>>,
    pub context: String,
    pub findings: String,
}

/// A part's rows as they are now, beside what was sealed of them.
pub struct Inspection {
    pub now: Seal,
    /// Made when the part was finished.
    pub sealed: Option<Seal>,
    pub has_findings: bool,
    /// The names of the cases that are not as they were stored.
    pub changed_cases: Vec<String>,
    /// Its context, its cases and its seal are all there, and nothing else is.
    pub is_tallied: bool,
    /// What the cases' seals come to now, by position.
    case_seals: Vec<(u32, String)>,
    /// What belongs in the part's tally.
    entries: Vec<String>,
}

impl Inspection {
    fn is_whole(&self) -> bool {
        let is_as_finished = self.sealed.as_ref().map_or(!self.has_findings, |sealed| *sealed == self.now);
        is_as_finished && self.is_tallied && self.changed_cases.is_empty()
    }
}

/// One case's rows, taken in as they are stored or as they are read back.
pub(super) struct CaseDigest {
    position: u32,
    name: String,
    observations: Sha256,
    /// By table.
    records: BTreeMap<String, Sha256>,
    last_observation: Vec<u8>,
}

impl CaseDigest {
    pub fn new(position: u32, name: &str, source: &str, title: &str) -> Self {
        let observations = Sha256::new_with_prefix(json(&(position, name, source, title)));
        Self { position, name: name.into(), observations, records: BTreeMap::new(), last_observation: Vec::new() }
    }

    /// `series` is the digest of its JSON. Gives the bytes that stand for the observation.
    pub fn observe(&mut self, series: &[u8; 32], value: Option<f64>, reason: Option<&str>, applies: bool) -> &[u8] {
        let bytes = &mut self.last_observation;
        bytes.clear();
        bytes.extend_from_slice(series);
        bytes.extend_from_slice(&self.position.to_le_bytes());
        bytes.push(u8::from(value.is_some()) + 2 * u8::from(!applies));
        bytes.extend_from_slice(&value.unwrap_or_default().to_le_bytes());
        bytes.extend_from_slice(reason.unwrap_or_default().as_bytes());
        feed(&mut self.observations, bytes);
        bytes
    }

    pub fn record(&mut self, table: &str, json: &str) {
        feed(self.records.entry(table.into()).or_default(), json.as_bytes());
    }

    pub fn seal(&self, part: &Part) -> String {
        let records: Vec<_> = self.records.iter().map(|(table, hash)| (table, short(hash.clone()))).collect();
        seal_of("case", &(&part.fingerprint, short(self.observations.clone()), records))
    }
}

/// The digest of a part's context, and the seal of all that is known of the part before its first case.
/// A later run may add groups to the context, so each run's digest covers its own.
pub(super) fn outset(db: &Connection, part: i64) -> rusqlite::Result<(String, String)> {
    let query = "SELECT check_name, total, format, json_remove(context, '$.groups') FROM parts WHERE id = ?1";
    let (check, total, format, context): (String, i64, u32, String) =
        db.query_row(query, [part], |row| row.try_into())?;
    let context = short(Sha256::new_with_prefix(context));
    let seal = seal_of("part", &(check, total, format, &context));
    Ok((context, seal))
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

    pub fn inspect(&self, part: &Part) -> Result<Inspection> {
        self.at_once(|| self.read_back(part))
    }

    fn read_back(&self, part: &Part) -> Result<Inspection> {
        let mut cases: BTreeMap<u32, (CaseDigest, String)> = BTreeMap::new();
        self.scan(part, "SELECT position, name, source, title, seal FROM cases WHERE part = ?1", |row| {
            let (position, name, source, title, seal): (u32, String, String, String, String) = row.try_into()?;
            cases.insert(position, (CaseDigest::new(position, &name, &source, &title), seal));
            Ok(())
        })?;
        // Rows whose case is gone are filed under its position, so that they show as a change too.
        let orphan =
            |position: u32| (CaseDigest::new(position, &format!("at position {position}"), "", ""), String::new());

        let mut series: HashMap<i64, (String, [u8; 32], Option<Sha256>)> = HashMap::new();
        let all: Vec<(i64, String)> =
            self.sql(|db| db.prepare("SELECT id, json FROM series")?.query_map([], |row| row.try_into())?.collect())?;
        for (id, json) in all {
            let name = Sha256::digest(&json).into();
            series.insert(id, (json, name, None));
        }
        let query =
            "SELECT position, series, value, reason, applies FROM observations WHERE part = ?1 ORDER BY position, seq";
        self.scan(part, query, |row| {
            let (position, id, value, reason, applies): (u32, i64, Option<f64>, Option<String>, bool) =
                row.try_into()?;
            let (_, name, hash) = series.entry(id).or_default();
            let (case, _) = cases.entry(position).or_insert_with(|| orphan(position));
            feed(hash.get_or_insert_default(), case.observe(name, value, reason.as_deref(), applies));
            Ok(())
        })?;
        let query = "SELECT table_name, position, json FROM records WHERE part = ?1 ORDER BY table_name, position, seq";
        self.scan(part, query, |row| {
            let (table, position, json): (String, u32, String) = row.try_into()?;
            cases.entry(position).or_insert_with(|| orphan(position)).0.record(&table, &json);
            Ok(())
        })?;

        let (context, first_entry) = self.sql(|db| outset(db, part.id))?;
        let findings = self.findings_json(part)?;
        let has_findings = findings.is_some();
        let findings = short(Sha256::new_with_prefix(findings.unwrap_or_default()));
        let mut now = Seal { context, findings, ..Seal::default() };
        now.series = series.into_values().filter_map(|(json, _, hash)| Some((json, short(hash?)))).collect();
        let (mut case_seals, mut changed_cases) = (Vec::new(), Vec::new());
        for (position, (case, stored)) in cases {
            let seal = case.seal(part);
            changed_cases.extend((seal != stored).then(|| case.name.clone()));
            case_seals.push((position, seal));
            for (table, hash) in case.records {
                now.records.entry(table).or_default().insert(case.name.clone(), short(hash));
            }
            now.cases.insert(case.name, short(case.observations));
        }
        let sealed = self.seal(part)?;
        let of_cases = case_seals.iter().map(|(_, seal)| seal.clone());
        let entries: Vec<String> =
            of_cases.chain([first_entry]).chain(sealed.as_ref().map(Seal::fingerprint)).collect();
        let is_tallied = self.sql(|db| Tally(&part.fingerprint).matches(db, &entries))?;
        Ok(Inspection { now, sealed, has_findings, changed_cases, is_tallied, case_seals, entries })
    }

    fn inspect_whole(&self, part: &Part) -> Result<Inspection> {
        self.require_record()?;
        Some(self.inspect(part)?).filter(Inspection::is_whole).ok_or_else(|| {
            let check = &part.check;
            altered(&format!(
                "The stored results of {check} have changed since the audit, and verifying the project says where"
            ))
        })
    }

    /// Fails unless the part's rows, and the record around them, are as they were sealed.
    pub fn require_sealed(&self, part: &Part) -> Result<()> {
        if self.is_guarded && !self.whole_parts.borrow().contains(&part.id) {
            self.inspect_whole(part)?;
            self.whole_parts.borrow_mut().insert(part.id);
        }
        Ok(())
    }

    /// Stores the findings, and seals them with all that they were made from.
    pub fn finish(&self, part: &Part, findings: &[Finding]) -> Result<()> {
        let findings = json(&findings);
        let seal = Seal { findings: short(Sha256::new_with_prefix(&findings)), ..self.inspect_whole(part)?.now };
        self.write(|db| {
            db.execute("INSERT INTO seals VALUES (?1, ?2)", params![part.id, json(&seal)])?;
            db.execute("UPDATE parts SET findings = ?2 WHERE id = ?1", params![part.id, findings])?;
            Tally(&part.fingerprint).add(db, [seal.fingerprint()])?;
            close_finished_runs(db)
        })
    }

    pub(super) fn adopt_parts(&self) -> Result<()> {
        self.parts("", [])?.iter().try_for_each(|part| {
            let Inspection { case_seals, entries, .. } = self.inspect(part)?;
            self.sql(|db| put_seals(db, part, &case_seals).and_then(|()| Tally(&part.fingerprint).open(db, entries)))
        })
    }

    /// The seal that was made when the part was finished.
    pub fn seal(&self, part: &Part) -> Result<Option<Seal>> {
        let query = "SELECT json FROM seals WHERE part = ?1";
        let json: Option<String> = self.sql(|db| db.query_row(query, [part.id], |row| row.get(0)).optional())?;
        json.map(|json| self.parse(&json)).transpose()
    }
}
