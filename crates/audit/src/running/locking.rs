//! Locking a plan, and amending it with a date and a reason.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, ErrorCode, Fingerprint, Probe, Progress, Result, Silent};
use whyso_project::{
    Amendment, Book, Card, Dated, Entry, Plan, Store, Terms, entries, in_force, lock, paths, refusal,
    refuse_shard_folder,
};

use super::admission::{read_inputs, require_all_counted};
use crate::verdicts::sample_size;

/// What locking or amending a plan would record.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Prospect {
    /// Of the plan, its files and the lock so far.
    pub version: String,
    pub changes: Vec<String>,
    /// Whether the sample is large enough for each threshold.
    pub sample: Vec<Probe>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Locked {
    pub amendment: Amendment,
    /// False if just this was locked already.
    pub is_new: bool,
    pub sample: Vec<Probe>,
}

/// Reads and checks all input, as an audit would, and touches nothing.
fn look(
    project: Option<&Path>,
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<(Terms, Option<Dated<Entry>>, Prospect)> {
    let store = project.filter(|folder| Store::exists(folder)).map(Store::open).transpose()?;
    let loaded = read_inputs(project, plan, progress)?;
    let inputs = &loaded.inputs;
    store.iter().try_for_each(|store| require_all_counted(store, plan, &inputs.files))?;
    let sample = sample_size::before_running(plan, &loaded, store.as_ref(), progress)?;
    let lock = store.as_ref().map(in_force).transpose()?.flatten();
    let changes = lock.as_ref().map(|lock| lock.entry.terms.changes(plan, &inputs.files)).transpose()?;
    let terms = Terms::new(plan, &inputs.files)?;
    let version = Fingerprint::new("prospect").with_json(&(&terms, lock.as_ref().map(|lock| &lock.hash))).finish();
    Ok((terms, lock, Prospect { version, changes: changes.unwrap_or_default(), sample }))
}

pub fn prospect(project: Option<&Path>, plan: &Plan) -> Result<Prospect> {
    Ok(look(project, plan, &Silent)?.2)
}

/// In its runs, or in the shards that a cluster has left in its folder.
fn holds_results(store: &Store) -> Result<bool> {
    let shards = fs::read_dir(store.folder().join("shards")).into_iter().flatten().flatten();
    let mut cards = shards.filter_map(|folder| Card::read(&folder.path()).ok().flatten());
    let in_runs = store.latest_run()?.is_some_and(|run| run.parts.iter().any(|part| part.done > 0));
    Ok(in_runs || cards.any(|card| card.done > 0))
}

/// Locks the plan in `file`, or else the project's own. In a locked project that is an amendment.
pub fn lock_plan(
    folder: &Path,
    file: Option<&Path>,
    seen: Option<String>,
    by: Option<String>,
    reason: Option<String>,
    progress: &dyn Progress,
) -> Result<Locked> {
    refuse_shard_folder(folder)?;
    let plan = file.map_or_else(|| Store::open(folder)?.draft(), Plan::read)?;
    let [by, reason] = [by, reason].map(|text| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()));
    let (terms, earlier, Prospect { version, changes, sample }) = look(Some(folder), &plan, progress)?;
    if file.is_none() && seen != Some(version) {
        return Err(lock::stale("The plan or one of its files has"));
    }
    match &earlier {
        Some(lock) if changes.is_empty() => {
            return Ok(Locked { amendment: lock.amendment(), is_new: false, sample });
        }
        Some(_) if reason.is_none() => return Err(refusal(&changes)),
        _ => {}
    }
    if plan.thresholds.is_empty() {
        progress.note("The plan has no [[thresholds]], so its findings will get no verdicts.");
    }
    let store = Store::open_or_create(folder)?;
    let _running = store.lock()?;
    if in_force(&store)?.map(|lock| lock.hash) != earlier.map(|lock| lock.hash) {
        return Err(Error::new(ErrorCode::Busy, "Someone else has just locked or amended the plan.", "Try again."));
    }
    let after_results = holds_results(&store)?;
    let file = file.map(|file| (paths::absolute(file), store.folder().into()));
    file.iter().try_for_each(|_| store.save_draft(&plan))?;
    let entry = Entry { terms, by, reason, changes, after_results, sample: sample.clone(), file };
    let number = store.append(Book::Plan, &entry)?;
    Ok(Locked { amendment: entries(&store)?[number].amendment(), is_new: true, sample })
}
