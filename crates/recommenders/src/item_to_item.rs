//! A model that scores an item by summing one weight for each item of the history.

use itertools::Itertools;
use ndarray::{Array2, ArrayView2};
use whyso_core::{Item, Recommender, Result, Structure};

pub(crate) struct ItemToItem {
    /// From the history's item (row) to the scored item (column).
    pub weights: Array2<f32>,
}

impl ItemToItem {
    pub fn bytes(items: usize) -> f64 {
        4.0 * (items as f64).powi(2)
    }
}

impl Recommender for ItemToItem {
    fn items(&self) -> usize {
        self.weights.ncols()
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        let mut scores = Array2::zeros((histories.len(), self.items()));
        for (history, mut row) in histories.iter().zip(scores.rows_mut()) {
            // One order of addition, so that a set of items has one score however it is listed.
            history.iter().sorted_unstable().dedup().for_each(|&item| row += &self.weights.row(item as usize));
        }
        Ok(scores)
    }

    fn takes_weights(&self) -> bool {
        true
    }

    fn score_weights(&self, weights: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        let mut scores = Array2::zeros((weights.nrows(), self.items()));
        for (history, mut row) in weights.rows().into_iter().zip(scores.rows_mut()) {
            for (item, &weight) in history.iter().enumerate().filter(|&(_, &weight)| weight != 0.0) {
                row.scaled_add(weight, &self.weights.row(item));
            }
        }
        Ok(scores)
    }

    fn structure(&self) -> Structure<'_> {
        Structure::ItemToItem(self.weights.view())
    }
}
