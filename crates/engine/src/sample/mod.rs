//! The sample project: real films, simulated viewers, and narrators with planted faults. It needs
//! no network, and its figures are computed like any others.

mod raters;
mod viewers;

use std::{fs, path::Path};

use whyso_audit::{Audited, audit, checks};
use whyso_check_faithfulness::FaithfulnessPlan;
use whyso_core::{Error, Progress, Result, Seed};
use whyso_models::FILMS;
use whyso_project::{Guard, Plan, Store, is_empty_or_missing, paths, write_once};
use whyso_tables::{ReadOptions, read_items};

const PLAN: &str = include_str!("../../../../assets/sample/plan.toml");

/// Builds the sample in an empty folder, or goes on with the one that is there.
pub(crate) fn demo(folder: &Path, job: &dyn Progress) -> Result<Audited> {
    let (films, ratings, plan) =
        (folder.join("films.csv"), folder.join("simulated-ratings.csv"), folder.join("plan.toml"));
    let begun = fs::read(&plan).is_ok_and(|text| text.starts_with(PLAN.lines().next().unwrap_or(PLAN).as_bytes()));
    if !begun && !is_empty_or_missing(folder) {
        let message = format!("{} already holds other files.", folder.display());
        return Err(Error::usage(message, "Name a new or empty folder for the sample."));
    }
    Guard::default().allow(folder)?;
    job.step("Simulating viewers", 0, 0)?;
    paths::make_folder(folder)?;
    let text = checks().fold(PLAN.to_owned(), |text, check| text + "\n" + check.kind().sample);
    write_once(&plan, || Ok(text.clone()))?;
    write_once(&films, || Ok(FILMS.into()))?;
    write_once(&ratings, || Ok(viewers::ratings_csv(&read_items(&films, &ReadOptions::default())?.0, Seed::new(0))))?;
    let whole = Plan::parse(&text, "the sample's plan")?.resolved(folder);
    checks().filter(|check| !check.kind().sample.is_empty()).try_for_each(|check| check.write_sample(&whole))?;
    // Someone who has changed the sample's plan in the window finds it as they left it.
    let store = Store::exists(folder).then(|| Store::open(folder)).transpose()?;
    let run = store.as_ref().map(Store::latest_run).transpose()?.flatten();
    match run {
        Some(run) if run.parts.iter().all(|part| part.finished) => whyso_audit::audited(&Store::open(folder)?),
        run => {
            let (own, plan) = (Plan::read(&plan)?, run.map(|run| run.plan));
            let draft = store.as_ref().filter(|_| plan.is_some()).map(Store::draft).transpose()?;
            let end = audit(folder, plan.as_ref().unwrap_or(&own), job);
            // Going on with its run must not undo the edits that were saved since.
            if let Some(((store, draft), plan)) = store.as_ref().zip(draft).zip(plan.as_ref()) {
                store.replace_draft(&plan.version(), &draft)?;
            }
            let end = end?;
            if plan.is_none_or(|plan| plan.checks.get::<FaithfulnessPlan>() == own.checks.get()) {
                job.step("Simulating raters", 0, 0)?;
                raters::study(folder)?;
            }
            Ok(end)
        }
    }
}
