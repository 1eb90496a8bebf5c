//! Locking a plan, and amending it with a date and a reason.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use whyso_core::{Error, ErrorCode, Fingerprint, Progress, Result, Silent};

use super::{
    read_inputs, sample_size,
    terms::{Terms, plan_changes},
};
use crate::{
    api::{Amendment, JobEnd, LockView, Probe, Prospect},
    audit::planned,
    inputs::InputFile,
    paths,
    plan::Plan,
    shards::Card,
    store::{Book, Dated, Run, Store},
    words::some_of,
};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub terms: Terms,
    by: Option<String>,
    reason: Option<String>,
    changes: Vec<String>,
    after_results: bool,
    /// What was said then of the sample's size.
    pub sample: Vec<Probe>,
    /// The file that the plan came from, and where the project was at the time.
    file: Option<(PathBuf, PathBuf)>,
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
pub(crate) fn entry_name(number: usize) -> String {
    if number == 0 { "the lock".into() } else { format!("amendment {number}") }
}

pub(crate) fn entries(store: &Store) -> Result<Vec<Dated<Entry>>> {
    store.entries(Book::Plan)
}

/// The entry that is in force. Fails if the record has been altered.
fn in_force(store: &Store) -> Result<Option<Dated<Entry>>> {
    store.require_record()?;
    Ok(entries(store)?.pop())
}

fn refusal(changes: &[String]) -> Error {
    Error::new(
        ErrorCode::BadPlan,
        format!("The project's plan is locked, and this differs from it: {}.", some_of(changes, 6)),
        "Undo that, or record an amendment: on the Plan screen, or with `whyso lock PLAN --project DIR --reason TEXT`.",
    )
}

/// A locked project runs nothing but its locked plan, on its locked inputs.
pub(crate) fn require_agreed(store: &Store, plan: &Plan, inputs: &[InputFile]) -> Result<()> {
    let changes = in_force(store)?.map(|lock| lock.entry.terms.changes(plan, inputs)).transpose()?.unwrap_or_default();
    if changes.is_empty() { Ok(()) } else { Err(refusal(&changes)) }
}

/// The entry that a run was begun under, or else the first that fixes just its plan and inputs.
pub(crate) fn behind(store: &Store, run: &Run) -> Result<Option<Dated<Entry>>> {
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
pub(crate) fn began_before(store: &Store, run: &Run, entry: &Dated<Entry>) -> Result<bool> {
    let is_dated_earlier =
        store.run_marks()?.iter().any(|mark| i64::from(mark.number) == run.id && mark.started < entry.date);
    Ok(is_dated_earlier || (run.lock.is_none() && entry.entry.after_results))
}

pub(crate) fn view(store: &Store, draft: &Plan) -> Result<Option<LockView>> {
    let entries = entries(store)?;
    let Some(last) = entries.last() else { return Ok(None) };
    let pending = plan_changes(&last.entry.terms.plan()?, draft)?;
    Ok(Some(LockView { entries: entries.iter().map(Dated::amendment).collect(), pending }))
}

/// Reads and checks all input, as an audit would, and touches nothing.
fn look(
    project: Option<&Path>,
    plan: &Plan,
    progress: &dyn Progress,
) -> Result<(Terms, Option<Dated<Entry>>, Prospect)> {
    let kinds = planned(plan)?;
    let store = project.filter(|folder| Store::exists(folder)).map(Store::open).transpose()?;
    let inputs = read_inputs(project, plan, progress)?;
    store.iter().try_for_each(|store| super::require_counted(store, plan, &inputs.files))?;
    let sample = sample_size::before_running(plan, &kinds, &inputs, store.as_ref(), progress)?;
    let lock = store.as_ref().map(in_force).transpose()?.flatten();
    let changes = lock.as_ref().map(|lock| lock.entry.terms.changes(plan, &inputs.files)).transpose()?;
    let terms = Terms::new(plan, &inputs.files)?;
    let version = Fingerprint::new("prospect").with_json(&(&terms, lock.as_ref().map(|lock| &lock.hash))).finish();
    Ok((terms, lock, Prospect { version, changes: changes.unwrap_or_default(), sample }))
}

pub(crate) fn prospect(project: Option<&Path>, plan: &Plan) -> Result<Prospect> {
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
pub(crate) fn lock(
    folder: &Path,
    file: Option<&Path>,
    seen: Option<String>,
    by: Option<String>,
    reason: Option<String>,
    progress: &dyn Progress,
) -> Result<JobEnd> {
    crate::shards::refuse_shard_folder(folder)?;
    let plan = file.map_or_else(|| Store::open(folder)?.draft(), Plan::read)?;
    let [by, reason] = [by, reason].map(|text| text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()));
    let (terms, earlier, Prospect { version, changes, sample }) = look(Some(folder), &plan, progress)?;
    if file.is_none() && seen != Some(version) {
        return Err(crate::projects::stale("The plan or one of its files has"));
    }
    match &earlier {
        Some(lock) if changes.is_empty() => {
            return Ok(JobEnd::Locked { amendment: lock.amendment(), is_new: false, sample });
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
    Ok(JobEnd::Locked { amendment: entries(&store)?[number].amendment(), is_new: true, sample })
}
