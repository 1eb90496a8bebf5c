//! A user's ONNX model as a [`Recommender`].

mod sequences;

use std::path::{Path, PathBuf};

use ndarray::{Array2, ArrayView2, Axis};
use whyso_core::{DenseNetwork, Error, Item, Recommender, Result, Structure};

use crate::{
    file::{ModelFile, bad_model},
    recognise,
    sequence::{Layout, SequenceSettings},
    session::{Feed, Session, Values, check_batch, phrase},
    signature::Signature,
};

/// Scores asked for in one run: 16 MB, whatever the size of the catalogue.
const BATCH_SCORES: usize = 1 << 22;
const BATCH_ROWS: usize = 256;

pub struct OnnxRecommender {
    session: Session,
    signature: Signature,
    layout: Layout,
    settings: SequenceSettings,
    item_ids: Vec<String>,
    ids_path: PathBuf,
    /// The model first.
    files: Vec<PathBuf>,
    network: Option<DenseNetwork>,
}

impl OnnxRecommender {
    /// Loads the model and tries it on a few histories. `ids` name its columns, and come from the file `item_ids`.
    pub fn open(model: &Path, ids: Vec<String>, item_ids: &Path) -> Result<Self> {
        Self::open_with(model, ids, item_ids, SequenceSettings::default())
    }

    pub fn open_with(model: &Path, mut ids: Vec<String>, item_ids: &Path, settings: SequenceSettings) -> Result<Self> {
        let file = ModelFile::read(model)?;
        let session = Session::open(&file, None)?;
        let mut signature = Signature::read(&session, model, &ids, item_ids)?;
        signature.settle(settings, model, &ids)?;
        let scores = signature.batch.unwrap_or(1).saturating_mul(signature.columns * 4);
        check_batch(scores, format_args!("One batch of {} takes", model.display()))?;
        if let Some(padding) = signature.padding {
            ids.remove(padding);
        }
        if ids.is_empty() {
            let message = format!("The id map {} names padding and no item.", item_ids.display());
            return Err(Error::bad_file(message, "Write one line for each of the model's columns."));
        }
        let (files, ids_path, layout) = (file.files.clone(), item_ids.to_owned(), Layout::default());
        let mut recommender =
            Self { session, signature, layout, settings, item_ids: ids, ids_path, files, network: None };
        recommender.layout = recommender.find_layout();
        recommender.score(&[&[0]])?;
        if recommender.takes_weights() {
            recommender.network = recognise::dense_network(&file, &recommender.signature, &recommender);
        }
        Ok(recommender)
    }

    /// The id of each item, without the padding column.
    pub fn item_ids(&self) -> &[String] {
        &self.item_ids
    }

    /// The model and its external weights.
    pub fn files(&self) -> Vec<PathBuf> {
        self.files.clone()
    }

    pub fn describe(&self) -> String {
        let takes = match self.window() {
            _ if !self.signature.is_sequence => "a multi-hot history".to_owned(),
            Some(window) => format!("the last {window} items of a history"),
            None => "a sequence of items".to_owned(),
        };
        let takes = takes + &self.describe_layout();
        let padding = self.signature.padding.map(|column| format!(" (line {} of the id map is padding)", column + 1));
        let batch =
            self.signature.batch.map_or("in batches of any size".to_owned(), |size| format!("{size} at a time"));
        let (items, padding) = (self.items(), padding.unwrap_or_default());
        let path = self.network.as_ref().map_or("every query goes through ONNX Runtime".to_owned(), |network| {
            let widths: String = network.layers.iter().map(|layer| format!(" → {}", layer.bias.len())).collect();
            format!(
                "it is a dense network ({items}{widths}), so searches take the fast path and ONNX Runtime confirms them"
            )
        });
        format!(
            "An ONNX model from {takes} to scores for {items} items{padding}, {batch}; {path}.{}",
            self.describe_guesses()
        )
    }

    fn column(&self, item: Item) -> usize {
        item as usize + usize::from(self.signature.padding.is_some_and(|padding| item as usize >= padding))
    }

    /// Rows in one run, when each has `steps` inputs.
    fn batch(&self, steps: usize) -> usize {
        let scores = self.signature.columns * if self.signature.output.shape.len() == 3 { steps } else { 1 };
        self.signature.batch.unwrap_or((BATCH_SCORES / scores.max(steps)).clamp(1, BATCH_ROWS))
    }

    fn score_multi_hot(&self, histories: &[&[Item]], scores: &mut Vec<f32>) -> Result<()> {
        let columns = self.signature.columns;
        for batch in histories.chunks(self.batch(1)) {
            let mut rows = vec![0.0; batch.len() * columns];
            for (row, history) in rows.chunks_exact_mut(columns).zip(batch) {
                history.iter().for_each(|&item| row[self.column(item)] = 1.0);
            }
            self.run_weights(rows, batch.len(), scores)?;
        }
        Ok(())
    }

