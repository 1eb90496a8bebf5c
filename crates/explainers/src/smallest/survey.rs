//! Each item's effect on the target's leads, for a model that gives only the order of its best items.
//!
//! One item alone seldom changes the head of a list. Many at once do, so random removals are scored,
//! and a ridge fit shares each change out among the items.

use std::collections::HashMap;

use rand::Rng;
use whyso_core::{Item, Random, Seed};
use whyso_learn::kernels;

/// Removals drawn for every ten items of the history, the first time and each later one, and how many more.
const FIRST: usize = 30;
const LATER: usize = 3;
const FEWEST: usize = 16;
/// The chance that a draw removes an item that is kept, and one that is already gone.
const TAKE: f64 = 0.35;
const LEAVE_OUT: f64 = 0.6;
const PENALTY: f32 = 6.0;
const SWEEPS: usize = 3;

pub(super) struct Survey {
    random: Random,
    /// Each removal that was scored, and the leads that it left.
    samples: Vec<(Vec<Item>, Vec<f32>)>,
}

impl Survey {
    /// The draws are the same for every search, which thus needs no seed.
    pub fn new() -> Self {
        Self { random: Seed::new(0).random(), samples: Vec::new() }
    }

    /// Removals from `history` that lie around `removed`. The first call draws the most.
    pub fn draw(&mut self, history: &[Item], removed: &[Item]) -> Vec<Vec<Item>> {
        let count = history.len() * if self.samples.is_empty() { FIRST } else { LATER } / 10 + FEWEST;
        let chances: Vec<f64> =
            history.iter().map(|item| if removed.contains(item) { LEAVE_OUT } else { TAKE }).collect();
        let mut one = || {
            history
                .iter()
                .zip(&chances)
                .filter(|&(_, &chance)| self.random.random_bool(chance))
                .map(|(&item, _)| item)
                .collect()
        };
        (0..count).map(|_| one()).collect()
    }

    pub fn add(&mut self, removed: Vec<Item>, leads: Vec<f32>) {
        self.samples.push((removed, leads));
    }

    /// By coordinate descent, over all samples so far.
    pub fn effects(&self, history: &[Item]) -> HashMap<Item, Vec<f32>> {
        let (count, width) = (self.samples.len() as f32, self.samples[0].1.len());
        let mut mean = vec![0.0; width];
        self.samples.iter().for_each(|(_, leads)| kernels::add_scaled(&mut mean, leads, 1.0 / count));
        let centred = |(_, leads): &(_, Vec<f32>)| leads.iter().zip(&mean).map(|(lead, mean)| lead - mean).collect();
        let mut errors: Vec<Vec<f32>> = self.samples.iter().map(centred).collect();
        let mut absences: HashMap<Item, Vec<f32>> =
            history.iter().map(|&item| (item, vec![0.0; errors.len()])).collect();
        for (at, (removed, _)) in self.samples.iter().enumerate() {
            removed.iter().for_each(|item| _ = absences.get_mut(item).map(|absence| absence[at] = 1.0));
        }
        for absence in absences.values_mut() {
            let share = absence.iter().sum::<f32>() / count;
            absence.iter_mut().for_each(|one| *one -= share);
        }
        let mut effects = vec![vec![0.0; width]; history.len()];
        for _ in 0..SWEEPS {
            for (item, effect) in history.iter().zip(&mut effects) {
                let absence = &absences[item];
                let weight = 1.0 / (kernels::dot(absence, absence) + PENALTY);
                let mut change: Vec<f32> = effect.iter().map(|effect| -PENALTY * weight * effect).collect();
                errors
                    .iter()
                    .zip(absence)
                    .for_each(|(error, one)| kernels::add_scaled(&mut change, error, one * weight));
                errors.iter_mut().zip(absence).for_each(|(error, one)| kernels::add_scaled(error, &change, -one));
                kernels::add_scaled(effect, &change, 1.0);
            }
        }
        history.iter().copied().zip(effects).collect()
    }
}
