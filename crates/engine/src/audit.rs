//! Runs or resumes a plan in a project.

use std::{path::Path, sync::Arc};

use whyso_core::{Error, ErrorCode, Progress, Result, Silent};

use crate::{
    api::{JobEnd, ServerCost},
    checks::{self, Kind, Setting},
    inputs::{Inputs, changed_files, require_only_model},
    jobs::Running,
    plan::Plan,
    preflight::{Doubts, vet_model},
    projects::check_states,
    record::{self, population::Population},
    runner::Runner,
    servers::costs,
    shards::{Card, Commons, Shard, refuse_shard_folder, work_id},
    store::{NewPart, Store},
    words::count,
};

pub(crate) fn planned(plan: &Plan) -> Result<Vec<&'static Kind>> {
    plan.validate()?;
    let kinds: Vec<_> = checks::KINDS.iter().filter(|kind| (kind.is_planned)(plan)).collect();
    if kinds.is_empty() {
        return Err(Error::new(
            ErrorCode::BadPlan,
            "The plan names no check.",
            "Add one on the Plan screen, or in a file as a table such as [faithfulness], which may be empty.",
        ));
    }
    Ok(kinds)
}

/// What running the plan afresh would ask of each server. No language model is called.
pub(crate) fn estimate(plan: &Plan) -> Result<Vec<ServerCost>> {
    let kinds = planned(plan)?;
    let inputs = Inputs::read(plan, &Silent)?;
    costs(&Setting::new(plan, &inputs, Path::new(""), &Silent, Arc::default())?, &kinds)
}

/// The work that a plan asks for.
pub(crate) struct Survey {
    /// See [`work_id`].
    pub work: String,
    pub parts: Vec<NewPart>,
}

/// Accepts or refuses a plan as [`audit`] would, and runs nothing.
pub(crate) fn survey(plan: &Plan, project: Option<&Path>, job: &Running) -> Result<Survey> {
    let kinds = planned(plan)?;
    let inputs = record::admit(project, plan, job)?;
    if let Some(folder) = project.filter(|folder| Store::exists(folder)) {
        require_only_model(&Store::open(folder)?, &inputs.files)?;
    }
    inputs.notes().for_each(|note| job.note(note));
    let setting = Setting::new(plan, &inputs, Path::new(""), job, job.cancelled.clone())?;
    let parts = kinds.iter().map(|kind| (kind.part)(&setting)).collect::<Result<Vec<_>>>()?;
    costs(&setting, &kinds)?.iter().for_each(|cost| job.note(&cost.sentence));
    let work = work_id(plan, &inputs.files, parts.iter().map(|part| &part.fingerprint));
    Ok(Survey { work, parts })
}

pub(crate) fn audited(store: &Store) -> Result<JobEnd> {
    let run = store.run()?;
    run.parts.iter().try_for_each(|part| store.require_sealed(part))?;
    let fingerprint = store.run_fingerprint(&run)?;
    Ok(JobEnd::Audited { project: store.folder().into(), checks: check_states(&run)?, fingerprint })
}

/// `plan` has absolute paths.
pub(crate) fn audit(folder: &Path, plan: &Plan, job: &Running) -> Result<JobEnd> {
    audit_shard(folder, plan, None, job)
}

/// With a shard, only its cases are observed, and nothing is summed up.
pub(crate) fn audit_shard(folder: &Path, plan: &Plan, shard: Option<Shard>, job: &Running) -> Result<JobEnd> {
    let kinds = planned(plan)?;
    shard.map_or_else(|| refuse_shard_folder(folder), |shard| Card::vet(folder, shard))?;
    let earlier = Store::exists(folder).then(|| Store::open(folder)?.latest_run()).transpose()?.flatten();
    let draft = Store::exists(folder).then(|| Store::open(folder)?.draft()).transpose()?.unwrap_or_default();
    let mut inputs = record::admit(Some(folder), plan, job)?;
    Store::exists(folder).then(|| inputs.recognise(&Store::open(folder)?)).transpose()?;
    inputs.notes().for_each(|note| job.note(note));
    let rationed = shard.map(|shard| shard.rationed(plan));
    let setting = Setting::new(rationed.as_ref().unwrap_or(plan), &inputs, folder, job, job.cancelled.clone())?;
    let mut parts = kinds.iter().map(|kind| (kind.part)(&setting)).collect::<Result<Vec<_>>>()?;
    let is_finished = |new: &NewPart| {
        earlier.iter().flat_map(|run| &run.parts).any(|part| part.finished && part.fingerprint == new.fingerprint)
    };
    let vets = !parts.iter().all(is_finished) && shard.is_none_or(Shard::is_first);
    let doubts = if vets { vet_model(&inputs, job)? } else { Doubts::default() };
    record::annotate(&mut parts, plan, &inputs, &doubts, job)?;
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
    let work = || work_id(plan, &inputs.files, parts.iter().map(|part| &part.fingerprint));
    let card = shard.map(|shard| Card::claim(folder, shard, work())).transpose()?;
    Commons::beside(folder).map(|commons| commons.take_calls(&store)).transpose()?;
    let run = store.begin_run(plan, &inputs.files, &parts)?;
    // An edit that was saved while the inputs were being read stays the plan to run next.
    store.replace_draft(&draft.version(), plan)?;
    let unfinished: Vec<_> = kinds.iter().zip(&run.parts).filter(|(_, part)| !part.finished).collect();
    if unfinished.is_empty() {
        job.note("The audit is already finished.");
    }
    costs(&setting, &unfinished.iter().map(|&(&kind, _)| kind).collect::<Vec<_>>())?
        .iter()
        .for_each(|cost| job.note(&cost.sentence));
    let run_parts = || {
        unfinished.into_iter().try_for_each(|(kind, part)| {
            if part.done > 0 && shard.is_none() {
                job.note(&format!(
                    "Resuming {}: {} of {} cases are done.",
                    part.check,
                    count(part.done),
                    count(part.total)
                ));
            }
            let (shelf, workers) = (setting.shelf.as_ref(), setting.cast.workers());
            let served = inputs.served().filter(|_| kind.population == Population::Users);
            (kind.run)(
                &setting,
                Runner { store: &store, part, shelf, seed: inputs.seed, workers, shard, served, progress: job },
            )
        })
    };
    let ended = match card {
        Some(card) => card.kept_during(folder, run_parts),
        None => run_parts(),
    };
    setting.cast.notes().iter().for_each(|note| job.note(note));
    let spent = setting.cast.budget.spent();
    if spent.calls + spent.cached > 0 {
        let [calls, prompt, reply, cached] =
            [spent.calls, spent.prompt_tokens, spent.reply_tokens, spent.cached].map(|number| count(number as usize));
        job.note(&format!(
            "Made {calls} calls, with {prompt} prompt and {reply} reply tokens, and reused {cached} stored replies."
        ));
    }
    ended?;
    shard.map_or_else(|| audited(&store), |_| Ok(JobEnd::Written { files: vec![store.folder().into()] }))
}
