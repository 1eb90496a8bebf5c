//! The plan: what to audit, and how. Its keys are part of Whyso's public interface.

mod concepts;
mod dialogue;
mod file;
mod narrators;
mod recommender;
mod recourse;
mod thresholds;
mod validate;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_http::LlmSettings;
use whyso_tables::{Kind, ReadOptions};

pub(crate) use self::{
    concepts::ConceptsPlan,
    dialogue::{DialoguePlan, ResponderPlan, TF_IDF},
    file::suggest,
    narrators::{Limits, NarratorPlan},
    recommender::{Model, RecommenderPlan, Users},
    recourse::RecoursePlan,
    thresholds::{GroupsPlan, Threshold},
};

/// The newest plan format that this version reads.
const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    pub format: u32,
    #[ts(type = "number")]
    pub seed: u64,
    pub recommender: Option<RecommenderPlan>,
    /// Language models. Each name can then be a narrator's or a judge's.
    pub llm: BTreeMap<String, LlmSettings>,
    /// Other people's narrators.
    pub narrator: BTreeMap<String, NarratorPlan>,
    /// Systems that reply in a dialogue.
    pub responder: BTreeMap<String, ResponderPlan>,
    pub limits: Limits,
    /// A check runs when its table is present.
    pub faithfulness: Option<whyso_faithfulness::Settings>,
    pub stability: Option<whyso_stability::Settings>,
    pub recourse: Option<RecoursePlan>,
    pub concepts: Option<ConceptsPlan>,
    pub dialogue: Option<DialoguePlan>,
    /// Findings are also given for each of these groups.
    pub groups: Option<GroupsPlan>,
    pub thresholds: Vec<Threshold>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            format: FORMAT,
            seed: 0,
            recommender: None,
            llm: BTreeMap::new(),
            narrator: BTreeMap::new(),
            responder: BTreeMap::new(),
            limits: Limits::default(),
            faithfulness: None,
            stability: None,
            recourse: None,
            concepts: None,
            dialogue: None,
            groups: None,
            thresholds: Vec::new(),
        }
    }
}

impl Plan {
    /// Puts `file` in place of the plan's own file of that kind, and gives the settings for reading it.
    pub fn put_file(&mut self, kind: Kind, file: &Path) -> Option<&mut ReadOptions> {
        if kind == Kind::Dialogues {
            let table = self.dialogue.as_mut()?;
            table.dialogues = file.to_string_lossy().into_owned();
            return Some(&mut table.read.dialogues);
        }
        let (table, file) = (self.recommender.as_mut()?, file.to_string_lossy().into_owned());
        match kind {
            Kind::Interactions => {
                table.interactions = file;
                Some(&mut table.read.interactions)
            }
            Kind::Items => {
                table.items = Some(file);
                Some(&mut table.read.items)
            }
            Kind::Explanations | Kind::Dialogues | Kind::Labels | Kind::Comparisons | Kind::Table => None,
        }
    }

    /// Whether any of the people in its data are made up.
    pub(crate) fn is_simulated(&self) -> bool {
        self.recommender.as_ref().is_some_and(|table| table.simulated)
            || self.dialogue.as_ref().is_some_and(|table| table.simulated)
            || self.recourse.as_ref().is_some_and(|table| table.simulated)
    }

    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let mut plan = self.clone();
        plan.paths_mut().into_iter().filter(|path| !path.is_empty()).map(|path| PathBuf::from(&*path)).collect()
    }

    /// Every path in the plan, to be rewritten.
    pub(crate) fn paths_mut(&mut self) -> Vec<&mut String> {
        let names = crate::checks::cast::judge_names(self);
        let mut paths: Vec<&mut String> = self.recommender.iter_mut().flat_map(RecommenderPlan::paths_mut).collect();
        paths.extend(self.recourse.iter_mut().flat_map(RecoursePlan::paths_mut));
        paths.extend(self.concepts.iter_mut().flat_map(|table| table.paths_mut(&names)));
        paths.extend(self.dialogue.iter_mut().flat_map(|table| table.paths_mut(&names)));
        paths.extend(self.responder.values_mut().filter_map(|responder| responder.replies.as_mut()));
        paths.extend(self.llm.values_mut().flat_map(LlmSettings::paths_mut));
        paths.extend(self.narrator.values_mut().filter_map(|narrator| narrator.explanations.as_mut()));
        paths.extend(self.stability.as_mut().and_then(|settings| settings.sentence_encoder.as_mut()));
        paths.extend(self.groups.as_mut().and_then(|groups| groups.users.as_mut()));
        let judges =
            self.faithfulness.iter_mut().flat_map(|table| table.other_judges.iter_mut().chain([&mut table.judge]));
        paths.extend(judges.filter(|judge| !names.contains(judge)));
        paths
    }

    /// The plan with each relative path taken from `folder`.
    pub(crate) fn resolved(mut self, folder: &Path) -> Self {
        self.concepts.iter_mut().for_each(|table| table.find_folders(folder));
        for path in self.paths_mut() {
            if !path.is_empty() {
                *path = crate::paths::typed_in(folder, path).to_string_lossy().into_owned();
            }
        }
        self
    }

    /// The plan with each path under `folder` made relative to it.
    pub(crate) fn relative_to(mut self, folder: &Path) -> Self {
        for path in self.paths_mut() {
            if let Ok(inside) = Path::new(path).strip_prefix(folder) {
                // "./ease" is a file, and "ease" a built-in model.
                let bare = inside.extension().is_none() && inside.components().count() == 1;
                *path = if bare { Path::new(".").join(inside) } else { inside.into() }.to_string_lossy().into_owned();
            }
        }
        self
    }
}
