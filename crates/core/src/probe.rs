//! What a test of a plan, a model or a project came to, and what a form offers.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Error;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Probe {
    pub name: String,
    pub verdict: Verdict,
    pub detail: String,
    /// Locks of format 1 hold it as `cure`.
    #[serde(alias = "cure")]
    pub hint: Option<String>,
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

impl Probe {
    pub fn new(name: &str, verdict: Verdict, detail: impl Into<String>, hint: Option<&str>) -> Self {
        Self { name: name.into(), verdict, detail: detail.into(), hint: hint.map(Into::into) }
    }

    pub fn failed(name: &str, error: &Error) -> Self {
        Self::new(name, Verdict::Failed, &error.message, Some(&error.hint_in_terminal()))
    }

    /// Passed, unless there are warnings.
    pub fn warning_of(name: &str, detail: impl Into<String>, warnings: &[String]) -> Self {
        let hint = (!warnings.is_empty()).then(|| warnings.join(" "));
        Self::new(name, if hint.is_some() { Verdict::Warning } else { Verdict::Passed }, detail, hint.as_deref())
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Choice {
    /// As it stands in a plan.
    pub name: String,
    pub description: String,
}

impl Choice {
    pub fn new(name: &str, description: &str) -> Self {
        Self { name: name.into(), description: description.into() }
    }
}
