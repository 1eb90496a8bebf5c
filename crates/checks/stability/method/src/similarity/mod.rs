//! How alike two explanations are: the four measures of *RobustExplain* (arXiv 2601.19120) and their
//! weighted sum. The paper and its released code define them differently, so there are two presets.

mod nouns;
mod paper;
mod released;
mod tokens;

use std::{collections::BTreeSet, ops::Range};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Item;

pub use self::nouns::nouns;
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

/// An explanation, with its nouns and product names.
pub struct Wording<'a> {
    text: &'a str,
    keywords: BTreeSet<String>,
}

impl<'a> Wording<'a> {
    /// `titles` has the items that it names, and where. A name is one keyword, whatever its words are.
    pub fn new(text: &'a str, titles: &[(Range<usize>, Item)]) -> Self {
        let nouns = nouns(text).into_iter().filter(|(at, _)| !titles.iter().any(|(title, _)| title.contains(at)));
        let names = titles.iter().map(|(_, item)| format!("item {item}"));
        Self { text, keywords: nouns.map(|(_, noun)| noun.to_lowercase()).chain(names).collect() }
    }
}

impl Preset {
    /// `reference` is the explanation of the unchanged history. BLEU is not symmetric.
    pub fn compare(self, reference: &Wording<'_>, other: &Wording<'_>) -> Similarity {
        match self {
            Self::Paper => paper::compare(reference, other),
            Self::Released => released::compare(reference.text, other.text),
        }
    }
}

impl Similarity {
    pub fn robustness(self) -> f64 {
        0.40 * self.semantic + 0.25 * self.keyword + 0.20 * self.structural + 0.15 * self.length
    }
}
