//! Synthetic changes of real people, and comparisons of them.

use std::collections::HashMap;

use rand::{
    Rng,
    seq::{IndexedRandom, SliceRandom},
};
use whyso_core::{Error, Random, Seed, Table};
use whyso_stats::{Duel, connected_pairs};

use super::{Feature, Scale, Space};

/// People fall into this many folds, and each fold is held out in turn.
pub const FOLDS: usize = 4;
/// How often each change is compared, on average.
const DEGREE: usize = 4;

/// Something that one person might do.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub row: usize,
    pub target: Vec<f64>,
}

/// Changes, and which of two is the harder: the winner of a duel.
#[derive(Clone, Debug, Default)]
pub struct Comparisons {
    pub changes: Vec<Change>,
    pub duels: Vec<Duel>,
    places: HashMap<(usize, Vec<u64>), usize>,
}

impl Comparisons {
    /// `outcome` is 1 if the first is harder, 0 if the second is, and ½ for a tie.
    pub fn push(&mut self, first: &Change, second: &Change, outcome: f64) {
        let [first, second] = [first, second].map(|change| {
            let key = (change.row, change.target.iter().map(|value| value.to_bits()).collect());
            *self.places.entry(key).or_insert_with(|| {
                self.changes.push(change.clone());
                self.changes.len() - 1
            })
        });
        self.duels.push(Duel { first, second, outcome });
    }
}

impl Change {
    pub fn fold(&self) -> usize {
        self.row % FOLDS
    }

    /// Moves one to three features of a random person, in allowed directions, by steps scaled to
    /// each feature's spread. None if that person can change nothing.
    pub fn draw(table: &Table, space: &Space, random: &mut Random) -> Option<Self> {
        let row = random.random_range(0..table.rows.len());
        let mut target = space.start(&table.rows[row]);
        let mut order: Vec<usize> = (0..target.len()).collect();
        order.shuffle(random);
        let (wanted, mut moved) = (*[1, 1, 1, 2, 2, 3].choose(random)?, 0);
        for at in order {
            if let Some(to) = (moved < wanted).then(|| nudge(&space.features[at], target[at], random)).flatten() {
                (target[at], moved) = (to, moved + 1);
            }
        }
        (moved > 0).then_some(Self { row, target })
    }
}

fn nudge(feature: &Feature, from: f64, random: &mut Random) -> Option<f64> {
    let chains = feature.chains(from);
    let chain = chains.choose(random)?;
    let Scale::Number { spread, .. } = feature.scale else { return chain.choose(random).copied() };
    let size = -spread * (1.0 - random.random::<f64>()).ln();
    chain.iter().find(|&&to| (to - from).abs() >= size).or(chain.last()).copied()
}

/// About `count` pairs of synthetic changes, in one connected graph.
pub fn questions(table: &Table, space: &Space, count: usize, seed: Seed) -> whyso_core::Result<Vec<[Change; 2]>> {
    let (mut random, wanted) = (seed.child("changes").random(), (2 * count / DEGREE).max(count.min(20) + 1));
    let mut changes = Vec::new();
    for change in (0..50 * wanted).filter_map(|_| Change::draw(table, space, &mut random)) {
        if changes.len() == wanted {
            break;
        }
        if !changes.contains(&change) {
            changes.push(change);
        }
    }
    if changes.len() < 2 {
        return Err(Error::bad_plan(
            "Hardly anyone in the table can change any feature.",
            "Widen the ranges in `features`.",
        ));
    }
    let folds: Vec<usize> = changes.iter().map(Change::fold).collect();
    let pairs = connected_pairs(&folds, count, seed.child("pairs"));
    Ok(pairs.into_iter().map(|(first, second)| [changes[first].clone(), changes[second].clone()]).collect())
}
