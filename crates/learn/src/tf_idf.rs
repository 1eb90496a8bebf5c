//! Term frequency times inverse document frequency (Spärck Jones 1972), smoothed and scaled to
//! length 1 as scikit-learn does by default.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::SparseRow;

/// Each known term's column and weight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TfIdf(BTreeMap<String, (u32, f32)>);

impl TfIdf {
    /// Lower-case runs of letters and digits.
    pub fn words(text: &str) -> Vec<String> {
        text.split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    }

    /// The words, and each two that stand together.
    pub fn terms(text: &str) -> Vec<String> {
        let words = Self::words(text);
        words.windows(2).map(|two| two.join(" ")).chain(words.iter().cloned()).collect()
    }

    /// Knows the terms that occur in `fewest` documents or more.
    pub fn fit(documents: &[Vec<String>], fewest: usize) -> Self {
        let mut counts = BTreeMap::<&String, usize>::new();
        for term in documents.iter().flat_map(BTreeSet::from_iter) {
            *counts.entry(term).or_default() += 1;
        }
        let weight = |count: usize| ((1 + documents.len()) as f32 / (1 + count) as f32).ln() + 1.0;
        let known = counts.into_iter().filter(|&(_, count)| count >= fewest).zip(0..);
        Self(known.map(|((term, count), column)| (term.clone(), (column, weight(count)))).collect())
    }

    pub fn width(&self) -> usize {
        self.0.len()
    }

    /// Empty if no term is known.
    pub fn row(&self, terms: &[String]) -> SparseRow {
        let mut row = BTreeMap::<u32, f32>::new();
        for &(column, weight) in terms.iter().filter_map(|term| self.0.get(term)) {
            *row.entry(column).or_default() += weight;
        }
        let length = row.values().map(|value| value * value).sum::<f32>().sqrt();
        row.into_iter().map(|(column, value)| (column, value / length)).collect()
    }
}
