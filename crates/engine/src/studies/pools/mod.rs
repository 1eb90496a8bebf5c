//! Turns each check's stored cases into things that people can rate.

mod concepts;
mod dialogue;
mod faithfulness;
mod recourse;
mod stability;

use serde::de::DeserializeOwned;
use whyso_core::{Result, Seed};
use whyso_study::{Item, Pool, Question, Settings};

use crate::store::{Part, Run, Store};

/// A finished check, and what is wanted of it.
pub(super) struct Source<'a> {
    pub store: &'a Store,
    pub run: &'a Run,
    pub part: &'a Part,
    pub settings: &'a Settings,
    pub seed: Seed,
}

pub(super) fn of(question: Question, source: &Source<'_>) -> Result<Pool> {
    let items = match question {
        Question::Better => faithfulness::better(source),
        Question::Fit => faithfulness::fit(source),
        Question::Readability => faithfulness::readability(source),
        Question::SameReason => stability::same_reason(source),
        Question::Harder => recourse::harder(source),
        Question::BetterReply => dialogue::better_reply(source),
        Question::Strategy => return dialogue::strategy(source),
        Question::Concept => concepts::concept(source),
        Question::Plausible => concepts::plausible(source),
    };
    items.map(|items: Vec<Item>| Pool { items, alternatives: Vec::new() })
}

impl Source<'_> {
    /// Each row of a table, with the position of its case.
    fn rows<T: DeserializeOwned>(&self, table: &str) -> Result<Vec<(u32, T)>> {
        let mut rows = Vec::new();
        self.store.each_record(self.part, table, |position, row| {
            rows.push((position, row));
            Ok(())
        })?;
        Ok(rows)
    }
}

/// Every two of them, in their order.
fn pairs<T>(all: &[T]) -> impl Iterator<Item = (&T, &T)> {
    all.iter().enumerate().flat_map(move |(at, first)| all[at + 1..].iter().map(move |second| (first, second)))
}

/// A judge's verdict on a pair that it scored side by side.
fn verdict(first: f64, second: f64) -> f64 {
    if (first - second).abs() < 1e-9 { 0.5 } else { f64::from(first > second) }
}
