//! The recommendations to audit.

use serde::Serialize;

use crate::{Item, Outcome};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Subject {
    /// The id of its case.
    pub case: String,
    /// Empty for a row of a log that could not be read.
    pub user: String,
    /// `None` takes the model's first choice for the whole history.
    pub shown: Option<Showing>,
}

/// One time that a product showed an item, according to its logs.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Showing {
    /// The item's id, and its column if the model knows it.
    pub item: Option<String>,
    pub column: Option<Item>,
    /// Milliseconds since 1970, UTC. `None` takes the whole history.
    pub time: Option<i64>,
    /// Why the history at this showing can't be told.
    pub fault: Option<String>,
    /// What each log says.
    pub texts: Vec<Outcome<String>>,
}

impl Subject {
    pub fn source(&self) -> &str {
        if self.user.is_empty() { &self.case } else { &self.user }
    }

    pub fn time(&self) -> Option<i64> {
        self.shown.as_ref()?.time
    }

    pub fn text(&self, log: usize) -> Outcome<String> {
        let text = self.shown.as_ref().map(|shown| shown.texts[log].clone());
        text.unwrap_or_else(|| Outcome::unscored("the log has no explanation for this user"))
    }
}
