//! Making, opening and describing projects.

use std::path::{Path, PathBuf};

use serde::Serialize;
use ts_rs::TS;
use whyso_audit::{Check, CheckMetrics, CheckState, check_states};
use whyso_check_faithfulness::{FaithfulnessPlan, TuningView, tunable, tunings};
use whyso_core::{Choice, Error, Result};
use whyso_explainers::{Method, Rule};
use whyso_http::LlmSettings;
use whyso_project::{
    CheckPlans, Guard, NarratorPlan, Plan, RecommenderPlan, Store, is_empty_or_missing, lock, paths, stale,
};
use whyso_tuning::JudgeView;

use crate::{
    jobs::{Job, Jobs},
    recent,
};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Home {
    pub version: String,
    /// Latest first.
    pub recent: Vec<RecentProject>,
    /// Where new projects go unless the user says otherwise.
    pub projects_folder: PathBuf,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RecentProject {
    pub path: PathBuf,
    pub name: String,
    /// False once its folder has been moved or deleted.
    pub exists: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ProjectView {
    pub path: PathBuf,
    pub name: String,
    /// The people in the data are simulated, which must be said wherever they show.
    pub simulated: bool,
    /// The plan to run next, with absolute paths.
    pub plan: Plan,
    /// What a request names to say that it means this plan.
    pub plan_version: String,
    /// The plan as a file would hold it.
    pub plan_toml: String,
    /// The findings come from an earlier plan than this one.
    pub plan_changed: bool,
    pub lock: Option<lock::LockView>,
    /// The number of the run that is shown, and whether that was asked for in place of the latest.
    pub run: Option<u32>,
    pub is_earlier_run: bool,
    /// The checks of the latest run. Empty before the first.
    pub checks: Vec<CheckState>,
    /// Those of the run that running the plan would go on with, even if it has no case yet. Else empty.
    pub stopped: Vec<CheckState>,
    /// The tables that can be exported.
    pub tables: Vec<String>,
    /// The audit now running here, if any.
    pub job: Option<Job>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PlanChoices {
    /// A plan with every default filled in, and no files.
    pub blank: Plan,
    /// A language model and a narrator with every default filled in.
    pub blank_llm: LlmSettings,
    pub blank_narrator: NarratorPlan,
    /// What each check's form offers, by its name.
    #[serde(flatten)]
    #[ts(skip)]
    pub checks: serde_json::Map<String, serde_json::Value>,
    /// Built-in recommenders. A model may also be an ONNX file or a URL.
    pub models: Vec<Choice>,
    pub methods: Vec<Choice>,
    pub rules: Vec<Choice>,
    pub narrators: Vec<Choice>,
    pub judges: Vec<Choice>,
    /// What a threshold can be set on.
    pub metrics: Vec<CheckMetrics>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct JudgesView {
    pub judges: Vec<JudgeView>,
    /// The language models whose narratives the latest run holds, which can be tuned.
    pub tunable: Vec<String>,
    pub tunings: Vec<TuningView>,
    /// Where the project keeps the judges and narrators trained in the window.
    pub judges_folder: PathBuf,
    pub narrators_folder: PathBuf,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FoundCase {
    pub check: String,
    pub case: String,
    pub title: String,
}

pub(crate) fn home() -> Home {
    let recent = recent::list().into_iter().map(|path| RecentProject {
        name: paths::file_name(&path),
        exists: Store::exists(&path),
        path,
    });
    Home {
        version: env!("CARGO_PKG_VERSION").into(),
        recent: recent.collect(),
        projects_folder: paths::projects_folder(),
    }
}

pub(crate) fn create(folder: &Path, plan: Plan) -> Result<Store> {
    plan.validate()?;
    if !is_empty_or_missing(folder) {
        let what = if Store::exists(folder) { "already holds a project" } else { "is not an empty folder" };
        return Err(Error::usage(format!("{} {what}.", folder.display()), "Choose another name or folder."));
    }
    Guard::default().allow(folder)?;
    let store = Store::open_or_create(folder)?;
    store.save_draft(&plan.resolved(store.folder()))?;
    Ok(store)
}

pub(crate) fn plan_as_seen(store: &Store, seen: &str) -> Result<Plan> {
    Some(store.draft()?).filter(|plan| plan.version() == seen).ok_or_else(|| stale("The plan has"))
}

pub(crate) fn save_plan(store: &Store, plan: Plan, seen: &str) -> Result<()> {
    plan.validate()?;
    if store.replace_draft(seen, &plan.resolved(store.folder()))? { Ok(()) } else { Err(stale("The plan has")) }
}

pub(crate) fn write_plan(store: &Store, seen: &str, path: &Path) -> Result<()> {
    let path = paths::absolute(path);
    let plan = plan_as_seen(store, seen)?.relative_to(path.parent().unwrap_or(&path));
    Guard::of(store)?.replacing(Plan::is_as_written).write_bytes(&path, plan.to_short_toml()?.as_bytes())
}

pub(crate) fn view(store: &Store, jobs: &Jobs) -> Result<ProjectView> {
    let (folder, plan, run) = (store.folder(), store.draft()?, store.latest_run()?);
    recent::remember(folder);
    let shown = run.as_ref().map_or(&plan, |run| &run.plan);
    let stopped = store.newest_run()?.filter(|run| run.plan == plan && run.parts.iter().any(|part| !part.finished));
    Ok(ProjectView {
        path: folder.into(),
        name: paths::file_name(folder),
        simulated: shown.is_simulated(),
        plan_version: plan.version(),
        plan_toml: plan.clone().relative_to(folder).to_short_toml()?,
        plan_changed: *shown != plan,
        lock: lock::view(store, &plan)?,
        run: run.as_ref().map(|run| run.id as u32),
        is_earlier_run: store.shows_earlier_run(),
        checks: run.as_ref().map(check_states).transpose()?.unwrap_or_default(),
        stopped: stopped.as_ref().map(check_states).transpose()?.unwrap_or_default(),
        tables: run.as_ref().map(whyso_audit::table_names).unwrap_or_default(),
        job: jobs.audit_of(folder),
        plan,
    })
}

/// Every case with just that id is given, whatever the limit.
pub(crate) fn find_cases(store: &Store, id: &str, limit: usize) -> Result<Vec<FoundCase>> {
    let mut found = Vec::new();
    for part in store.latest_run()?.iter().flat_map(|run| &run.parts) {
        let own = store.cases_called(part, id, limit)?.into_iter();
        found.extend(own.map(|(case, title)| FoundCase { check: part.check.clone(), case, title }));
    }
    found.sort_by_key(|one| one.case.len());
    found.truncate(found.iter().filter(|one| one.case.len() == id.len()).count().max(limit));
    Ok(found)
}

pub(crate) fn plan_choices() -> PlanChoices {
    PlanChoices {
        blank: Plan {
            recommender: Some(RecommenderPlan::default()),
            checks: CheckPlans::of(FaithfulnessPlan::default()),
            ..Plan::default()
        },
        blank_llm: Default::default(),
        blank_narrator: Default::default(),
        checks: whyso_audit::checks().map(|check| (check.kind().name.into(), check.choices())).collect(),
        models: vec![
            Choice::new("ease", "A linear item-to-item model. It trains in seconds, and its least sets can be proved."),
            Choice::new("item-knn", "Adds up each item's nearest neighbours. Its least sets can be proved too."),
            Choice::new("vae", "The variational autoencoder of the faithfulness paper. It takes longest to train."),
        ],
        methods: Method::ALL.iter().map(|method| Choice::new(method.name(), method.description())).collect(),
        rules: vec![
            Choice::new(Rule::Strict.name(), "The whole original history stays out of the ranking."),
            Choice::new(
                Rule::Paper.name(),
                "Removed items may come back as recommendations, which makes sets smaller.",
            ),
        ],
        narrators: whyso_models::built_in_narrators(),
        judges: whyso_models::built_in_judges(),
        metrics: whyso_audit::checks().map(Check::kind).map(whyso_audit::metrics_of).collect(),
    }
}

pub(crate) fn judges(store: &Store) -> Result<JudgesView> {
    let [judges_folder, narrators_folder] = ["judges", "narrators"].map(|name| store.folder().join(name));
    Ok(JudgesView {
        judges: whyso_tuning::list_judges(store, &judges_folder)?,
        tunable: store.latest_run()?.map(|run| tunable(&run.plan)).unwrap_or_default(),
        tunings: tunings(&narrators_folder),
        judges_folder,
        narrators_folder,
    })
}
