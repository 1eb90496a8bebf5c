//! The rows of this check's tables, as they are stored and exported.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Outcome;

use crate::{Edit, Kind};

whyso_core::tables! {
    HistoryRow: "histories",
    VariantRow: "variants",
    OriginalRow: "originals",
    RetellingRow: "retellings",
}

/// Why a narrator was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// The history as it is. The other texts of the same repeat are compared with this one.
    Original,
    /// The same history once more.
    Repeat,
    /// The history with its real causes replaced.
    Responsiveness,
    /// The history with noise of one kind and level.
    Variant,
}

/// One of the questions that every narrator is asked about a user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Trial {
    pub purpose: Purpose,
    pub kind: Option<Kind>,
    pub level: Option<u8>,
    /// From 1.
    pub repeat: usize,
}

impl Trial {
    pub fn control(purpose: Purpose, repeat: usize) -> Self {
        Self { purpose, kind: None, level: None, repeat }
    }

    pub(crate) fn is_unchanged(self) -> bool {
        matches!(self.purpose, Purpose::Original | Purpose::Repeat)
    }

    /// It keys the call and seeds the draw.
    pub(crate) fn label(self) -> String {
        let what = match (self.kind, self.purpose) {
            (Some(kind), _) => kind.group(self.level),
            (None, Purpose::Repeat) => "asked again".into(),
            (None, Purpose::Responsiveness) => "causes replaced".into(),
            (None, _) => "original".into(),
        };
        format!("{what}, repeat {}", self.repeat)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HistoryRow {
    pub user: String,
    pub target: Option<String>,
    pub reason: Option<String>,
    /// Oldest first, with a rating and a time for each.
    pub history: Vec<String>,
    pub ratings: Vec<Option<f32>>,
    pub times: Vec<Option<i64>>,
    /// The removal set, if one was found.
    pub causes: Vec<String>,
}

/// One change to a history, which all narrators share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariantRow {
    pub user: String,
    #[serde(flatten)]
    pub trial: Trial,
    /// Absent if the change could not be made, and `reason` says why.
    #[serde(flatten)]
    pub edit: Option<Edit<String>>,
    pub reason: Option<String>,
    /// The recommended item's rank after the change, from 1.
    pub rank: Option<usize>,
    /// The causes handed to narrators that use them.
    pub causes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Written,
    Unscored,
}

/// A text, or why there is none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Written {
    status: Status,
    pub text: Option<String>,
    pub reason: Option<String>,
}

impl Written {
    pub(crate) fn of(text: &Outcome<String>) -> Self {
        let status = if text.value().is_some() { Status::Written } else { Status::Unscored };
        Self { status, text: text.value().cloned(), reason: text.reason().map(Into::into) }
    }
}

/// A narrator's first explanation of the unchanged history, beside that of another user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OriginalRow {
    pub user: String,
    pub narrator: String,
    #[serde(flatten)]
    pub written: Written,
    pub unrelated_user: Option<String>,
    pub unrelated_text: Option<String>,
}

/// A narrator's answer in one trial, and how it compares with the original of the same repeat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RetellingRow {
    pub user: String,
    pub narrator: String,
    #[serde(flatten)]
    pub trial: Trial,
    #[serde(flatten)]
    pub written: Written,
    pub robustness: Option<f64>,
    pub same_reason: Option<bool>,
    /// Whether the narrator was shown just what it was shown for the original.
    pub same_prompt: Option<bool>,
    /// Where the causes were replaced, whether its reason moved to the new ones.
    pub responded: Option<bool>,
}
