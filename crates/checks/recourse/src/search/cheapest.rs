//! The `cheapest` search, which is Whyso's own: best-first over the grid of legal values.
//!
//! Each point of the grid has one parent, which is it with the last moved feature one step back.
//! A child never costs less than its parent, so points leave the queue in order of cost, and the
//! first that wins is least. If the budget ends first, a descent finds an answer without proof.

use std::{cmp::Reverse, collections::BinaryHeap};

use whyso_core::Result;

use super::{Answer, Quest, wachter, with};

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

pub(super) fn search(quest: &Quest<'_>) -> Result<Answer> {
    let (chains, start) = (quest.chains(), quest.space.start(quest.person));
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
            let (cost, distance) = quest.rank(&target);
            target[feature] = from[feature];
            let [parent, feature, chain, step] = [parent, feature, chain, step].map(|number| number as u32);
            let rank = ((cost.max(0.0) + 0.0).to_bits(), distance.to_bits());
            queue.push(Reverse(Point { rank, parent, feature, chain, step }));
        }
    };
    expand(&mut queue, 0, &visited[0], None);
    let mut all_answered = true;
    while visited.len() <= quest.budget && !queue.is_empty() {
        // Batches grow with the search, so that few rows are wasted and few calls are made.
        let (first, size) = (visited.len(), (visited.len() / 4).clamp(32, 2048).min(quest.budget + 1 - visited.len()));
        for _ in 0..size {
            let Some(Reverse(point)) = queue.pop() else { break };
            let [feature, chain, step] = [point.feature, point.chain, point.step].map(|number| number as usize);
            let target = with(&visited[point.parent as usize], feature, chains[feature][chain][step]);
            expand(&mut queue, visited.len(), &target, Some([feature, chain, step]));
            visited.push(target);
        }
        for (target, ruling) in visited[first..].iter().zip(quest.rule(&visited[first..])?) {
            if ruling.accepted && quest.wins(target)? {
                return Ok(Answer::Found { target: target.clone(), optimal: all_answered });
            }
            all_answered &= !ruling.chance.is_nan();
        }
    }
    let Some(Reverse(next)) = queue.peek() else {
        return Ok(if all_answered { Answer::NoneExists } else { Answer::NotFound });
    };
    let Some(target) = wachter::search(quest)? else { return Ok(Answer::NotFound) };
    let target = improve(quest, &chains, target)?;
    Ok(Answer::Found { optimal: all_answered && (quest.price)(&target) <= f64::from_bits(next.rank.0), target })
}

/// Makes a winning change cheaper, by taking one feature back and setting another anew.
fn improve(quest: &Quest<'_>, chains: &[Vec<Vec<f64>>], mut best: Vec<f64>) -> Result<Vec<f64>> {
    let (start, mut asked) = (quest.space.start(quest.person), 0);
    while asked < quest.budget {
        let (mut bases, to_beat) = (vec![best.clone()], quest.rank(&best));
        for (feature, chains) in chains.iter().enumerate() {
            for chain in chains {
                let Some(at) = chain.iter().position(|&value| value == best[feature]) else { continue };
                let shorter = [at / 2, at.saturating_sub(1)].map(|at| chain[at]);
                bases.extend([start[feature]].into_iter().chain(shorter).map(|value| with(&best, feature, value)));
            }
        }
        let tried = bases.iter().flat_map(|base| wachter::neighbours(base, &start, chains));
        let mut tried: Vec<_> =
            tried.map(|target| (quest.rank(&target), target)).filter(|pair| pair.0 < to_beat).collect();
        tried.sort_by(|a, b| a.0.0.total_cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1)));
        let tried: Vec<Vec<f64>> = tried.into_iter().map(|pair| pair.1).collect();
        asked += tried.len();
        match quest.rule(&tried)?.iter().position(|ruling| ruling.accepted) {
            Some(at) => best.clone_from(&tried[at]),
            None => break,
        }
    }
    Ok(best)
}
