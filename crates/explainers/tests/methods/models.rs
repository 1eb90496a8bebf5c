//! Small models whose right answers are known.

use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView2, Axis};
use proptest::test_runner::{Config, RngSeed};
use rand::Rng;
use whyso_core::{
    Activation, DenseLayer, DenseNetwork, Event, Histories, History, Item, NoCache, Normalise, Output, Random,
    Recommender, Result, Seed, Silent, Structure,
};
use whyso_explainers::{Explainers, Goal, Method, Recommendation};

/// How much of a [`Model`] the explainers may see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    ItemToItem,
    Dense,
    Fractions,
    WholeItems,
}

/// A network run by the plainest code, which shares nothing with the fast path.
#[derive(Clone)]
pub struct Model {
    pub network: DenseNetwork,
    pub access: Access,
}

impl Model {
    pub fn linear(weights: Array2<f32>, access: Access) -> Self {
        let layer = DenseLayer { bias: Array1::zeros(weights.ncols()), weights, activation: Activation::Identity };
        Self {
            network: DenseNetwork { normalise: Normalise::None, layers: vec![layer], output: Output::Identity },
            access,
        }
    }

    pub fn curved(items: usize, access: Access, random: &mut Random) -> Self {
        let mut layer = |inputs, outputs, activation| DenseLayer {
            weights: noise(inputs, outputs, random),
            bias: noise(1, outputs, random).remove_axis(Axis(0)),
            activation,
        };
        let layers = vec![layer(items, 6, Activation::Tanh), layer(6, items, Activation::Identity)];
        Self {
            network: DenseNetwork { normalise: Normalise::L2 { floor: 1e-12 }, layers, output: Output::Softmax },
            access,
        }
    }

    pub fn scores(&self, history: &[Item]) -> Array1<f32> {
        self.run(Array1::from_shape_fn(self.items(), |item| f32::from(history.contains(&(item as Item)))))
    }

    pub fn run(&self, mut values: Array1<f32>) -> Array1<f32> {
        if let Normalise::L2 { floor } = self.network.normalise {
            values /= values.dot(&values).sqrt().max(floor);
        }
        for layer in &self.network.layers {
            let mut sums = layer.bias.to_vec();
            for (&value, row) in values.iter().zip(layer.weights.rows()).filter(|&(&value, _)| value != 0.0) {
                sums.iter_mut().zip(row.as_slice().unwrap()).for_each(|(sum, weight)| *sum += value * weight);
            }
            values = sums.into();
            if layer.activation == Activation::Tanh {
                values.mapv_inplace(f32::tanh);
            }
        }
        match self.network.output {
            Output::Sigmoid => values.mapv(|logit| 1.0 / (1.0 + (-logit).exp())),
            Output::Softmax => values.exp() / values.exp().sum(),
            _ => values,
        }
    }

    fn table(&self, rows: Vec<Array1<f32>>) -> Result<Array2<f32>> {
        Ok(Array2::from_shape_vec((rows.len(), self.items()), rows.into_iter().flatten().collect()).unwrap())
    }
}

impl Recommender for Model {
    fn items(&self) -> usize {
        self.network.layers[0].weights.nrows()
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        self.table(histories.iter().map(|history| self.scores(history)).collect())
    }

    fn takes_weights(&self) -> bool {
        self.access != Access::WholeItems
    }

    fn score_weights(&self, weights: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        assert!(self.takes_weights() && weights.iter().all(|weight| (0.0..=1.0).contains(weight)));
        self.table(weights.rows().into_iter().map(|row| self.run(row.to_owned())).collect())
    }

    fn structure(&self) -> Structure<'_> {
        match self.access {
            Access::ItemToItem => {
                Structure::ItemToItem(whyso_core::Weights::Dense(self.network.layers[0].weights.view()))
            }
            Access::Dense => Structure::Dense(&self.network),
            Access::Fractions | Access::WholeItems => Structure::Opaque,
        }
    }
}

pub fn noise(rows: usize, columns: usize, random: &mut Random) -> Array2<f32> {
    Array2::from_shape_simple_fn((rows, columns), || random.random_range(-1.0..1.0))
}

pub fn histories(all: impl IntoIterator<Item = Vec<Item>>) -> Arc<Histories> {
    let history = |(user, items): (usize, Vec<Item>)| History {
        user: user.to_string(),
        events: items.into_iter().map(|item| Event { item, rating: None, time: None }).collect(),
    };
    Arc::new(Histories::new(all.into_iter().enumerate().map(history).collect()))
}

/// Explainers that know of the `others`' histories, and what the model recommends for `history`.
pub fn case(model: &Model, history: &[Item], others: Vec<Vec<Item>>, goal: Goal) -> (Explainers, Recommendation) {
    let model = Arc::new(model.clone());
    let explainers = Explainers::prepare(model, histories(others), &[], goal, &NoCache, Seed::new(1), &Silent).unwrap();
    let recommendation = explainers.recommend(history).unwrap().value().unwrap().clone();
    (explainers, recommendation)
}

pub fn ranking((explainers, recommendation): &(Explainers, Recommendation), method: Method, seed: u64) -> Vec<Item> {
    explainers.explain(method, recommendation, Seed::new(seed)).unwrap().ranking.unwrap()
}

pub fn falling(history: &[Item], score: impl Fn(Item) -> f64) -> Vec<Item> {
    let mut order = history.to_vec();
    order.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
    order
}

pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
