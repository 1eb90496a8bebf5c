//! A project's runs.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Fingerprint, Result};
use whyso_project::{Run, Store, Terms};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RunView {
    pub number: u32,
    /// The number under which it began, which is lower if it was resumed with other caps or moved files.
    pub first: u32,
    pub started: String,
    pub checks: Vec<String>,
    pub cases: usize,
    pub finished: bool,
    /// How its plan and inputs differ from those of the run before.
    pub changes: Vec<String>,
    /// Equal for runs that hold the very same results.
    pub results: String,
}

/// How `run` differs from `other`, in plan and inputs.
pub fn changes(other: &Run, run: &Run) -> Result<Vec<String>> {
    Terms::new(&other.plan, &other.inputs)?.changes(&run.plan, &run.inputs)
}

pub fn results_id(run: &Run) -> String {
    run.parts.iter().fold(Fingerprint::default(), |all, part| all.with(&part.fingerprint)).finish()
}

/// Oldest first. The record keeps each set of caps as a run, but those that only go on with the same work are one here.
pub fn list(store: &Store) -> Result<Vec<RunView>> {
    let (mut views, mut before) = (Vec::<RunView>::new(), None);
    for mark in store.run_marks()? {
        let run = store.numbered_run(mark.number)?;
        let view = RunView {
            number: mark.number,
            first: mark.number,
            started: mark.started,
            checks: run.parts.iter().map(|part| part.check.clone()).collect(),
            cases: run.parts.iter().map(|part| part.done).sum(),
            finished: run.parts.iter().all(|part| part.finished),
            changes: before.as_ref().map(|before| changes(before, &run)).transpose()?.unwrap_or_default(),
            results: results_id(&run),
        };
        match views.last_mut().filter(|last| last.results == view.results && view.changes.is_empty()) {
            Some(resumed) => resumed.number = view.number,
            None => views.push(view),
        }
        before = Some(run);
    }
    Ok(views)
}
