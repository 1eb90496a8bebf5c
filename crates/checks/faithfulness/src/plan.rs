//! A plan's `[faithfulness]` table.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Result;
use whyso_faithfulness::Settings;
use whyso_models::{judge_label, narrator_names};
use whyso_project::{CheckPlan, Model, Plan, each_once, known, require, within};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(transparent)]
pub struct FaithfulnessPlan(pub Settings);

impl CheckPlan for FaithfulnessPlan {
    fn validate(&self, plan: &Plan) -> Result<()> {
        let Self(settings) = self;
        if plan.recommender()?.named_model() == Model::None {
            require(
                !settings.narrators.is_empty() && plan.logs().count() == settings.narrators.len(),
                "With no model there are no removal sets, so only logged explanations can be audited.",
                "Name only [narrator.NAME] tables with `explanations` in `narrators`, or give a `model`.",
            )?;
        }
        require(!settings.methods.is_empty(), "`methods` is empty.", "Name at least one, such as \"smallest\".")?;
        each_once("methods", settings.methods.iter().map(|method| method.name()))?;
        within("top_k", settings.top_k, 1, 1000)?;
        within("max_removals", settings.max_removals, 1, 100_000)?;
        each_once("narrators", settings.narrators.iter().map(String::as_str))?;
        settings.narrators.iter().try_for_each(|name| known("narrator", name, &narrator_names(plan)))?;
        each_once("other_judges", labelled(settings).judges().map(String::as_str))?;
        // Any other name is a folder's, and is looked for once the plan's own folder is known.
        let names = plan.judge_names();
        settings.judges().filter(|name| !names.contains(name)).try_for_each(|name| {
            let message = format!("A trained judge's folder can't be called \"{}\".", judge_label(name));
            require(!name.is_empty() && !names.contains(&judge_label(name)), message, "Rename it.")
        })
    }

    fn paths_mut(&mut self, names: &[String]) -> Vec<&mut String> {
        self.0.other_judges.iter_mut().chain([&mut self.0.judge]).filter(|judge| !names.contains(judge)).collect()
    }

    fn judges(&self) -> Vec<String> {
        self.0.judges().cloned().collect()
    }

    fn methods(&self) -> Vec<String> {
        self.0.methods.iter().map(|method| method.name().into()).collect()
    }

    fn subjects(&self) -> Option<Vec<String>> {
        Some([self.0.narrators.clone(), self.methods(), vec!["random".into()]].concat())
    }

    fn grades_logs(&self) -> bool {
        true
    }

    fn narrators(&self) -> &[String] {
        &self.0.narrators
    }

    fn always_writes(&self, _: &str) -> bool {
        true
    }
}

pub(crate) fn settings(plan: &Plan) -> Result<&Settings> {
    Ok(&plan.checks.get::<FaithfulnessPlan>()?.0)
}

/// The settings without the paths of this machine, so that moving a judge changes no result.
pub(crate) fn labelled(settings: &Settings) -> Settings {
    let other_judges = settings.other_judges.iter().map(|name| judge_label(name)).collect();
    Settings { judge: judge_label(&settings.judge), other_judges, ..settings.clone() }
}
