//! The rows of this check's tables, as they are stored and exported.

use serde::{Deserialize, Serialize};
use whyso_core::Quality;
use whyso_explainers::{Method, Rule, Status};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecommendationRow {
    pub user: String,
    pub target: Option<String>,
    /// The top k unseen items.
    pub top: Vec<String>,
    pub reason: Option<String>,
    /// Oldest first, with a rating and a time for each.
    pub history: Vec<String>,
    pub ratings: Vec<Option<f32>>,
    pub times: Vec<Option<i64>>,
}

impl RecommendationRow {
    pub const TABLE: &str = "recommendations";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RemovalRow {
    pub user: String,
    pub method: Method,
    pub rule: Rule,
    pub target: Option<String>,
    pub status: Status,
    pub removed: Vec<String>,
    pub optimal: bool,
    pub bound: Option<usize>,
    pub reason: Option<String>,
    pub rank_after: Option<usize>,
    pub queries: usize,
    /// The top k before the removal.
    pub top: Vec<String>,
}

impl RemovalRow {
    pub const TABLE: &str = "removals";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NarrativeStatus {
    Written,
    Unscored,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NarrativeRow {
    pub user: String,
    pub method: Method,
    pub narrator: String,
    pub status: NarrativeStatus,
    pub text: Option<String>,
    pub reason: Option<String>,
    pub target: Option<String>,
    /// The items of the set, and of the rest of the history, that the narrator was shown.
    pub causes: Vec<String>,
    pub others: Vec<String>,
}

impl NarrativeRow {
    pub const TABLE: &str = "narratives";
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradeRow {
    pub user: String,
    pub method: Method,
    pub narrator: String,
    pub judge: String,
    /// The items of the history that the judge found the sentence to fit.
    pub fits: Vec<String>,
    /// The six criteria, whose mean is the linguistic quality.
    #[serde(flatten)]
    pub quality: Option<Quality>,
}

impl GradeRow {
    pub const TABLE: &str = "grades";
}
