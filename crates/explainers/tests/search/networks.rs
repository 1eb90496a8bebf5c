//! Random networks, scored by the definition in double precision.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use ndarray::{Array1, Array2};
use rand::{Rng, seq::SliceRandom};
use whyso_core::{
    Activation, DenseLayer, DenseNetwork, Item, NoCache, Normalise, Output, Recommender, Result, Seed, Silent,
    Structure,
};
use whyso_explainers::{Explainers, Goal, Recommendation, Rule};

/// A network whose kinds of norm, activation and output all depend on the seed.
pub fn network(seed: u64, widths: &[usize]) -> DenseNetwork {
    let mut random = Seed::new(seed).random();
    let activations = [Activation::Relu, Activation::Tanh, Activation::LeakyRelu(0.2), Activation::Sigmoid];
    let mut layers: Vec<DenseLayer> = widths
        .windows(2)
        .map(|pair| {
            let reach = 3.0 / (pair[0].min(16) as f32).sqrt();
            DenseLayer {
                weights: Array2::from_shape_simple_fn((pair[0], pair[1]), || random.random_range(-reach..reach)),
                bias: Array1::from_shape_simple_fn(pair[1], || random.random_range(-0.3..0.3)),
                activation: activations[random.random_range(0..4)],
            }
        })
        .collect();
    layers.last_mut().unwrap().activation = Activation::Identity;
    let norms =
        [Normalise::None, Normalise::L1 { floor: 1e-12 }, Normalise::L2 { floor: 1e-12 }, Normalise::L2 { floor: 1.7 }];
    let outputs = [Output::Identity, Output::Sigmoid, Output::Softmax, Output::LogSoftmax];
    DenseNetwork { normalise: norms[random.random_range(0..4)], layers, output: outputs[random.random_range(0..4)] }
}

pub fn history(seed: u64, items: usize, length: usize) -> Vec<Item> {
    let mut all: Vec<Item> = (0..items as Item).collect();
    all.shuffle(&mut Seed::new(seed).child("history").random());
    all[..length].to_vec()
}

pub fn multi_hot(history: &[Item], items: usize) -> Vec<f64> {
    (0..items as Item).map(|item| f64::from(history.contains(&item))).collect()
}

pub fn logits(network: &DenseNetwork, weights: &[f64]) -> Vec<f64> {
    let divisor = match network.normalise {
        Normalise::None => 1.0,
        Normalise::L1 { floor } => weights.iter().map(|x| x.abs()).sum::<f64>().max(floor.into()),
        Normalise::L2 { floor } => weights.iter().map(|x| x * x).sum::<f64>().sqrt().max(floor.into()),
    };
    let mut values: Vec<f64> = weights.iter().map(|x| x / divisor).collect();
    for layer in &network.layers {
        let mut sums: Vec<f64> = layer.bias.iter().map(|&bias| bias.into()).collect();
        let rows = layer.weights.as_slice().unwrap().chunks(sums.len());
        for (value, row) in values.iter().zip(rows).filter(|(value, _)| **value != 0.0) {
            sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += value * f64::from(weight));
        }
        let activate = |x: f64| match layer.activation {
            Activation::Identity => x,
            Activation::Relu => x.max(0.0),
            Activation::LeakyRelu(leak) => x.max(f64::from(leak) * x),
            Activation::Tanh => x.tanh(),
            Activation::Sigmoid => 1.0 / (1.0 + (-x).exp()),
        };
        values = sums.into_iter().map(activate).collect();
    }
    values
}

pub fn outputs(network: &DenseNetwork, weights: &[f64]) -> Vec<f64> {
    let logits = logits(network, weights);
    let total: f64 = logits.iter().map(|x| x.exp()).sum();
    let finish = |x: f64| match network.output {
        Output::Identity => x,
        Output::Sigmoid => 1.0 / (1.0 + (-x).exp()),
        Output::Softmax => x.exp() / total,
        Output::LogSoftmax => x - total.ln(),
    };
    logits.into_iter().map(finish).collect()
}

pub struct Model {
    pub network: DenseNetwork,
    /// What it tells the search of its insides.
    pub claimed: Option<DenseNetwork>,
    pub asked: AtomicUsize,
}

impl Model {
    pub fn new(network: DenseNetwork, claimed: Option<DenseNetwork>) -> Arc<Self> {
        Arc::new(Self { network, claimed, asked: AtomicUsize::new(0) })
    }

    pub fn explainers(self: &Arc<Self>, goal: Goal) -> Explainers {
        Explainers::prepare(self.clone(), Arc::default(), &[], goal, &NoCache, Seed::new(0), &Silent).unwrap()
    }

    pub fn row(&self, history: &[Item]) -> Vec<f32> {
        outputs(&self.network, &multi_hot(history, self.items())).into_iter().map(|x| x as f32).collect()
    }

    pub fn rank(&self, recommendation: &Recommendation, removed: &[Item], rule: Rule) -> usize {
        let kept: Vec<Item> = recommendation.history.iter().copied().filter(|item| !removed.contains(item)).collect();
        let hidden = if rule == Rule::Strict { &recommendation.history } else { &kept };
        let row = self.row(&kept);
        let level = row[recommendation.target as usize];
        1 + (0..).zip(&row).filter(|&(item, &score)| score > level && !hidden.contains(&item)).count()
    }
}

impl Recommender for Model {
    fn items(&self) -> usize {
        self.network.layers[0].weights.nrows()
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        self.asked.fetch_add(histories.len(), Ordering::Relaxed);
        let rows = histories.iter().flat_map(|history| self.row(history)).collect();
        Ok(Array2::from_shape_vec((histories.len(), self.items()), rows).unwrap())
    }

    fn structure(&self) -> Structure<'_> {
        self.claimed.as_ref().map_or(Structure::Opaque, Structure::Dense)
    }
}

pub fn recommend(explainers: &Explainers, history: &[Item]) -> Recommendation {
    explainers.recommend(history).unwrap().value().unwrap().clone()
}
