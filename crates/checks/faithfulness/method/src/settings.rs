//! The `[faithfulness]` table of a plan.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_explainers::{Goal, Method, Rule};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "FaithfulnessSettings")]
pub struct Settings {
    pub methods: Vec<Method>,
    pub rule: Rule,
    /// A removal set must push the recommended item out of this many top picks.
    pub top_k: usize,
    /// The most items that a ranking method may remove.
    pub max_removals: usize,
    /// Empty for removal sets alone.
    pub narrators: Vec<String>,
    pub judge: String,
    /// More judges, who grade the same narratives, to show where they disagree with the first.
    pub other_judges: Vec<String>,
    /// Whether to draw the fidelity curves too.
    pub fidelity: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            methods: vec![Method::Smallest, Method::Accent],
            rule: Rule::Strict,
            top_k: 5,
            max_removals: 50,
            narrators: vec!["rules".into()],
            judge: "rules".into(),
            other_judges: Vec::new(),
            fidelity: false,
        }
    }
}

impl Settings {
    pub fn judges(&self) -> impl Iterator<Item = &String> {
        [&self.judge].into_iter().chain(&self.other_judges)
    }

    pub fn goal(&self) -> Goal {
        Goal { rule: self.rule, top_k: self.top_k, max_removals: self.max_removals }
    }
}
