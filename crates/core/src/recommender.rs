//! A recommender, as far as Whyso can see into it.

use ndarray::{Array1, Array2, ArrayView2};

use crate::{Error, Item, Result};

pub trait Recommender: Send + Sync {
    /// The number of items that it scores.
    fn items(&self) -> usize;

    /// One row of finite or minus-infinite scores for each history (oldest item first, perhaps
    /// empty). This is the model itself: every reported set is confirmed here.
    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>>;

    /// Whether [`Self::score_weights`] works.
    fn takes_weights(&self) -> bool {
        false
    }

    /// Scores for rows of one weight an item, where 1 is "in the history" and 0 is "not".
    fn score_weights(&self, _weights: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        Err(Error::unsupported(
            "This model takes whole items only, not fractions of them.",
            "Use a method that only removes items, such as accent or smallest.",
        ))
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Opaque
    }
}

/// What is known of a model's insides. It only ever speeds a search up or proves its answer.
#[derive(Clone, Copy)]
pub enum Structure<'a> {
    Opaque,
    /// The score of item j is the sum of `weights[[i, j]]` over the history's items i.
    ItemToItem(ArrayView2<'a, f32>),
    Dense(&'a DenseNetwork),
}

/// A chain of fully connected layers from a multi-hot history to scores.
#[derive(Clone, Debug, PartialEq)]
pub struct DenseNetwork {
    pub normalise: Normalise,
    /// At least one. The last has [`Activation::Identity`]; what follows it is `output`.
    pub layers: Vec<DenseLayer>,
    pub output: Output,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DenseLayer {
    /// Inputs × outputs, row-major.
    pub weights: Array2<f32>,
    pub bias: Array1<f32>,
    pub activation: Activation,
}

/// How the history is scaled before the first layer: divided by max(norm, floor).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Normalise {
    None,
    L1 { floor: f32 },
    L2 { floor: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activation {
    Identity,
    Relu,
    LeakyRelu(f32),
    Tanh,
    Sigmoid,
}

/// The last step. Each of these keeps the order of a row's scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Identity,
    Sigmoid,
    Softmax,
    LogSoftmax,
}
