//! LXR (Barkan, Bogina, Gurevitch, Asher and Koenigstein, *A Counterfactual Framework for Learning
//! and Evaluating Explanations for Recommender Systems*, 2024).
//!
//! Item i scores its mask m_i, from a network that reads (history, target) and is trained on
//! −3.19 · log f_t(x⊙m) + 1.42 · log f_t(x⊙(1 − m)) + the mean of m over the history.

mod likelihood;

use likelihood::{Likelihood, Masked};
use ndarray::{Array2, Axis, concatenate, s};
use rand::seq::SliceRandom;
use whyso_core::{
    Activation, Cache, DenseLayer, Histories, Item, Progress, Random, Recommender, Result, Seed, Structure,
};
use whyso_learn::{Learner, SparseRow, forward, forward_sparse, pack, unpack};
use whyso_recommenders::DensePath;

use crate::{
    Recommendation,
    probe::ask,
    recommendation::{best, by_score, distinct, flags},
};

const WIDTH: usize = 128;
const KEPT: f32 = 3.19;
const REMOVED: f32 = 1.42;
const RATE: f32 = 0.005;
const EPOCHS: u64 = 40;
const BATCH: usize = 64;
/// The most users that it learns from: with gradients, and where each slope costs a query.
const USERS: usize = 6400;
const USERS_BY_DIFFERENCES: usize = 256;
const STAGE: &str = "Training LXR";

pub(crate) struct Lxr {
    /// Of the history, of the target, of the two joined, and of the mask's logits.
    layers: Vec<DenseLayer>,
}

/// What the network learns from.
pub(crate) struct Trainer<'a> {
    pub model: &'a dyn Recommender,
    pub dense: Option<&'a DensePath>,
    pub histories: &'a Histories,
    pub progress: &'a dyn Progress,
}

struct Example {
    history: Vec<Item>,
    target: Item,
}

fn shapes(items: usize) -> [(usize, usize, Activation); 4] {
    use Activation::{Identity, Tanh};
    [(items, WIDTH, Tanh), (items, WIDTH, Tanh), (2 * WIDTH, WIDTH, Tanh), (WIDTH, items, Identity)]
}

fn ones(items: &[Item]) -> SparseRow {
    items.iter().map(|&item| (item, 1.0)).collect()
}

fn side_by_side(left: &Array2<f32>, right: &Array2<f32>) -> Array2<f32> {
    concatenate(Axis(1), &[left.view(), right.view()]).expect("both have a row for each example")
}

impl Lxr {
    pub fn prepare(trainer: &Trainer<'_>, cache: &dyn Cache, seed: Seed) -> Result<Self> {
        let items = trainer.model.items();
        let bytes =
            cache.keep(&format!("lxr-1-items-{items}"), &mut || Ok(pack(&train(trainer, &mut seed.random())?)))?;
        Ok(Self { layers: unpack(&bytes, &shapes(items))? })
    }

    /// By the mask's logits, which keep apart what the sigmoid rounds to 0 or 1.
    pub fn rank(&self, recommendation: &Recommendation) -> Vec<Item> {
        let history = forward_sparse(&self.layers[0], &[ones(&recommendation.history)]);
        let target = forward_sparse(&self.layers[1], &[ones(&[recommendation.target])]);
        let joined = forward(&self.layers[2], side_by_side(&history, &target).view());
        let logits = forward(&self.layers[3], joined.view());
        let scores: Vec<f32> = recommendation.history.iter().map(|&item| logits[[0, item as usize]]).collect();
        by_score(&recommendation.history, &scores)
    }
}

fn train(trainer: &Trainer<'_>, random: &mut Random) -> Result<[DenseLayer; 4]> {
    let Trainer { model, dense, progress, .. } = *trainer;
    let (mut examples, gives_probabilities) = examples(trainer, random)?;
    let likelihood = Likelihood::new(model, dense, gives_probabilities);
    let mut network = shapes(model.items())
        .map(|(inputs, outputs, activation)| Learner::new(inputs, outputs, activation, RATE, random));
    for epoch in 0..EPOCHS {
        examples.shuffle(random);
        for batch in examples.chunks(BATCH) {
            progress.step(STAGE, epoch, EPOCHS)?;
            learn(&mut network, batch, &likelihood, random)?;
        }
    }
    progress.step(STAGE, EPOCHS, EPOCHS)?;
    Ok(network.map(|learner| learner.layer))
}

