//! A project's earlier runs, and what each keeps beside its parts' cases.

use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;
use whyso_core::{Error, ErrorCode, Finding, Fingerprint, Result};

use super::{Part, Run, Store, json};
use crate::{inputs::InputFile, plan::Plan, record::groups};

/// What is known of a run without reading its plan.
pub(crate) struct RunMark {
    pub number: u32,
    pub started: String,
    pub version: String,
    /// Of its plan, date, inputs, checks and groups, as they are stored now.
    pub fingerprint: String,
    /// All of that is as it was recorded.
    pub intact: bool,
}

fn run_digest(db: &Connection, run: i64) -> rusqlite::Result<String> {
    let query = "SELECT plan, inputs, started FROM runs WHERE id = ?1";
    let (plan, inputs, started): (String, String, String) = db.query_row(query, [run], |row| row.try_into())?;
    // A part may hold other runs' groups as well, and gain more.
    let parsed = Plan::parse(&plan, "").ok().zip(serde_json::from_str::<Vec<InputFile>>(&inputs).ok());
    let grouping = parsed.and_then(|(plan, inputs)| groups::key(&plan, &inputs));
    let mut query = db.prepare(
        "SELECT check_name, fingerprint, total,
             CASE WHEN ?2 IS NOT NULL AND json_valid(context) THEN context -> ('$.groups.' || ?2) END
         FROM run_parts JOIN parts ON id = run_parts.part WHERE run = ?1 ORDER BY seq",
    )?;
    let parts = query.query_map(params![run, grouping], |row| row.try_into())?;
    let parts: Vec<(String, String, i64, Option<String>)> = parts.collect::<rusqlite::Result<_>>()?;
    Ok(Fingerprint::new("run").with_json(&(plan, inputs, started, parts)).finish())
}

/// Records the digest of a run whose parts are in place.
pub(super) fn stamp(db: &Connection, run: i64) -> rusqlite::Result<()> {
    db.execute("UPDATE runs SET digest = ?2 WHERE id = ?1", params![run, run_digest(db, run)?]).map(drop)
}

impl Store {
    /// Makes the numbered run the one that is shown and exported, for this connection alone.
    pub fn showing(self, run: Option<u32>) -> Result<Self> {
        run.map(|number| self.numbered_run(number)).transpose()?;
        Ok(Self { shown: run, ..self })
    }

    pub fn shows_earlier_run(&self) -> bool {
        self.shown.is_some()
    }

    /// Oldest first.
    pub fn run_marks(&self) -> Result<Vec<RunMark>> {
        self.sql(|db| {
            let mut query = db.prepare("SELECT id, started, version, digest FROM runs ORDER BY id")?;
            let marks = query.query_map([], |row| {
                let (number, started, version, digest): (u32, _, _, String) = row.try_into()?;
                let fingerprint = run_digest(db, number.into())?;
                Ok(RunMark { number, started, version, intact: fingerprint == digest, fingerprint })
            })?;
            marks.collect()
        })
    }

    /// Dates a run from when the work in `shard` began, if that was earlier. An altered run stays altered.
    pub fn date_from(&self, run: &Run, shard: &Store) -> Result<()> {
        let own = self.run_marks()?.into_iter().find(|mark| i64::from(mark.number) == run.id && mark.intact);
        // The folder may also hold runs of other plans, which share no part with its newest.
        let query = "SELECT min(started) FROM runs JOIN run_parts ON run = id
                     WHERE part IN (SELECT part FROM run_parts WHERE run = (SELECT max(id) FROM runs))";
        let first: Option<String> = shard.sql(|db| db.query_row(query, [], |row| row.get(0)))?;
        let Some((_, first)) = own.zip(first).filter(|(own, first)| *first < own.started) else { return Ok(()) };
        self.write(|db| {
            db.execute("UPDATE runs SET started = ?2 WHERE id = ?1", params![run.id, first])?;
            stamp(db, run.id)
        })
    }

    pub fn numbered_run(&self, number: u32) -> Result<Run> {
        let run = self.find_run(&format!("id = {number} DESC"))?.filter(|run| run.id == i64::from(number));
        run.ok_or_else(|| {
            let message = format!("The project in {} has no run {number}.", self.folder.display());
            Error::new(ErrorCode::NotFound, message, "`whyso export DIR runs` lists its runs.")
        })
    }

    /// One value of a part's context, by its JSON path.
    pub fn context_at<T: DeserializeOwned + Default>(&self, part: &Part, path: &str) -> Result<T> {
        let query = "SELECT context -> ?2 FROM parts WHERE id = ?1";
        let json: Option<String> = self.sql(|db| db.query_row(query, params![part.id, path], |row| row.get(0)))?;
        json.map_or_else(|| Ok(T::default()), |json| self.parse(&json))
    }

    pub fn group_findings(&self, part: &Part, grouping: &str) -> Result<Option<Vec<Finding>>> {
        let query = "SELECT findings FROM group_findings WHERE part = ?1 AND grouping = ?2";
        let json: Option<String> =
            self.sql(|db| db.query_row(query, params![part.id, grouping], |row| row.get(0)).optional())?;
        json.map(|json| self.parse(&json)).transpose()
    }

    pub fn keep_group_findings(&self, part: &Part, grouping: &str, findings: &[Finding]) -> Result<()> {
        let insert = "INSERT INTO group_findings VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING";
        self.write(|db| db.execute(insert, params![part.id, grouping, json(&findings)]).map(drop))
    }
}
