//! What a tuning is asked to do, and what came of it.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Summary;

#[derive(Clone, Debug, Serialize, TS)]
pub struct TuningView {
    pub folder: PathBuf,
    pub tuning: Tuning,
}

/// Where a narrator's preference pairs come from.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PairSource {
    /// A project whose faithfulness check is finished.
    pub project: PathBuf,
    /// An `[llm.NAME]` among its narrators. It may be left out if there is only one.
    pub narrator: Option<String>,
    /// The default is the plan's judge.
    pub reward_judge: Option<String>,
    /// Further sentences drawn from the narrator for each user.
    pub samples: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct NarratorTuning {
    pub source: PairSource,
    /// The weights of the model that narrated: a name on the hub, or a folder.
    pub base: String,
    /// Picks the trial and grades the result. It must not be the one that gives the reward.
    pub judge: String,
    /// A new folder.
    pub folder: PathBuf,
    pub minutes: Option<f64>,
    pub trials: Option<usize>,
    pub epochs: Option<usize>,
    pub rank: Option<usize>,
    /// Each of these two is drawn for each trial, unless it is given.
    pub rate: Option<f64>,
    pub beta: Option<f64>,
    /// The weight in the loss of the better sentence's likelihood. At 0, the default, it is plain DPO.
    pub imitation: Option<f64>,
    pub python: Option<PathBuf>,
}

/// What came of tuning a narrator. It is `tuning.json` in the result's folder.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Tuning {
    pub narrator: String,
    pub base: String,
    /// The tuned model's name in Ollama, if Ollama serves it.
    pub model: Option<String>,
    pub reward_judge: String,
    pub judge: String,
    pub pairs: usize,
    /// The ids of the training, validation and test users.
    pub users: BTreeMap<String, Vec<String>>,
    pub epochs: usize,
    pub rank: usize,
    #[serde(default)]
    pub imitation: f64,
    /// The untuned narrator's mean reward on validation users.
    pub untuned_reward: f64,
    pub trials: Vec<TuningTrial>,
    /// The place of the trial whose adapter is kept.
    pub picked: usize,
    /// On test users.
    pub table: Vec<TuningRow>,
    /// What a reader should weigh the table by.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TuningTrial {
    pub rate: f64,
    pub beta: f64,
    pub loss: f64,
    /// The mean on validation users, by the judge that picks.
    pub reward: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct TuningRow {
    pub method: String,
    pub metric: String,
    pub label: String,
    pub untuned: Summary,
    pub tuned: Summary,
    /// Tuned less untuned, on the users for whom both were scored.
    pub change: Summary,
}
