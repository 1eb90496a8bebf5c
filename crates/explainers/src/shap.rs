//! KernelSHAP (Lundberg and Lee 2017) for v(S) = f_t(S), over the n items of the history.
//!
//! The values φ minimise Σ π(S) · (v(S) − v(∅) − Σ_{i∈S} φ_i)², and add up to v(x) − v(∅). The
//! Shapley kernel is π(S) = (n − 1) / (C(n, |S|) · |S| · (n − |S|)).
//!
//! The 2n + 256 coalitions come in complementary pairs: each single item with all the rest, and 128
//! pairs drawn by the kernel. Up to 8 items that covers every coalition, and the values are exact.

use ndarray::{Array1, Array2};
use rand::{
    distr::{Distribution, weighted::WeightedIndex},
    seq::index,
};
use whyso_core::{Error, Item, Outcome, Result, Seed};
use whyso_learn::least_squares;

use crate::{Explainers, Recommendation, probe::Probe, recommendation::by_score, target_score};

const PAIRS: usize = 128;
/// The longest history whose coalitions all fit in [`PAIRS`].
const EXACT_UP_TO: usize = 8;

/// A coalition, which stands for its complement too.
struct Pair {
    /// Places in the history, in its order.
    members: Vec<usize>,
    weight: f64,
}

impl Explainers {
    /// What `shap` ranks by: each item's share of the target's score, in the history's order.
    pub fn shapley_values(&self, recommendation: &Recommendation, seed: Seed) -> Result<Outcome<Vec<f64>>> {
        values(&self.probe(recommendation), seed)
    }
}

pub(crate) fn rank(probe: &Probe<'_>, seed: Seed) -> Result<Outcome<Vec<Item>>> {
    Ok(values(probe, seed)?.map(|values| {
        by_score(&probe.recommendation.history, &values.iter().map(|&value| value as f32).collect::<Vec<_>>())
    }))
}

fn values(probe: &Probe<'_>, seed: Seed) -> Result<Outcome<Vec<f64>>> {
    let history = &probe.recommendation.history;
    let n = history.len();
    let pairs = if n <= EXACT_UP_TO { every_pair(n) } else { drawn_pairs(n, seed) };
    let mut coalitions = vec![Vec::new()];
    coalitions.extend(history.iter().map(|&item| vec![item]));
    coalitions.extend(pairs.iter().map(|pair| pair.members.iter().map(|&at| history[at]).collect()));
    let alone = target_score::of(probe, &coalitions)?;
    let without = target_score::without(probe, &coalitions)?;
    if !alone.iter().chain(&without).all(|value| value.is_finite()) {
        return Ok(Outcome::unscored("the model rules the recommended item out for some parts of the history"));
    }

    // Given their sum, a pair's two squared errors are least where Σ_{i∈S} φ_i is this.
    let total = without[0] - alone[0];
    let worth = ((alone - without + total) / 2.0).to_vec();
    let (singles, others) = worth[1..].split_at(n);

    // The single items alone give `start`. Their errors, each of weight 1/n, are then a ridge penalty
    // on any correction, and centring the other coalitions' rows keeps the correction's sum at zero.
    let start = Array1::from(singles.to_vec()) + (total - singles.iter().sum::<f64>()) / n as f64;
    if pairs.is_empty() {
        return Ok(Outcome::Scored(start.to_vec()));
    }
    let mut rows = Array2::zeros((pairs.len(), n));
    let mut errors = Array1::from(others.to_vec());
    for ((pair, mut row), error) in pairs.iter().zip(rows.rows_mut()).zip(&mut errors) {
        pair.members.iter().for_each(|&at| row[at] = 1.0);
        *error -= row.dot(&start);
        row -= pair.members.len() as f64 / n as f64;
    }
    let weights: Array1<f64> = pairs.iter().map(|pair| pair.weight).collect();
    let correction = least_squares(rows, errors.view(), weights.view(), 1.0 / n as f64)
        .ok_or_else(|| Error::internal("a ridge fit had no solution"))?;
    Ok(Outcome::Scored((start + correction).to_vec()))
}

/// The kernel's weight on all coalitions of one size together.
fn mass(n: usize, size: usize) -> f64 {
    (n - 1) as f64 / (size * (n - size)) as f64
}

/// Each pair beyond the single items, by the side that lacks the last item.
fn every_pair(n: usize) -> Vec<Pair> {
    let members = |bits: usize| (0..n).filter(|at| bits >> at & 1 == 1).collect::<Vec<_>>();
    let pair = |members: Vec<usize>| {
        let coalitions: f64 = (0..members.len()).map(|at| (n - at) as f64 / (at + 1) as f64).product();
        Pair { weight: mass(n, members.len()) / coalitions, members }
    };
    (0..1 << (n - 1)).map(members).filter(|members| members.len() >= 2 && members.len() + 2 <= n).map(pair).collect()
}

/// Pairs drawn in proportion to the kernel, which share its weight equally.
fn drawn_pairs(n: usize, seed: Seed) -> Vec<Pair> {
    let sizes = WeightedIndex::new((2..=n - 2).map(|size| mass(n, size))).expect("the masses are positive");
    let (weight, mut random) = (sizes.total_weight() / (2 * PAIRS) as f64, seed.random());
    let pair = |_| {
        let size = 2 + sizes.sample(&mut random);
        let mut members = index::sample(&mut random, n, size.min(n - size)).into_vec();
        members.sort_unstable();
        Pair { members, weight }
    };
    (0..PAIRS).map(pair).collect()
}
