//! Plans, the runs made of them, and each run's parts.

use std::path::Path;

use rusqlite::{OptionalExtension, Params, params};
use serde::de::DeserializeOwned;
use whyso_core::{Error, Finding, Result};

use super::{
    FORMAT, Store,
    history::{close_finished_runs, stamp},
    json,
    ledger::Book,
    seal::outset,
    shard_card::work_id,
    tallies::Tally,
};
use crate::{
    inputs::{InputFile, other_model},
    paths,
    plan::Plan,
};

pub struct Run {
    pub id: i64,
    pub plan: Plan,
    pub inputs: Vec<InputFile>,
    pub parts: Vec<Part>,
    /// The hash of the lock or amendment that was in force when it began.
    pub lock: Option<String>,
}

/// One check's share of a run.
#[derive(Clone, Debug)]
pub struct Part {
    pub(super) id: i64,
    pub check: String,
    pub fingerprint: String,
    pub done: usize,
    pub total: usize,
    pub finished: bool,
    /// It is of format 1, where nothing was sealed before the part was finished.
    pub was_unsealed: bool,
}

pub struct NewPart {
    pub check: &'static str,
    pub fingerprint: String,
    pub total: usize,
    /// JSON.
    pub context: String,
}

const NEWEST: &str = "id DESC";
const SAVE_DRAFT: &str = "INSERT OR REPLACE INTO draft VALUES (1, ?1, ?2)";

/// A known part keeps its context, and learns of the new run's groups.
const ADD_PART: &str = "INSERT INTO parts (check_name, fingerprint, total, context, format) VALUES (?1, ?2, ?3, ?4, ?5)
    ON CONFLICT DO UPDATE SET context =
        json_set(context, '$.groups', json_patch(coalesce(context -> '$.groups', '{}'), excluded.context -> '$.groups'))
    WHERE excluded.context -> '$.groups' IS NOT NULL";

impl Run {
    pub fn work_id(&self) -> String {
        work_id(&self.plan, &self.inputs, self.parts.iter().map(|part| &part.fingerprint))
    }

    pub fn part(&self, check: &str) -> Result<&Part> {
        self.parts.iter().find(|part| part.check == check).ok_or_else(|| {
            Error::not_found(
                format!("The latest run has no {check} check."),
                format!("Add [{check}] to the plan and run it."),
            )
        })
    }
}

impl Part {
    /// Fails for a part that was left unfinished in format 1.
    pub fn require_resumable(&self) -> Result<()> {
        if self.was_unsealed && !self.finished {
            let message =
                format!("These {} cases were not sealed as they were stored, so they can't be built on.", self.check);
            return Err(Error::bad_project(message, "Run the plan again into a new folder."));
        }
        Ok(())
    }
}

impl Store {
    pub fn save_draft(&self, plan: &Plan) -> Result<()> {
        let toml = plan.to_toml()?;
        self.write(|db| db.execute(SAVE_DRAFT, params![toml, self.folder.to_string_lossy()]).map(drop))
    }

    /// Saves `plan` only if the draft is still of the version `seen`, and says whether it was.
    pub fn replace_draft(&self, seen: &str, plan: &Plan) -> Result<bool> {
        let (toml, folder) = (plan.to_toml()?, self.folder.to_string_lossy());
        self.atomically(|| match self.draft()?.version() == seen {
            true => self.sql(|db| db.execute(SAVE_DRAFT, params![toml, folder])).map(|_| true),
            false => Ok(false),
        })
    }

    /// The plan to run next.
    pub fn draft(&self) -> Result<Plan> {
        let row: Option<(String, String)> =
            self.sql(|db| db.query_row("SELECT plan, folder FROM draft", [], |row| row.try_into()).optional())?;
        row.map_or_else(|| Ok(Plan::default()), |(toml, folder)| self.stored_plan(&toml, &folder))
    }

    /// If the project has moved, files that moved along with it are found in their new places.
    fn stored_plan(&self, toml: &str, old_folder: &str) -> Result<Plan> {
        let mut plan = Plan::parse(toml, "The project's plan")?;
        for path in plan.paths_mut() {
            let moved = paths::moved_with(Path::new(path), Path::new(old_folder), &self.folder);
            if let Some(moved) = moved.filter(|moved| moved.exists()) {
                *path = moved.to_string_lossy().into_owned();
            }
        }
        Ok(plan)
    }