    /// `rows` rows of weights, and copies of the first to fill a batch of a fixed size.
    fn run_weights(&self, mut weights: Vec<f32>, rows: usize, scores: &mut Vec<f32>) -> Result<()> {
        let Signature { input, columns, batch, .. } = &self.signature;
        let filled = batch.unwrap_or(rows);
        (rows..filled).for_each(|_| weights.extend_from_within(..*columns));
        self.run(vec![Feed::table(input, filled, *columns, Values::Weights(weights))], rows, |_| usize::MAX, scores)
    }

    /// Runs one batch, and appends a row of scores for each of its first `rows` rows. Where there
    /// are scores for every step, `step` says whose count.
    fn run(&self, feeds: Vec<Feed>, rows: usize, step: impl Fn(usize) -> usize, scores: &mut Vec<f32>) -> Result<()> {
        let Signature { output, columns, padding, batch, .. } = &self.signature;
        let (filled, asked) = (batch.unwrap_or(rows), feeds[0].shape.clone());
        let (shape, table) = self.session.run(feeds, output).map_err(|cause| {
            let hint = match self.signature.is_sequence {
                true => "Check that the id map belongs to this model, and set the `window` and `padding_id` of its training.",
                false => "Check that the id map belongs to this model, and export the model with a batch size that may vary.",
            };
            bad_model(&self.files[0], format!("failed on inputs of shape {asked:?}: {}", phrase(&cause)), hint)
        })?;
        let given = shape.last().copied().unwrap_or(1);
        if given != *columns {
            return Err(self.signature.wrong_length(&self.files[0], &self.ids_path, given));
        }
        if table.is_empty() || (if shape.len() <= 1 { 1 } else { shape[0] }) != filled {
            let hint = "Export it so that it gives one row of scores for each history.";
            let what = format!("gave scores of shape {shape:?} for {filled} histories");
            return Err(bad_model(&self.files[0], what, hint));
        }
        for (row, steps) in table.chunks_exact(table.len() / filled).take(rows).enumerate() {
            let start = step(row).min(steps.len() / columns - 1) * columns;
            let (before, after) = steps[start..start + columns].split_at(padding.unwrap_or(*columns));
            scores.extend_from_slice(before);
            scores.extend_from_slice(after.get(1..).unwrap_or_default());
        }
        Ok(())
    }

    fn checked(&self, mut scores: Vec<f32>, is_empty: impl Fn(usize) -> bool) -> Result<Array2<f32>> {
        for (at, row) in scores.chunks_exact_mut(self.items()).enumerate() {
            if row.iter().fold(true, |sound, &score| sound & (score < f32::INFINITY)) {
                continue;
            }
            if !is_empty(at) {
                let hint = "Look for a division by zero or for weights that diverged in training, and export it again.";
                return Err(bad_model(&self.files[0], "gave a score that is NaN or infinite", hint));
            }
            // A model that divides by the history's length has no answer for an empty one. Equal
            // scores say so: no item passes another, and no removal set can rest on them.
            row.fill(0.0);
        }
        Array2::from_shape_vec((scores.len() / self.items(), self.items()), scores).map_err(Error::internal)
    }
}

impl Recommender for OnnxRecommender {
    fn items(&self) -> usize {
        self.item_ids.len()
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        if let Some(item) = histories.iter().copied().flatten().find(|&&item| item as usize >= self.items()) {
            return Err(Error::internal(format!("the model has no column {item}")));
        }
        let mut scores = Vec::with_capacity(histories.len() * self.items());
        match self.signature.is_sequence {
            true => self.score_sequences(histories, &mut scores)?,
            false => self.score_multi_hot(histories, &mut scores)?,
        }
        self.checked(scores, |row| histories[row].is_empty())
    }

    fn window(&self) -> Option<usize> {
        self.settings.window.or(self.signature.input.width()).filter(|_| self.signature.is_sequence)
    }

    fn takes_weights(&self) -> bool {
        self.signature.input.is_float()
    }

    fn score_weights(&self, weights: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        if !self.takes_weights() {
            let message = format!("{} takes whole items only, not fractions of them.", self.files[0].display());
            let hint = "Use a method that only removes items, such as accent or smallest.";
            return Err(Error::unsupported(message, hint));
        }
        if weights.ncols() != self.items() {
            return Err(Error::internal(format!("{} weights were given for {} items", weights.ncols(), self.items())));
        }
        let mut scores = Vec::with_capacity(weights.len());
        for batch in weights.axis_chunks_iter(Axis(0), self.batch(1)) {
            let batch = batch.as_standard_layout();
            let mut rows = Vec::with_capacity(batch.nrows() * self.signature.columns);
            for row in batch.as_slice().expect("standard layout").chunks_exact(self.items()) {
                let (before, after) = row.split_at(self.signature.padding.unwrap_or(row.len()));
                rows.extend_from_slice(before);
                rows.extend(self.signature.padding.map(|_| 0.0));
                rows.extend_from_slice(after);
            }
            self.run_weights(rows, batch.nrows(), &mut scores)?;
        }
        self.checked(scores, |row| weights.row(row).iter().all(|&weight| weight == 0.0))
    }

    fn structure(&self) -> Structure<'_> {
        self.network.as_ref().map_or(Structure::Opaque, Structure::Dense)
    }
}
