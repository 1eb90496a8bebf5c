//! The search of Wachter, Mittelstadt and Russell (2017): minimise λ · (f(x′) − target)² + cost, and raise λ until the
//! decision flips. The minimising is by proximal gradient descent, whose steps land on legal values.
//!
//! Where the model is a network, f is its log-odds and its gradient says what each move would do. Elsewhere, and where
//! that descent ends in a hollow, f is the margin and differences say it. They are taken at every width, since a tree
//! is flat at the narrow ones.

use whyso_core::Result;
use whyso_trees::Network;

use super::{Problem, with};

/// The f aimed at. It is a little past the boundary, which a descent would otherwise only approach.
const TARGET: f64 = 0.05;
/// The first λ where f starts within 1 of the target, the factor by which it is raised, and how often.
const LAMBDA: f64 = 0.01;
const RAISE: f64 = 1.5;
const RAISES: i32 = 80;
/// A line search tries this many rates, each twice the last, and the best moves of this many features alone.
const RATES: i32 = 14;
const ALONE: usize = 4;
/// How many moves a gradient weighs for one row of the budget.
const WEIGHED: usize = 10;

/// A new value for one feature, with what that adds to f and to the cost, and how far it is.
struct Move {
    feature: usize,
    value: f64,
    gain: f64,
    cost: f64,
    length: f64,
}

struct Descent<'a> {
    problem: &'a Problem<'a>,
    network: Option<&'a Network>,
    /// Each feature's, with the person's own.
    values: Vec<Vec<f64>>,
    spent: usize,
}

pub(super) fn search(problem: &Problem<'_>) -> Result<Option<Vec<f64>>> {
    let mut values = problem.spaced();
    let own = values.iter_mut().zip(problem.space.start(problem.person));
    own.filter(|(values, _)| !values.is_empty()).for_each(|(values, own)| values.push(own));
    let descend = |network| Descent { problem, network, values: values.clone(), spent: 0 }.run();
    match problem.decision.network().map_or(Ok(None), |network| descend(Some(network)))? {
        None => descend(None),
        found => Ok(found),
    }
}

/// Overshooting is no fault: a forest may offer nothing near the boundary.
fn shortfall(height: f64) -> f64 {
    if height > TARGET { 0.0 } else { TARGET - height }
}

/// For each feature, its move with the least score, if that is below 0. The least come first.
fn best_moves(moves: &[Move], score: impl Fn(&Move) -> f64) -> Vec<(f64, &Move)> {
    let of_features = moves.chunk_by(|a, b| a.feature == b.feature).filter_map(|own| {
        own.iter().map(|one| (score(one), one)).filter(|scored| scored.0 < 0.0).min_by(|a, b| a.0.total_cmp(&b.0))
    });
    let mut best: Vec<_> = of_features.collect();
    best.sort_by(|a, b| a.0.total_cmp(&b.0));
    best
}

/// Where a step from `at` might go. At each rate, all features move at once, to the least of the loss's tangent, the
/// cost, and the squared length over the rate. The first rate is the least that moves any.
fn trials(at: &[f64], height: f64, moves: &[Move], lambda: f64) -> Vec<Vec<f64>> {
    let tangent = |one: &Move| one.cost - 2.0 * lambda * shortfall(height) * one.gain;
    let stiffest = moves.iter().map(|one| -tangent(one) / one.length.powi(2)).fold(0.0, f64::max);
    let together = |rate: i32| {
        let (mut target, stiffness) = (at.to_vec(), stiffest / 2_f64.powi(rate));
        let best = best_moves(moves, |one| tangent(one) + stiffness * one.length.powi(2));
        best.iter().for_each(|(_, one)| target[one.feature] = one.value);
        target
    };
    let change = |one: &Move| one.cost + lambda * (shortfall(height + one.gain).powi(2) - shortfall(height).powi(2));
    let alone = best_moves(moves, change).into_iter().take(ALONE).map(|(_, one)| with(at, one.feature, one.value));
    let mut trials: Vec<_> = alone.chain((1..=RATES).filter(|_| stiffest > 0.0).map(together)).collect();
    trials.dedup();
    trials
}

