//! Which cases a figure leads to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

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
    /// When a log says that it was shown, in milliseconds since 1970. Both ends are included.
    Shown {
        from: f64,
        to: f64,
    },
}
