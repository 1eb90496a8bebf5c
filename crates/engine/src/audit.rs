//! Runs or resumes a plan in a project.

use std::path::Path;

use whyso_core::{Error, ErrorCode, Progress, Result};

use crate::{
    api::JobEnd,
    checks::{self, Setting},
    inputs::{Inputs, changed_files},
    jobs::Running,
    plan::Plan,
    projects::check_states,
    runner::Runner,
    store::Store,
    words::count,
};

/// `plan` has absolute paths.
pub(crate) fn audit(folder: &Path, plan: &Plan, job: &Running) -> Result<JobEnd> {
    plan.validate()?;
    let kinds: Vec<_> = checks::KINDS.iter().filter(|kind| (kind.is_planned)(plan)).collect();
    if kinds.is_empty() {
        return Err(Error::new(
            ErrorCode::BadPlan,
            "The plan names no check.",
            "Add a [faithfulness] table. It may be empty.",
        ));
    }
    let earlier = Store::exists(folder).then(|| Store::open(folder)?.latest_run()).transpose()?.flatten();
    let inputs = Inputs::read(plan, job)?;
    inputs.summary.notes.iter().chain(&inputs.summary.warnings).for_each(|note| job.note(note));
    let shelf = inputs.shelf(Some(folder));
    let setting = Setting::new(plan, &inputs, shelf.as_ref(), job)?;
    let parts = kinds.iter().map(|kind| (kind.part)(&setting)).collect::<Result<Vec<_>>>()?;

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
    let run = store.begin_run(plan, &inputs.files, &parts)?;
    for (kind, part) in kinds.iter().zip(&run.parts) {
        if part.finished {
            job.note(&format!("The {} check is already finished.", part.check));
            continue;
        }
        if part.done > 0 {
            job.note(&format!(
                "Resuming {}: {} of {} cases are done.",
                part.check,
                count(part.done),
                count(part.total)
            ));
        }
        let runner = Runner {
            store: &store,
            part,
            shelf: shelf.as_ref(),
            seed: inputs.seed,
            workers: rayon::current_num_threads(),
            progress: job,
        };
        (kind.run)(&setting, runner)?;
    }
    Ok(JobEnd::Audited { project: store.folder().into(), checks: check_states(&store.run()?)? })
}
