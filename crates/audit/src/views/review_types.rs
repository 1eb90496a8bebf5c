//! Reviews, as screens send and show them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Metric;
use whyso_report::Lens;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ReviewKind {
    Flag,
    Comment,
    Override,
    Pin,
    /// Takes back an earlier review, which stays in the record.
    Withdrawal,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct NewReview {
    pub kind: ReviewKind,
    pub by: String,
    /// A comment's text, or why the rest is done. Only a pin can do without.
    pub reason: String,
    /// With the lens, the figure that is overridden, or of which a pinned case is an example.
    pub metric: Option<String>,
    pub lens: Lens,
    pub value: Option<f64>,
    pub withdraws: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Review {
    /// From 1, across the project.
    pub number: usize,
    pub kind: ReviewKind,
    pub date: String,
    pub by: String,
    pub reason: String,
    /// What was overridden, how common a pinned example is, or what was withdrawn.
    pub detail: Option<String>,
    pub withdrawn: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CaseReviews {
    /// Oldest first.
    pub reviews: Vec<Review>,
    /// The case's figures under the lens.
    pub figures: Vec<CaseFigure>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CaseFigure {
    pub metric: Metric,
    /// Such as "smallest · rules".
    pub conditions: String,
    pub value: Option<f64>,
    /// A judge gave it, so it can be overridden.
    pub judged: bool,
    /// How common such a value is, in a sentence.
    pub commonness: String,
}
