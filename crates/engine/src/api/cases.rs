//! Lists of cases, searched, sorted, filtered and paged in the engine.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Metric;

/// The conditions being looked at, such as a method and a narrator. Any left out take their first value.
pub type Lens = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct CaseQuery {
    pub check: String,
    pub lens: Lens,
    /// Words that must all stand in a case's id, title or text.
    pub search: String,
    /// Null keeps the plan's order. Unscored cases come last either way.
    pub sort: Option<CaseSort>,
    pub filters: Vec<CaseFilter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct CaseSort {
    /// A metric's name, or "case" or "title".
    pub by: String,
    pub descending: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum CaseFilter {
    /// Both ends are included.
    Range {
        metric: String,
        min: Option<f64>,
        max: Option<f64>,
    },
    Unscored {
        metric: String,
    },
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CasePage {
    /// What a case is, such as "Viewer", and what its title is, such as "Recommended".
    pub case_label: String,
    pub title_label: String,
    pub lenses: Vec<LensChoice>,
    pub columns: Vec<Metric>,
    /// All that can be sorted or filtered by.
    pub metrics: Vec<Metric>,
    pub rows: Vec<CaseRow>,
    pub matching: usize,
    pub total: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct LensChoice {
    pub name: String,
    pub options: Vec<String>,
    pub selected: String,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CaseRow {
    pub case: String,
    pub title: String,
    /// The explanation, where there is one.
    pub text: Option<String>,
    /// The kinds of review that it has.
    pub marks: Vec<super::ReviewKind>,
    /// One for each column.
    pub cells: Vec<CaseCell>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct CaseCell {
    pub value: Option<f64>,
    /// Why there is no value.
    pub reason: Option<String>,
    /// There was nothing to measure, so the lack is not held against the subject.
    pub not_applicable: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CasePlace {
    /// From 0. Null if the query leaves the case out.
    pub position: Option<usize>,
    pub matching: usize,
    pub previous: Option<String>,
    pub next: Option<String>,
}
