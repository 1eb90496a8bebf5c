//! The variational autoencoder that Cahlik et al. (2026) explain: a Mult-VAE (Liang et al. 2018)
//! with ReLU layers and little noise. It recommends from the mean of its latent code.

use itertools::Itertools;
use ndarray::{Array2, ArrayView2, ArrayViewMut1, Zip};
use rand::{Rng, seq::SliceRandom};
use whyso_core::{
    Activation, Cache, DenseLayer, DenseNetwork, Item, Normalise, Output, Random, Recommender, Result, Seed, Structure,
};
use whyso_learn::{Learner, SparseRow, forward, forward_sparse, kernels, pack, unpack};

use crate::{built_in::Step, likes::Likes};

const BATCH: usize = 128;
const RATE: f32 = 1e-3;
const DROPOUT: f32 = 0.5;
/// The scale of the latent noise, and the weight of the Kullback-Leibler term.
const NOISE: f32 = 0.01;
const DIVERGENCE: f32 = 0.01;
const FLOOR: f32 = 1e-12;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub hidden: usize,
    pub latent: usize,
    pub epochs: usize,
}

/// Each layer's inputs, outputs and activation.
type Shapes = [(usize, usize, Activation); 4];

/// Each parameter with its gradient and two moments, and a batch's scores with theirs.
pub(crate) fn bytes(items: usize, hidden: usize, latent: usize) -> f64 {
    let (items, hidden, latent) = (items as f64, hidden as f64, latent as f64);
    16.0 * hidden * (2.0 * items + 3.0 * latent) + 8.0 * BATCH as f64 * items
}

pub(crate) fn fit(likes: &Likes, settings: Settings, cache: &dyn Cache, seed: Seed, step: &Step<'_>) -> Result<Vae> {
    let (Settings { hidden, latent, epochs }, items) = (settings, likes.by_item.len());
    let shapes = [
        (items, hidden, Activation::Relu),
        (hidden, latent, Activation::Identity),
        (latent, hidden, Activation::Relu),
        (hidden, items, Activation::Identity),
    ];
    let name = format!("vae-1-items-{items}-hidden-{hidden}-latent-{latent}-epochs-{epochs}");
    let bytes = cache.keep(&name, &mut || Ok(pack(&train(likes, shapes, epochs, &mut seed.random(), step)?)))?;
    let layers = unpack(&bytes, &shapes)?;
    Ok(Vae { network: DenseNetwork { normalise: Normalise::L2 { floor: FLOOR }, layers, output: Output::Softmax } })
}

fn train(likes: &Likes, shapes: Shapes, epochs: usize, random: &mut Random, step: &Step) -> Result<[DenseLayer; 4]> {
    let [encoder, mean, log_variance, decoder, scorer] = [0, 1, 1, 2, 3].map(|layer| {
        let (inputs, outputs, activation) = shapes[layer];
        Learner::new(inputs, outputs, activation, RATE, random)
    });
    let mut network = Network { encoder, mean, log_variance, decoder, scorer };
    let mut histories: Vec<&[Item]> = likes.by_user.iter().map(Vec::as_slice).collect();
    for epoch in 0..epochs {
        histories.shuffle(random);
        for batch in histories.chunks(BATCH) {
            step(epoch as u64, epochs as u64)?;
            network.learn(batch, random);
        }
    }
    step(epochs as u64, epochs as u64)?;
    Ok([network.encoder, network.mean, network.decoder, network.scorer].map(|learner| learner.layer))
}

struct Network {
    encoder: Learner,
    mean: Learner,
    log_variance: Learner,
    decoder: Learner,
    scorer: Learner,
}

