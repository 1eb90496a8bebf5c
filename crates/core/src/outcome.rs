//! A value, or the reason why there is none. What could not be scored is never a zero.

use serde::{Deserialize, Serialize};

/// A reason reads as a plain lower-case phrase, such as "the history is empty".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome<T> {
    Scored(T),
    /// There should be a value, and there is none. A verdict takes it at its worst.
    Unscored(String),
    /// There is nothing to measure, for a reason that was settled before the subject answered and
    /// that the subject can't bring about. A verdict leaves it out.
    NotApplicable(String),
}

impl<T> Outcome<T> {
    pub fn unscored(reason: impl Into<String>) -> Self {
        Self::Unscored(reason.into())
    }

    pub fn not_applicable(reason: impl Into<String>) -> Self {
        Self::NotApplicable(reason.into())
    }

    /// Unscored if there is no value.
    pub fn from_option(value: Option<T>, reason: &str) -> Self {
        value.map_or_else(|| Self::unscored(reason), Self::Scored)
    }

    pub fn value(&self) -> Option<&T> {
        match self {
            Self::Scored(value) => Some(value),
            _ => None,
        }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Scored(_) => None,
            Self::Unscored(reason) | Self::NotApplicable(reason) => Some(reason),
        }
    }

    pub fn applies(&self) -> bool {
        !matches!(self, Self::NotApplicable(_))
    }

    pub fn as_ref(&self) -> Outcome<&T> {
        match self {
            Self::Scored(value) => Outcome::Scored(value),
            Self::Unscored(reason) => Outcome::unscored(reason),
            Self::NotApplicable(reason) => Outcome::not_applicable(reason),
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        self.and_then(|value| Outcome::Scored(change(value)))
    }

    pub fn and_then<U>(self, next: impl FnOnce(T) -> Outcome<U>) -> Outcome<U> {
        self.into_value().map_or_else(|lack| lack, next)
    }

    /// The value, or else the same lack of one as an outcome of another type.
    pub fn into_value<U>(self) -> Result<T, Outcome<U>> {
        match self {
            Self::Scored(value) => Ok(value),
            Self::Unscored(reason) => Err(Outcome::Unscored(reason)),
            Self::NotApplicable(reason) => Err(Outcome::NotApplicable(reason)),
        }
    }

    /// Both values. If either does not apply, neither does the pair, whatever the other is.
    pub fn zip<U>(self, other: Outcome<U>) -> Outcome<(T, U)> {
        match (self, other) {
            (Self::Unscored(_), Outcome::NotApplicable(reason)) => Outcome::NotApplicable(reason),
            (first, second) => first.and_then(|first| second.map(|second| (first, second))),
        }
    }
}
