//! Proof by trying every set of a size, where there are few enough.

use itertools::Itertools;
use whyso_core::Result;

use crate::{Removal, probe::Probe};

/// Sets tried before looking whether one has worked.
const BATCH: usize = 24;

pub(super) enum Trial {
    /// A least set.
    Found(Removal),
    /// No set has fewer items than this.
    AtLeast(usize),
}

/// Tries every set from `bound` items up to `most`, for as many sizes as `budget` sets allow.
pub(super) fn try_sizes(probe: &Probe<'_>, mut bound: usize, most: usize, mut budget: usize) -> Result<Trial> {
    while bound <= most {
        // No smaller set works, so even the oldest item of one that does is in the window once the rest are gone.
        let history = probe.in_window(&probe.recommendation.history, bound - 1);
        let Some(count) = choose(history.len(), bound).filter(|&count| count <= budget) else { break };
        budget -= count;
        for sets in history.iter().copied().combinations(bound).collect_vec().chunks(BATCH) {
            if let Some(removal) = probe.first_to_leave(sets)? {
                return Ok(Trial::Found(removal.at_least(bound)));
            }
        }
        bound += 1;
    }
    Ok(Trial::AtLeast(bound))
}

/// Whether `budget` covers every set of 2 to `most` of so many items.
pub(super) fn is_within(items: usize, most: usize, budget: usize) -> bool {
    (2..=most).try_fold(budget, |left, size| left.checked_sub(choose(items, size)?)).is_some()
}

/// The binomial coefficient, unless it overflows.
fn choose(items: usize, size: usize) -> Option<usize> {
    (0..size.min(items - size)).try_fold(1, |count: usize, taken| Some(count.checked_mul(items - taken)? / (taken + 1)))
}
