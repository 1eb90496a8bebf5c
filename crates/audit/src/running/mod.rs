//! Runs or resumes a plan in a project.

mod admission;
mod costs;
mod locking;
mod preflight;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Progress, Result, words::count};
use whyso_models::{Doubts, vet_model};
use whyso_project::{
    Card, NewPart, Part, Plan, Run, Shard, SharedCache, Store, changed_files, refuse_shard_folder, require_only_model,
    work_id,
};

use self::{
    admission::{admit, annotate},
    costs::costs,
};
pub use self::{
    costs::{ServerCost, estimate_cost},
    locking::{Locked, Prospect, lock_plan, prospect},
    preflight::{Preflight, preflight},
};
use crate::check::{Loaded, Population, Runner, Setting, Work, kind};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, serde::Deserialize, TS)]
pub struct CheckState {
    pub check: String,
    pub title: String,
    /// Cases stored, of those planned.
    pub done: usize,
    pub total: usize,
    pub finished: bool,
}

/// How a finished audit ends.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Audited {
    pub project: PathBuf,
    pub checks: Vec<CheckState>,
    /// Of the run with its results.
    pub fingerprint: Option<String>,
}

/// The work that a plan asks for.
pub(crate) struct Survey {
    /// See [`work_id`].
    pub work: String,
    pub parts: Vec<NewPart>,
}

impl Survey {
    fn of(loaded: &Loaded, setting: &Setting<'_>, job: &dyn Progress) -> Result<Self> {
        loaded.notes().for_each(|note| job.note(note));
        let part = |work: &dyn Work| {
            let part = work.part(setting)?;
            Ok(NewPart { fingerprint: loaded.inputs.filed_as(part.fingerprint, work.files()), ..part })
        };
        let parts = loaded.works.iter().map(|(_, work)| part(work.as_ref())).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            work: work_id(setting.plan, &loaded.inputs.files, parts.iter().map(|part| &part.fingerprint)),
            parts,
        })
    }
}

/// Accepts or refuses a plan as [`audit`] would, and runs nothing.
pub(crate) fn survey(plan: &Plan, project: Option<&Path>, job: &dyn Progress) -> Result<Survey> {
    let loaded = admit(project, plan, job)?;
    if let Some(folder) = project.filter(|folder| Store::exists(folder)) {
        require_only_model(&Store::open(folder)?, &loaded.inputs.files)?;
    }
    let setting = Setting::new(plan, &loaded.inputs, Path::new(""), job)?;
    let survey = Survey::of(&loaded, &setting, job)?;
    costs(&setting, loaded.works.iter().map(|(_, work)| work.as_ref()))?
        .iter()
        .for_each(|cost| job.note(&cost.sentence));
    Ok(survey)
}

pub fn audited(store: &Store) -> Result<Audited> {
    let run = store.run()?;
    run.parts.iter().try_for_each(|part| store.require_sealed(part))?;
    let fingerprint = store.run_fingerprint(&run)?;
    Ok(Audited { project: store.folder().into(), checks: check_states(&run)?, fingerprint })
}

/// `plan` has absolute paths.
pub fn audit(folder: &Path, plan: &Plan, job: &dyn Progress) -> Result<Audited> {
    audited(&observe(folder, plan, None, job)?)
}

/// With a shard, only its cases are observed, and nothing is summed up.
pub fn observe(folder: &Path, plan: &Plan, shard: Option<Shard>, job: &dyn Progress) -> Result<Store> {
    shard.map_or_else(|| refuse_shard_folder(folder), |shard| Card::vet(folder, shard))?;
    let before = Store::exists(folder).then(|| Store::open(folder)).transpose()?;
    let earlier = before.as_ref().map(Store::latest_run).transpose()?.flatten();
    let draft = before.as_ref().map(Store::draft).transpose()?.unwrap_or_default();
    let mut loaded = admit(Some(folder), plan, job)?;
    before.map(|store| loaded.inputs.recognise(&store)).transpose()?;
    let inputs = &loaded.inputs;
    let rationed = shard.map(|shard| shard.rationed(plan));
    let setting = Setting::new(rationed.as_ref().unwrap_or(plan), inputs, folder, job)?;
    let Survey { work, mut parts } = Survey::of(&loaded, &setting, job)?;
    let is_finished = |new: &NewPart| {
        earlier.iter().flat_map(|run| &run.parts).any(|part| part.finished && part.fingerprint == new.fingerprint)
    };
    let vets = !parts.iter().all(is_finished) && shard.is_none_or(Shard::is_first);
    let doubts = if vets { vet_model(inputs, job)? } else { Doubts::default() };
    annotate(&mut parts, plan, &loaded, &doubts, job)?;
    for name in plan.unused_narrators() {
        job.note(&format!("No check names [narrator.{name}], so it is not audited. Add \"{name}\" to `narrators`."));
    }

    // All input has been accepted; only now is the project touched.
    let store = Store::open_or_create(folder)?;
    let _lock = store.lock()?;
    let changed = earlier.map(|run| changed_files(&run.inputs, &inputs.files)).unwrap_or_default();
    if !changed.is_empty() {
        job.note(&format!(
            "{} changed since the last run, so its cases are not reused. They stay in the project.",
            changed.join(" and ")
        ));
    }

    let card = shard.map(|shard| Card::claim(folder, shard, work)).transpose()?;
    SharedCache::beside(folder).map(|shared_cache| shared_cache.take_calls(&store)).transpose()?;
    let run = store.begin_run(plan, &inputs.files, &parts)?;
    // An edit that was saved while the inputs were being read stays the plan to run next.
    store.replace_draft(&draft.version(), plan)?;
    let unfinished: Vec<_> = loaded.works.iter().zip(&run.parts).filter(|(_, part)| !part.finished).collect();
    if unfinished.is_empty() {
        job.note("The audit is already finished.");
    }
    costs(&setting, unfinished.iter().map(|((_, work), _)| work.as_ref()))?
        .iter()
        .for_each(|cost| job.note(&cost.sentence));
    let run_parts = || {
        unfinished.into_iter().try_for_each(|((kind, work), part)| {
            if part.done > 0 && shard.is_none() {
                job.note(&format!(
                    "Resuming {}: {} of {} cases are done.",
                    part.check,
                    count(part.done),
                    count(part.total)
                ));
            }
            let (cache, workers) = (setting.cache.as_ref(), setting.clients.workers());
            let served = inputs.served().filter(|_| kind.population == Population::Users || work.asks_recommender());
            work.run(
                &setting,
                Runner { store: &store, part, cache, seed: inputs.seed, workers, shard, served, progress: job },
            )
        })
    };
    let ended = match card {
        Some(card) => card.kept_during(folder, run_parts),
        None => run_parts(),
    };
    setting.clients.notes().iter().for_each(|note| job.note(note));
    let spent = setting.clients.budget.spent();
    if spent.calls + spent.cached > 0 {
        let [calls, prompt, reply, cached] =
            [spent.calls, spent.prompt_tokens, spent.reply_tokens, spent.cached].map(|number| count(number as usize));
        job.note(&format!(
            "Made {calls} calls, with {prompt} prompt and {reply} reply tokens, and reused {cached} stored replies."
        ));
    }
    ended.map(|()| store)
}

pub fn check_states(run: &Run) -> Result<Vec<CheckState>> {
    let state = |part: &Part| {
        let title = kind(&part.check)?.title.into();
        Ok(CheckState { check: part.check.clone(), title, done: part.done, total: part.total, finished: part.finished })
    };
    run.parts.iter().map(state).collect()
}
