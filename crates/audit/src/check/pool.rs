//! What a check turns into things that people can rate.

use serde::de::DeserializeOwned;
use whyso_core::{Result, Seed};
use whyso_project::{Part, Run, Store};
use whyso_study::Settings;

/// A finished check, and what is wanted of it.
pub struct PoolSource<'a> {
    pub store: &'a Store,
    pub run: &'a Run,
    pub part: &'a Part,
    pub settings: &'a Settings,
    pub seed: Seed,
}

impl PoolSource<'_> {
    /// Each row of a table, with the position of its case.
    pub fn rows<T: DeserializeOwned>(&self, table: &str) -> Result<Vec<(u32, T)>> {
        let mut rows = Vec::new();
        self.store.each_record(self.part, table, |position, row| {
            rows.push((position, row));
            Ok(())
        })?;
        Ok(rows)
    }
}

/// Every two of them, in their order.
pub fn pairs<T>(all: &[T]) -> impl Iterator<Item = (&T, &T)> {
    all.iter().enumerate().flat_map(move |(at, first)| all[at + 1..].iter().map(move |second| (first, second)))
}

/// A judge's verdict on a pair that it scored side by side.
pub fn pair_verdict(first: f64, second: f64) -> f64 {
    if (first - second).abs() < 1e-9 { 0.5 } else { f64::from(first > second) }
}
