//! The judges that a project can use, and the narrators tuned in it.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use whyso_core::Result;

use super::{Recollection, label, standing, trained, trained::Trained};
use crate::{
    api::{Card, JudgeView, JudgesView, Learner, TuningView},
    checks::cast::{Cast, built_in_judges, judge_names},
    plan::Plan,
    store::Store,
    studies::revoked_judge,
    training,
    words::count,
};

pub(crate) fn list(store: &Store) -> Result<JudgesView> {
    let (plan, project) = (store.draft()?, store.folder());
    let (judges_folder, narrators_folder) = (project.join("judges"), project.join("narrators"));
    let cast = Cast::of(&plan, Arc::default(), Arc::new(Recollection::default()), Arc::default())?;
    let mut names = judge_names(&plan);
    let planned = plan.faithfulness.iter().flat_map(|settings| settings.judges()).cloned();
    let kept = folders_in(&judges_folder).into_iter().filter(|folder| !matches!(Trained::open(folder), Ok(None)));
    for name in planned.chain(kept.map(|folder| folder.to_string_lossy().into_owned())) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    let revoked = store.revoked_handouts()?;
    let view = |name: String| {
        let (trained, fault) = trained(&plan, &name).map_or_else(|error| (None, Some(error)), |found| (found, None));
        let fault = fault.or_else(|| store.require_calibrations().err());
        let fault = fault.or_else(|| trained.as_ref().and_then(|_| revoked_judge(&revoked, Path::new(&name))));
        let mut standing = standing(&cast, &name, trained.as_ref());
        if fault.is_none() {
            standing.add_kept(store)?;
        }
        Ok(JudgeView {
            label: label(&name),
            description: describe(&plan, &name, trained.as_ref()),
            calibrations: standing.calibrations,
            fault: fault.map(|error| error.to_string()),
            name,
        })
    };
    let tuning = |folder: PathBuf| Some(TuningView { tuning: training::read_tuning(&folder)?, folder });
    Ok(JudgesView {
        judges: names.into_iter().map(view).collect::<Result<_>>()?,
        tunable: store.latest_run()?.map(|run| training::tunable(&run.plan)).unwrap_or_default(),
        tunings: folders_in(&narrators_folder).into_iter().filter_map(tuning).collect(),
        judges_folder,
        narrators_folder,
    })
}

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut folders: Vec<PathBuf> = shown.map(|entry| entry.path()).collect();
    folders.sort();
    folders
}

fn describe(plan: &Plan, name: &str, trained: Option<&Trained>) -> String {
    if let Some(trained) = trained {
        return trained.cards().map(Card::describe).collect::<Vec<_>>().join(" ");
    }
    let built_in = built_in_judges().into_iter().find(|choice| choice.name == name).map(|choice| choice.description);
    let llm = || plan.llm.get(name).map(|llm| format!("The language model {} at {}.", llm.model, llm.host()));
    built_in.or_else(llm).unwrap_or_default()
}

impl Card {
    pub fn describe(&self) -> String {
        let base = self.base.as_deref().unwrap_or_default();
        let model = match self.learner {
            Learner::FineTuned => format!("{base}, fine-tuned"),
            Learner::Frozen => format!("a logistic head on {base}, fitted"),
            Learner::TfIdf => "a logistic head on TF-IDF, fitted".into(),
        };
        let made = (self.rule_pairs > 0).then(|| format!(" and {} examples labelled by rule", count(self.rule_pairs)));
        let (task, rows) = (self.held_out.task.noun(), count(self.training_rows));
        format!("For {task}: {model} on {rows} of people's labels{}.", made.unwrap_or_default())
    }
}
