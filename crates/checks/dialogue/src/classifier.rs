//! The strategy classifier: logistic regression on TF-IDF, and on a sentence's embedding where there
//! is an encoder. Its penalty is chosen by cross-validation inside what it is taught.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use whyso_learn::{Logistic, SparseRow, TfIdf};

use crate::text::terms;

const PENALTIES: [f64; 3] = [1.0, 0.3, 0.1];
const INNER_FOLDS: usize = 3;

/// A text as the classifier takes it.
pub(crate) struct Features {
    terms: Vec<String>,
    embedding: Vec<f32>,
}

impl Features {
    pub fn new(masked: &str, embedding: Vec<f32>) -> Self {
        Self { terms: terms(masked), embedding }
    }
}

pub(crate) struct Example<'a> {
    /// Its dialogue's number. No split ever parts a dialogue.
    pub dialogue: usize,
    pub label: usize,
    pub features: &'a Features,
}

/// What the classifier makes of a text.
#[derive(Clone)]
pub(crate) struct Reading {
    pub chances: Vec<f64>,
    pub row: SparseRow,
}

impl Reading {
    pub fn likeliest(&self) -> usize {
        likeliest(&self.chances)
    }
}

/// The first, in a tie.
pub(crate) fn likeliest<T: PartialOrd>(values: &[T]) -> usize {
    (0..values.len()).fold(0, |best, at| if values[at] > values[best] { at } else { best })
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Classifier {
    vocabulary: TfIdf,
    model: Logistic,
}

fn row(vocabulary: &TfIdf, features: &Features) -> SparseRow {
    let mut row = vocabulary.row(&features.terms);
    row.extend((vocabulary.width() as u32..).zip(features.embedding.iter().copied()));
    row
}

impl Classifier {
    /// Also gives, for each example, the reading of a classifier that was not taught its dialogue.
    pub fn fit(examples: &[Example<'_>], classes: usize) -> (Self, Vec<Reading>) {
        let documents: Vec<Vec<String>> = examples.iter().map(|example| example.features.terms.clone()).collect();
        let vocabulary = TfIdf::fit(&documents, if examples.len() < 200 { 1 } else { 2 });
        let width = vocabulary.width() + examples.first().map_or(0, |example| example.features.embedding.len());
        let rows: Vec<SparseRow> = examples.iter().map(|example| row(&vocabulary, example.features)).collect();
        let fold = |at: usize| examples[at].dialogue % INNER_FOLDS;
        let path = |left_out: Option<usize>, penalties: &[f64]| {
            let kept = (0..rows.len()).filter(|&at| Some(fold(at)) != left_out);
            let (rows, labels): (Vec<_>, Vec<_>) = kept.map(|at| (rows[at].clone(), examples[at].label)).unzip();
            Logistic::path(&rows, &labels, width, classes, penalties)
        };
        let inner: Vec<Vec<Logistic>> =
            (0..INNER_FOLDS).into_par_iter().map(|fold| path(Some(fold), &PENALTIES)).collect();
        let held_out = |penalty: usize, at: usize| inner[fold(at)][penalty].probabilities(&rows[at]);
        let fit = |penalty: usize| -> f64 {
            (0..rows.len()).map(|at| held_out(penalty, at)[examples[at].label].max(1e-4).ln()).sum()
        };
        let best = likeliest(&(0..PENALTIES.len()).map(fit).collect::<Vec<_>>());
        let model = path(None, &PENALTIES[best..=best]).remove(0);
        let readings =
            (0..rows.len()).map(|at| Reading { chances: held_out(best, at), row: rows[at].clone() }).collect();
        (Self { vocabulary, model }, readings)
    }

    pub fn read(&self, features: &Features) -> Reading {
        let row = row(&self.vocabulary, features);
        Reading { chances: self.model.probabilities(&row), row }
    }
}
