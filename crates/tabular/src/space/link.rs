//! Columns that say the same thing as a feature in another way, and move with it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use whyso_core::{Field, Table};

use super::tidy;

/// A column that follows a feature: its commonest value beside each of the feature's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub column: usize,
    values: Vec<(f64, f64)>,
}

impl Link {
    pub fn new(table: &Table, leader: usize, column: usize) -> Self {
        let mut counts = BTreeMap::<(u64, u64), usize>::new();
        let is_known = |row: &&Vec<f64>| [leader, column].iter().all(|&at| !table.fields[at].is_missing(row[at]));
        for row in table.rows.iter().filter(is_known) {
            *counts.entry((row[leader].to_bits(), row[column].to_bits())).or_default() += 1;
        }
        let mut rarest_first: Vec<_> = counts.into_iter().collect();
        rarest_first.sort_by_key(|&(_, count)| count);
        let commonest: BTreeMap<u64, u64> = rarest_first.into_iter().map(|(pair, _)| pair).collect();
        Self { column, values: commonest.into_iter().map(|(a, b)| (f64::from_bits(a), f64::from_bits(b))).collect() }
    }

    /// The follower's value once the leader has moved. A number moves by as much as the commonest
    /// one does, so that it never goes against the change.
    pub fn follow(&self, field: &Field, own: f64, from: f64, to: f64) -> f64 {
        let Some((before, after)) = self.beside(from).zip(self.beside(to)) else { return own };
        if field.is_category() {
            return after;
        }
        if field.is_missing(own) {
            return own;
        }
        let usual = || self.values.iter().map(|pair| pair.1);
        tidy(own + after - before).clamp(usual().fold(own, f64::min), usual().fold(own, f64::max))
    }

    /// Cuts of the leader, between two of which the follower stays the same. A value halfway may go either way.
    pub(super) fn cuts(&self) -> Vec<f64> {
        let mut values = self.values.clone();
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        let turns = values.windows(2).filter(|pair| pair[0].1 != pair[1].1).map(|pair| pair[0].0.midpoint(pair[1].0));
        turns.flat_map(|turn| [-1e-12, 1e-12].map(|hair| turn + hair * turn.abs().max(1.0))).collect()
    }

    /// A value that the table never holds goes with the nearest that it does.
    fn beside(&self, leader: f64) -> Option<f64> {
        self.values.iter().min_by(|a, b| (a.0 - leader).abs().total_cmp(&(b.0 - leader).abs())).map(|pair| pair.1)
    }
}
