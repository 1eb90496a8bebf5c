//! Deals the items into slots, one for each rater.
//!
//! A *round* of slots holds every item once, and slots are given out in order, so a study that stops
//! early is still even. Rounds come in twos, the second with the sides of the first swapped.

use std::collections::HashSet;

use rand::{Rng, seq::SliceRandom};
use serde::{Deserialize, Serialize};
use whyso_core::{Random, Seed};

use crate::Design;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Rating,
    /// The example for the item's question.
    Practice,
    /// It looks like the item, but says which option to choose: the one at this place.
    Attention(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub purpose: Purpose,
    /// Its place among the design's items.
    pub item: usize,
    /// Side B is shown first.
    pub flipped: bool,
}

pub(crate) fn deal(design: &Design, seed: Seed) -> Vec<Vec<Turn>> {
    let (items, settings, mut random) = (&design.items, &design.settings, seed.random());
    let (hands, joining) = (items.len().div_ceil(settings.per_rater), joining(design));
    let (mut slots, mut order) = (Vec::new(), Vec::from_iter(0..items.len()));
    for round in 0..settings.ratings {
        if round % 2 == 0 {
            order.shuffle(&mut random);
            order.sort_by_key(|&item| round > 0 || !joining[item]);
        }
        for hand in 0..hands {
            let mut held = order[hand * items.len() / hands..(hand + 1) * items.len() / hands].to_vec();
            // Sides then alternate within each question and pair of subjects.
            held.sort_by_key(|&item| (items[item].question, items[item].subjects()));
            let turn = |(at, item): (usize, usize)| Turn {
                purpose: Purpose::Rating,
                item,
                flipped: items[item].sides.len() == 2 && (at + hand + round) % 2 == 1,
            };
            slots.push(arrange(design, held.into_iter().enumerate().map(turn).collect(), &mut random));
        }
    }
    slots
}

/// Whether each item is a pair that brings in a side not yet met. Those pairs join the comparisons
/// into one graph, so the first raters get them.
fn joining(design: &Design) -> Vec<bool> {
    let mut met = HashSet::new();
    let mut joins = |item: &crate::Item| {
        let new = item.sides.iter().filter(|side| met.insert((item.question, side.subject.clone()))).count();
        item.sides.len() == 2 && new > 0
    };
    design.items.iter().map(&mut joins).collect()
}

/// One question at a time, each opening with its practice, and attention checks spread throughout.
fn arrange(design: &Design, mut ratings: Vec<Turn>, random: &mut Random) -> Vec<Turn> {
    let question = |turn: &Turn| design.items[turn.item].question;
    ratings.shuffle(random);
    ratings.sort_by_key(question);
    let checks = design.settings.attention_checks;
    let after: Vec<usize> =
        (0..checks).map(|check| (check * ratings.len() + random.random_range(0..ratings.len())) / checks).collect();
    let (mut turns, mut used) = (Vec::new(), Vec::new());
    for (at, &turn) in ratings.iter().enumerate() {
        if at == 0 || question(&ratings[at - 1]) != question(&turn) {
            turns.push(Turn { purpose: Purpose::Practice, flipped: false, ..turn });
        }
        turns.push(turn);
        for _ in after.iter().filter(|&&place| place == at) {
            // No place is wanted again before all have been, or one key held down could pass every check.
            let classes = design.form(question(&turn)).classes();
            let drawn = random.random_range(0..classes);
            let uses = |place: &usize| used.iter().filter(|&earlier| earlier == place).count();
            let wanted = (drawn..classes).chain(0..drawn).min_by_key(uses).unwrap_or(drawn);
            used.push(wanted);
            turns.push(Turn { purpose: Purpose::Attention(wanted), flipped: false, ..turn });
        }
    }
    turns
}