    /// Records a run. Parts that are already known keep their cases,
    /// which like the stored calls must be as they were sealed.
    pub fn begin_run(&self, plan: &Plan, inputs: &[InputFile], parts: &[NewPart]) -> Result<Run> {
        super::lock::require_agreed(self, plan, inputs)?;
        self.check_calls()?;
        let mut known = Vec::new();
        for new in parts {
            known.extend(self.parts("WHERE fingerprint = ?1", [&new.fingerprint])?);
        }
        known.iter().try_for_each(|part| self.require_sealed(part).and_then(|()| part.require_resumable()))?;
        let lock = self.hashes(Book::Plan)?.pop();
        let resumed = self.find_run(NEWEST)?.is_some_and(|run| {
            run.plan == *plan
                && run.inputs == inputs
                && run.parts.iter().map(|part| &part.fingerprint).eq(parts.iter().map(|part| &part.fingerprint))
        });
        let (toml, folder) = (plan.to_toml()?, self.folder.to_string_lossy());
        self.write(|db| {
            if resumed {
                return Ok(());
            }
            let insert =
                "INSERT INTO runs (plan, folder, inputs, version, lock, digest) VALUES (?1, ?2, ?3, ?4, ?5, '')";
            db.execute(insert, params![toml, folder, json(&inputs), env!("CARGO_PKG_VERSION"), lock])?;
            let run = db.last_insert_rowid();
            for (seq, part) in (0_i64..).zip(parts) {
                db.execute(ADD_PART, params![part.check, part.fingerprint, part.total as i64, part.context, FORMAT])?;
                if known.iter().all(|known| known.fingerprint != part.fingerprint) {
                    Tally(&part.fingerprint).open(db, [outset(db, db.last_insert_rowid())?.1])?;
                }
                db.execute(
                    "INSERT INTO run_parts SELECT ?1, ?2, id FROM parts WHERE fingerprint = ?3",
                    params![run, seq, part.fingerprint],
                )?;
            }
            stamp(db, run)?;
            close_finished_runs(db)
        })?;
        self.find_run(NEWEST)?.ok_or_else(|| Error::internal("a run was not recorded"))
    }

    /// The run that is shown and exported. One that fails before its first case hides no earlier one.
    pub fn latest_run(&self) -> Result<Option<Run>> {
        if let Some(number) = self.shown {
            return self.numbered_run(number).map(Some);
        }
        self.find_run("EXISTS (SELECT 1 FROM run_parts JOIN cases USING (part) WHERE run = runs.id) DESC, id DESC")
    }

    /// The run last begun, even if it has no case.
    pub fn newest_run(&self) -> Result<Option<Run>> {
        self.find_run(NEWEST)
    }

    pub(super) fn find_run(&self, order: &str) -> Result<Option<Run>> {
        let latest = &format!("SELECT id, plan, folder, inputs, lock FROM runs ORDER BY {order} LIMIT 1");
        let row: Option<(i64, String, String, String, Option<String>)> =
            self.sql(|db| db.query_row(latest, [], |row| row.try_into()).optional())?;
        let Some((id, toml, folder, inputs, lock)) = row else { return Ok(None) };
        let parts = self.parts("JOIN run_parts ON id = run_parts.part WHERE run = ?1 ORDER BY seq", [id])?;
        Ok(Some(Run { id, plan: self.stored_plan(&toml, &folder)?, inputs: self.parse(&inputs)?, parts, lock }))
    }

    pub(super) fn parts(&self, clause: &str, values: impl Params) -> Result<Vec<Part>> {
        self.sql(|db| {
            // Every request comes through here, so the cases are counted only while some are missing.
            let mut query = db.prepare(&format!(
                "SELECT id, check_name, fingerprint,
                     iif(findings IS NULL, (SELECT count(*) FROM cases WHERE cases.part = id), total), total,
                     findings IS NOT NULL, format = 1
                 FROM parts {clause}"
            ))?;
            let parts = query.query_map(values, |row| {
                let (id, check, fingerprint, done, total, finished, was_unsealed): (_, _, _, u32, u32, _, _) =
                    row.try_into()?;
                Ok(Part { id, check, fingerprint, done: done as usize, total: total as usize, finished, was_unsealed })
            })?;
            parts.collect()
        })
    }

    /// The latest run, where there must be one.
    pub fn run(&self) -> Result<Run> {
        self.latest_run()?
            .ok_or_else(|| Error::not_found("No audit has been run in this project yet.", "Run its plan first."))
    }

    pub fn context_json(&self, part: &Part) -> Result<String> {
        self.sql(|db| db.query_row("SELECT context FROM parts WHERE id = ?1", [part.id], |row| row.get(0)))
    }

    pub fn context<T: DeserializeOwned>(&self, part: &Part) -> Result<T> {
        self.parse(&self.context_json(part)?)
    }

    pub(super) fn findings_json(&self, part: &Part) -> Result<Option<String>> {
        self.sql(|db| db.query_row("SELECT findings FROM parts WHERE id = ?1", [part.id], |row| row.get(0)))
    }

    /// `None` until the part is finished.
    pub fn findings(&self, part: &Part) -> Result<Option<Vec<Finding>>> {
        self.require_sealed(part)?;
        self.findings_json(part)?.map(|json| self.parse(&json)).transpose()
    }
}

/// Shards can't know which of a project's models is theirs, so they join only a project that has met no other.
pub fn require_only_model(store: &Store, files: &[InputFile]) -> Result<()> {
    other_model(files, &store.inputs_of_all_runs()?).map_or(Ok(()), |file| {
        let message = format!("{} is not the one whose cases are in {}.", file.name, store.folder().display());
        Err(Error::bad_model(message, "Name a new project's folder."))
    })
}
