//! A model that scores an item by summing one weight for each item of the history.

use itertools::Itertools;
use ndarray::{Array2, ArrayView2};
use whyso_core::{Item, Recommender, Result, Structure, Weights};

/// The owner of [`Weights`].
pub(crate) enum ItemToItem {
    Dense(Array2<f32>),
    Sparse(Vec<Vec<(Item, f32)>>),
}

impl ItemToItem {
    /// Of dense weights.
    pub fn bytes(items: usize) -> f64 {
        4.0 * (items as f64).powi(2)
    }

    fn weights(&self) -> Weights<'_> {
        match self {
            Self::Dense(weights) => Weights::Dense(weights.view()),
            Self::Sparse(rows) => Weights::Sparse(rows),
        }
    }

    /// For each history, the sum of its items' rows, each times its share.
    fn sums(&self, histories: impl ExactSizeIterator<Item = Vec<(Item, f32)>>) -> Array2<f32> {
        let (weights, mut scores) = (self.weights(), Array2::zeros((histories.len(), self.items())));
        for (history, row) in histories.zip(scores.rows_mut()) {
            let row = row.into_slice().expect("standard layout");
            for (item, share) in history {
                weights.add_row(item, row, |sum: &mut f32, weight| *sum += share * weight);
            }
        }
        scores
    }
}

impl Recommender for ItemToItem {
    fn items(&self) -> usize {
        self.weights().items()
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        // One order of addition, so that a set of items has one score however it is listed.
        let whole = |history: &&[Item]| history.iter().sorted_unstable().dedup().map(|&item| (item, 1.0)).collect();
        Ok(self.sums(histories.iter().map(whole)))
    }

    fn takes_weights(&self) -> bool {
        true
    }

    fn score_weights(&self, weights: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        let rows = weights.outer_iter();
        Ok(self.sums(rows.map(|row| (0..).zip(row.iter().copied()).filter(|&(_, share)| share != 0.0).collect())))
    }

    fn structure(&self) -> Structure<'_> {
        Structure::ItemToItem(self.weights())
    }
}
