//! The mean within each kind of change, and then across kinds.
//!
//! A rare kind has a text or two and weighs as much as any. A bootstrap loses it in a third of its draws
//! and sees no spread within it, so the interval is the jackknife's (Tukey 1958), over original texts.

use std::collections::{BTreeMap, HashMap};

use statrs::distribution::{ContinuousCDF, StudentsT};
use whyso_core::{Extreme, Sample};

/// For each kind, the cases that have it, with their values. None is empty.
pub(super) struct Strata<'a>(Vec<(&'a str, Vec<(u32, f64)>)>);

pub(super) fn scored(sample: &Sample) -> Vec<(u32, f64)> {
    sample.iter().filter_map(|(case, value)| Some((*case, *value.value()?))).collect()
}

fn mean(values: &[(u32, f64)]) -> f64 {
    values.iter().map(|(_, value)| value).sum::<f64>() / values.len() as f64
}

impl<'a> Strata<'a> {
    pub fn new(kinds: impl IntoIterator<Item = (&'a str, Vec<(u32, f64)>)>) -> Self {
        Self(kinds.into_iter().filter(|(_, values)| !values.is_empty()).collect())
    }

    /// Of the changes that both have.
    pub fn paired(&self, other: &Self, combine: fn(f64, f64) -> f64) -> Self {
        let others: HashMap<&str, &Vec<(u32, f64)>> = other.0.iter().map(|(kind, values)| (*kind, values)).collect();
        let both = self.0.iter().filter_map(|(kind, values)| {
            let theirs = others.get(kind)?;
            let find = |case: u32| theirs.binary_search_by_key(&case, |(case, _)| *case).ok();
            let values: Vec<_> =
                values.iter().filter_map(|&(case, own)| Some((case, combine(own, theirs[find(case)?].1)))).collect();
            (!values.is_empty()).then_some((*kind, values))
        });
        Self(both.collect())
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.0.iter().map(|(_, values)| mean(values)).sum::<f64>() / self.0.len() as f64)
    }

    /// The estimate with each original left out in turn.
    fn left_out(&self, sources: &[u32]) -> Vec<f64> {
        // What leaving an original out does to the sum of the kinds' means, and how many kinds go with it.
        let (mut changes, mut total) = (BTreeMap::<u32, (f64, f64)>::new(), 0.0);
        for (_, values) in &self.0 {
            let (own, count) = (mean(values), values.len() as f64);
            total += own;
            let mut parts = BTreeMap::<u32, (f64, f64)>::new();
            for &(case, value) in values {
                let part = parts.entry(sources[case as usize]).or_default();
                *part = (part.0 + value, part.1 + 1.0);
            }
            for (source, (sum, held)) in parts {
                let change = changes.entry(source).or_default();
                let rest = if held < count { (own * count - sum) / (count - held) } else { 0.0 };
                *change = (change.0 + rest - own, change.1 + f64::from(held == count));
            }
        }
        changes.into_values().map(|(change, lost)| (total + change) / (self.0.len() as f64 - lost)).collect()
    }

    /// The mean with its interval, which stays within `least..=most`.
    pub fn figure(&self, sources: &[u32], least: f64, most: f64) -> Option<Extreme> {
        let (estimate, left_out) = (self.mean()?, self.left_out(sources));
        let count = left_out.len() as f64;
        let centre = left_out.iter().sum::<f64>() / count;
        let [squares, fourths] =
            [2, 4].map(|power| left_out.iter().map(|value| (value - centre).powi(power)).sum::<f64>());
        // Where a few originals carry most of the variance, it is known no better than from so few (Satterthwaite 1946).
        let freedom =
            (2.0 * squares * squares / (fourths - squares * squares / count).max(1e-300)).min(count - 1.0).max(1.0);
        let reach = StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| count > 1.0);
        let reach = reach.map(|student| student.inverse_cdf(0.975) * (squares * (count - 1.0) / count).sqrt());
        let (least, most) = (least.min(estimate), most.max(estimate));
        let (low, high) = reach.map(|reach| ((estimate - reach).max(least), (estimate + reach).min(most))).unzip();
        Some(Extreme { estimate, low, high })
    }
}
