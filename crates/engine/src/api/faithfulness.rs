//! One viewer's recommendation: its causes, the sentences about it, and edits of the history.

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Catalogue, Item, Quality};
use whyso_explainers::{Method, Rule, Status};

#[derive(Clone, Debug, Serialize, TS)]
pub struct FaithfulnessCase {
    pub case: String,
    /// What a case is, such as "Viewer".
    pub case_label: String,
    /// What an item is, in the plural, such as "films".
    pub noun: String,
    pub rule: Rule,
    pub top_k: usize,
    /// Oldest first.
    pub history: Vec<HistoryItem>,
    /// The recommended item: the model's first choice, or the one that a log names.
    pub target: Option<ItemView>,
    /// When a log says that it was shown, in milliseconds since 1970. The history is as it stood then.
    pub time: Option<f64>,
    /// Whether the user had met it, in a row that is rated too low to be in the history.
    pub seen: bool,
    pub seen_rating: Option<f32>,
    /// Its place in `top`, from 1.
    pub rank: Option<usize>,
    /// The top k. Empty if there is no model or it does not recommend the item, and `reason` says why.
    pub top: Vec<ItemView>,
    pub reason: Option<String>,
    /// One for each method, in the plan's order.
    pub removals: Vec<RemovalView>,
    /// One for each method and narrator.
    pub narratives: Vec<NarrativeView>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct ItemView {
    pub id: String,
    pub title: String,
    /// Its attributes in a few words.
    pub details: String,
}

impl ItemView {
    pub(crate) fn of(catalogue: &Catalogue, item: Item) -> Self {
        let entry = &catalogue[item];
        Self { id: entry.id.clone(), title: entry.name(), details: whyso_narrators::describe(catalogue, item) }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct HistoryItem {
    pub item: ItemView,
    pub rating: Option<f32>,
    /// Milliseconds since 1970, UTC.
    pub time: Option<f64>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct RemovalView {
    pub method: Method,
    pub status: Status,
    /// Ids, most important first.
    pub removed: Vec<String>,
    /// Proved to be a least set.
    pub optimal: bool,
    /// No set can be smaller than this.
    pub bound: Option<usize>,
    pub rank_after: Option<usize>,
    pub queries: usize,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct NarrativeView {
    /// Null for a logged explanation, graded as it was shown, against the history alone.
    pub method: Option<Method>,
    pub narrator: String,
    /// Null if none was written, and `reason` says why.
    pub text: Option<String>,
    pub reason: Option<String>,
    /// The keys of the calls behind it.
    pub calls: Vec<String>,
    /// One for each judge, the plan's own first.
    pub grades: Vec<GradeView>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct GradeView {
    pub judge: String,
    /// The judgement in plain sentences.
    pub account: String,
    /// The ids of the history's items that the sentence fits.
    pub fits: Vec<String>,
    /// Those that it does not, among the items that every judge is asked about.
    pub misses: Vec<String>,
    pub correctness: Option<f64>,
    pub informativeness: Option<f64>,
    pub informativeness_null: Option<f64>,
    pub p_value: Option<f64>,
    pub quality: Option<Quality>,
    /// The keys of the calls behind the grade.
    pub calls: Vec<String>,
}

/// The explanation of an edited history's top pick.
#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Rewritten {
    pub target: Option<ItemView>,
    pub causes: Vec<ItemView>,
    /// Null if none was written, and `reason` says why.
    pub text: Option<String>,
    pub reason: Option<String>,
    pub calls: Vec<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct WhatIf {
    /// The first ten, and the recommended item after them if it has fallen further.
    pub picks: Vec<Pick>,
    pub target_rank: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Pick {
    pub item: ItemView,
    pub rank: usize,
    /// Null for an item that was in the history.
    pub rank_before: Option<usize>,
}
