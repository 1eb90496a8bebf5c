//! The four forms that a question can take, and the answers that each allows.
//!
//! An answer is stored by a name that does not depend on the side on which anything was shown.

use serde::{Deserialize, Serialize};

/// Open to every rater at every question. It is no rating, and never a tie.
pub const CANNOT_TELL: &str = "cannot_tell";

const POINTS: [&str; 5] = ["1", "2", "3", "4", "5"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "form", rename_all = "snake_case")]
pub enum Form {
    /// Which of two is more `comparative`, and if it is graded, by how much.
    Pair {
        comparative: String,
        graded: bool,
    },
    YesNo,
    Choice {
        alternatives: Vec<Alternative>,
    },
    /// Five points, with words for the two ends.
    Scale {
        low: String,
        high: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    pub name: String,
    pub description: String,
}

impl Form {
    /// The answers that are ratings. One's place among them is its *class*. Those of a pair mirror
    /// each other, so that swapping the sides reverses the list.
    pub fn answers(&self) -> Vec<&str> {
        match self {
            Self::Pair { graded: false, .. } => vec!["a", "same", "b"],
            Self::Pair { graded: true, .. } => vec!["a", "a_slightly", "same", "b_slightly", "b"],
            Self::YesNo => vec!["yes", "no"],
            Self::Choice { alternatives } => alternatives.iter().map(|known| known.name.as_str()).collect(),
            Self::Scale { .. } => POINTS.into(),
        }
    }

    pub fn classes(&self) -> usize {
        self.answers().len()
    }

    pub fn class(&self, answer: &str) -> Option<usize> {
        self.answers().iter().position(|known| *known == answer)
    }

    pub fn is_pair(&self) -> bool {
        matches!(self, Self::Pair { .. })
    }

    /// From 0 to 1: how far a class is for side A, for yes, or up the scale. A choice has no order.
    pub fn value(&self, class: usize) -> Option<f64> {
        let along = class as f64 / (self.classes() - 1) as f64;
        match self {
            Self::Pair { .. } | Self::YesNo => Some(1.0 - along),
            Self::Scale { .. } => Some(along),
            Self::Choice { .. } => None,
        }
    }

    /// The answer behind the option at `place` on the screen. The last option is "can't tell".
    pub fn answer_at(&self, place: usize, flipped: bool) -> Option<&str> {
        let mut answers = self.answers();
        if flipped && self.is_pair() {
            answers.reverse();
        }
        answers.into_iter().chain([CANNOT_TELL]).nth(place)
    }

    /// What the screen calls each option, with any description.
    pub fn options(&self) -> Vec<Alternative> {
        let names: Vec<String> = match self {
            Self::Pair { comparative, graded: false } => {
                vec![format!("A is {comparative}"), "About the same".into(), format!("B is {comparative}")]
            }
            Self::Pair { comparative, graded: true } => {
                let side = |side: &str, degree: &str| format!("{side} is {degree} {comparative}");
                let same = "About the same".into();
                vec![side("A", "much"), side("A", "a little"), same, side("B", "a little"), side("B", "much")]
            }
            Self::YesNo => vec!["Yes".into(), "No".into()],
            Self::Choice { .. } => Vec::new(),
            Self::Scale { low, high } => {
                vec![
                    low.clone(),
                    format!("Rather {}", last_word(low)),
                    "In between".into(),
                    format!("Rather {}", last_word(high)),
                    high.clone(),
                ]
            }
        };
        let plain = |name: String| Alternative { name, description: String::new() };
        let listed = if let Self::Choice { alternatives } = self { alternatives.as_slice() } else { &[] };
        let worded = |known: &Alternative| Alternative { name: known.name.replace('_', " "), ..known.clone() };
        listed.iter().map(worded).chain(names.into_iter().chain(["Can't tell".into()]).map(plain)).collect()
    }
}

fn last_word(words: &str) -> &str {
    words.rsplit(' ').next().unwrap_or(words)
}
