//! What a plan asks of a change as a whole: how many features it moves, and how its columns stand to one another.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, Field, Result, Table};

use super::column_named;

/// A weighted sum of columns, which must lie within these after a change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "RecourseLimit")]
pub struct Limit {
    pub sum: BTreeMap<String, f64>,
    pub at_least: Option<f64>,
    pub at_most: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub most_changes: Option<usize>,
    /// Columns with their weights, and the least that their sum may be.
    sums: Vec<(Vec<(usize, f64)>, f64)>,
}

impl Limits {
    pub(super) fn new(table: &Table, most_changes: Option<usize>, limits: &[Limit]) -> Result<Self> {
        let mut sums = Vec::new();
        for Limit { sum, at_least, at_most } in limits {
            let is_finite = sum.values().chain(at_least).chain(at_most).all(|number| number.is_finite());
            let is_open = at_least.zip(*at_most).is_none_or(|(least, most)| least <= most);
            if sum.is_empty() || at_least.or(*at_most).is_none() || !is_finite || !is_open {
                return Err(Error::bad_plan(
                    "One of `limits` lacks a `sum`, or a range for it.",
                    "Write it as { sum = { deposit = 1, savings = -0.5 }, at_most = 0 }.",
                ));
            }
            let term = |(name, &weight): (&String, &f64)| match column_named(table, "limits", name)? {
                column if table.fields[column].is_category() => Err(Error::bad_plan(
                    format!("`limits` adds up \"{name}\", which is a category."),
                    "Name only columns of numbers.",
                )),
                column => Ok((column, weight)),
            };
            let terms = sum.iter().map(term).collect::<Result<Vec<_>>>()?;
            sums.extend(at_most.map(|most| (terms.iter().map(|&(column, weight)| (column, -weight)).collect(), -most)));
            sums.extend(at_least.map(|least| (terms, least)));
        }
        Ok(Self { most_changes, sums })
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Each sum with the least that it may be for this person. Whoever is outside a limit may go no further outside,
    /// and one on a missing value does not apply.
    pub fn binding<'a>(
        &'a self,
        fields: &'a [Field],
        person: &'a [f64],
    ) -> impl Iterator<Item = (&'a [(usize, f64)], f64)> {
        let known = self.sums.iter().filter(|sum| sum.0.iter().all(|&(at, _)| !fields[at].is_missing(person[at])));
        known.map(|(terms, least)| {
            let own = || terms.iter().map(|&(column, weight)| weight * person[column]);
            // Decimals do not add up exactly.
            (&terms[..], least.min(own().sum()) - 1e-11 * (1.0 + own().map(f64::abs).sum::<f64>()))
        })
    }
}
