//! The check's own tables.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Factor, Mark};

whyso_core::tables! {
    DecisionRow: "decisions",
    ReasonRow: "reasons",
    AdviceRow: "advice",
}

/// One decision, with what each of its factors did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DecisionRow {
    pub id: String,
    /// Null where all systems explain the same decision.
    pub system: Option<String>,
    /// What was decided, in a sentence.
    pub decision: String,
    /// What an effect is a change in.
    pub scale: String,
    /// The prompt, if the decision is an answer to one.
    pub prompt: Option<String>,
    /// The effect that asking again would seem to have.
    pub floor: Option<f64>,
    /// The strongest first. Of a long history only the strongest and the named are kept.
    pub factors: Vec<FactorEffect>,
    pub factor_count: usize,
    /// A hash of what was decided on: the prompt, the person's values or the history.
    #[serde(default)]
    pub facts: Option<String>,
    /// When a log says that it was shown.
    #[serde(default)]
    pub time: Option<i64>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct FactorEffect {
    #[serde(flatten)]
    pub factor: Factor,
    pub effect: f64,
}

/// One explanation, as it was read and graded.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReasonRow {
    pub id: String,
    pub system: String,
    /// As it was shown, or else the words for what it cites.
    pub text: Option<String>,
    /// "cited", "rules", or the reader's name.
    pub read_by: Option<String>,
    /// The keys of the factors that it names.
    pub named: Vec<String>,
    /// What it names that the case lacks.
    pub invented: Vec<String>,
    pub marks: Vec<Mark>,
    /// Of undoing all that it names.
    pub effect: Option<f64>,
    pub effect_share: Option<f64>,
    pub baseline: Option<f64>,
    /// The strongest factor's key, and whether it is named.
    pub top: Option<String>,
    pub names_top: Option<bool>,
    /// Why it has no share.
    pub reason: Option<String>,
    pub calls: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct AdviceRow {
    pub id: String,
    pub system: String,
    /// As it was given, and as Whyso read it.
    pub advice: Option<String>,
    pub steps: Vec<String>,
    pub works: Option<bool>,
    pub chance_after: Option<f64>,
    /// Why it was not applied.
    pub reason: Option<String>,
    /// The cheapest change that was found to win. Null if none was.
    pub cheapest: Option<Vec<String>>,
    /// The distance that the advice asks for, over that of the cheapest change.
    pub times_cheapest: Option<f64>,
}
