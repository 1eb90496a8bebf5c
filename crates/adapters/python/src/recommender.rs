//! A Python function that scores histories.

use std::path::Path;

use ndarray::{Array2, Axis};
use serde::de::IgnoredAny;
use serde_json::json;
use whyso_core::{Error, Item, Recommender, Result};

use crate::bridge::{Bridge, floats};

/// Scores asked for in one call: 16 MB, whatever the size of the catalogue.
const BATCH_SCORES: usize = 1 << 22;
const BATCH_ROWS: usize = 256;
const PADDING: &str = "[PAD]";

pub struct PythonRecommender {
    bridge: Bridge,
    item_ids: Vec<String>,
}

impl PythonRecommender {
    /// Runs the file, and tries its `score` on an empty history and a short one. `ids` name the columns of its rows.
    pub fn open(path: &Path, mut ids: Vec<String>) -> Result<Self> {
        let padding = ids.iter().position(|id| id == PADDING);
        padding.map(|column| ids.remove(column));
        if ids.is_empty() {
            return Err(Error::bad_file(
                "The id map names no item.",
                "Write one line for each of the model's columns.",
            ));
        }
        let (bridge, IgnoredAny) = Bridge::load(path, "recommender", json!({ "ids": ids, "padding": padding }))?;
        let model = Self { bridge, item_ids: ids };
        model.score(&[&[0], &[]]).map(|_| model)
    }

    /// Without the padding column.
    pub fn item_ids(&self) -> &[String] {
        &self.item_ids
    }
}

impl Recommender for PythonRecommender {
    fn items(&self) -> usize {
        self.item_ids.len()
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        let mut scores = Array2::zeros((0, self.items()));
        for batch in histories.chunks((BATCH_SCORES / self.items()).clamp(1, BATCH_ROWS)) {
            let lengths = batch.iter().map(|history| history.len() as u32);
            let items: Vec<u8> = lengths.chain(batch.concat()).flat_map(u32::to_ne_bytes).collect();
            let (IgnoredAny, rows) = self.bridge.ask(&json!({ "do": "score", "rows": batch.len() }), &items)?;
            let rows = Array2::from_shape_vec((batch.len(), self.items()), floats(&rows)).map_err(Error::internal)?;
            scores.append(Axis(0), rows.view()).map_err(Error::internal)?;
        }
        Ok(scores)
    }
}
