//! A model that is given only the latest items of a history.

use std::sync::Arc;

use ndarray::{Array2, Axis};
use whyso_core::{Item, Recommender, Result, TopN};

pub(super) struct Windowed {
    pub model: Arc<dyn Recommender>,
    pub window: usize,
}

impl Recommender for Windowed {
    fn items(&self) -> usize {
        self.model.items()
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        Ok(self.score_excluding(histories, histories)?.slice_axis(Axis(1), (..self.items()).into()).to_owned())
    }

    fn top_n(&self) -> Option<TopN> {
        self.model.top_n()
    }

    fn score_excluding(&self, histories: &[&[Item]], excluded: &[&[Item]]) -> Result<Array2<f32>> {
        let latest = histories.iter().map(|history| &history[history.len().saturating_sub(self.window)..]);
        self.model.score_excluding(&latest.collect::<Vec<_>>(), excluded)
    }

    fn columns(&self) -> usize {
        self.model.columns()
    }

    fn window(&self) -> Option<usize> {
        Some(self.window)
    }
}
