//! A value, or the reason why there is none. What could not be scored is never a zero.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome<T> {
    Scored(T),
    /// The reason reads as a plain lower-case phrase, such as "the history is empty".
    Unscored(String),
}

impl<T> Outcome<T> {
    pub fn unscored(reason: impl Into<String>) -> Self {
        Self::Unscored(reason.into())
    }

    pub fn from_option(value: Option<T>, reason: &str) -> Self {
        value.map_or_else(|| Self::unscored(reason), Self::Scored)
    }

    pub fn value(&self) -> Option<&T> {
        match self {
            Self::Scored(value) => Some(value),
            Self::Unscored(_) => None,
        }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Scored(_) => None,
            Self::Unscored(reason) => Some(reason),
        }
    }

    pub fn as_ref(&self) -> Outcome<&T> {
        match self {
            Self::Scored(value) => Outcome::Scored(value),
            Self::Unscored(reason) => Outcome::unscored(reason),
        }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        self.and_then(|value| Outcome::Scored(change(value)))
    }

    pub fn and_then<U>(self, next: impl FnOnce(T) -> Outcome<U>) -> Outcome<U> {
        match self {
            Self::Scored(value) => next(value),
            Self::Unscored(reason) => Outcome::Unscored(reason),
        }
    }
}
