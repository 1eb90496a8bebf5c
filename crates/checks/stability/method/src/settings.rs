//! The `[stability]` table of a plan.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_explainers::{Goal, Method, Rule};

use crate::{Kind, LEVELS, Preset};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "StabilitySettings")]
pub struct Settings {
    pub narrators: Vec<String>,
    pub kinds: Vec<Kind>,
    /// Severities, from 1 to 5.
    pub levels: Vec<u8>,
    /// How many times each change is drawn for each user.
    pub repeats: usize,
    pub preset: Preset,
    /// The folder of a sentence encoder in ONNX, for comparing texts by their meaning too.
    pub sentence_encoder: Option<String>,
    /// How removal sets are found.
    pub method: Method,
    pub rule: Rule,
    pub top_k: usize,
    pub max_removals: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            narrators: vec!["rules".into()],
            kinds: Kind::ALL.into(),
            levels: LEVELS.into(),
            repeats: 3,
            preset: Preset::Paper,
            sentence_encoder: None,
            method: Method::Smallest,
            rule: Rule::Strict,
            top_k: 5,
            max_removals: 50,
        }
    }
}

impl Settings {
    pub(crate) fn goal(&self) -> Goal {
        Goal { rule: self.rule, top_k: self.top_k, max_removals: self.max_removals }
    }

    /// The levels, mildest first.
    pub fn ascending_levels(&self) -> Vec<u8> {
        LEVELS.into_iter().filter(|level| self.levels.contains(level)).collect()
    }

    /// About how many histories a model scores for one user: a search for the history and each variant.
    pub fn queries_per_case(&self, model: &dyn whyso_core::Recommender, length: usize) -> usize {
        let searches = 2 + self.repeats * self.kinds.len() * self.levels.len();
        searches * (1 + self.method.usual_queries(model, length, self.goal()))
    }

    /// The most that one narrator is asked for one user. Each repeat has the history twice, its causes
    /// replaced, and the grid; and there is another user's explanation.
    pub fn narrations_per_case(&self) -> usize {
        self.repeats * (3 + self.kinds.len() * self.levels.len()) + 1
    }
}
