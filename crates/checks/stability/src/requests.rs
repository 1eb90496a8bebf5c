//! What the window asks of this check, and the replies.

use std::path::PathBuf;

use serde::Serialize;
use ts_rs::TS;
use whyso_audit::Session;
use whyso_core::Choice;
use whyso_models::{HistoryItem, ItemView};
use whyso_report::Words;
use whyso_stability::{Kind, Mark, Trial};

use crate::{KIND, case, plan::StabilityPlan};

#[derive(Serialize, TS)]
pub(crate) struct StabilityChoices {
    blank: StabilityPlan,
    kinds: Vec<Choice>,
}

impl Default for StabilityChoices {
    fn default() -> Self {
        Self {
            blank: StabilityPlan::default(),
            kinds: Kind::ALL.map(|kind| Choice::new(kind.name(), kind.description())).into(),
        }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct StabilityCase {
    pub case: String,
    /// What a case is, such as "Viewer".
    pub case_label: String,
    /// Null if nothing was recommended, and `reason` says why.
    pub target: Option<ItemView>,
    pub reason: Option<String>,
    pub top_k: usize,
    pub kinds: Vec<Kind>,
    pub levels: Vec<u8>,
    /// In the plan's order.
    pub narrators: Vec<Retellings>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Retellings {
    pub narrator: String,
    /// One for each trial, repeat by repeat.
    pub answers: Vec<Retelling>,
    /// How alike its explanation for another user is, and that explanation.
    pub unrelated: Option<f64>,
    pub unrelated_text: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Retelling {
    pub trial: Trial,
    /// Null if none was written, and `reason` says why.
    pub text: Option<String>,
    pub reason: Option<String>,
    /// This and the next two compare it with the original of the same repeat.
    pub robustness: Option<f64>,
    pub same_reason: Option<bool>,
    pub same_prompt: Option<bool>,
    /// Where the causes were replaced, whether its reason moved to the new ones.
    pub responded: Option<bool>,
}

/// A trial beside its original.
#[derive(Clone, Debug, Serialize, TS)]
pub struct StabilityTrial {
    /// What was done to the history, in a sentence.
    pub change: String,
    /// The recommended item's rank after it.
    pub rank: Option<usize>,
    pub before: TrialSide,
    pub after: TrialSide,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TrialSide {
    /// The text in order. Empty if none was written.
    pub words: Vec<Words>,
    /// Oldest first. Empty if the change could not be made.
    pub history: Vec<MarkedEvent>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct MarkedEvent {
    pub event: HistoryItem,
    pub mark: Option<Mark>,
    pub is_cause: bool,
}

whyso_audit::requests! {
    session: Session;
    /// Every answer of every narrator for one user. Like the next, it needs neither the data files nor the model.
    StabilityCase { project: PathBuf, case: String } -> StabilityCase = {
        let (store, results) = session.results(&project, KIND.name)?;
        case::case(&store, &results, &case)?
    };
    /// One of those answers beside its original: both histories, and both texts word by word.
    StabilityTrial { project: PathBuf, case: String, narrator: String, trial: whyso_stability::Trial } -> StabilityTrial = {
        let (store, results) = session.results(&project, KIND.name)?;
        case::trial(&store, &results, &case, &narrator, trial)?
    };
}
