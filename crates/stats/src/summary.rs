//! From a sample of outcomes to an estimate, its interval and both counts.

use std::collections::{BTreeMap, HashMap};

use whyso_core::{Observations, Outcome, Sample, Seed, Summary};

use crate::{
    CONFIDENCE,
    bootstrap::{self, Part},
    wilson,
};

const FEW: f64 = 4.5;

/// How cases were sampled: which of them come from one source, and so are resampled together.
#[derive(Clone, Copy)]
pub struct Sampling<'a> {
    sources: Option<&'a [u32]>,
    seed: Seed,
}

impl<'a> Sampling<'a> {
    pub fn of(observations: &'a Observations, seed: Seed) -> Self {
        Self { sources: Some(&observations.sources), seed }
    }

    /// Each case is its own source.
    pub fn independent(seed: Seed) -> Self {
        Self { sources: None, seed }
    }

    /// The mean of the scored values. One source alone gives no interval.
    pub fn mean(self, sample: &Sample) -> Summary {
        self.summarise(counted(sample)).0
    }

    /// The mean of values that can't lie outside `least..=most`, and so neither can its interval.
    pub fn bounded(self, sample: &Sample, least: f64, most: f64) -> Summary {
        let summary = self.mean(sample);
        let Some(estimate) = summary.estimate else { return summary };
        let held = |end: f64| end.clamp(least.min(estimate), most.max(estimate));
        Summary { low: summary.low.map(held), high: summary.high.map(held), ..summary }
    }

    /// The mean of yes-or-no values. With hardly any of one answer the bootstrap is too sure of
    /// itself, so Wilson's interval, counting each source once, stands in.
    pub fn rate(self, sample: &Sample) -> Summary {
        let (summary, sources) = self.summarise(counted(sample));
        let Some(rate) = summary.estimate else { return summary };
        if rate.min(1.0 - rate) * sources as f64 >= FEW {
            return summary;
        }
        let (low, high) = wilson::around(rate, sources as f64, CONFIDENCE);
        Summary { low: Some(low), high: Some(high), ..summary }
    }

    /// The mean of `above` over the mean of `below`, in the cases where both are scored. The values
    /// of `below` must be positive.
    pub fn ratio(self, above: &Sample, below: &Sample) -> Summary {
        self.summarise(paired(above, below)).0
    }

    fn summarise(self, values: impl Iterator<Item = (u32, Outcome<Part>)>) -> (Summary, usize) {
        let mut by_source = BTreeMap::<u32, Part>::new();
        let mut reasons = BTreeMap::<String, usize>::new();
        let mut summary = Summary::default();
        for (case, value) in values {
            match value {
                Outcome::Scored((above, below)) => {
                    let part = by_source.entry(self.sources.map_or(case, |all| all[case as usize])).or_default();
                    *part = (part.0 + above, part.1 + below);
                    summary.scored += 1;
                }
                Outcome::Unscored(reason) => {
                    *reasons.entry(reason).or_default() += 1;
                    summary.unscored += 1;
                }
            }
        }
        summary.reason = reasons.into_iter().max_by_key(|&(_, count)| count).map(|(reason, _)| reason);
        let parts: Vec<Part> = by_source.into_values().collect();
        summary.estimate = (!parts.is_empty()).then(|| bootstrap::ratio(&parts));
        (summary.low, summary.high) = (parts.len() > 1).then(|| bootstrap::interval(&parts, self.seed)).unzip();
        (summary, parts.len())
    }
}

/// Each value over a denominator of one.
fn counted(sample: &Sample) -> impl Iterator<Item = (u32, Outcome<Part>)> {
    sample.iter().map(|(case, value)| (*case, value.as_ref().map(|&value| (value, 1.0))))
}

/// Each value of `first` beside the value that `second` has for the same case.
fn paired<'a>(first: &'a Sample, second: &'a Sample) -> impl Iterator<Item = (u32, Outcome<Part>)> + 'a {
    let others: HashMap<u32, &Outcome<f64>> = second.iter().map(|(case, value)| (*case, value)).collect();
    first.iter().map(move |(case, value)| {
        let other =
            others.get(case).map_or(Outcome::unscored("there is nothing to pair it with"), |other| other.as_ref());
        (*case, value.as_ref().and_then(|&value| other.map(|&other| (value, other))))
    })
}

/// `first` less `second`, case by case. A case is scored where both are.
pub fn difference(first: &Sample, second: &Sample) -> Sample {
    paired(first, second).map(|(case, pair)| (case, pair.map(|(first, second)| first - second))).collect()
}

/// The mean of `baseline` over just the cases in which `sample` is scored.
pub fn where_scored(baseline: &Sample, sample: &Sample) -> Option<f64> {
    let values: Vec<f64> = paired(sample, baseline).filter_map(|(_, pair)| pair.value().map(|pair| pair.1)).collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}
