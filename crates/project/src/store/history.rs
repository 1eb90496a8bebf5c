//! A project's earlier runs, and what each keeps beside its parts' cases.

use rusqlite::{Connection, OptionalExtension, params};
use serde::de::DeserializeOwned;
use whyso_core::{
    Error, Finding, Fingerprint, Result,
    words::{capital, some_of},
};

use super::{
    Store, altered,
    calls::calls_fingerprint,
    json,
    ledger::Book,
    lock::entry_name,
    runs::{Part, Run},
    tallies::{RUNS, Tally, seal_of},
};
use crate::{
    inputs::InputFile,
    plan::{GroupsPlan, Plan},
};

/// What is known of a run without reading its plan.
pub struct RunMark {
    pub number: u32,
    pub started: String,
    pub version: String,
    /// Its plan, date, lock, inputs, checks and groups are as they were recorded.
    pub intact: bool,
}

fn run_digest(db: &Connection, run: i64) -> rusqlite::Result<String> {
    let query = "SELECT plan, inputs, started FROM runs WHERE id = ?1";
    let (plan, inputs, started): (String, String, String) = db.query_row(query, [run], |row| row.try_into())?;
    // A part may hold other runs' groups as well, and gain more.
    let parsed = Plan::parse(&plan, "").ok().zip(serde_json::from_str::<Vec<InputFile>>(&inputs).ok());
    let grouping = parsed.and_then(|(plan, inputs)| grouping_key(&plan, &inputs));
    let mut query = db.prepare(
        "SELECT check_name, fingerprint, total,
             CASE WHEN ?2 IS NOT NULL AND json_valid(context) THEN context -> ('$.groups.' || ?2) END
         FROM run_parts JOIN parts ON id = run_parts.part WHERE run = ?1 ORDER BY seq",
    )?;
    let parts = query.query_map(params![run, grouping], |row| row.try_into())?;
    let parts: Vec<(String, String, i64, Option<String>)> = parts.collect::<rusqlite::Result<_>>()?;
    Ok(Fingerprint::new("run").with_json(&(plan, inputs, started, parts)).finish())
}

/// The seal that a run has, and the one that its row comes to now.
fn run_seals(db: &Connection, run: i64) -> rusqlite::Result<(String, String)> {
    let query = "SELECT seal, json_array(id, digest, version, lock, calls) FROM runs WHERE id = ?1";
    let (stored, row): (String, String) = db.query_row(query, [run], |row| row.try_into())?;
    Ok((stored, seal_of("run", &row)))
}

fn seal_run(db: &Connection, run: i64) -> rusqlite::Result<()> {
    let (old, new) = run_seals(db, run)?;
    db.execute("UPDATE runs SET seal = ?2 WHERE id = ?1", params![run, new])?;
    RUNS.exchange(db, &old, &new)
}

/// Records the digest of a run whose parts are in place.
pub fn stamp(db: &Connection, run: i64) -> rusqlite::Result<()> {
    db.execute("UPDATE runs SET digest = ?2 WHERE id = ?1", params![run, run_digest(db, run)?])?;
    seal_run(db, run)
}

fn run_ids(db: &Connection, clause: &str) -> rusqlite::Result<Vec<i64>> {
    db.prepare(&format!("SELECT id FROM runs {clause}"))?.query_map([], |row| row.get(0))?.collect()
}

/// Notes which calls each newly finished run can have rested on, so that its fingerprint covers them.
pub(super) fn close_finished_runs(db: &Connection) -> rusqlite::Result<()> {
    let finished = "WHERE calls IS NULL AND NOT EXISTS
        (SELECT 1 FROM run_parts JOIN parts ON parts.id = part WHERE run = runs.id AND findings IS NULL)";
    for run in run_ids(db, finished)? {
        let (stored, present) = run_seals(db, run)?;
        if stored == present {
            db.execute("UPDATE runs SET calls = (SELECT count(*) FROM calls) WHERE id = ?1", [run])?;
            seal_run(db, run)?;
        }
    }
    Ok(())
}

