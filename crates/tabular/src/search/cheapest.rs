//! The `cheapest` search for any model and any cost, which is Whyso's own: best-first over a grid of legal values.
//!
//! Each point of the grid has one parent, which is it with the last moved feature one step back.
//! A child never costs less than its parent, so points leave the queue in order of cost, and the
//! first that wins is least on the grid. That proves something only if the grid holds all that the
//! plan allows. If the budget ends first, a descent and a climb find an answer without proof.

use std::{cmp::Reverse, collections::BinaryHeap};

use whyso_core::Result;

use super::{
    Answer, BATCH, Problem, climb,
    refine::{refine, shorten},
    unproved, wachter, with,
};
use crate::space::same;

/// The queue holds at most this many points for each row of the budget.
const QUEUED: usize = 8;
/// The most winners on a coarse grid that are shortened, to see which is the cheaper between its steps.
const RIVALS: usize = 4;

/// It is stored as one move from a point that has had its turn, so its size does not grow with the features.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    /// The bits of its cost and its distance, which sort as numbers of one sign do.
    rank: (u64, u64),
    parent: u32,
    feature: u32,
    chain: u32,
    step: u32,
}

/// With the least that a change that wins could cost, where that is shown and no more.
pub(super) fn search(problem: &Problem<'_>, borderline: Option<&[f64]>) -> Result<(Answer, Option<f64>)> {
    let ((chains, is_whole), start) = (grid(problem), problem.space.start(problem.person));
    let (mut queue, mut visited) = (BinaryHeap::new(), vec![Point::default()]);
    // Under a sum, a first step costs the same whatever else moves.
    let first_steps = |(feature, chains): (usize, &Vec<Vec<f64>>)| {
        chains.iter().map(|chain| problem.rank(&with(&start, feature, chain[0]))).collect::<Vec<_>>()
    };
    let first_steps: Vec<_> = chains.iter().enumerate().filter(|_| problem.is_sum).map(first_steps).collect();
    // `last` is the feature, chain and step of the move that made the parent.
    let expand = |queue: &mut BinaryHeap<Reverse<Point>>, parent: usize, from: &[f64], last: Option<[usize; 3]>| {
        let is_full = problem.space.limits.most_changes.is_some_and(|most| problem.moved(from).len() >= most);
        let later = (last.map_or(0, |last| last[0] + 1)..if is_full { 0 } else { chains.len() })
            .flat_map(|feature| (0..chains[feature].len()).map(move |chain| [feature, chain, 0]));
        let (whole, mut target) = (if problem.is_sum { problem.rank(from) } else { (0.0, 0.0) }, from.to_vec());
        for [feature, chain, step] in
            last.map(|[feature, chain, step]| [feature, chain, step + 1]).into_iter().chain(later)
        {
            let Some(&value) = chains[feature][chain].get(step) else { continue };
            target[feature] = value;
            let (cost, distance) = match first_steps.get(feature).filter(|_| step == 0) {
                Some(own) => (whole.0 + own[chain].0, whole.1 + own[chain].1),
                None => problem.rank(&target),
            };
            target[feature] = from[feature];
            let [parent, feature, chain, step] = [parent, feature, chain, step].map(|number| number as u32);
            let rank = ((cost.max(0.0) + 0.0).to_bits(), distance.to_bits());
            queue.push(Reverse(Point { rank, parent, feature, chain, step }));
        }
    };
    expand(&mut queue, 0, &start, None);
    let mut is_proof = is_whole;
    while visited.len() <= problem.budget && (1..=QUEUED * problem.budget).contains(&queue.len()) {
        // Batches grow with the search, so that few rows are wasted and few calls are made.
        let (size, mut targets) =
            ((visited.len() / 4).clamp(32, BATCH).min(problem.budget + 1 - visited.len()), Vec::new());
        for _ in 0..size {
            let Some(Reverse(point)) = queue.pop() else { break };
            let (mut target, mut at) = (start.clone(), visited.len());
            // Once visited, a point's parent is it without its last feature.
            let parent = if point.step > 0 { visited[point.parent as usize].parent } else { point.parent };
            visited.push(Point { parent, ..point });
            while at > 0 {
                let Point { parent, feature, chain, step, .. } = visited[at];
                target[feature as usize] = chains[feature as usize][chain as usize][step as usize];
                at = parent as usize;
            }
            let last = [point.feature, point.chain, point.step].map(|number| number as usize);
            expand(&mut queue, visited.len() - 1, &target, Some(last));
            targets.push(target);
        }
        let mut winners: Vec<Vec<f64>> = Vec::new();
        for (target, ruling) in targets.iter().zip(problem.rule(&targets)?) {
            let is_new = |moved: Vec<usize>| {
                !winners.iter().any(|winner| problem.moved(winner).iter().all(|feature| moved.contains(feature)))
            };
            if ruling.accepted && winners.len() < RIVALS && is_new(problem.moved(target)) && problem.wins(target)? {
                if is_whole {
                    return Ok((Answer::Found { target: target.clone(), optimal: is_proof }, None));
                }
                winners.push(target.clone());
            }
            is_proof &= !ruling.chance.is_nan() || !problem.space.is_within_limits(problem.person, target);
        }
        if let Some(target) = shortest(problem, winners)? {
            return Ok((Answer::Found { target, optimal: false }, None));
        }
    }
    let Some(next) = queue.into_iter().map(|point| point.0.rank.0).min().map(f64::from_bits) else {
        return Ok((if is_proof { Answer::NoneExists } else { Answer::NotFound }, None));
    };
    let found = [wachter::search(problem)?, climb::search(problem, borderline)?].into_iter().flatten();
    let improved = found.map(|target| improve(problem, &chains, target)).collect::<Result<_>>()?;
    Ok(match shortest(problem, improved)? {
        Some(target) if is_proof && (problem.price)(&target) <= next => (Answer::Found { target, optimal: true }, None),
        target => (unproved(target), is_proof.then_some(next)),
    })
}

