//! The strategy classifier: logistic regression on TF-IDF, and on a sentence's embedding where there
//! is an encoder. Its penalty is chosen by cross-validation inside its training set.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use whyso_learn::{Logistic, SparseRow, TfIdf};

use crate::{evidence::Evidence, text::terms};

const PENALTIES: [f64; 3] = [1.0, 0.3, 0.1];
const INNER_FOLDS: usize = 3;
/// Cross-validation is most of the work, and gains little from more examples than this.
pub(crate) const MOST_VALIDATED: usize = 2500;

/// A text as the classifier takes it.
pub(crate) struct Features {
    /// With its titles masked.
    pub text: String,
    terms: Vec<String>,
    embedding: Vec<f32>,
}

impl Features {
    pub fn new(masked: &str, embedding: Vec<f32>) -> Self {
        Self { text: masked.into(), terms: terms(masked), embedding }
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
pub(crate) struct Prediction {
    pub chances: Vec<f64>,
    pub row: SparseRow,
    pub text: String,
}

impl Prediction {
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

/// Examples as rows, in a vocabulary of their own.
struct Matrix<'a> {
    examples: &'a [Example<'a>],
    vocabulary: TfIdf,
    rows: Vec<SparseRow>,
}

impl<'a> Matrix<'a> {
    fn of(examples: &'a [Example<'a>]) -> Self {
        let documents: Vec<Vec<String>> = examples.iter().map(|example| example.features.terms.clone()).collect();
        let vocabulary = TfIdf::fit(&documents, if examples.len() < 200 { 1 } else { 2 });
        Self { examples, rows: examples.iter().map(|example| row(&vocabulary, example.features)).collect(), vocabulary }
    }

    fn fold(&self, at: usize) -> usize {
        self.examples[at].dialogue % INNER_FOLDS
    }

    fn fit(&self, left_out: Option<usize>, classes: usize, penalties: &[f64]) -> Vec<Logistic> {
        let width = self.vocabulary.width() + self.examples.first().map_or(0, |first| first.features.embedding.len());
        let kept = (0..self.rows.len()).filter(|&at| Some(self.fold(at)) != left_out);
        let (rows, labels): (Vec<_>, Vec<_>) = kept.map(|at| (self.rows[at].clone(), self.examples[at].label)).unzip();
        Logistic::path(&rows, &labels, width, classes, penalties)
    }
}

impl Classifier {
    /// Also gives, for each of the first [`MOST_VALIDATED`] examples, the prediction of a classifier that
    /// was not trained on its dialogue.
    pub fn fit(examples: &[Example<'_>], classes: usize) -> (Self, Vec<Prediction>) {
        let some = Matrix::of(&examples[..examples.len().min(MOST_VALIDATED)]);
        let inner: Vec<_> =
            (0..INNER_FOLDS).into_par_iter().map(|fold| some.fit(Some(fold), classes, &PENALTIES)).collect();
        let places = || 0..some.rows.len();
        let held_out = |penalty: usize, at: usize| inner[some.fold(at)][penalty].probabilities(&some.rows[at]);
        let fit = |penalty: usize| -> f64 {
            places().map(|at| held_out(penalty, at)[examples[at].label].max(1e-4).ln()).sum()
        };
        let best = likeliest(&(0..PENALTIES.len()).map(fit).collect::<Vec<_>>());
        let predictions = places()
            .map(|at| Prediction {
                chances: held_out(best, at),
                row: some.rows[at].clone(),
                text: examples[at].features.text.clone(),
            })
            .collect();
        let all = if examples.len() > MOST_VALIDATED { Matrix::of(examples) } else { some };
        (
            Self { model: all.fit(None, classes, &PENALTIES[best..=best]).remove(0), vocabulary: all.vocabulary },
            predictions,
        )
    }

    pub fn evidence(&self, features: &Features) -> Evidence {
        Evidence::in_vocabulary(&self.vocabulary, &features.terms)
    }

    pub fn read(&self, features: &Features) -> Prediction {
        let row = row(&self.vocabulary, features);
        Prediction { chances: self.model.probabilities(&row), row, text: features.text.clone() }
    }
}
