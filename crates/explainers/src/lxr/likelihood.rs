//! The slopes of log f_t that LXR learns from. Its loss needs f_t to be a probability, so scores that
//! are not (EASE's may be negative) go through a softmax over the catalogue.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use rand::seq::index;
use rayon::prelude::*;
use whyso_core::{Item, Random, Recommender, Result, Structure, Weights};
use whyso_learn::kernels;
use whyso_recommenders::DensePath;

use crate::differences;

/// Rows that one thread takes through a dense network together.
const ROWS: usize = 32;
/// Items of a history whose slopes are taken by differences in one step.
const SAMPLED: usize = 8;

/// A history with a weight for each of its items.
pub(super) struct Masked<'a> {
    pub history: &'a [Item],
    pub weights: Vec<f32>,
    pub target: Item,
}

pub(super) enum Likelihood<'a> {
    Dense(&'a DensePath),
    Linear(Weights<'a>),
    Opaque { model: &'a dyn Recommender, gives_probabilities: bool },
}

impl<'a> Likelihood<'a> {
    pub fn new(model: &'a dyn Recommender, dense: Option<&'a DensePath>, gives_probabilities: bool) -> Self {
        match (dense, model.structure()) {
            (Some(dense), _) => Self::Dense(dense),
            (None, Structure::ItemToItem(weights)) => Self::Linear(weights),
            (None, _) => Self::Opaque { model, gives_probabilities },
        }
    }

    /// For each row, the slope along each item of its history.
    pub fn slopes(&self, rows: &[Masked<'_>], random: &mut Random) -> Result<Vec<Vec<f32>>> {
        match *self {
            Self::Dense(dense) => {
                Ok(rows.par_chunks(ROWS).flat_map_iter(|rows| through_network(dense, rows)).collect())
            }
            Self::Linear(weights) => Ok(rows.par_iter().map(|row| through_softmax(weights, row)).collect()),
            Self::Opaque { model, gives_probabilities } => {
                let draw = |row: &Masked<'_>| index::sample(random, row.history.len(), SAMPLED.min(row.history.len()));
                let samples: Vec<Vec<usize>> = rows.iter().map(draw).map(|sample| sample.into_vec()).collect();
                let rows = rows.par_iter().zip(&samples);
                rows.map(|(row, sample)| by_differences(model, gives_probabilities, row, sample)).collect()
            }
        }
    }
}

impl Masked<'_> {
    fn spread(&self, items: usize) -> Array1<f32> {
        let mut row = Array1::zeros(items);
        self.history.iter().zip(&self.weights).for_each(|(&item, &weight)| row[item as usize] = weight);
        row
    }
}

fn through_network(dense: &DensePath, rows: &[Masked<'_>]) -> Vec<Vec<f32>> {
    let mut weights = Array2::zeros((rows.len(), dense.items()));
    rows.iter().zip(weights.rows_mut()).for_each(|(row, mut weights)| weights.assign(&row.spread(dense.items())));
    let targets: Vec<Item> = rows.iter().map(|row| row.target).collect();
    let slopes = dense.log_gradients(weights.view(), &targets, None);
    let pairs = rows.iter().zip(slopes.rows());
    pairs.map(|(row, slopes)| row.history.iter().map(|&item| slopes[item as usize]).collect()).collect()
}

/// With p the softmax of the scores, the slope along item i is W[i, t] − Σ p_j · W[i, j].
fn through_softmax(weights: Weights<'_>, row: &Masked<'_>) -> Vec<f32> {
    let effects = || row.history.iter().map(|&item| weights.row(item));
    let mut scores = vec![0.0; weights.items()];
    effects().zip(&row.weights).for_each(|(effect, &weight)| kernels::add_scaled(&mut scores, &effect, weight));
    kernels::softmax(&mut scores);
    effects().map(|effect| effect[row.target as usize] - kernels::dot(&scores, &effect)).collect()
}

/// The sampled items' slopes, scaled up so that over many steps they stand for all.
fn by_differences(model: &dyn Recommender, is_probability: bool, row: &Masked, sample: &[usize]) -> Result<Vec<f32>> {
    let log_probability = |scores: ArrayView1<'_, f32>| match scores[row.target as usize] {
        probability if is_probability => probability.ln(),
        score => score - kernels::log_sum_exp(&scores.to_vec()),
    };
    let items: Vec<Item> = sample.iter().map(|&at| row.history[at]).collect();
    let ask =
        |rows: ArrayView2<'_, f32>| Ok(model.score_weights(rows)?.rows().into_iter().map(log_probability).collect());
    let sampled = differences::slopes(row.spread(model.items()).view(), &items, &ask)?;
    let (mut slopes, scale) = (vec![0.0; row.history.len()], row.history.len() as f32 / sample.len() as f32);
    sample.iter().zip(sampled).for_each(|(&at, slope)| slopes[at] = scale * slope);
    Ok(slopes)
}
