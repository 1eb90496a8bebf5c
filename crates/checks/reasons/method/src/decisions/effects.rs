//! What undoing sets of one decision's factors does, with each set put to the model once.

use std::collections::{BTreeMap, BTreeSet};

use rand::seq::index::sample;
use whyso_core::{Outcome, Result, Seed};
use whyso_stats::mean_of;

use super::Decision;
use crate::reading::Reading;

pub struct Effects {
    /// Of each factor alone.
    pub single: Vec<f64>,
    /// The factors, the strongest first.
    pub order: Vec<usize>,
    /// Of sets of several, in rising order.
    sets: BTreeMap<Vec<usize>, f64>,
    /// By size. All systems meet the same ones.
    drawn: BTreeMap<usize, Vec<Vec<usize>>>,
}

fn sorted(mut set: Vec<usize>) -> Vec<usize> {
    set.sort_unstable();
    set
}

impl Effects {
    /// Measures all that grading these readings takes.
    pub fn measure<'a>(
        decision: &dyn Decision,
        readings: impl Iterator<Item = &'a Reading>,
        seed: Seed,
    ) -> Result<Outcome<Self>> {
        let count = decision.factors().len();
        let single = decision.effects(&Vec::from_iter((0..count).map(|at| vec![at])))?;
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|&a, &b| single[b].total_cmp(&single[a]));
        let (mut effects, mut wanted) =
            (Self { single, order, sets: BTreeMap::new(), drawn: BTreeMap::new() }, BTreeSet::new());
        for reading in readings {
            let size = reading.size().min(count);
            wanted.extend([reading.named.clone(), effects.best(size)]);
            effects.drawn.entry(size).or_insert_with(|| {
                let mut random = seed.child("sets").child((size as u64).to_le_bytes()).random();
                (0..decision.draws()).map(|_| sorted(sample(&mut random, count, size).into_vec())).collect()
            });
        }
        wanted.extend(effects.drawn.values().flatten().cloned());
        let wanted: Vec<Vec<usize>> = wanted.into_iter().filter(|set| set.len() > 1).collect();
        let measured = decision.effects(&wanted)?;
        effects.sets = wanted.into_iter().zip(measured).collect();
        let is_whole = effects.single.iter().chain(effects.sets.values()).all(|effect| effect.is_finite());
        Ok(Outcome::from_option(is_whole.then_some(effects), "the model gives no answer once a factor is undone"))
    }

    /// The strongest factor, if any has an effect.
    pub fn top(&self) -> Option<usize> {
        self.order.first().copied().filter(|&top| self.single[top] > 0.0)
    }

    fn best(&self, size: usize) -> Vec<usize> {
        sorted(self.order.iter().take(size.max(1)).copied().collect())
    }

    pub(crate) fn of(&self, set: &[usize]) -> f64 {
        match set {
            [] => 0.0,
            [one] => self.single[*one],
            several => self.sets[several],
        }
    }

    /// `size` counts all that was named, whether the case has it or not. It is the system's choice, so a size at
    /// which the best set does nothing is unscored.
    pub(crate) fn share(&self, set: &[usize], size: usize) -> Outcome<f64> {
        let best = self.of(&self.best(size));
        Outcome::from_option(
            (best > 0.0).then(|| (self.of(set) / best).clamp(0.0, 1.0)),
            "as many of the strongest factors have no effect together",
        )
    }

    pub(crate) fn share_by_chance(&self, size: usize) -> Outcome<f64> {
        let shares =
            self.drawn[&size.min(self.order.len())].iter().filter_map(|set| self.share(set, size).value().copied());
        self.share(&[], size).map(|_| mean_of(shares).unwrap_or_default())
    }

    /// The chance that a random set of this size holds the strongest factor, or one that ties with it.
    pub(crate) fn top_by_chance(&self, size: usize) -> f64 {
        let (all, weaker) =
            (self.single.len(), self.single.iter().filter(|&&effect| effect < self.single[self.order[0]]).count());
        1.0 - (0..size.min(all))
            .map(|taken| weaker.saturating_sub(taken) as f64 / (all - taken) as f64)
            .product::<f64>()
    }
}
