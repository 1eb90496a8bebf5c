//! The search of Wachter, Mittelstadt and Russell (2017): minimise λ · (f(x′) − target)² + cost,
//! and raise λ until the decision flips. A model here gives no gradients, and trees have none, so
//! the minimising is by coordinate descent.

use whyso_core::Result;

use super::{Problem, with};

/// The margin aimed at. It is a little past the boundary, which a descent would otherwise only approach.
const TARGET: f64 = 0.05;
const LAMBDAS: (f64, f64) = (0.01, 1e12);

/// Each target that differs from `from` in one feature.
fn neighbours(from: &[f64], start: &[f64], values: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut neighbours = Vec::new();
    for (feature, values) in values.iter().enumerate().filter(|(_, values)| !values.is_empty()) {
        let others = values.iter().chain([&start[feature]]).filter(|&&value| value != from[feature]);
        neighbours.extend(others.map(|&value| with(from, feature, value)));
    }
    neighbours
}

pub(super) fn search(problem: &Problem<'_>) -> Result<Option<Vec<f64>>> {
    let (values, start) = (problem.spaced(), problem.space.start(problem.person));
    let (mut at, mut lambda, mut asked) = (start.clone(), LAMBDAS.0, 0);
    while asked < problem.budget {
        let targets = [vec![at.clone()], neighbours(&at, &start, &values)].concat();
        let rulings = problem.rule(&targets)?;
        asked += targets.len();
        // A hair of distance keeps a cost with flat stretches from choosing a needlessly long step.
        let costs: Vec<f64> =
            targets.iter().map(|target| problem.rank(target)).map(|rank| rank.0 + 1e-6 * rank.1).collect();
        let best = loop {
            // Overshooting is no fault: a forest may offer nothing near the boundary.
            let loss = |at: usize| lambda * (rulings[at].margin - TARGET).min(0.0).powi(2) + costs[at];
            let answered = (0..targets.len()).filter(|&at| !rulings[at].chance.is_nan());
            match answered.min_by(|&a, &b| loss(a).total_cmp(&loss(b))) {
                Some(0) if rulings[0].accepted => return Ok(Some(at)),
                Some(0) if lambda < LAMBDAS.1 => lambda *= 1.5,
                Some(0) | None => return Ok(None),
                Some(best) => break best,
            }
        };
        at.clone_from(&targets[best]);
    }
    Ok(problem.wins(&at)?.then_some(at))
}
