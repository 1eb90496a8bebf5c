//! Branch and bound over the sets of one size: first on which k rivals pass, then on the items.

use std::collections::HashSet;

use whyso_core::{Error, Item};

use super::{Rival, surrogate};
use crate::probe::Probe;

/// Gains that the search may read. It is work and not time, so every machine gives the same answer.
const BUDGET: usize = 60_000_000;
/// What a visit to a node, or to a rival in it, costs beyond the gains read.
const OVERHEAD: usize = 16;
/// Sets too close to call that the model itself may turn down.
const REFUSALS: usize = 128;

/// Why a size was not refuted.
pub(super) enum Stop {
    /// The places of a set that the model confirmed, and the target's rank without it.
    Found(Vec<usize>, usize),
    Spent,
    Failed(Error),
}

pub(super) struct Search<'a> {
    probe: &'a Probe<'a>,
    work: usize,
    refused: HashSet<Vec<usize>>,
}

/// The sets that hold all of `removed` and `slots` of `free`, and let all of `passing` pass.
#[derive(Clone)]
pub(super) struct Node<'r> {
    pub removed: Vec<usize>,
    pub free: Vec<usize>,
    pub slots: usize,
    /// Each with its weight in the surrogate constraint.
    pub passing: Vec<(&'r Rival, f64)>,
}

impl<'a> Search<'a> {
    pub fn new(probe: &'a Probe<'a>) -> Self {
        Self { probe, work: 0, refused: HashSet::new() }
    }

    pub fn spend(&mut self, work: usize) -> Result<(), Stop> {
        self.work += work + OVERHEAD;
        if self.work > BUDGET { Err(Stop::Spent) } else { Ok(()) }
    }

    /// `Ok` if no set of exactly `size` items lets k of `rivals` pass.
    pub fn refute(&mut self, size: usize, rivals: Vec<&Rival>) -> Result<(), Stop> {
        let free = (0..self.probe.recommendation.history.len()).collect();
        self.choose_rivals(Node { removed: Vec::new(), free, slots: size, passing: Vec::new() }, &rivals)
    }

    fn choose_rivals<'r>(&mut self, mut node: Node<'r>, open: &[&'r Rival]) -> Result<(), Stop> {
        let missing = self.probe.goal.top_k - node.passing.len();
        if missing == 0 {
            return self.choose_items(node);
        }
        // A rival from the history competes only once it is removed, and that takes a slot.
        let needs_slot = |rival: &Rival| rival.place.is_some_and(|place| !node.removed.contains(&place));
        let without_slot = open.iter().filter(|rival| !needs_slot(rival)).take(missing).count();
        self.spend(open.len())?;
        if open.len().min(without_slot + node.slots) < missing || !surrogate::tighten(&mut node, self, false)? {
            return Ok(());
        }
        self.spend(open.len() * (node.free.len() + node.removed.len() + OVERHEAD))?;
        let mut gains = Vec::new();
        let mut open: Vec<_> =
            open.iter().filter_map(|&rival| Some((node.best_surplus(rival, &mut gains)?, rival))).collect();
        open.sort_by_key(|&(surplus, _)| -surplus);
        let open: Vec<&Rival> = open.into_iter().map(|(_, rival)| rival).collect();
        // Each child fixes the hardest of its rivals, which rules out the most.
        for hardest in missing - 1..open.len() {
            self.choose_rivals(node.with_passing(open[hardest]), &open[..hardest])?;
        }
        Ok(())
    }

    fn choose_items(&mut self, mut node: Node<'_>) -> Result<(), Stop> {
        while surrogate::tighten(&mut node, self, true)? && node.slots > 0 {
            // The surrogate's choice comes first in `free`, and ends with its most doubtful item.
            let doubtful = node.free.swap_remove(node.slots - 1);
            let mut with = node.clone();
            with.removed.push(doubtful);
            with.slots -= 1;
            self.choose_items(with)?;
        }
        Ok(())
    }

    /// Asks the model about a set that may work.
    pub fn offer(&mut self, mut places: Vec<usize>) -> Result<(), Stop> {
        places.sort_unstable();
        if self.refused.contains(&places) {
            return Ok(());
        }
        let removed: Vec<Item> = places.iter().map(|&at| self.probe.recommendation.history[at]).collect();
        if let Some(rank) = self.probe.confirm(&removed).map_err(Stop::Failed)? {
            return Err(Stop::Found(places, rank));
        }
        self.refused.insert(places);
        if self.refused.len() > REFUSALS { Err(Stop::Spent) } else { Ok(()) }
    }
}

impl<'r> Node<'r> {
    /// The rival's surplus if the slots were filled for it alone, unless it cannot pass even so.
    fn best_surplus(&self, rival: &Rival, gains: &mut Vec<i64>) -> Option<i64> {
        let (mut surplus, mut slots) = (rival.surplus(&self.removed), self.slots);
        let own = rival.place.filter(|place| !self.removed.contains(place));
        if let Some(place) = own {
            slots = slots.checked_sub(1).filter(|_| self.free.contains(&place))?;
            surplus += rival.gains[place];
        }
        gains.clear();
        gains.extend(self.free.iter().filter(|&&at| Some(at) != own).map(|&at| rival.gains[at]));
        if slots < gains.len() {
            gains.select_nth_unstable_by(slots, |a, b| b.cmp(a));
        }
        Some(surplus + gains[..slots].iter().sum::<i64>()).filter(|&surplus| surplus >= 0)
    }

    /// For a rival that has a [`Self::best_surplus`].
    fn with_passing(&self, rival: &'r Rival) -> Self {
        let mut child = self.clone();
        let share = 1.0 / (1 + self.passing.len()) as f64;
        child.passing.iter_mut().for_each(|(_, weight)| *weight *= 1.0 - share);
        child.passing.push((rival, share));
        if let Some(at) = self.free.iter().position(|&at| Some(at) == rival.place) {
            child.removed.push(child.free.swap_remove(at));
            child.slots -= 1;
        }
        child
    }
}
