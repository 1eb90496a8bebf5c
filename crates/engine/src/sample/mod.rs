//! The sample project: real films, simulated viewers, and narrators with planted faults. It needs
//! no network, and its figures are computed like any others.

mod applicants;
mod dialogues;
mod raters;
mod viewers;

use std::{fs, path::Path};

use whyso_core::{Error, ErrorCode, Progress, Result, Seed};
use whyso_tables::{ReadOptions, read_items};

use crate::{api::JobEnd, audit::audit, jobs::Running, paths, plan::Plan, projects::is_empty_or_missing, store::Store};

const FILMS: &str = include_str!("../../../../assets/sample/films.csv");
const PLAN: &str = include_str!("../../../../assets/sample/plan.toml");

/// The sample's catalogue, for the words that films are described by.
pub(crate) fn films() -> Result<whyso_core::Catalogue> {
    let folder = tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))?;
    let path = folder.path().join("films.csv");
    paths::write_bytes(&path, FILMS.as_bytes())?;
    Ok(read_items(&path, &ReadOptions::default())?.0)
}

/// Builds the sample in an empty folder, or goes on with the one that is there.
pub(crate) fn demo(folder: &Path, job: &Running) -> Result<JobEnd> {
    let (films, ratings, plan) =
        (folder.join("films.csv"), folder.join("simulated-ratings.csv"), folder.join("plan.toml"));
    let begun = fs::read(&plan).is_ok_and(|text| text.starts_with(PLAN.lines().next().unwrap_or(PLAN).as_bytes()));
    if !begun && !is_empty_or_missing(folder) {
        let message = format!("{} already holds other files.", folder.display());
        return Err(Error::new(ErrorCode::Usage, message, "Name a new or empty folder for the sample."));
    }
    crate::guard::Guard::default().allow(folder)?;
    job.step("Simulating viewers", 0, 0)?;
    paths::make_folder(folder)?;
    let write_once = |path: &Path, text: &dyn Fn() -> Result<String>| {
        if path.exists() { Ok(()) } else { paths::write_bytes(path, text()?.as_bytes()) }
    };
    write_once(&plan, &|| Ok(PLAN.into()))?;
    write_once(&films, &|| Ok(FILMS.into()))?;
    write_once(&ratings, &|| Ok(viewers::ratings_csv(&read_items(&films, &ReadOptions::default())?.0, Seed::new(0))))?;
    if let Some(recourse) = Plan::parse(PLAN, "the sample's plan")?.resolved(folder).recourse {
        write_once(Path::new(&recourse.table), &|| Ok(applicants::table_csv(Seed::new(0))))?;
        let comparisons = || applicants::comparisons_csv(&recourse, Seed::new(0));
        recourse.comparisons.iter().try_for_each(|path| write_once(Path::new(path), &comparisons))?;
    }
    dialogues::write(&Plan::parse(PLAN, "the sample's plan")?.resolved(folder), Seed::new(0))?;

    // Someone who has changed the sample's plan in the window finds it as they left it.
    let store = Store::exists(folder).then(|| Store::open(folder)).transpose()?;
    let run = store.as_ref().map(Store::latest_run).transpose()?.flatten();
    match run {
        Some(run) if run.parts.iter().all(|part| part.finished) => crate::audit::audited(&Store::open(folder)?),
        run => {
            let (own, plan) = (Plan::read(&plan)?, run.map(|run| run.plan));
            let draft = store.as_ref().filter(|_| plan.is_some()).map(Store::draft).transpose()?;
            let end = audit(folder, plan.as_ref().unwrap_or(&own), job);
            // Going on with its run must not undo the edits that were saved since.
            if let Some(((store, draft), plan)) = store.as_ref().zip(draft).zip(plan.as_ref()) {
                store.replace_draft(&plan.version(), &draft)?;
            }
            let end = end?;
            if plan.is_none_or(|plan| plan.faithfulness == own.faithfulness) {
                job.step("Simulating raters", 0, 0)?;
                raters::study(folder)?;
            }
            Ok(end)
        }
    }
}