/// It covers the part's tally, so that findings of other cases can't be put in their place.
fn group_seal(db: &Connection, part: &Part, grouping: &str, findings: &str) -> rusqlite::Result<String> {
    Ok(seal_of("group findings", &(Tally(&part.fingerprint).sum(db)?, grouping, findings)))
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
                let (stored, present) = run_seals(db, number.into())?;
                let intact = run_digest(db, number.into())? == digest && stored == present;
                Ok(RunMark { number, started, version, intact })
            })?;
            marks.collect()
        })
    }

    /// Fails if a run was changed or removed, or names a lock that is not there.
    pub fn check_runs(&self) -> Result<()> {
        self.at_once(|| {
            let marks = self.run_marks()?.into_iter().filter(|run| !run.intact);
            let changed: Vec<String> = marks.map(|run| format!("run {}", run.number)).collect();
            if !changed.is_empty() {
                let runs = some_of(&changed, 6);
                return Err(altered(&format!(
                    "The plan, date, lock, inputs' hashes, checks or groups were changed in {runs}"
                )));
            }
            let runs: Vec<(i64, Option<String>, String)> = self.sql(|db| {
                db.prepare("SELECT id, lock, seal FROM runs ORDER BY id")?
                    .query_map([], |row| row.try_into())?
                    .collect()
            })?;
            if !self.sql(|db| RUNS.matches(db, runs.iter().map(|(_, _, seal)| seal)))? {
                return Err(altered("A run was removed, or the seal of the list of runs"));
            }
            let locks = self.hashes(Book::Plan)?;
            let lost =
                runs.iter().find_map(|(run, lock, _)| Some((run, lock.as_ref().filter(|lock| !locks.contains(lock))?)));
            lost.map_or(Ok(()), |(run, lock)| {
                Err(altered(&format!("Run {run} was made under the lock or amendment {lock}, which is gone")))
            })
        })
    }

    /// `all` names the book, and `entry` one of its entries by its number.
    fn check_book(&self, book: Book, all: &str, entry: impl Fn(usize) -> String) -> Result<()> {
        if self.sql(|db| book.tally().sum(db))?.is_none() {
            return Err(altered(&format!("The seal of {all} was changed or removed")));
        }
        let what = |number| format!("{} was changed or removed", capital(&entry(number)));
        self.broken_entry(book)?.map_or(Ok(()), |number| Err(altered(&what(number))))
    }

    /// Fails if the lock or an amendment was changed or removed.
    pub fn check_lock(&self) -> Result<()> {
        self.check_book(Book::Plan, "the lock and its amendments", entry_name)
    }

    pub fn check_reviews(&self) -> Result<()> {
        self.check_book(Book::Reviews, "the reviews", |number| format!("review {}", number + 1))
    }

    /// Fails unless the lock, the runs, the reviews and the list of studies are as they were sealed.
    pub fn require_record(&self) -> Result<()> {
        if !self.is_guarded {
            return Ok(());
        }
        self.check_lock()?;
        self.check_runs()?;
        self.check_reviews()?;
        self.check_studies()
    }

    pub(super) fn adopt_runs(&self) -> Result<()> {
        self.sql(|db| {
            RUNS.open(db, [""])?;
            run_ids(db, "")?.into_iter().try_for_each(|run| seal_run(db, run))?;
            close_finished_runs(db)
        })
    }

    /// Stands for a run's plan, date, lock, inputs, groups, results and calls, as they were sealed.
    /// `None` until it is finished.
    pub fn run_fingerprint(&self, run: &Run) -> Result<Option<String>> {
        let query = "SELECT digest, version, calls FROM runs WHERE id = ?1";
        let (digest, version, calls): (String, String, Option<u32>) =
            self.sql(|db| db.query_row(query, [run.id], |row| row.try_into()))?;
        let Some(calls) = calls else { return Ok(None) };
        let results = run.parts.iter().map(|part| Ok(self.seal(part)?.map(|seal| seal.fingerprint())));
        let (results, calls) = (results.collect::<Result<Vec<_>>>()?, self.sql(|db| calls_fingerprint(db, calls))?);
        Ok(Some(Fingerprint::new("finished run").with_json(&(digest, version, &run.lock, results, calls)).finish()))
    }

    /// Oldest first.
    pub fn inputs_of_all_runs(&self) -> Result<Vec<InputFile>> {
        let runs: Vec<String> = self
            .sql(|db| db.prepare("SELECT inputs FROM runs ORDER BY id")?.query_map([], |row| row.get(0))?.collect())?;
        Ok(runs.iter().map(|inputs| self.parse(inputs)).collect::<Result<Vec<Vec<InputFile>>>>()?.concat())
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
            Error::not_found(message, "`whyso export DIR runs` lists its runs.")
        })
    }

    /// One value of a part's context, by its JSON path.
    pub fn context_at<T: DeserializeOwned + Default>(&self, part: &Part, path: &str) -> Result<T> {
        let query = "SELECT context -> ?2 FROM parts WHERE id = ?1";
        let json: Option<String> = self.sql(|db| db.query_row(query, params![part.id, path], |row| row.get(0)))?;
        json.map_or_else(|| Ok(T::default()), |json| self.parse(&json))
    }

    pub fn group_findings(&self, part: &Part, grouping: &str) -> Result<Option<Vec<Finding>>> {
        let query = "SELECT findings, seal FROM group_findings WHERE part = ?1 AND grouping = ?2";
        let row: Option<(String, String)> =
            self.sql(|db| db.query_row(query, params![part.id, grouping], |row| row.try_into()).optional())?;
        let Some((findings, seal)) = row else { return Ok(None) };
        if self.is_guarded && self.sql(|db| group_seal(db, part, grouping, &findings))? != seal {
            return Err(altered(&format!("The groups' findings of {} have changed since the audit", part.check)));
        }
        self.parse(&findings).map(Some)
    }

    pub fn keep_group_findings(&self, part: &Part, grouping: &str, findings: &[Finding]) -> Result<()> {
        self.require_sealed(part)?;
        let insert = "INSERT INTO group_findings VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO NOTHING";
        let findings = json(&findings);
        self.write(|db| {
            db.execute(insert, params![part.id, grouping, findings, group_seal(db, part, grouping, &findings)?])
                .map(drop)
        })
    }

    /// Each way of grouping for which a part keeps findings, with those findings and their seal.
    fn kept_groupings(&self, part: &Part) -> Result<Vec<(String, String, String)>> {
        let query = "SELECT grouping, findings, seal FROM group_findings WHERE part = ?1";
        self.sql(|db| db.prepare(query)?.query_map([part.id], |row| row.try_into())?.collect())
    }

    pub fn are_group_findings_whole(&self, part: &Part) -> Result<bool> {
        self.kept_groupings(part)?.iter().try_fold(true, |whole, (grouping, findings, seal)| {
            Ok(whole && self.sql(|db| group_seal(db, part, grouping, findings))? == *seal)
        })
    }

    pub(super) fn adopt_group_findings(&self) -> Result<()> {
        let update = "UPDATE group_findings SET seal = ?3 WHERE part = ?1 AND grouping = ?2";
        for part in self.parts("", [])? {
            for (grouping, findings, _) in self.kept_groupings(&part)? {
                self.sql(|db| {
                    db.execute(update, params![part.id, grouping, group_seal(db, &part, &grouping, &findings)?])
                })?;
            }
        }
        Ok(())
    }
}

/// Names a way of grouping, within one part. `None` if the plan can have no groups.
pub fn grouping_key(plan: &Plan, files: &[InputFile]) -> Option<String> {
    let settings =
        plan.groups.clone().or(plan.checks.tables().any(|table| table.has_own_groups()).then(GroupsPlan::default))?;
    let file = files.iter().find(|file| file.key == InputFile::USERS).map(|file| &file.sha256);
    Some(format!("g{}", Fingerprint::new("groups").with_json(&(GroupsPlan { users: None, ..settings }, file)).finish()))
}
