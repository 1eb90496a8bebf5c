//! Wilcoxon's signed-rank test (1945): whether paired differences centre on zero.

use crate::{Tails, correlation::ranks, normal_cdf};

/// Beyond this many differences the normal curve is as good as counting.
const MOST_COUNTED: usize = 50;

/// The ranks of the differences by size. Zeros are dropped.
#[derive(Clone, Debug, PartialEq)]
pub struct SignedRanks {
    ranks: Vec<f64>,
    /// The sum of the ranks of those above zero.
    pub positive: f64,
}

impl SignedRanks {
    pub fn of(differences: impl IntoIterator<Item = f64>) -> Self {
        let differences: Vec<f64> = differences.into_iter().filter(|&difference| difference != 0.0).collect();
        let ranks = ranks(&differences.iter().map(|difference| difference.abs()).collect::<Vec<_>>());
        let positive = ranks.iter().zip(&differences).filter(|(_, sign)| **sign > 0.0).map(|(rank, _)| rank).sum();
        Self { ranks, positive }
    }

    pub fn count(&self) -> usize {
        self.ranks.len()
    }

    /// Exact for few differences, and by the normal curve for many. `None` if all are zero.
    pub fn test(&self) -> Option<Tails> {
        if self.count() <= MOST_COUNTED { self.exact() } else { self.normal(true) }
    }

    /// Over every way of signing the ranks. They are doubled, since ties make halves.
    pub fn exact(&self) -> Option<Tails> {
        let mut chances = vec![0.0; self.count() * (self.count() + 1) + 1];
        chances[0] = 1.0;
        for step in self.ranks.iter().map(|rank| (2.0 * rank) as usize) {
            for sum in (0..chances.len()).rev() {
                chances[sum] = (chances[sum] + sum.checked_sub(step).map_or(0.0, |before| chances[before])) / 2.0;
            }
        }
        let seen = (2.0 * self.positive) as usize;
        self.tails(chances[..=seen].iter().sum(), chances[seen..].iter().sum())
    }

    /// The variance allows for ties.
    pub fn normal(&self, continuity: bool) -> Option<Tails> {
        let lead = self.positive - self.ranks.iter().sum::<f64>() / 2.0;
        let deviation = self.ranks.iter().map(|rank| rank * rank).sum::<f64>().sqrt() / 2.0;
        let slack = if continuity { 0.5 } else { 0.0 };
        self.tails(normal_cdf((slack + lead) / deviation), normal_cdf((slack - lead) / deviation))
    }

    fn tails(&self, less: f64, greater: f64) -> Option<Tails> {
        (self.count() > 0).then(|| Tails { less, greater, two_sided: (2.0 * less.min(greater)).min(1.0) })
    }
}
