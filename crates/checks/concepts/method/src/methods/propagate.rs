//! Whyso's own method. On the pool it regresses the model's logits on the concepts,
//! and fits each node as an ordered probit of its parents. For a text it draws concepts from their
//! predictors and noise that agrees with them, makes the change, recomputes the descendants, and adds
//! the predicted shift to the text's own logits.

use std::sync::Arc;

use rand::Rng;
use whyso_core::{Outcome, Random, Result, Seed};
use whyso_learn::linear::{Design, Plane, less, mean, one_hot};

use super::{Estimates, Explainer, Guess, Question, pool::Pool, seed_of};
use crate::graph::{Change, Equation};

const DRAWS: usize = 48;
const RIDGE: f64 = 0.01;

pub(super) struct Propagate {
    pool: Arc<Pool>,
    plane: Plane,
    equations: Vec<Equation>,
}

fn draw(chances: &[f64], random: &mut Random) -> usize {
    let mut left = random.random::<f64>();
    let reached = chances.iter().position(|chance| {
        left -= chance;
        left < 0.0
    });
    reached.unwrap_or(chances.len() - 1)
}

impl Propagate {
    /// Where a pool text's concept is not known, its prediction serves.
    pub fn new(pool: Arc<Pool>, guesses: &[Guess]) -> Result<Self, &'static str> {
        let graph = &pool.graph;
        let row = |at: usize| -> Vec<f64> {
            let known = |concept: usize| Some(one_hot(pool.texts[at].values[concept]?, guesses[at][concept].len()));
            let encoded = |concept: usize| known(concept).unwrap_or_else(|| guesses[at][concept].clone());
            graph.concepts().flat_map(encoded).collect()
        };
        let rows: Vec<Vec<f64>> = (0..pool.texts.len()).map(row).collect();
        let plane = Design::new(&rows, RIDGE).ok_or("the pool's concepts do not vary")?.fit(&pool.logits());
        let fit = |node| Equation::fit(graph, node, pool.texts.iter().map(|text| &text.values));
        Ok(Self { plane, equations: (0..graph.nodes.len()).map(fit).collect(), pool })
    }

    fn encode(&self, values: &[usize]) -> Vec<f64> {
        let graph = &self.pool.graph;
        graph.concepts().flat_map(|concept| one_hot(values[concept], graph.nodes[concept].values.len())).collect()
    }

    fn effect(&self, chances: &[f64], guess: &Guess, change: Change, random: &mut Random) -> Vec<f64> {
        // An outcome that causes nothing is not predicted, and has no part in the shift.
        let mut descendants = self.pool.graph.descendants(change.concept);
        descendants.retain(|&node| guess[node].len() > 1);
        let one = |_| {
            let mut before: Vec<usize> = guess.iter().map(|chances| draw(chances, random)).collect();
            before[change.concept] = change.from;
            let mut after = before.clone();
            after[change.concept] = change.to;
            for &node in &descendants {
                let noise = self.equations[node].abduct(&before, before[node], random);
                after[node] = self.equations[node].value(&after, noise);
            }
            let shift = self.plane.shift(&less(&self.encode(&after), &self.encode(&before)));
            self.pool.link.effect_of_shift(chances, &shift)
        };
        mean(&(0..if descendants.is_empty() { 1 } else { DRAWS }).map(one).collect::<Vec<_>>())
    }
}

impl Explainer for Propagate {
    fn explain(&self, question: &Question<'_>, guess: &Guess, seed: Seed) -> Result<Estimates> {
        let one = |&change: &Change| {
            if [change.from, change.to].iter().any(|&to| self.pool.having(Change { to, ..change }).is_empty()) {
                return Outcome::unscored("no text of the pool has one of the two values");
            }
            let mut random = seed_of(change, seed).random();
            Outcome::Scored(self.effect(&question.reading.chances[0], guess, change, &mut random).into())
        };
        Ok(question.changes.iter().map(one).collect())
    }
}
