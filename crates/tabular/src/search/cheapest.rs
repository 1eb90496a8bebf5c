//! The `cheapest` search, which is Whyso's own: best-first over a grid of legal values.
//!
//! Each point of the grid has one parent, which is it with the last moved feature one step back.
//! A child never costs less than its parent, so points leave the queue in order of cost, and the
//! first that wins is least on the grid. That proves something only if the grid holds all that the
//! plan allows. If the budget ends first, a descent and a climb find an answer without proof.

use std::{cmp::Reverse, collections::BinaryHeap};

use whyso_core::Result;

use super::{Answer, Problem, climb, wachter, with};

/// The queue holds at most this many points for each row of the budget.
const QUEUED: usize = 8;
/// The most winners on a coarse grid that are shortened, to see which is the cheaper between its steps.
const RIVALS: usize = 4;

/// A point that waits its turn. It is stored as one move from a point that has had its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    /// The bits of its cost and its distance, which sort as numbers of one sign do.
    rank: (u64, u64),
    parent: u32,
    feature: u32,
    chain: u32,
    step: u32,
}

pub(super) fn search(problem: &Problem<'_>, borderline: Option<&[f64]>) -> Result<Answer> {
    let ((chains, is_whole), start) = (grid(problem), problem.space.start(problem.person));
    let (mut queue, mut visited) = (BinaryHeap::new(), vec![start]);
    // `last` is the feature, chain and step of the move that made the parent.
    let expand = |queue: &mut BinaryHeap<Reverse<Point>>, parent: usize, from: &[f64], last: Option<[usize; 3]>| {
        let later = (last.map_or(0, |last| last[0] + 1)..chains.len())
            .flat_map(|feature| (0..chains[feature].len()).map(move |chain| [feature, chain, 0]));
        let mut target = from.to_vec();
        for [feature, chain, step] in
            last.map(|[feature, chain, step]| [feature, chain, step + 1]).into_iter().chain(later)
        {
            let Some(&value) = chains[feature][chain].get(step) else { continue };
            target[feature] = value;
            let (cost, distance) = problem.rank(&target);
            target[feature] = from[feature];
            let [parent, feature, chain, step] = [parent, feature, chain, step].map(|number| number as u32);
            let rank = ((cost.max(0.0) + 0.0).to_bits(), distance.to_bits());
            queue.push(Reverse(Point { rank, parent, feature, chain, step }));
        }
    };
    expand(&mut queue, 0, &visited[0], None);
    let mut is_proof = is_whole;
    while visited.len() <= problem.budget && (1..=QUEUED * problem.budget).contains(&queue.len()) {
        // Batches grow with the search, so that few rows are wasted and few calls are made.
        let (first, size) =
            (visited.len(), (visited.len() / 4).clamp(32, 2048).min(problem.budget + 1 - visited.len()));
        for _ in 0..size {
            let Some(Reverse(point)) = queue.pop() else { break };
            let [feature, chain, step] = [point.feature, point.chain, point.step].map(|number| number as usize);
            let target = with(&visited[point.parent as usize], feature, chains[feature][chain][step]);
            expand(&mut queue, visited.len(), &target, Some([feature, chain, step]));
            visited.push(target);
        }
        let mut winners: Vec<Vec<f64>> = Vec::new();
        for (target, ruling) in visited[first..].iter().zip(problem.rule(&visited[first..])?) {
            let is_new = |moved: Vec<usize>| {
                !winners.iter().any(|winner| problem.moved(winner).iter().all(|feature| moved.contains(feature)))
            };
            if ruling.accepted && winners.len() < RIVALS && is_new(problem.moved(target)) && problem.wins(target)? {
                if is_whole {
                    return Ok(Answer::Found { target: target.clone(), optimal: is_proof });
                }
                winners.push(target.clone());
            }
            is_proof &= !ruling.chance.is_nan();
        }
        if let Some(target) = shortest(problem, winners)? {
            return Ok(Answer::Found { target, optimal: false });
        }
    }
    let Some(Reverse(next)) = queue.peek() else {
        return Ok(if is_proof { Answer::NoneExists } else { Answer::NotFound });
    };
    let found = [wachter::search(problem)?, climb::search(problem, borderline)?].into_iter().flatten();
    let improved = found.map(|target| improve(problem, &chains, target)).collect::<Result<_>>()?;
    let Some(target) = shortest(problem, improved)? else { return Ok(Answer::NotFound) };
    Ok(Answer::Found { optimal: is_proof && (problem.price)(&target) <= f64::from_bits(next.rank.0), target })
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

/// The cheapest of some winning changes, once each has been taken back between the steps of the grid.
fn shortest(problem: &Problem<'_>, mut winners: Vec<Vec<f64>>) -> Result<Option<Vec<f64>>> {
    for target in &mut winners {
        for at in problem.moved(target) {
            let feature = &problem.space.features[at];
            let from = problem.person[feature.column];
            let mut losing = from;
            while let Some(middle) = feature.halfway(losing, target[at]) {
                match feature.permits(from, middle) && problem.wins(&with(target, at, middle))? {
                    true => target[at] = middle,
                    false => losing = middle,
                }
            }
        }
    }
    Ok(winners.into_iter().min_by(|a, b| problem.order(a, b)))
}

/// Makes a winning change cheaper, by taking one feature back and setting another anew.
fn improve(problem: &Problem<'_>, chains: &[Vec<Vec<f64>>], mut best: Vec<f64>) -> Result<Vec<f64>> {
    let (start, values, mut asked) = (problem.space.start(problem.person), problem.spaced(), 0);
    while asked < problem.budget {
        let (mut bases, to_beat) = (vec![best.clone()], problem.rank(&best));
        for (feature, chains) in chains.iter().enumerate() {
            for chain in chains {
                let Some(at) = chain.iter().position(|&value| value == best[feature]) else { continue };
                let shorter = [at / 2, at.saturating_sub(1)].map(|at| chain[at]);
                bases.extend([start[feature]].into_iter().chain(shorter).map(|value| with(&best, feature, value)));
            }
        }
        let tried = bases.iter().flat_map(|base| wachter::neighbours(base, &start, &values));
        let cheaper = tried.map(|target| (problem.rank(&target), target)).filter(|pair| pair.0 < to_beat);
        let mut tried: Vec<_> = cheaper.take(problem.budget - asked).collect();
        tried.sort_by(|a, b| a.0.0.total_cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1)));
        let tried: Vec<Vec<f64>> = tried.into_iter().map(|pair| pair.1).collect();
        asked += tried.len();
        match problem.rule(&tried)?.iter().position(|ruling| ruling.accepted) {
            Some(at) if problem.wins(&tried[at])? => best.clone_from(&tried[at]),
            _ => break,
        }
    }
    Ok(best)
}
