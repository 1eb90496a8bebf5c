//! Judges, their agreement with people, and the training of judges and narrators.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Attribute, Summary};
pub use whyso_judges::{Agreement, Calibration, Task};

#[derive(Clone, Debug, Serialize, TS)]
pub struct JudgesView {
    pub judges: Vec<JudgeView>,
    /// The language models whose narratives the latest run holds, which can be tuned.
    pub tunable: Vec<String>,
    pub tunings: Vec<TuningView>,
    /// Where the project keeps the judges and narrators trained in the window.
    pub judges_folder: PathBuf,
    pub narrators_folder: PathBuf,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct JudgeView {
    /// What a plan calls it: a name, or the path of a folder.
    pub name: String,
    /// What findings call it.
    pub label: String,
    pub description: String,
    /// At most one for each task.
    pub calibrations: Vec<Calibration>,
    /// Why it cannot be used, if it cannot.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TuningView {
    pub folder: PathBuf,
    pub tuning: Tuning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Learner {
    /// A whole encoder is trained, in Python.
    FineTuned,
    /// A logistic head on an encoder's embeddings.
    Frozen,
    /// A logistic head on counts of words.
    TfIdf,
}

/// What is left unset takes the default that docs/training.md gives.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct JudgeTraining {
    pub labels: PathBuf,
    pub read: whyso_tables::ReadOptions,
    pub task: Task,
    /// The judge's folder. The other task's model in it is left alone.
    pub folder: PathBuf,
    pub learner: Learner,
    /// A model's name on the hub, or its folder.
    pub base: Option<String>,
    pub rule_pairs: Option<usize>,
    pub epochs: Option<usize>,
    pub rate: Option<f64>,
    pub batch: Option<usize>,
    pub seed: Option<u32>,
    /// One that has the trainer's packages already.
    pub python: Option<PathBuf>,
}

/// What a trained classifier is and how well it did. It is `card.json` in the model's folder.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(rename = "JudgeCard")]
pub struct Card {
    pub format: u32,
    pub learner: Learner,
    pub base: Option<String>,
    pub labels_sha256: String,
    pub training_rows: usize,
    pub validation_rows: usize,
    /// Further training rows, labelled by the rules judge and not by people.
    pub rule_pairs: usize,
    /// How the items that it learned from were described.
    pub attributes: Vec<Attribute>,
    /// The settings, and what the trainer reported.
    #[ts(type = "Record<string, unknown>")]
    pub training: serde_json::Value,
    /// The greatest difference between a logit of torch's and Whyso's, on the validation rows.
    pub logit_gap: Option<f64>,
    pub held_out: Calibration,
    /// Hashes of the sentences that it was trained or chosen on.
    pub seen: Vec<String>,
    /// The SHA-256 of the folder `model`.
    pub model_sha256: String,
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
    /// The weights of the model that Ollama serves: a name on the hub, or a folder.
    pub base: String,
    /// Picks the trial and grades the result. It must not be the one that gives the reward.
    pub judge: String,
    /// A new folder.
    pub folder: PathBuf,
    pub minutes: Option<f64>,
    pub trials: Option<usize>,
    pub epochs: Option<usize>,
    pub rank: Option<usize>,
    pub python: Option<PathBuf>,
}

/// What came of tuning a narrator. It is `tuning.json` in the result's folder.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Tuning {
    pub narrator: String,
    pub base: String,
    /// The tuned model's name in Ollama.
    pub model: String,
    pub reward_judge: String,
    pub judge: String,
    pub pairs: usize,
    /// The ids of the training, validation and test users.
    pub users: BTreeMap<String, Vec<String>>,
    pub epochs: usize,
    pub rank: usize,
    /// The untuned narrator's mean reward on validation users.
    pub untuned_reward: f64,
    pub trials: Vec<TuningTrial>,
    /// The place of the trial that is served.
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
