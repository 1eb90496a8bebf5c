//! Making, opening and describing projects.

use std::{fs, path::Path};

use whyso_core::{Error, ErrorCode, Result};
use whyso_explainers::{Method, Rule};
use whyso_faithfulness::Settings;

use crate::{
    api::{CheckState, Choice, Home, PlanChoices, ProjectView, RecentProject},
    checks::{self, cast},
    export,
    guard::Guard,
    jobs::Jobs,
    paths,
    plan::{Plan, RecommenderPlan},
    recent,
    store::{Run, Store},
};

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

pub(crate) fn is_empty_or_missing(folder: &Path) -> bool {
    fs::read_dir(folder).map_or(!folder.exists(), |mut entries| entries.next().is_none())
}

pub(crate) fn create(folder: &Path, plan: Plan) -> Result<Store> {
    plan.validate()?;
    if !is_empty_or_missing(folder) {
        let what = if Store::exists(folder) { "already holds a project" } else { "is not an empty folder" };
        return Err(Error::new(
            ErrorCode::Usage,
            format!("{} {what}.", folder.display()),
            "Choose another name or folder.",
        ));
    }
    Guard::default().allow(folder)?;
    let store = Store::open_or_create(folder)?;
    store.save_draft(&plan.resolved(store.folder()))?;
    Ok(store)
}

/// For a request that names another version than the project's.
pub(crate) fn stale(what: &str) -> Error {
    Error::new(
        ErrorCode::Busy,
        format!("{what} changed since this window showed it, so nothing was done."),
        "Look over the plan as it is now, and try again.",
    )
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
    Ok(ProjectView {
        path: folder.into(),
        name: paths::file_name(folder),
        simulated: shown.is_simulated(),
        plan_version: plan.version(),
        plan_toml: plan.clone().relative_to(folder).to_short_toml()?,
        plan_changed: *shown != plan,
        lock: crate::record::lock::view(store, &plan)?,
        run: run.as_ref().map(|run| run.id as u32),
        is_earlier_run: store.shows_earlier_run(),
        checks: run.as_ref().map(check_states).transpose()?.unwrap_or_default(),
        tables: run.as_ref().map(export::tables).unwrap_or_default(),
        job: jobs.audit_of(folder),
        plan,
    })
}

pub(crate) fn check_states(run: &Run) -> Result<Vec<CheckState>> {
    let state = |part: &crate::store::Part| {
        let title = checks::kind(&part.check)?.title.into();
        Ok(CheckState { check: part.check.clone(), title, done: part.done, total: part.total, finished: part.finished })
    };
    run.parts.iter().map(state).collect()
}

pub(crate) fn plan_choices() -> PlanChoices {
    PlanChoices {
        blank: Plan {
            recommender: Some(RecommenderPlan::default()),
            faithfulness: Some(Settings::default()),
            ..Plan::default()
        },
        blank_llm: Default::default(),
        blank_narrator: Default::default(),
        blank_stability: Default::default(),
        recourse: checks::recourse::choices(),
        concepts: checks::concepts::choices(),
        dialogue: checks::dialogue::choices(),
        noise_kinds: whyso_stability::Kind::ALL.map(|kind| Choice::new(kind.name(), kind.description())).into(),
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
        narrators: cast::built_in_narrators(),
        judges: cast::built_in_judges(),
        metrics: checks::KINDS.iter().map(crate::record::verdicts::metrics_of).collect(),
    }
}
