//! Matching (Gat et al. 2024): pool texts that have the new value stand in for the counterfactual. The
//! estimate is their mean prediction less the text's own.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use whyso_core::{Outcome, Result, Seed};
use whyso_learn::linear::{dot, greatest, length, less, mean};

use super::{
    Estimate, Estimates, Explainer, Guess, Question,
    pool::{Pool, certain},
    seed_of,
};
use crate::{
    graph::Change,
    models::{Reader, read_one},
};

/// The paper's number.
pub const MATCHES: usize = 3;

/// `matches` has the best first, and is not empty.
fn estimate(pool: &Pool, question: &Question<'_>, matches: &[usize]) -> Estimate {
    let predictions: Vec<&Vec<f64>> = matches.iter().map(|&at| &pool.readings[at].chances[0]).collect();
    let effect = less(&mean(&predictions), &question.reading.chances[0]);
    Estimate { effect, evidence: Some(pool.texts[matches[0]].text.clone()) }
}

fn unit(vector: Vec<f64>) -> Vec<f64> {
    let length = length(&vector).max(f64::MIN_POSITIVE);
    vector.into_iter().map(|entry| entry / length).collect()
}

pub(super) enum Space {
    Encoder(Arc<dyn Reader>),
    Concepts,
}

/// `ft-match`, `st-match`, `pt-match` and `convecs`: the nearest by cosine. An encoder's states are taken
/// from their mean on the pool, since what all texts share says nothing of which are alike.
pub(super) struct Nearest {
    pool: Arc<Pool>,
    space: Space,
    centre: Vec<f64>,
    places: Vec<Vec<f64>>,
    matches: usize,
}

impl Nearest {
    pub fn new(pool: Arc<Pool>, space: Space, places: impl Iterator<Item = Vec<f64>>, matches: usize) -> Self {
        let places: Vec<Vec<f64>> = places.collect();
        let mut centre = mean(&places);
        if matches!(space, Space::Concepts) {
            centre.fill(0.0);
        }
        Self { pool, space, places: places.iter().map(|place| unit(less(place, &centre))).collect(), centre, matches }
    }
}

impl Explainer for Nearest {
    fn explain(&self, question: &Question<'_>, guess: &Guess, _: Seed) -> Result<Estimates> {
        let place = match &self.space {
            Space::Encoder(encoder) => certain(read_one(&**encoder, question.text)?)?.states,
            Space::Concepts => self.pool.concept_vector(guess),
        };
        let place = less(&place, &self.centre);
        let nearness: Vec<f64> = self.places.iter().map(|other| dot(&place, other)).collect();
        let one = |&change: &Change| {
            let mut candidates = self.pool.having(change);
            candidates.sort_by(|&a, &b| nearness[b].total_cmp(&nearness[a]));
            candidates.truncate(self.matches);
            let is_enough = candidates.len() >= self.matches.min(MATCHES);
            let estimate = is_enough.then(|| estimate(&self.pool, question, &candidates));
            Outcome::from_option(estimate, "fewer than three texts of the pool have the new value")
        };
        Ok(question.changes.iter().map(one).collect())
    }
}

/// A few random texts whose other predicted concepts are all the same, or failing that, all but one.
pub(super) struct Approx {
    pool: Arc<Pool>,
    predicted: Vec<Vec<usize>>,
    matches: usize,
}

fn likeliest(guess: &Guess) -> Vec<usize> {
    guess.iter().map(|chances| greatest(chances)).collect()
}

impl Approx {
    pub fn new(pool: Arc<Pool>, guesses: &[Guess], matches: usize) -> Self {
        Self { pool, predicted: guesses.iter().map(likeliest).collect(), matches }
    }
}

impl Explainer for Approx {
    fn explain(&self, question: &Question<'_>, guess: &Guess, seed: Seed) -> Result<Estimates> {
        let own = likeliest(guess);
        let one = |&change: &Change| {
            let others = self.pool.graph.concepts().filter(|&concept| concept != change.concept);
            let mismatches =
                |at: usize| others.clone().filter(|&other| self.predicted[at][other] != own[other]).count();
            let candidates = self.pool.having(change);
            let with = |count| candidates.iter().copied().filter(|&at| mismatches(at) == count).collect::<Vec<_>>();
            let estimate = (0..=1).map(with).find(|found| !found.is_empty()).map(|found| {
                let chosen = found.choose_multiple(&mut seed_of(change, seed).random(), self.matches);
                estimate(&self.pool, question, &chosen.copied().collect::<Vec<_>>())
            });
            Outcome::from_option(estimate, "no text of the pool is within one concept of a match")
        };
        Ok(question.changes.iter().map(one).collect())
    }
}

/// The baseline, which does no matching.
pub(super) struct PoolMean(pub Arc<Pool>);

impl Explainer for PoolMean {
    fn explain(&self, question: &Question<'_>, _: &Guess, _: Seed) -> Result<Estimates> {
        let one = |&change: &Change| {
            let all = Some(self.0.having(change)).filter(|all| !all.is_empty());
            let estimate = all.map(|all| estimate(&self.0, question, &all).effect.into());
            Outcome::from_option(estimate, "no text of the pool has the new value")
        };
        Ok(question.changes.iter().map(one).collect())
    }
}