impl Network {
    /// One step on the batch's mean of −Σ log p(item) + [`DIVERGENCE`] · KL.
    fn learn(&mut self, histories: &[&[Item]], random: &mut Random) {
        let mut thinned = |history: &&[Item]| -> SparseRow {
            let value = (history.len() as f32).sqrt().recip() / (1.0 - DROPOUT);
            history.iter().filter(|_| random.random::<f32>() >= DROPOUT).map(|&item| (item, value)).collect()
        };
        let inputs: Vec<SparseRow> = histories.iter().map(&mut thinned).collect();
        let encoded = self.encoder.forward_sparse(&inputs);
        let (mean, log_variance) = (self.mean.forward(encoded.view()), self.log_variance.forward(encoded.view()));
        let noise = log_variance.mapv(|value| NOISE * normal(random) * (value / 2.0).exp());
        let code = &mean + &noise;
        let decoded = self.decoder.forward(code.view());
        let logits = self.scorer.forward(decoded.view());

        let share = (histories.len() as f32).recip();
        let mut at_logits = logits.clone();
        for (history, mut row) in histories.iter().zip(at_logits.rows_mut()) {
            softmax(row.view_mut());
            // The floor keeps subnormal numbers, on which processors crawl, out of the products.
            row.mapv_inplace(|probability| probability.max(FLOOR) * history.len() as f32 * share);
            history.iter().for_each(|&item| row[item as usize] -= share);
        }
        let at_decoded = self.scorer.learn(decoded.view(), logits.view(), at_logits);
        let at_code = self.decoder.learn(code.view(), decoded.view(), at_decoded);
        let at_mean = &at_code + &(&mean * (DIVERGENCE * share));
        let at_log_variance = Zip::from(&at_code)
            .and(&noise)
            .and(&log_variance)
            .map_collect(|slope, noise, value| (slope * noise + DIVERGENCE * share * (value.exp() - 1.0)) / 2.0);
        let at_encoded = self.mean.learn(encoded.view(), mean.view(), at_mean)
            + self.log_variance.learn(encoded.view(), log_variance.view(), at_log_variance);
        self.encoder.learn_sparse(&inputs, encoded.view(), at_encoded);
    }
}

/// A standard normal draw (Box and Muller 1958).
fn normal(random: &mut Random) -> f32 {
    let (radius, turn) = (1.0 - random.random::<f32>(), random.random::<f32>());
    (-2.0 * radius.ln()).sqrt() * (std::f32::consts::TAU * turn).cos()
}

fn softmax(mut row: ArrayViewMut1<'_, f32>) {
    kernels::softmax(row.as_slice_mut().expect("scores are row-major"));
}

pub(crate) struct Vae {
    network: DenseNetwork,
}

impl Vae {
    fn score_sparse(&self, mut inputs: Vec<SparseRow>) -> Array2<f32> {
        for row in &mut inputs {
            let norm = row.iter().map(|(_, value)| value * value).sum::<f32>().sqrt().max(FLOOR);
            row.iter_mut().for_each(|(_, value)| *value /= norm);
        }
        let encoded = forward_sparse(&self.network.layers[0], &inputs);
        let mut scores = self.network.layers[1..].iter().fold(encoded, |values, layer| forward(layer, values.view()));
        scores.rows_mut().into_iter().for_each(softmax);
        scores
    }
}

impl Recommender for Vae {
    fn items(&self) -> usize {
        self.network.layers[0].weights.nrows()
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        let ones = |history: &&[Item]| history.iter().sorted_unstable().dedup().map(|&item| (item, 1.0)).collect();
        Ok(self.score_sparse(histories.iter().map(ones).collect()))
    }

    fn takes_weights(&self) -> bool {
        true
    }

    fn score_weights(&self, weights: ArrayView2<'_, f32>) -> Result<Array2<f32>> {
        let rows = weights.rows().into_iter();
        let rows = rows.map(|row| (0..).zip(row.iter().copied()).filter(|&(_, weight)| weight != 0.0).collect());
        Ok(self.score_sparse(rows.collect()))
    }

    fn structure(&self) -> Structure<'_> {
        Structure::Dense(&self.network)
    }
}
