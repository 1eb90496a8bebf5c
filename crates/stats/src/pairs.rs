//! Which pairs to ask about, and what a pair's two answers come to. The judge may be a model or a person.

use std::collections::HashSet;

use rand::seq::{IndexedRandom, SliceRandom};
use whyso_core::{Outcome, Seed};

/// About `count` distinct pairs of items that join them all in one graph, so that their scores share
/// a scale; never fewer than that takes. `blocks` gives each item's block. Only the joining chain
/// crosses blocks, so that holding a block out wastes few answers.
pub fn connected_pairs(blocks: &[usize], count: usize, seed: Seed) -> Vec<(usize, usize)> {
    let mut random = seed.random();
    let mut order: Vec<usize> = (0..blocks.len()).collect();
    order.shuffle(&mut random);
    order.sort_by_key(|&item| blocks[item]);
    let mut pairs: Vec<(usize, usize)> = order.windows(2).map(|pair| (pair[0], pair[1])).collect();
    let mut seen: HashSet<_> = pairs.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
    let members: Vec<&[usize]> = order.chunk_by(|&a, &b| blocks[a] == blocks[b]).collect();
    let mut turns: Vec<_> = members.iter().flat_map(|&block| block.iter().map(move |&item| (item, block))).collect();
    turns.shuffle(&mut random);
    for &(item, block) in turns.iter().cycle().take(20 * count) {
        if pairs.len() >= count {
            break;
        }
        let other = *block.choose(&mut random).expect("an item is in its own block");
        if other != item && seen.insert((item.min(other), item.max(other))) {
            pairs.push((item, other));
        }
    }
    pairs
}

/// How many separate parts the pairs leave the items in.
pub fn components(items: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> usize {
    fn root(parents: &mut [usize], mut item: usize) -> usize {
        while parents[item] != item {
            parents[item] = parents[parents[item]];
            item = parents[item];
        }
        item
    }
    let mut parents: Vec<usize> = (0..items).collect();
    for (first, second) in pairs {
        let (first, second) = (root(&mut parents, first), root(&mut parents, second));
        parents[first] = second;
    }
    parents.iter().enumerate().filter(|&(item, &parent)| item == parent).count()
}

/// A pair, asked both ways round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BothOrders {
    /// The mean of the two answers, as the first item's share of the win.
    pub outcome: f64,
    /// The share of the two answers that were ties.
    pub ties: f64,
    /// The two answers named different winners.
    pub flipped: bool,
}

impl BothOrders {
    /// Each answer is 1 for the item shown first, 0 for the other, and ½ for a tie. One unreadable
    /// answer leaves the pair unscored, since the other alone would carry the judge's bias for a place.
    pub fn of(forward: Outcome<f64>, backward: Outcome<f64>) -> Outcome<Self> {
        forward.and_then(|forward| {
            backward.map(|backward| Self {
                outcome: (forward + 1.0 - backward) / 2.0,
                ties: [forward, backward].iter().filter(|&&answer| answer == 0.5).count() as f64 / 2.0,
                flipped: (forward - 0.5) * (backward - 0.5) > 0.0,
            })
        })
    }
}
