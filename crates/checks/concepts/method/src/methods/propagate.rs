//! Whyso's own method. On the pool it regresses the model's logits on the concepts, and fits each node as
//! an ordered probit of its parents. For a text it draws concepts from their predictors and noise that
//! agrees with them, makes the change, recomputes the descendants, and adds the predicted shift to the
//! text's own logits. A draw weighs as much as it accounts for those logits.
//!
//! What the concepts leave unexplained lies in the wording. Each concept is taken to bear an equal part
//! of that, and the rest of the text one more. A concept that changes is worded anew, and loses its part.

use std::sync::Arc;

use rand::Rng;
use whyso_core::{Outcome, Random, Result, Seed};
use whyso_learn::linear::{add_scaled, less, one_hot, softmax};

use super::{
    Estimates, Explainer, Guess, Question,
    pool::Pool,
    seed_of,
    surface::{Profile, Surface},
};
use crate::graph::{Change, Equation};

const DRAWS: usize = 96;

pub(super) struct Propagate {
    pool: Arc<Pool>,
    surface: Surface,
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
        let profile = |at: usize| -> Profile {
            let known = |concept: usize| Some(one_hot(pool.texts[at].values[concept]?, guesses[at][concept].len()));
            graph.concepts().map(|concept| known(concept).unwrap_or_else(|| guesses[at][concept].clone())).collect()
        };
        let profiles: Vec<Profile> = (0..pool.texts.len()).map(profile).collect();
        let surface = Surface::new(&profiles, &pool.logits()).ok_or("the pool's concepts do not vary")?;
        let fit = |node| Equation::fit(graph, node, pool.texts.iter().map(|text| &text.values));
        Ok(Self { surface, equations: (0..graph.nodes.len()).map(fit).collect(), pool })
    }

    fn expected_logits(&self, values: &[usize]) -> Vec<f64> {
        let graph = &self.pool.graph;
        self.surface.at(&graph.concepts().map(|at| one_hot(values[at], graph.nodes[at].values.len())).collect())
    }

    fn effect(&self, chances: &[f64], guess: &Guess, change: Change, random: &mut Random) -> Vec<f64> {
        let (graph, link) = (&self.pool.graph, self.pool.link);
        let (logits, parts) = (link.logits(chances), graph.concepts().count() + 1);
        // An outcome that causes nothing is not predicted, and has no part in the shift.
        let mut descendants = graph.descendants(change.concept);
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
            let expected = self.expected_logits(&before);
            let (residual, mut shift) = (less(&logits, &expected), less(&self.expected_logits(&after), &expected));
            let reworded = graph.concepts().filter(|&concept| before[concept] != after[concept]).count();
            add_scaled(&mut shift, &residual, -(reworded as f64) / parts as f64);
            (self.surface.log_likelihood(&residual), link.effect_of_shift(chances, &shift))
        };
        let (likelihoods, effects): (Vec<f64>, Vec<Vec<f64>>) = (0..DRAWS).map(one).unzip();
        let mut mean = vec![0.0; chances.len()];
        effects.iter().zip(softmax(&likelihoods)).for_each(|(effect, weight)| add_scaled(&mut mean, effect, weight));
        mean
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
