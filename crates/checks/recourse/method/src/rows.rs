//! The rows of the check's own tables.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

use crate::{Cost, CostModel, Curve, Search, Space};

whyso_core::tables! {
    RecourseRow: "recourses",
    PersonRow: "applicants",
    ComparisonRow: "comparisons",
    Learned: "shared",
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "RecourseStatus")]
pub enum Status {
    Found,
    NotFound,
    NoneExists,
    Unscored,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecourseRow {
    /// What the table calls the person, if the plan names that column.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// From 0, among the rows that were read.
    pub row: usize,
    pub search: Search,
    pub cost_model: CostModel,
    pub status: Status,
    /// Each column that differs, with its new value.
    pub changes: Map<String, Value>,
    pub cost: Option<f64>,
    /// Proved least among all the changes that the plan allows.
    pub optimal: bool,
    /// Its `l1` cost.
    pub distance: Option<f64>,
    /// The probability of the wanted outcome, before and after the change.
    pub chance_before: Option<f64>,
    pub chance_after: Option<f64>,
    pub text: Option<String>,
    pub reason: Option<String>,
    /// Where nothing is proved, what a change that wins costs at least, if the search showed that.
    #[serde(default)]
    pub lower_bound: Option<f64>,
    /// The change as a person could be told it, and then others that use different features.
    #[serde(default)]
    pub advice: Vec<AdviceRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdviceRow {
    /// In round numbers, where those cost next to nothing.
    pub changes: Map<String, Value>,
    /// The least and the greatest value of each number that has room. Every mixture of those wins.
    pub region: BTreeMap<String, [f64; 2]>,
    pub cost: f64,
    pub chance_after: Option<f64>,
    /// The share of each number's move that may be left undone, and the chance if a tenth is.
    pub spare: Option<f64>,
    pub chance_if_short: Option<f64>,
    pub text: String,
}

/// A person as the table has them, so that a project can be browsed without it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PersonRow {
    pub values: Vec<Option<f64>>,
    pub chance: Option<f64>,
}

impl PersonRow {
    pub fn profile(&self) -> Vec<f64> {
        self.values.iter().map(|value| value.unwrap_or(f64::NAN)).collect()
    }
}

/// In the form in which comparisons are imported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ComparisonRow {
    pub row_a: usize,
    pub changes_a: Map<String, Value>,
    pub row_b: usize,
    pub changes_b: Map<String, Value>,
    /// 1 if A's change is the harder, 0 if B's is, and ½ for a tie.
    pub harder: Option<f64>,
    pub flipped: Option<bool>,
    pub reason: Option<String>,
    pub calls: Vec<String>,
}

/// What holds for all cases. The first case records it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Learned {
    pub space: Space,
    /// In the plan's order.
    pub costs: Vec<Cost>,
    pub curves: Vec<Curve>,
    /// How many comparisons the costs were fitted to.
    pub comparisons: usize,
    pub warnings: Vec<String>,
}