/// Histories with an order to learn, each with its top recommendation, and whether all the scores
/// that the model gave for them lie from 0 to 1.
fn examples(trainer: &Trainer<'_>, random: &mut Random) -> Result<(Vec<Example>, bool)> {
    let Trainer { model, histories, progress, .. } = *trainer;
    let mut chosen: Vec<_> = histories.all().iter().filter(|history| history.events.len() >= 2).collect();
    chosen.shuffle(random);
    chosen.truncate(if matches!(model.structure(), Structure::Opaque) { USERS_BY_DIFFERENCES } else { USERS });
    let (mut examples, mut gives_probabilities) = (Vec::new(), true);
    for batch in chosen.chunks(BATCH) {
        progress.step(STAGE, 0, EPOCHS)?;
        let batch: Vec<Vec<Item>> = batch.iter().map(|history| distinct(&history.items())).collect();
        let scores = ask(model, &batch.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
        gives_probabilities &= scores.iter().all(|&score| (0.0..=1.0).contains(&score) || score == f32::NEG_INFINITY);
        for (history, row) in batch.into_iter().zip(scores.chunks_exact(model.items())) {
            let top = best(row, &flags(&history, row.len()), 1);
            examples.extend(top.first().map(|&target| Example { history, target }));
        }
    }
    Ok((examples, gives_probabilities))
}

/// One step of Adam on the batch's mean loss.
fn learn(network: &mut [Learner; 4], batch: &[Example], likelihood: &Likelihood, random: &mut Random) -> Result<()> {
    let [of_history, of_target, of_both, of_mask] = network;
    let histories: Vec<SparseRow> = batch.iter().map(|example| ones(&example.history)).collect();
    let targets: Vec<SparseRow> = batch.iter().map(|example| ones(&[example.target])).collect();
    let (history, target) = (of_history.forward_sparse(&histories), of_target.forward_sparse(&targets));
    let both = side_by_side(&history, &target);
    let joined = of_both.forward(both.view());
    let logits = of_mask.forward(joined.view());

    let mut masked = Vec::with_capacity(2 * batch.len());
    for (Example { history, target }, logits) in batch.iter().zip(logits.rows()) {
        // The clamp keeps subnormal numbers, on which processors crawl, out of the products.
        let mask = history.iter().map(|&item| (1.0 + (-logits[item as usize].clamp(-30.0, 30.0)).exp()).recip());
        masked.push(Masked { history, target: *target, weights: mask.clone().collect() });
        masked.push(Masked { history, target: *target, weights: mask.map(|mask| 1.0 - mask).collect() });
    }
    let slopes = likelihood.slopes(&masked, random)?;
    let mut at_logits = Array2::zeros(logits.dim());
    for (row, (pair, slopes)) in masked.chunks(2).zip(slopes.chunks(2)).enumerate() {
        let Masked { history, weights: masks, .. } = &pair[0];
        for (at, (&item, mask)) in history.iter().zip(masks).enumerate() {
            let at_mask = -KEPT * slopes[0][at] - REMOVED * slopes[1][at] + (history.len() as f32).recip();
            let at_logit = at_mask * mask * (1.0 - mask) / batch.len() as f32;
            // Where the model rules the target out, there is nothing to learn.
            at_logits[[row, item as usize]] = if at_logit.is_finite() { at_logit } else { 0.0 };
        }
    }

    let at_joined = of_mask.learn(joined.view(), logits.view(), at_logits);
    let at_both = of_both.learn(both.view(), joined.view(), at_joined);
    of_history.learn_sparse(&histories, history.view(), at_both.slice(s![.., ..WIDTH]).to_owned());
    of_target.learn_sparse(&targets, target.view(), at_both.slice(s![.., WIDTH..]).to_owned());
    Ok(())
}
