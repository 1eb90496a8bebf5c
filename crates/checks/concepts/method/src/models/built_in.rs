//! The learners that need no download: a small network and a logistic regression, both on the TF-IDF of
//! words and pairs of words. The network also stands in for a fine-tuned transformer.

use std::sync::Arc;

use ndarray::Array2;
use rand::{Rng, seq::SliceRandom};
use whyso_core::{Activation, Cache, DenseLayer, Outcome, Progress, Result, Seed};
use whyso_learn::{Learner, Logistic, SparseRow, TfIdf, forward, forward_sparse, linear::softmax, pack, unpack};

use super::{Reader, Reading, TrainingSet, Tuner, kept};

const HIDDEN: usize = 48;
const BATCH: usize = 32;
const RATE: f32 = 0.01;
const MOST_EPOCHS: usize = 40;
/// Training ends after so many epochs without a better validation loss.
const PATIENCE: usize = 4;
/// The share of a text's terms that each step is not shown.
const DROPOUT: f64 = 0.2;
/// One row in so many chooses the epoch.
const VALIDATION: usize = 8;

fn vectorise(training_set: &TrainingSet) -> (TfIdf, Vec<SparseRow>) {
    let documents: Vec<_> = training_set.rows.iter().map(|row| TfIdf::terms(&row.text)).collect();
    let words = TfIdf::fit(&documents, 2 + documents.len() / 500);
    let rows = documents.iter().map(|terms| words.row(terms)).collect();
    (words, rows)
}

/// Logits cut into one run for each head, as probabilities.
pub fn chances_by_head(logits: impl IntoIterator<Item = f64>, heads: &[usize]) -> Vec<Vec<f64>> {
    let mut logits = logits.into_iter();
    heads.iter().map(|&size| softmax(&logits.by_ref().take(size).collect::<Vec<_>>())).collect()
}

pub struct SmallNetwork;

struct Network {
    identity: String,
    words: TfIdf,
    layers: Vec<DenseLayer>,
    heads: Vec<usize>,
}

