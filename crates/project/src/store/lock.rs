//! The lock on a plan and its amendments, as the record holds them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, ErrorCode, Probe, Result, words::some_of};

use super::{
    Store,
    ledger::{Book, Dated},
    runs::Run,
};
use crate::{
    inputs::InputFile,
    paths,
    plan::{Plan, Terms, plan_changes},
};

#[derive(Clone, Debug, Serialize, TS)]
pub struct LockView {
    /// The lock, then its amendments.
    pub entries: Vec<Amendment>,
    /// How the saved plan differs from the locked one. Files are not read for this.
    pub pending: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Amendment {
    /// 0 is the lock itself.
    pub number: usize,
    pub date: String,
    pub by: Option<String>,
    pub reason: Option<String>,
    pub changes: Vec<String>,
    /// The project already held results.
    pub after_results: bool,
    pub fingerprint: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub terms: Terms,
    pub by: Option<String>,
    pub reason: Option<String>,
    pub changes: Vec<String>,
    pub after_results: bool,
    /// What was said then of the sample's size.
    pub sample: Vec<Probe>,
    /// The file that the plan came from, and where the project was at the time.
    pub file: Option<(PathBuf, PathBuf)>,
}

impl Dated<Entry> {
    pub fn amendment(&self) -> Amendment {
        let Entry { by, reason, changes, after_results, .. } = self.entry.clone();
        let (number, date, fingerprint) = (self.number, self.date.clone(), self.hash.clone());
        Amendment { number, date, by, reason, changes, after_results, fingerprint }
    }

    /// The plan's file, which may have moved along with the project.
    pub fn file(&self, project: &Path) -> Option<PathBuf> {
        let (file, folder) = self.entry.file.as_ref()?;
        Some(paths::moved_with(file, folder, project).filter(|moved| moved.exists()).unwrap_or_else(|| file.clone()))
    }
}

/// "the lock" or "amendment 2".
pub fn entry_name(number: usize) -> String {
    if number == 0 { "the lock".into() } else { format!("amendment {number}") }
}

/// Changes are worded afresh from the plans that the entries hold. Only where one can't be read do the stored words stand.
pub fn entries(store: &Store) -> Result<Vec<Dated<Entry>>> {
    let mut entries: Vec<Dated<Entry>> = store.entries(Book::Plan)?;
    for at in 1..entries.len() {
        let (before, after) = (&entries[at - 1].entry.terms, &entries[at].entry.terms);
        let changes = after.plan().and_then(|plan| before.changes(&plan, &after.inputs)).unwrap_or_default();
        if !changes.is_empty() {
            entries[at].entry.changes = changes;
        }
    }
    Ok(entries)
}

/// The entry that is in force. Fails if the record has been altered.
pub fn in_force(store: &Store) -> Result<Option<Dated<Entry>>> {
    store.require_record()?;
    Ok(store.entries(Book::Plan)?.pop())
}

pub fn refusal(changes: &[String]) -> Error {
    Error::bad_plan(
        format!("The project's plan is locked, and this differs from it: {}.", some_of(changes, 6)),
        "Undo that, or record an amendment: on the Plan screen, or with `whyso lock PLAN --project DIR --reason TEXT`.",
    )
}

/// A locked project runs nothing but its locked plan, on its locked inputs.
pub fn require_agreed(store: &Store, plan: &Plan, inputs: &[InputFile]) -> Result<()> {
    let changes = in_force(store)?.map(|lock| lock.entry.terms.changes(plan, inputs)).transpose()?.unwrap_or_default();
    if changes.is_empty() { Ok(()) } else { Err(refusal(&changes)) }
}

/// The entry that a run was begun under, or else the first that fixes just its plan and inputs.
pub fn behind(store: &Store, run: &Run) -> Result<Option<Dated<Entry>>> {
    let (named, others): (Vec<_>, Vec<_>) =
        entries(store)?.into_iter().partition(|lock| run.lock.as_ref() == Some(&lock.hash));
    for lock in named.into_iter().chain(others) {
        if lock.entry.terms.changes(&run.plan, &run.inputs)?.is_empty() {
            return Ok(Some(lock));
        }
    }
    Ok(None)
}

/// Whether a run, or one of its shards, had begun when an entry was made.
pub fn began_before(store: &Store, run: &Run, entry: &Dated<Entry>) -> Result<bool> {
    let is_dated_earlier =
        store.run_marks()?.iter().any(|mark| i64::from(mark.number) == run.id && mark.started < entry.date);
    Ok(is_dated_earlier || (run.lock.is_none() && entry.entry.after_results))
}

pub fn view(store: &Store, draft: &Plan) -> Result<Option<LockView>> {
    let entries = entries(store)?;
    let Some(last) = entries.last() else { return Ok(None) };
    let pending = plan_changes(&last.entry.terms.plan()?, draft)?;
    Ok(Some(LockView { entries: entries.iter().map(Dated::amendment).collect(), pending }))
}

/// For a request that names another version than the project's.
pub fn stale(what: &str) -> Error {
    Error::new(
        ErrorCode::Busy,
        format!("{what} changed since this window showed it, so nothing was done."),
        "Look over the plan as it is now, and try again.",
    )
}
