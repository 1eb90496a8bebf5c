//! Makes an answer from a coarse grid cheaper on ever finer ones around it.

use whyso_core::Result;

use super::{Problem, with};
use crate::space::{Path, Scale};

/// The widths of the grids, in default steps, and the most trades that are made on each.
const WIDTHS: [f64; 5] = [16.0, 4.0, 1.0, 0.25, 0.05];
const TRADES: usize = 6;
/// It tries trades for at most this part of the budget.
const PART: usize = 20;

/// Takes each number back between the steps of the grid, for as long as the change wins.
pub(super) fn shorten(problem: &Problem<'_>, mut target: Vec<f64>) -> Result<Vec<f64>> {
    for at in problem.moved(&target) {
        let feature = &problem.space.features[at];
        let from = problem.person[feature.column];
        let mut losing = from;
        while let Some(middle) = feature.halfway(losing, target[at]) {
            match feature.permits(from, middle) && problem.wins(&with(&target, at, middle))? {
                true => target[at] = middle,
                false => losing = middle,
            }
        }
    }
    Ok(target)
}

/// A trade takes one number back by a width, and spends what that saves on another. The one that wins by most is
/// kept, and shortened.
pub(super) fn refine(problem: &Problem<'_>, mut best: Vec<f64>) -> Result<Vec<f64>> {
    let (start, features) = (problem.space.start(problem.person), &problem.space.features);
    let free = |at: usize| match features[at].scale {
        Scale::Number { step, .. } if features[at].is_coarse() => Some((at, step, features[at].paths(start[at]))),
        _ => None,
    };
    let mut free: Vec<(usize, f64, Vec<Path>)> = (0..start.len()).filter_map(free).collect();
    free.sort_by_key(|&(at, ..)| best[at] == start[at]);
    let mut left = problem.budget / PART;
    for width in WIDTHS {
        for _ in 0..TRADES {
            let back = |&(at, step, ref paths): &(usize, f64, Vec<Path>)| {
                let gone = (best[at] - start[at]).abs();
                let value = start[at] + (best[at] - start[at]) * (1.0 - width * step / gone).max(0.0);
                let value = paths.iter().find_map(|path| path.towards(start[at], value)).unwrap_or(start[at]);
                (gone > 0.0).then(|| (at, with(&best, at, value)))
            };
            let (bases, cost): (Vec<_>, _) = (free.iter().filter_map(back).collect(), (problem.price)(&best));
            let paths = free.iter().flat_map(|(at, _, paths)| paths.iter().map(move |path| (*at, path)));
            let pairs =
                paths.flat_map(|own| bases.iter().filter(move |base| base.0 != own.0).map(move |base| (own, &base.1)));
            let traded = pairs.take(left / TRADES).filter_map(|((at, path), base)| {
                let value = path.last_where(|value| (problem.price)(&with(base, at, value)) < cost)?;
                features[at].permits(start[at], value).then(|| with(base, at, value))
            });
            let traded: Vec<Vec<f64>> = traded.collect();
            left -= traded.len();
            let winning = problem.rule(&traded)?.into_iter().zip(traded).filter(|pair| pair.0.accepted);
            match winning.max_by(|a, b| a.0.margin.total_cmp(&b.0.margin)) {
                Some((_, target)) if problem.wins(&target)? => best = shorten(problem, target)?,
                _ => break,
            }
        }
    }
    Ok(best)
}
