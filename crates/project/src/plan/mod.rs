//! The plan: what to audit, and how. Its keys are part of Whyso's public interface.

mod changes;
mod checks;
mod file;
mod narrators;
mod recommender;
mod terms;
mod thresholds;
mod validate;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use ts_rs::TS;
use whyso_core::Result;
use whyso_http::LlmSettings;
use whyso_tables::{Kind, ReadOptions};

use self::narrators::{Limits, ResponderPlan};
pub use self::{
    checks::{CheckPlan, CheckPlans, Schema, TableType},
    narrators::NarratorPlan,
    recommender::{Model, PaddingSide, RecommenderPlan, Users},
    terms::{Terms, plan_changes, without_folders},
    thresholds::{GroupsPlan, Threshold},
    validate::{each_once, known, require, within, without_secret},
};
use crate::paths;

/// The newest plan format that this version reads.
const FORMAT: u32 = 1;

/// The narrator and the judge that need no language model.
pub const RULES: &str = "rules";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields, remote = "Self")]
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
    #[serde(flatten, skip_deserializing)]
    #[ts(skip)]
    pub checks: CheckPlans,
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
            checks: CheckPlans::default(),
            groups: None,
            thresholds: Vec::new(),
        }
    }
}

impl Serialize for Plan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// From JSON. [`Plan::parse`] reads TOML, and keeps its line numbers.
impl<'de> Deserialize<'de> for Plan {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut fields, mut checks) = (serde_json::Map::deserialize(deserializer)?, CheckPlans::default());
        for schema in Schema::all() {
            if let Some(table) = fields.remove(schema.name).filter(|table| !table.is_null()) {
                checks.0.insert(schema.name, (schema.table.from_json)(table).map_err(de::Error::custom)?);
            }
        }
        Ok(Self { checks, ..Self::deserialize(fields).map_err(de::Error::custom)? })
    }
}

impl Plan {
    /// Puts `file` in place of the plan's own file of that kind, and gives the settings for reading it.
    pub fn put_file(&mut self, kind: Kind, file: &Path) -> Option<&mut ReadOptions> {
        let file = file.to_string_lossy().into_owned();
        match (kind, &mut self.recommender) {
            (Kind::Interactions, Some(table)) => {
                table.interactions = file;
                Some(&mut table.read.interactions)
            }
            (Kind::Items, Some(table)) => {
                table.items = Some(file);
                Some(&mut table.read.items)
            }
            _ => self.checks.tables_mut().find_map(|table| table.put_file(kind, &file)),
        }
    }

    /// The judges that it can name, beside trained ones, which go by their folders.
    pub fn judge_names(&self) -> Vec<String> {
        [RULES.into()].into_iter().chain(self.llm.keys().cloned()).collect()
    }

    /// Whether any of the people in its data are made up.
    pub fn is_simulated(&self) -> bool {
        self.recommender.as_ref().is_some_and(|table| table.simulated)
            || self.checks.tables().any(|table| table.is_simulated())
    }

    /// See [`CheckPlan::model_urls`].
    pub fn model_urls(&self) -> Vec<&str> {
        self.checks.tables().flat_map(CheckPlan::model_urls).collect()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        let mut plan = self.clone();
        plan.paths_mut().into_iter().filter(|path| !path.is_empty()).map(|path| PathBuf::from(&*path)).collect()
    }

    /// Every path in the plan, to be rewritten.
    pub fn paths_mut(&mut self) -> Vec<&mut String> {
        let names = self.judge_names();
        let mut paths: Vec<&mut String> = self.recommender.iter_mut().flat_map(RecommenderPlan::paths_mut).collect();
        paths.extend(self.checks.tables_mut().flat_map(|table| table.paths_mut(&names)));
        paths.extend(self.responder.values_mut().filter_map(|responder| responder.replies.as_mut()));
        paths.extend(self.llm.values_mut().flat_map(LlmSettings::paths_mut));
        paths.extend(self.narrator.values_mut().filter_map(|narrator| narrator.explanations.as_mut()));

        paths.extend(self.groups.as_mut().and_then(|groups| groups.users.as_mut()));

        paths
    }

    /// The plan with each relative path taken from `folder`.
    pub fn resolved(mut self, folder: &Path) -> Self {
        self.checks.tables_mut().for_each(|table| table.find_folders(folder));
        for path in self.paths_mut() {
            if !path.is_empty() {
                *path = paths::typed_in(folder, path).to_string_lossy().into_owned();
            }
        }
        self
    }

    /// The plan with each path under `folder` made relative to it.
    pub fn relative_to(mut self, folder: &Path) -> Self {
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
