//! Sets any judge against a file of people's labels.

use std::{path::Path, sync::Arc};

use serde_json::{Value, json};
use whyso_core::{
    CallLog, Catalogue, Error, Grading, Judge, Progress, Result, Seed, Unit,
    words::{count, estimate},
};
use whyso_judges::{Calibration, Task};
use whyso_models::{Clients, MemoryCallLog, films, judge_label, sentence_hash, standing_of, trained_judge};
use whyso_project::{Plan, ProjectCalls, Store, paths};
use whyso_tables::read_items;

use crate::label_file;

/// With a project, calls and the result are kept there, and its plan is the default.
pub fn calibrate(
    path: &Path,
    read: &whyso_tables::ReadOptions,
    task: Task,
    name: &str,
    plan_file: Option<&Path>,
    project: Option<&Path>,
    job: &dyn Progress,
) -> Result<Calibration> {
    let store = project.map(Store::open).transpose()?;
    let plan = plan_file.map(Plan::read).or_else(|| store.as_ref().map(Store::draft)).transpose()?.unwrap_or_default();
    store.iter().try_for_each(|store| whyso_audit::require_counted(store, path))?;
    let (mut labels, trained) = (label_file::read(path, read, task, &plan, job)?, trained_judge(&plan, name)?);
    let catalogue = match task {
        Task::Readability if trained.is_none() => Arc::new(vocabulary(&plan, job)?),
        _ => labels.catalogue.clone(),
    };
    let calls: Arc<dyn CallLog> = match &store {
        Some(store) => Arc::new(ProjectCalls::new(store.folder())),
        None => Arc::new(MemoryCallLog::default()),
    };
    let clients = Clients::of(&plan, catalogue.clone(), calls, job.cancel_flag())?;
    let standing = standing_of(&clients, name, trained.as_ref());
    let judge: Arc<dyn Judge> = match trained {
        Some(trained) => {
            let card = trained.card(task).ok_or_else(|| {
                let message = format!("The judge {} was not trained on {}.", judge_label(name), task.noun());
                Error::unsupported(message, "Train it for that task too, or choose the other task.")
            })?;
            let all = labels.rows.len();
            labels.rows.retain(|row| !card.seen.contains(&sentence_hash(&row.text)));
            match all - labels.rows.len() {
                0 => {}
                seen if seen < all => {
                    job.note(&format!("{} rows are left out: the judge learned from their sentences.", count(seen)))
                }
                _ => {
                    let message = "The judge learned from every sentence in this file.";
                    return Err(Error::usage(message, "Give it labels of other sentences."));
                }
            }
            job.step("Loading the judge", 0, 0)?;
            Arc::new(trained.only(task).load(catalogue)?)
        }
        None => clients.judge(name)?,
    };
    if let Some(host) = clients.host(name) {
        job.note(&format!("{host} will be asked about {} labelled rows.", count(labels.rows.len())));
    }

    let seed = Seed::new(plan.seed).child("calibrate");
    let calibration = Calibration::of(judge.as_ref(), &labels, &paths::file_name(path), seed, job)?;
    let by_margin = plan.llm.get(name).is_some_and(|llm| llm.grading == Grading::Margin) && task == Task::Match;
    if let Some((_, judge)) = clients.llm(name).filter(|_| by_margin) {
        let fitted = Calibration::of_margins(&|text, items| judge.readings(text, items), &labels, seed, job)?;
        if let Some((threshold, held_out)) = fitted.threshold.zip(fitted.held_out()) {
            let accuracy = estimate(&held_out.accuracy, Unit::Rate);
            job.note(&format!(
                "The development half suggests `margin_threshold = {threshold:.3}`, which is right on {accuracy} of the held-out half."
            ));
        }
    }
    if let Some(store) = &store {
        standing.keep(store, &calibration, path)?;
    }
    Ok(calibration)
}

/// Labels of readability name no items, but a judge must know the words for them.
fn vocabulary(plan: &Plan, progress: &dyn Progress) -> Result<Catalogue> {
    let Some((table, items)) = plan.recommender.as_ref().and_then(|table| Some((table, table.items.as_ref()?))) else {
        progress.note("No plan names an items file, so the sentences are taken to be about films.");
        return films();
    };
    let (mut catalogue, _) =
        read_items(Path::new(items), &table.read.items).map_err(|error| error.in_table("recommender.read.items"))?;
    catalogue.wording.verb = table.verb.clone().unwrap_or(catalogue.wording.verb);
    catalogue.wording.noun = table.noun.clone().unwrap_or(catalogue.wording.noun);
    Ok(catalogue)
}

/// A calibration as rows with the fields of the findings table, the whole sample first.
pub fn calibration_findings(judge: &str, calibration: &Calibration) -> Vec<Value> {
    let groups = calibration.groups.iter().map(|(name, agreement)| (Some(name), agreement));
    let mut rows = Vec::new();
    for (group, agreement) in [(None, &calibration.agreement)].into_iter().chain(groups) {
        rows.extend(agreement.metrics().map(|(metric, summary)| {
            let counted = summary.estimate.filter(|_| metric != "kappa").map(|share| share * summary.scored as f64);
            json!({
                "check": "calibration", "subject": judge, "metric": metric,
                "estimate": summary.estimate, "low": summary.low, "high": summary.high, "baseline": summary.baseline,
                "scored": summary.scored, "unscored": summary.unscored, "group": group, "reason": summary.reason,
                "task": calibration.task, "count": counted.map(|rows| rows.round() as u64), "threshold": calibration.threshold,
            })
        }));
    }
    rows
}
