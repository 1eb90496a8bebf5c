//! LIME (Ribeiro, Singh and Guestrin 2016), as Nóbrega and Marinho (2019) apply it to recommenders.
//!
//! Item i scores its coefficient in a weighted ridge fit of f_t on x and 150 random neighbours,
//! each with 50 to 99 items switched: some taken out of the history, and the rest put in.

use ndarray::{Array1, Array2};
use rand::{Rng, seq::IndexedRandom};
use whyso_core::{Error, Item, Outcome, Random, Result, Seed};
use whyso_learn::Ridge;

use crate::{probe::Probe, recommendation::by_score, target_score};

const NEIGHBOURS: usize = 150;
const SWITCHED: std::ops::RangeInclusive<usize> = 50..=99;
/// A neighbour weighs exp(−items switched / `KERNEL_WIDTH`).
const KERNEL_WIDTH: f64 = 100.0;
const PENALTY: f64 = 1.0;

#[derive(Default)]
struct Neighbour {
    removed: Vec<Item>,
    added: Vec<Item>,
}

pub(crate) fn rank(probe: &Probe<'_>, seed: Seed) -> Result<Outcome<Vec<Item>>> {
    let recommendation = probe.recommendation;
    let (history, target) = (&recommendation.history, recommendation.target);
    let unseen = (0..).zip(&recommendation.seen).filter(|&(item, &seen)| !seen && item != target);
    let unseen: Vec<Item> = unseen.map(|(item, _)| item).collect();
    let mut random = seed.random();
    let mut neighbours = vec![Neighbour::default()];
    neighbours.extend((0..NEIGHBOURS).map(|_| Neighbour::draw(history, &unseen, &mut random)));

    // Added items go first, lest they push the history out of a sequence model's window.
    let edit = |neighbour: &Neighbour| [neighbour.added.clone(), recommendation.without(&neighbour.removed)].concat();
    let outputs = target_score::of(probe, &neighbours.iter().map(edit).collect::<Vec<_>>())?;
    if !outputs.iter().all(|output| output.is_finite()) {
        return Ok(Outcome::unscored("the model rules the recommended item out for some edits of the history"));
    }
    let weight =
        |Neighbour { removed, added }: &Neighbour| (-((removed.len() + added.len()) as f64) / KERNEL_WIDTH).exp();
    let weights: Array1<f64> = neighbours.iter().map(weight).collect();
    let fit = Ridge::fit(changes(history, &neighbours, probe.model.items()), outputs.view(), weights.view(), PENALTY)
        .ok_or_else(|| Error::internal("a ridge fit had no solution"))?;
    let scores: Vec<f32> = fit.coefficients.iter().take(history.len()).map(|&slope| slope as f32).collect();
    Ok(Outcome::Scored(by_score(history, &scores)))
}

impl Neighbour {
    /// A catalogue with too few unseen items gives all it has.
    fn draw(history: &[Item], unseen: &[Item], random: &mut Random) -> Self {
        let switched = random.random_range(SWITCHED);
        let removed = random.random_range(0..=switched.min(history.len()));
        Self {
            removed: history.choose_multiple(random, removed).copied().collect(),
            added: unseen.choose_multiple(random, switched - removed).copied().collect(),
        }
    }
}

/// Each neighbour minus x. The history's columns come first; items never switched have none.
fn changes(history: &[Item], neighbours: &[Neighbour], items: usize) -> Array2<f64> {
    let (mut column_of, mut columns) = (vec![usize::MAX; items], 0);
    for &item in history.iter().chain(neighbours.iter().flat_map(|neighbour| &neighbour.added)) {
        if column_of[item as usize] == usize::MAX {
            column_of[item as usize] = columns;
            columns += 1;
        }
    }
    let mut changes = Array2::zeros((neighbours.len(), columns));
    for (row, Neighbour { removed, added }) in neighbours.iter().enumerate() {
        removed.iter().for_each(|&item| changes[[row, column_of[item as usize]]] = -1.0);
        added.iter().for_each(|&item| changes[[row, column_of[item as usize]]] = 1.0);
    }
    changes
}
