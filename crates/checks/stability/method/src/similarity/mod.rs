//! How alike two explanations are: the four measures of *RobustExplain* (arXiv 2601.19120) and their
//! weighted sum. The paper and its released code define them differently, so there are two presets.

mod paper;
mod released;
mod tokens;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use self::tokens::tokens;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// Our reading of the paper.
    Paper,
    /// What its released code computes.
    Released,
}

/// Each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Similarity {
    pub semantic: f64,
    pub keyword: f64,
    pub structural: f64,
    pub length: f64,
}

impl Preset {
    /// `reference` is the explanation of the unchanged history. BLEU is not symmetric.
    pub fn compare(self, reference: &str, text: &str) -> Similarity {
        match self {
            Self::Paper => paper::compare(&tokens(reference), &tokens(text)),
            Self::Released => released::compare(reference, text),
        }
    }
}

impl Similarity {
    pub fn robustness(self) -> f64 {
        0.40 * self.semantic + 0.25 * self.keyword + 0.20 * self.structural + 0.15 * self.length
    }
}
