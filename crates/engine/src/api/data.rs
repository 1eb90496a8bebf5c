//! What is known of the data and the model before an audit.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Attribute, Coverage, Summary};

#[derive(Clone, Debug, Serialize, TS)]
pub struct FileColumns {
    pub columns: Vec<String>,
    /// The keys of `ReadOptions.columns`.
    pub roles: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct DataSummary {
    /// What the model is, in a sentence.
    pub model: String,
    pub coverage: Coverage,
    /// The model's items that have attributes for a narrator to speak of.
    pub described_items: usize,
    pub attributes: Vec<Attribute>,
    /// The users that the plan would audit.
    pub cases: usize,
    pub median_history: usize,
    /// The coverage, in plain sentences.
    pub notes: Vec<String>,
    /// Signs that files do not belong together.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct DataSet {
    pub name: String,
    pub title: String,
    pub description: String,
    pub credit: String,
    /// To be shown, and accepted, before anything is fetched.
    pub terms: String,
    pub terms_url: String,
    pub url: String,
    pub megabytes: f64,
    /// Whyso writes it itself: its people are simulated, and it has no addresses and no terms to accept.
    pub simulated: bool,
    /// It is a table of people for the recourse check, and the preset of the same name describes it.
    pub is_table: bool,
    /// It holds conversations, for the dialogue check.
    pub is_dialogues: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Preflight {
    /// Shapes, id coverage, repeatability and so on.
    pub probes: Vec<Probe>,
    /// Which checks and methods this access to the model allows.
    pub access: Vec<Access>,
    /// Recall on held-out items, with chance as its baseline.
    pub recall: Option<Summary>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Probe {
    pub name: String,
    pub verdict: Verdict,
    pub detail: String,
    pub cure: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Warning,
    Failed,
    /// Neither good nor bad, or not tried.
    Neutral,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Access {
    pub name: String,
    pub allowed: bool,
    /// Why not, or with what limit.
    pub detail: Option<String>,
}
