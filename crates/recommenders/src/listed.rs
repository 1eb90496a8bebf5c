//! Whether two answers of a model that gives only its top N are the same but for rounding.
//!
//! Noise in the last digits may swap two neighbours, or the last item for the next, which in a row of
//! scores looks like a great change.

use itertools::Itertools;
use ndarray::ArrayView1;
use whyso_core::Item;

/// Without scores, one place in so many may hold another item.
const PLACES_A_SLIP: usize = 25;
/// With them, noise may be this share of a score, beside its share of their spread.
const OF_SIZE: f32 = 2e-6;

/// A row's items that have a score, best first.
pub fn listed(row: ArrayView1<'_, f32>) -> Vec<(Item, f32)> {
    let given = (0..).zip(row.iter().copied()).filter(|(_, score)| score.is_finite());
    given.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect()
}

/// `noise` is a share of the scores' spread, or `None` where they only stand in for places.
pub fn lists_agree(one: &[(Item, f32)], other: &[(Item, f32)], noise: Option<f32>) -> bool {
    let (Some(&(_, best)), Some(&(_, last)), true) = (one.first(), one.last(), one.len() == other.len()) else {
        return one.len() == other.len();
    };
    let Some(noise) = noise.map(|share| share * (best - last) + OF_SIZE * best.abs().max(last.abs())) else {
        return one.iter().zip(other).filter(|(a, b)| a.0 != b.0).count() * PLACES_A_SLIP <= one.len();
    };
    // Equal scores are ranked by the server's order, so a swap among them is a change too, if a common one.
    let slips = one.iter().zip(other).filter(|(a, b)| a.0 != b.0).count();
    let holds = |list: &[(Item, f32)], &(item, score): &(Item, f32)| {
        let there = list.iter().find(|entry| entry.0 == item).unwrap_or(&list[list.len() - 1]);
        (there.1 - score).abs() <= noise
    };
    slips <= 2.max(one.len() / 4)
        && one.iter().all(|entry| holds(other, entry))
        && other.iter().all(|entry| holds(one, entry))
}
