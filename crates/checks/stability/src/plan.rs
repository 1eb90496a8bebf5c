//! A plan's `[stability]` table.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Result;
use whyso_models::narrator_names;
use whyso_project::{CheckPlan, Model, Plan, each_once, known, require, within};
use whyso_stability::Settings;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(transparent)]
pub struct StabilityPlan(pub Settings);

impl CheckPlan for StabilityPlan {
    fn validate(&self, plan: &Plan) -> Result<()> {
        let Self(settings) = self;
        require(
            plan.recommender()?.named_model() != Model::None,
            "The stability check needs a model, to know what is recommended.",
            "Give a `model`, or take the stability check out of the plan.",
        )?;
        let lists = [
            ("narrators", settings.narrators.len()),
            ("kinds", settings.kinds.len()),
            ("levels", settings.levels.len()),
        ];
        for (key, length) in lists {
            require(
                length > 0,
                format!("`{key}` of [stability] is empty."),
                "Choose at least one. A plan file can also leave the key out.",
            )?;
        }
        each_once("narrators", settings.narrators.iter().map(String::as_str))?;
        for name in &settings.narrators {
            known("narrator", name, &narrator_names(plan))?;
            require(
                plan.narrator.get(name).is_none_or(|narrator| narrator.explanations.is_none()),
                format!("\"{name}\" is a log of explanations, so it can't be asked about a changed history."),
                "Take it out of the stability check, or give the `url` of the system that wrote it.",
            )?;
        }
        each_once("kinds", settings.kinds.iter().map(|kind| kind.name()))?;
        settings
            .levels
            .iter()
            .try_for_each(|&level| within("levels", level.into(), 1, whyso_stability::LEVELS.len()))?;
        require(
            settings.ascending_levels().len() == settings.levels.len(),
            "`levels` names a level twice.",
            "Name each once.",
        )?;
        within("repeats", settings.repeats, 1, 100)?;
        within("top_k", settings.top_k, 1, 1000)?;
        within("max_removals", settings.max_removals, 1, 100_000)
    }

    fn paths_mut(&mut self, _: &[String]) -> Vec<&mut String> {
        self.0.sentence_encoder.iter_mut().collect()
    }

    fn subjects(&self) -> Option<Vec<String>> {
        Some(self.0.narrators.clone())
    }

    fn narrators(&self) -> &[String] {
        &self.0.narrators
    }

    fn always_writes(&self, _: &str) -> bool {
        true
    }
}

pub(crate) fn settings(plan: &Plan) -> Result<&Settings> {
    Ok(&plan.checks.get::<StabilityPlan>()?.0)
}
