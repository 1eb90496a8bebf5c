//! A project's runs, and which other run one is compared with.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, Result};
use whyso_project::{Run, Store, Terms, paths};

/// The run that another is compared with.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Against {
    /// Null for the same project.
    pub project: Option<PathBuf>,
    /// Null for the run before, or for another project's latest.
    pub run: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RunView {
    pub number: u32,
    pub started: String,
    pub checks: Vec<String>,
    pub cases: usize,
    pub finished: bool,
    /// How its plan and inputs differ from those of the run before.
    pub changes: Vec<String>,
}

/// How `run` differs from `other`, in plan and inputs.
pub fn changes(other: &Run, run: &Run) -> Result<Vec<String>> {
    Terms::new(&other.plan, &other.inputs)?.changes(&run.plan, &run.inputs)
}

/// Oldest first.
pub fn list(store: &Store) -> Result<Vec<RunView>> {
    let (mut views, mut before) = (Vec::new(), None);
    for mark in store.run_marks()? {
        let run = store.numbered_run(mark.number)?;
        views.push(RunView {
            number: mark.number,
            started: mark.started,
            checks: run.parts.iter().map(|part| part.check.clone()).collect(),
            cases: run.parts.iter().map(|part| part.done).sum(),
            finished: run.parts.iter().all(|part| part.finished),
            changes: before.as_ref().map(|before| changes(before, &run)).transpose()?.unwrap_or_default(),
        });
        before = Some(run);
    }
    Ok(views)
}

/// The store that shows the other run, and what to call that run.
pub fn other(store: &Store, check: &str, against: &Against) -> Result<(Store, String)> {
    let folder = against.project.as_deref().map_or(store.folder().into(), paths::absolute);
    let (other, is_same) = (Store::open(&folder)?.snapshot()?, folder == store.folder());
    let number = match against.run {
        None if is_same => {
            let shown = store.run()?.id;
            let earlier = |run: &RunView| {
                i64::from(run.number) < shown && run.cases > 0 && run.checks.iter().any(|name| name == check)
            };
            let before = list(store)?.into_iter().rfind(earlier).ok_or_else(|| {
                let message = format!("The project has no earlier run of the {check} check to compare with.");
                Error::not_found(message, "Change the plan and run it again, or choose another project.")
            })?;
            Some(before.number)
        }
        number => number,
    };
    let other = other.showing(number)?;
    let name = name(&folder, is_same, number);
    Ok((other, name))
}

pub fn name(folder: &Path, is_same: bool, number: Option<u32>) -> String {
    match number {
        Some(number) if is_same => format!("run {number}"),
        Some(number) => format!("run {number} of {}", paths::file_name(folder)),
        None => paths::file_name(folder),
    }
}