impl Tuner for SmallNetwork {
    fn tune(
        &self,
        training_set: &TrainingSet,
        cache: &dyn Cache,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Arc<dyn Reader>> {
        let (identity, (words, rows)) = (training_set.identity("concepts network 1", seed), vectorise(training_set));
        let shapes = [
            (words.width(), HIDDEN, Activation::Tanh),
            (HIDDEN, training_set.heads.iter().sum(), Activation::Identity),
        ];
        let bytes = cache.keep(&identity, &mut || Ok(pack(&train(training_set, &rows, shapes, seed, progress)?)))?;
        Ok(Arc::new(Network { identity, words, layers: unpack(&bytes, &shapes)?, heads: training_set.heads.clone() }))
    }

    fn stands_in(&self) -> bool {
        true
    }
}

/// The cross-entropy over the known answers of the chosen rows, and its gradient at the logits.
fn loss(training_set: &TrainingSet, chosen: &[usize], logits: &Array2<f32>) -> (f64, Array2<f32>) {
    let (mut total, mut slopes) = (0.0, Vec::new());
    for (&row, logits) in chosen.iter().zip(logits.rows()) {
        let chances = chances_by_head(logits.iter().map(|&logit| logit.into()), &training_set.heads);
        for (chances, answer) in chances.iter().zip(&training_set.rows[row].values) {
            total -= answer.map_or(0.0, |answer| chances[answer].max(1e-12).ln());
            let slope = |at: usize| answer.map_or(0.0, |answer| chances[at] - f64::from(at == answer));
            slopes.extend((0..chances.len()).map(|at| (slope(at) / chosen.len() as f64) as f32));
        }
    }
    (total, Array2::from_shape_vec(logits.dim(), slopes).expect("there is a slope for each logit"))
}

fn train(
    training_set: &TrainingSet,
    rows: &[SparseRow],
    shapes: [(usize, usize, Activation); 2],
    seed: Seed,
    progress: &dyn Progress,
) -> Result<[DenseLayer; 2]> {
    let mut random = seed.random();
    let [mut first, mut last] =
        shapes.map(|(inputs, outputs, activation)| Learner::new(inputs, outputs, activation, RATE, &mut random));
    // The last rows are held out, and not random ones, since texts of one original stand together.
    let mut order: Vec<usize> = (0..rows.len()).collect();
    let held = order.split_off(rows.len() - rows.len() / VALIDATION);
    let held_rows = &rows[order.len()..];
    let (mut best, mut best_epoch, mut layers) = (f64::INFINITY, 0, [first.layer.clone(), last.layer.clone()]);
    for epoch in 0..MOST_EPOCHS {
        progress.step("Training a small network", epoch as u64, 0)?;
        order.shuffle(&mut random);
        for batch in order.chunks(BATCH) {
            let mut thinned = |&row: &usize| -> SparseRow {
                let shown = rows[row].iter().filter(|_| random.random::<f64>() >= DROPOUT);
                shown.map(|&(term, value)| (term, value / (1.0 - DROPOUT) as f32)).collect()
            };
            let inputs: Vec<SparseRow> = batch.iter().map(&mut thinned).collect();
            let states = first.forward_sparse(&inputs);
            let logits = last.forward(states.view());
            let slopes = last.learn(states.view(), logits.view(), loss(training_set, batch, &logits).1);
            first.learn_sparse(&inputs, states.view(), slopes);
        }
        let (now, _) = loss(training_set, &held, &last.forward(first.forward_sparse(held_rows).view()));
        if now <= best {
            (best, best_epoch, layers) = (now, epoch, [first.layer.clone(), last.layer.clone()]);
        } else if epoch >= best_epoch + PATIENCE {
            break;
        }
    }
    Ok(layers)
}

impl Reader for Network {
    fn identity(&self) -> String {
        self.identity.clone()
    }

    /// Each text goes through alone, so that its bits do not depend on its company.
    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>> {
        let read = |text: &&str| {
            let states = forward_sparse(&self.layers[0], &[self.words.row(&TfIdf::terms(text))]);
            let logits = forward(&self.layers[1], states.view());
            Outcome::Scored(Reading {
                chances: chances_by_head(logits.iter().map(|&logit| logit.into()), &self.heads),
                states: states.iter().map(|&state| state.into()).collect(),
            })
        };
        Ok(texts.iter().map(read).collect())
    }
}

/// It has no hidden states.
pub struct WordRegression;

struct Regression {
    identity: String,
    words: TfIdf,
    heads: Vec<Logistic>,
}

impl Tuner for WordRegression {
    fn tune(
        &self,
        training_set: &TrainingSet,
        cache: &dyn Cache,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Arc<dyn Reader>> {
        progress.step("Fitting a logistic regression", 0, 0)?;
        let (identity, (words, rows)) = (training_set.identity("concepts logistic 1", seed), vectorise(training_set));
        let fit = |(head, &size): (usize, &usize)| {
            let known =
                rows.iter().zip(&training_set.rows).filter_map(|(row, text)| Some((row.clone(), text.values[head]?)));
            let (rows, labels): (Vec<_>, Vec<_>) = known.unzip();
            Logistic::fit(&rows, &labels, words.width(), size, 0.3)
        };
        let heads = kept(cache, &identity, || Ok(training_set.heads.iter().enumerate().map(fit).collect()))?;
        Ok(Arc::new(Regression { identity, words, heads }))
    }
}

impl Reader for Regression {
    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>> {
        let read = |text: &&str| {
            let row = self.words.row(&TfIdf::terms(text));
            let chances = self.heads.iter().map(|head| head.probabilities(&row)).collect();
            Outcome::Scored(Reading { chances, states: Vec::new() })
        };
        Ok(texts.iter().map(read).collect())
    }
}
