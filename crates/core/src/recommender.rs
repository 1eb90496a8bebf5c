//! A recommender, as far as Whyso can see into it.

use ndarray::{Array1, Array2, ArrayView2};

use crate::{Error, Item, Result, Weights};

pub trait Recommender: Send + Sync {
    /// The number of items that it scores.
    fn items(&self) -> usize;

    /// One row of finite or minus-infinite scores for each history (oldest item first, perhaps
    /// empty). This is the model itself: every reported set is confirmed here.
    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>>;

    /// `Some` if the model gives only its best few items. All others then score minus infinity, which
    /// says only that they rank below the list. In [`Self::score`], so do the history's own.
    fn top_n(&self) -> Option<TopN> {
        None
    }

    /// [`Self::score`], for a ranking from which `excluded[n]` stays out, so that a top N wastes no
    /// place on those items. Each row has [`Self::columns`] scores.
    fn score_excluding(&self, histories: &[&[Item]], _excluded: &[&[Item]]) -> Result<Array2<f32>> {
        self.score(histories)
    }

    /// The items, and after them spare columns for whatever a top N lists that is not among them.
    /// Those compete in a ranking, but have no entry in the catalogue and can't be in a history.
    fn columns(&self) -> usize {
        self.items()
    }

    /// `Some` if only so many of a history's latest items count.
    fn window(&self) -> Option<usize> {
        None
    }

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

/// What a model gives that can't score its whole catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TopN {
    /// The most items in a list. Their scores fall strictly, in the list's order.
    pub length: usize,
    /// If not, −ln(place) stands in for an item's score, with places from 1.
    pub has_scores: bool,
}

/// What is known of a model's insides. It only ever speeds a search up or proves its answer.
#[derive(Clone, Copy)]
pub enum Structure<'a> {
    Opaque,
    /// The score of item j is the sum of the weights at (i, j) over the history's items i.
    ItemToItem(Weights<'a>),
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
