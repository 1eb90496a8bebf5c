//! The proof that a set is least, for a model that is linear up to an output that keeps the order.
//!
//! There a rival passes the target when the removed items' gains for it add up to its need. Sorting
//! gives the fewest removals that let each rival pass alone, and the k-th least of these is a lower
//! bound. From that size up, branch and bound either finds a set or shows that the size has none.
//!
//! The model adds in floating point, so each rival is given the benefit of the worst rounding, and
//! the search itself is in whole numbers. Every set that could work on the model is then among those
//! searched, and only the model's own word makes one of them the answer.

mod branch;
mod linear;
mod surrogate;

use branch::{Search, Stop};
use linear::Linear;
use whyso_core::Result;

use crate::{Removal, Status, probe::Probe};

/// One item that might pass the target: it may do so if the gains of the removed items reach `need`.
struct Rival {
    /// By place in the history.
    gains: Vec<i64>,
    need: i64,
    /// Its own place, if it is in the history and so competes only once it is removed.
    place: Option<usize>,
}

impl Rival {
    /// How far the gains of `removed` exceed the need.
    fn surplus(&self, removed: &[usize]) -> i64 {
        removed.iter().map(|&at| self.gains[at]).sum::<i64>() - self.need
    }

    /// The fewest removals, up to `most`, that may let it pass.
    fn fewest(&self, most: usize) -> Option<usize> {
        let mut gains = self.gains.clone();
        let own = self.place.map(|place| gains.swap_remove(place));
        if most < gains.len() {
            gains.select_nth_unstable_by(most, |a, b| b.cmp(a));
            gains.truncate(most);
        }
        gains.sort_unstable_by(|a, b| b.cmp(a));
        let mut sum = 0;
        let enough = |gain: i64| {
            sum += gain;
            sum >= self.need
        };
        own.into_iter().chain(gains).take(most).position(enough).map(|last| last + 1)
    }
}

/// The least set, or the proof that there is none. If the model is not linear, or the budget of work
/// ends first, it is the answer of `heuristic` with whatever bound was proved.
pub(crate) fn search(probe: &Probe<'_>, heuristic: impl Fn(&Probe<'_>) -> Result<Removal>) -> Result<Removal> {
    let Some(linear) = Linear::of(probe) else { return heuristic(probe) };
    let mut bound = 1;
    match refute_sizes(probe, &linear, &mut bound) {
        Ok(()) => Ok(Removal::empty(Status::NoneExists)),
        Err(Stop::Found(places, rank)) => Ok(Removal::found(linear.by_importance(places), rank).at_least(bound)),
        Err(Stop::Failed(error)) => Err(error),
        Err(Stop::Spent) => {
            // The heuristic's own bounds allow for usual rounding only, so they are dropped.
            let removal = heuristic(probe)?;
            Ok(match removal.status {
                // A set below the bound shows that the model is not what its structure says.
                Status::Found if removal.removed.len() < bound => removal.at_least(1),
                Status::Found => removal.at_least(bound),
                _ => Removal::empty(Status::NotFound).at_least(bound),
            })
        }
    }
}

/// Raises `size` for as long as no set of that size works, to the length of the history.
fn refute_sizes(probe: &Probe<'_>, linear: &Linear<'_>, size: &mut usize) -> Result<(), Stop> {
    let length = probe.recommendation.history.len();
    let mut search = Search::new(probe);
    while *size <= length {
        // Few rivals are within reach of a few removals, so the reach grows only as needed.
        let reach = length.min(*size + *size / 2 + 2);
        let slack = linear.slack(reach).ok_or(Stop::Spent)?;
        let columns = linear.within_reach(reach, slack).ok_or(Stop::Spent)?;
        search.spend(columns.len() * length)?;
        let rivals = columns.into_iter().filter_map(|column| linear.rival(column, slack));
        let rivals: Vec<_> = rivals.filter_map(|rival| Some((rival.fewest(reach)?, rival))).collect();
        while *size <= reach {
            search
                .refute(*size, rivals.iter().filter(|(fewest, _)| fewest <= size).map(|(_, rival)| rival).collect())?;
            *size += 1;
        }
    }
    Ok(())
}