impl Descent<'_> {
    fn run(mut self) -> Result<Option<Vec<f64>>> {
        let mut at = self.problem.space.start(self.problem.person);
        let (mut height, mut raises) = (self.heights(std::slice::from_ref(&at))?[0], 0);
        let first = LAMBDA / shortfall(height).max(1.0).powi(2);
        while self.spent < self.problem.budget && !height.is_nan() {
            let (moves, wins) = (self.moves(&at, height)?, self.problem.wins(&at)?);
            (at, height) = loop {
                let lambda = first * RAISE.powi(raises);
                let trials = trials(&at, height, &moves, lambda);
                let heights = self.heights(&trials)?;
                let loss = |target: &[f64], height: f64| lambda * shortfall(height).powi(2) + self.cost(target);
                let (before, tried) = (loss(&at, height), trials.into_iter().zip(heights));
                let tried = tried.map(|(target, height)| (loss(&target, height), (target, height)));
                match tried.filter(|trial| trial.0 < before).min_by(|a, b| a.0.total_cmp(&b.0)) {
                    Some((_, better)) => break better,
                    None if wins => return Ok(Some(at)),
                    None if raises < RAISES => raises += 1,
                    None => return Ok(None),
                }
            };
        }
        Ok(self.problem.wins(&at)?.then_some(at))
    }

    /// A hair of distance keeps a cost with flat stretches from choosing a needlessly long step.
    fn cost(&self, target: &[f64]) -> f64 {
        let (price, distance) = self.problem.rank(target);
        price + 1e-6 * distance
    }

    /// f of each target. It is NaN beyond the plan's limits, and where the model gives no answer.
    fn heights(&mut self, targets: &[Vec<f64>]) -> Result<Vec<f64>> {
        let Problem { space, decision, person, .. } = *self.problem;
        self.spent += targets.len();
        let Some(network) = self.network else {
            let rulings = self.problem.rule(targets)?.into_iter();
            return Ok(rulings.map(|ruling| if ruling.chance.is_nan() { f64::NAN } else { ruling.margin }).collect());
        };
        let height = |target: &Vec<f64>| match space.is_within_limits(person, target) {
            true => decision.log_odds(&network.scores(&space.apply(person, target))).0,
            false => f64::NAN,
        };
        Ok(targets.iter().map(height).collect())
    }

    /// Each move from `at` within the plan's limits, feature by feature.
    fn moves(&mut self, at: &[f64], height: f64) -> Result<Vec<Move>> {
        let Problem { space, decision, person, .. } = *self.problem;
        let (mut features, mut targets) = (Vec::new(), Vec::new());
        for (feature, values) in self.values.iter().enumerate() {
            let others = values.iter().filter(|&&value| value != at[feature]).map(|&value| with(at, feature, value));
            targets.extend(others.filter(|target| space.is_within_limits(person, target)));
            features.resize(targets.len(), feature);
        }
        let gains: Vec<f64> = match self.network {
            Some(network) => {
                let row = space.apply(person, at);
                let gradient = network.gradient(&row, &decision.log_odds(&network.scores(&row)).1);
                let gain = |(&feature, target): (&usize, &Vec<f64>)| -> f64 {
                    let after = space.apply(person, target);
                    space.features[feature].columns().map(|column| gradient.effect(column, after[column])).sum()
                };
                self.spent += 1 + targets.len() / WEIGHED;
                features.iter().zip(&targets).map(gain).collect()
            }
            None => self.heights(&targets)?.into_iter().map(|own| own - height).collect(),
        };
        let cost = self.cost(at);
        let moves = features.into_iter().zip(targets).zip(gains).map(|((feature, target), gain)| {
            let value = target[feature];
            let length = space.features[feature].distance(at[feature], value);
            Move { feature, value, gain, cost: self.cost(&target) - cost, length }
        });
        Ok(moves.filter(|one| one.gain.is_finite()).collect())
    }
}
