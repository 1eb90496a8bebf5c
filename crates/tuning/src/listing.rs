//! The judges that a project can use.

use std::{path::Path, sync::Arc};

use serde::Serialize;
use ts_rs::TS;
use whyso_audit::revoked_judge;
use whyso_core::Result;
use whyso_judges::Calibration;
use whyso_models::{
    Clients, JudgeCard, MemoryCallLog, Trained, built_in_judges, judge_label, standing_of, trained_judge,
};
use whyso_project::{CheckPlan, Plan, Store, paths};

#[derive(Clone, Debug, Serialize, TS)]
pub struct JudgeView {
    /// What a plan calls it: a name, or the path of a folder.
    pub name: String,
    /// What findings call it.
    pub label: String,
    pub description: String,
    /// At most one for each task.
    pub calibrations: Vec<Calibration>,
    /// Why it cannot be used, if it cannot.
    pub fault: Option<String>,
}

/// `judges_folder` holds those that were trained in the project.
pub fn list_judges(store: &Store, judges_folder: &Path) -> Result<Vec<JudgeView>> {
    let plan = store.draft()?;
    let clients = Clients::of(&plan, Arc::default(), Arc::new(MemoryCallLog::default()), Arc::default())?;
    let mut names = plan.judge_names();
    let planned = plan.checks.tables().flat_map(CheckPlan::judges);
    let kept = paths::folders_in(judges_folder).into_iter().filter(|folder| !matches!(Trained::open(folder), Ok(None)));
    for name in planned.chain(kept.map(|folder| folder.to_string_lossy().into_owned())) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let revoked = store.revoked_handouts()?;
    let view = |name: String| {
        let (trained, fault) =
            trained_judge(&plan, &name).map_or_else(|error| (None, Some(error)), |found| (found, None));
        let fault = fault.or_else(|| store.require_calibrations().err());
        let fault = fault.or_else(|| trained.as_ref().and_then(|_| revoked_judge(&revoked, Path::new(&name))));
        let mut standing = standing_of(&clients, &name, trained.as_ref());
        if fault.is_none() {
            standing.add_kept(store)?;
        }
        Ok(JudgeView {
            label: judge_label(&name),
            description: describe(&plan, &name, trained.as_ref()),
            calibrations: standing.calibrations,
            fault: fault.map(|error| error.to_string()),
            name,
        })
    };
    names.into_iter().map(view).collect()
}

fn describe(plan: &Plan, name: &str, trained: Option<&Trained>) -> String {
    if let Some(trained) = trained {
        return trained.cards().map(JudgeCard::describe).collect::<Vec<_>>().join(" ");
    }
    let built_in = built_in_judges().into_iter().find(|choice| choice.name == name).map(|choice| choice.description);
    let llm = || plan.llm.get(name).map(|llm| format!("The language model {} at {}.", llm.model, llm.host()));
    built_in.or_else(llm).unwrap_or_default()
}