/// For each feature, the chains of values to try, and whether those are all that the plan allows.
/// A default step gives way to every whole number, if all of those fit the budget.
fn grid(problem: &Problem<'_>) -> (Vec<Vec<Vec<f64>>>, bool) {
    let (chains, features) = (problem.chains(), || problem.space.features.iter());
    let counts = features().zip(&chains).map(|(feature, chains)| {
        let tried = chains.iter().map(Vec::len).sum::<usize>() as f64;
        (tried, feature.count_between(problem.person[feature.column]).unwrap_or(tried))
    });
    let (is_whole, size) = counts
        .fold((true, 1.0), |(is_whole, size), (tried, allowed)| (is_whole && tried >= allowed, size * (1.0 + allowed)));
    match !is_whole && size <= problem.budget as f64 {
        true => (features().map(|feature| feature.whole_chains(problem.person[feature.column])).collect(), true),
        false => (chains, is_whole),
    }
}

/// The cheapest of some winning changes, once each has been shortened, refined.
fn shortest(problem: &Problem<'_>, winners: Vec<Vec<f64>>) -> Result<Option<Vec<f64>>> {
    let winners = winners.into_iter().map(|target| shorten(problem, target)).collect::<Result<Vec<_>>>()?;
    winners.into_iter().min_by(|a, b| problem.order(a, b)).map(|best| refine(problem, best)).transpose()
}

/// Makes a winning change cheaper, by taking one feature back and setting another anew.
fn improve(problem: &Problem<'_>, chains: &[Vec<Vec<f64>>], mut best: Vec<f64>) -> Result<Vec<f64>> {
    let (start, mut left) = (problem.space.start(problem.person), problem.budget);
    let values = problem.spaced().into_iter().enumerate().filter(|(_, values)| !values.is_empty());
    let of_feature =
        |(at, values): (usize, Vec<f64>)| values.into_iter().chain([start[at]]).map(move |value| (at, value));
    let moves: Vec<(usize, f64)> = values.flat_map(of_feature).collect();
    while left > 0 {
        let mut bases = vec![best.clone()];
        for (feature, chains) in chains.iter().enumerate() {
            for chain in chains {
                let Some(at) = chain.iter().position(|&value| value == best[feature]) else { continue };
                let shorter = [at / 2, at.saturating_sub(1)].map(|at| chain[at]);
                bases.extend([start[feature]].into_iter().chain(shorter).map(|value| with(&best, feature, value)));
            }
        }
        let Some(cheaper) = cheaper(problem, &best, &bases, &moves, &mut left)? else { break };
        best = cheaper;
    }
    Ok(best)
}

/// The cheapest change that wins and costs less than `best`, of those that give one feature of a base a new value.
/// It weighs no more of them than are `left`, and takes them off.
fn cheaper(
    problem: &Problem<'_>,
    best: &[f64],
    bases: &[Vec<f64>],
    moves: &[(usize, f64)],
    left: &mut usize,
) -> Result<Option<Vec<f64>>> {
    let (to_beat, start, mut tried) = (problem.rank(best), problem.space.start(problem.person), Vec::new());
    let alone = |&(feature, value): &(usize, f64)| problem.rank(&with(&start, feature, value));
    let own: Vec<_> = moves.iter().filter(|_| problem.is_sum).map(alone).collect();
    for (base, from) in bases.iter().enumerate() {
        let (whole, mut target) = (problem.rank(from), from.clone());
        for (at, &(feature, value)) in moves.iter().enumerate() {
            if tried.len() == *left {
                break;
            }
            let rank = match own.get(at).filter(|_| same(from[feature], start[feature])) {
                Some(own) => (whole.0 + own.0, whole.1 + own.1),
                None => {
                    target[feature] = value;
                    let rank = problem.rank(&target);
                    target[feature] = from[feature];
                    rank
                }
            };
            tried.extend((rank < to_beat).then_some((rank, base, at)));
        }
    }
    *left -= tried.len();
    tried.sort_by(|a, b| a.0.0.total_cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1)));
    for tried in tried.chunks(BATCH) {
        let targets: Vec<_> = tried.iter().map(|&(_, base, at)| with(&bases[base], moves[at].0, moves[at].1)).collect();
        let rulings = problem.rule(&targets)?;
        for (target, _) in targets.into_iter().zip(rulings).filter(|pair| pair.1.accepted) {
            if problem.rank(&target) < to_beat && problem.wins(&target)? {
                return Ok(Some(target));
            }
        }
    }
    Ok(None)
}
