//! The rows of this check's tables, as they are stored and exported.

use serde::{Deserialize, Serialize};
use whyso_core::{Outcome, Quality};
use whyso_explainers::{Method, Rule, Status};

use crate::Case;

whyso_core::tables! {
    RecommendationRow: "recommendations",
    RemovalRow: "removals",
    NarrativeRow: "narratives",
    GradeRow: "grades",
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RecommendationRow {
    pub user: String,
    pub target: Option<String>,
    /// The top k items outside the history, best first, and where the target stands among them.
    pub top: Vec<String>,
    pub rank: Option<usize>,
    pub reason: Option<String>,
    /// Oldest first, with a rating and a time for each.
    pub history: Vec<String>,
    pub ratings: Vec<Option<f32>>,
    pub times: Vec<Option<i64>>,
    /// When a log says that it was shown. The history is as it stood then.
    pub time: Option<i64>,
    /// Whether the user had met the target, in a row that `min_rating` keeps out of the history.
    pub seen: Option<bool>,
    pub seen_rating: Option<f32>,
}

impl RecommendationRow {
    pub(crate) fn new(case: &Case<'_>) -> Self {
        let Case { history, recommendation, .. } = case;
        let mut top = recommendation.value().map_or_else(Vec::new, |recommendation| recommendation.top.clone());
        let rank = recommendation.value().map(|recommendation| recommendation.rank_of(recommendation.target));
        if let Some(recommendation) = recommendation.value() {
            top.sort_by_cached_key(|&item| recommendation.rank_of(item));
        }
        Self {
            user: history.user.clone(),
            target: case.target(),
            top: case.ids(&top),
            rank,
            reason: recommendation.reason().map(Into::into),
            history: case.ids(&history.items()),
            ratings: history.events.iter().map(|event| event.rating).collect(),
            times: history.events.iter().map(|event| event.time).collect(),
            time: case.subject.time(),
            seen: case.target.and(case.known.value()).map(|()| case.seen.is_some()),
            seen_rating: case.seen.and_then(|event| event.rating),
        }
    }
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
    /// The top k before the removal, the target first.
    pub top: Vec<String>,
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
    /// `None` for a logged explanation, taken as it was shown.
    pub method: Option<Method>,
    pub narrator: String,
    pub status: NarrativeStatus,
    pub text: Option<String>,
    pub reason: Option<String>,
    pub target: Option<String>,
    /// The items of the set, and of the rest of the history, that the narrator was shown.
    pub causes: Vec<String>,
    pub others: Vec<String>,
    /// The keys of the calls behind it.
    pub calls: Vec<String>,
}

impl NarrativeRow {
    /// With no brief and no calls behind it.
    pub(crate) fn new(case: &Case<'_>, method: Option<Method>, narrator: &str, text: &Outcome<String>) -> Self {
        Self {
            user: case.history.user.clone(),
            method,
            narrator: narrator.into(),
            status: if text.value().is_some() { NarrativeStatus::Written } else { NarrativeStatus::Unscored },
            text: text.value().cloned(),
            reason: text.reason().map(Into::into),
            target: case.target(),
            causes: Vec::new(),
            others: Vec::new(),
            calls: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GradeRow {
    pub user: String,
    /// `None` for a logged explanation, taken as it was shown.
    pub method: Option<Method>,
    pub narrator: String,
    pub judge: String,
    /// The items of the history that the judge found the sentence to fit.
    pub fits: Vec<String>,
    /// Those that it found it not to fit, among the items that every judge is asked about.
    pub misses: Vec<String>,
    /// The six criteria, whose mean is the linguistic quality.
    #[serde(flatten)]
    pub quality: Option<Quality>,
    /// The keys of the calls behind the grade, then of those behind its baseline.
    pub calls: Vec<String>,
}
