//! How far two raters agree: their confusion table, and Cohen's kappa (1960; weighted, 1968).

use std::collections::BTreeMap;

use whyso_core::Seed;

use crate::{percentile_interval, resamples};

const RESAMPLES: usize = 2000;

/// How much a disagreement counts, by how far apart its two classes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weights {
    Equal,
    Linear,
    Quadratic,
}

/// How often the first rater chose one class and the second another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confusion {
    classes: usize,
    counts: Vec<usize>,
}

impl Confusion {
    /// Each pair holds two classes below `classes`.
    pub fn of(classes: usize, pairs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut counts = vec![0; classes * classes];
        pairs.into_iter().for_each(|(first, second)| counts[first * classes + second] += 1);
        Self { classes, counts }
    }

    pub fn count(&self, first: usize, second: usize) -> usize {
        self.counts[first * self.classes + second]
    }

    /// `None` where chance alone would never disagree, as when both always give the same answer.
    pub fn kappa(&self, weights: Weights) -> Option<f64> {
        let classes = || 0..self.classes;
        let firsts: Vec<usize> =
            classes().map(|first| classes().map(|second| self.count(first, second)).sum()).collect();
        let seconds: Vec<usize> =
            classes().map(|second| classes().map(|first| self.count(first, second)).sum()).collect();
        let (mut seen, mut expected) = (0.0, 0.0);
        for (first, second) in classes().flat_map(|first| classes().map(move |second| (first, second))) {
            let apart = first.abs_diff(second) as f64;
            let weight = match weights {
                Weights::Equal => apart.min(1.0),
                Weights::Linear => apart,
                Weights::Quadratic => apart * apart,
            };
            seen += weight * self.count(first, second) as f64;
            expected += weight * firsts[first] as f64 * seconds[second] as f64;
        }
        (expected > 0.0).then(|| 1.0 - seen * firsts.iter().sum::<usize>() as f64 / expected)
    }
}

/// The 95% percentile interval of kappa. Each pair comes with its source, and sources are resampled
/// whole. `None` where resampling shows no spread, since that would claim certainty.
pub fn kappa_interval(
    classes: usize,
    pairs: &[(u32, (usize, usize))],
    weights: Weights,
    seed: Seed,
) -> Option<(f64, f64)> {
    let mut by_source = BTreeMap::<u32, Vec<(usize, usize)>>::new();
    pairs.iter().for_each(|&(source, pair)| by_source.entry(source).or_default().push(pair));
    let sources: Vec<_> = by_source.into_values().collect();
    let kappa = |drawn: Vec<&Vec<_>>| Confusion::of(classes, drawn.into_iter().flatten().copied()).kappa(weights);
    percentile_interval(resamples(&sources, RESAMPLES, seed).filter_map(kappa))
}
