//! A project's earlier runs, and what each keeps beside its parts' cases.

use rusqlite::{OptionalExtension, params};
use serde::de::DeserializeOwned;
use whyso_core::{Error, ErrorCode, Finding, Fingerprint, Result};

use super::{Part, Run, Store, json};

/// What is known of a run without reading its plan.
pub(crate) struct RunMark {
    pub number: u32,
    pub started: String,
    pub version: String,
    /// Its plan and the hashes of its inputs are as they were recorded.
    pub intact: bool,
}

pub(super) fn run_digest(plan: &str, inputs: &str) -> String {
    Fingerprint::new("run").with(plan).with(inputs).finish()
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
            let mut query = db.prepare("SELECT id, started, version, plan, inputs, digest FROM runs ORDER BY id")?;
            let marks = query.query_map([], |row| {
                let (number, started, version, plan, inputs, digest): (_, _, _, String, String, String) =
                    row.try_into()?;
                Ok(RunMark { number, started, version, intact: run_digest(&plan, &inputs) == digest })
            })?;
            marks.collect()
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
