//! The record of an audit: its lock, its runs, and what people said of its cases.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Metric;

use super::{Lens, Page, Probe};

/// Names a page, so that it can be laid out and one of its blocks saved.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PageName {
    Findings { check: String },
    Verdicts { check: String },
    Reviews { check: String },
    Compare { check: String, role: String, reference: Option<String>, lens: Lens },
    Runs { check: String, against: Against, figure: usize },
    Report,
}

/// The run that another is compared with.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Against {
    /// Null for the same project.
    pub project: Option<PathBuf>,
    /// Null for the run before, or for another project's latest.
    pub run: Option<u32>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RunComparison {
    /// The figures that can be listed case by case.
    pub figures: Vec<String>,
    pub page: Page,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct RunView {
    pub number: u32,
    pub started: String,
    pub checks: Vec<String>,
    pub cases: usize,
    pub finished: bool,
    /// How its plan and inputs differ from those of the run before.
    pub changes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LockView {
    /// The lock, then its amendments.
    pub entries: Vec<Amendment>,
    /// How the saved plan differs from the locked one. Files are not read for this.
    pub pending: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Amendment {
    /// 0 is the lock itself.
    pub number: usize,
    pub date: String,
    pub by: Option<String>,
    pub reason: Option<String>,
    pub changes: Vec<String>,
    /// The project already held results.
    pub after_results: bool,
    pub fingerprint: String,
}

/// What locking or amending a plan would record.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Prospect {
    /// Of the plan, its files and the lock so far.
    pub version: String,
    pub changes: Vec<String>,
    /// Whether the sample is large enough for each threshold.
    pub sample: Vec<Probe>,
}

/// A check's verdicts, for a terminal.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Gate {
    /// Empty without thresholds.
    pub text: String,
    /// The thresholds that are not met, and those that are inconclusive.
    pub not_met: Vec<String>,
    pub inconclusive: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CheckMetrics {
    pub check: String,
    pub title: String,
    /// The most telling first.
    pub metrics: Vec<Metric>,
}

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
