//! Proof by trying every set of a size, where there are few enough.

use itertools::Itertools;
use whyso_core::Result;

use crate::{Removal, probe::Probe};

pub(super) enum Trial {
    /// A least set.
    Found(Removal),
    /// No set has fewer items than this.
    AtLeast(usize),
}

/// Tries every set from `bound` items up to `most`, for as many sizes as `budget` sets allow.
pub(super) fn try_sizes(probe: &Probe<'_>, mut bound: usize, most: usize, mut budget: usize) -> Result<Trial> {
    let history = &probe.recommendation.history;
    while bound <= most {
        let Some(count) = choose(history.len(), bound).filter(|&count| count <= budget) else { break };
        budget -= count;
        if let Some(removal) = probe.first_to_leave(&history.iter().copied().combinations(bound).collect_vec())? {
            return Ok(Trial::Found(removal.at_least(bound)));
        }
        bound += 1;
    }
    Ok(Trial::AtLeast(bound))
}

/// The binomial coefficient, unless it overflows.
fn choose(items: usize, size: usize) -> Option<usize> {
    (0..size.min(items - size)).try_fold(1, |count: usize, taken| Some(count.checked_mul(items - taken)? / (taken + 1)))
}
