//! Fidelity curves (Barkan et al. 2024): what becomes of the target as 0%, 10%, … 100% of the
//! history is removed in the order of a ranking.

use whyso_core::{Error, Item, Result};

use crate::{Explainers, Recommendation};

const POINTS: usize = 11;

/// Point j has j tenths of the history removed, to the nearest item. Ranks follow the goal's rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Fidelity {
    /// 1 if the target is still in the top k, with the best items removed first. Lower is better.
    pub pos: [f64; POINTS],
    /// The same with the worst items removed first. Higher is better.
    pub neg: [f64; POINTS],
    /// The model's output for the target without the best items. Lower is better.
    pub del: [f64; POINTS],
    /// Its output on those items alone. Higher is better.
    pub ins: [f64; POINTS],
    /// 1 / log₂(1 + the target's rank) without the best items. Lower is better.
    pub ndcg: [f64; POINTS],
}

impl Explainers {
    /// The curves, on the model itself. `ranking` is the whole history, best first. Of a model that gives
    /// only its top N, just `pos` and `neg` hold.
    pub fn fidelity(&self, recommendation: &Recommendation, ranking: &[Item]) -> Result<Fidelity> {
        let length = recommendation.history.len();
        if ranking.len() != length || recommendation.among_history(ranking).len() != length {
            return Err(Error::internal("fidelity was asked of a ranking that is not the whole history"));
        }
        let probe = self.probe(recommendation);
        let counts: [usize; POINTS] = std::array::from_fn(|tenths| (length * tenths + 5) / 10);
        let after = |removals: [&[Item]; POINTS]| -> Result<[(usize, f64); POINTS]> {
            let scores = probe.ask_without(&removals)?;
            Ok(std::array::from_fn(|point| {
                let row = &scores[point * probe.model.columns()..][..probe.model.columns()];
                (probe.rank_in(row, removals[point]), f64::from(row[recommendation.target as usize]))
            }))
        };
        let without_best = after(counts.map(|count| &ranking[..count]))?;
        let without_worst = after(counts.map(|count| &ranking[length - count..]))?;
        let best_alone = after(counts.map(|count| &ranking[count..]))?;
        let stays = |(rank, _): (usize, f64)| f64::from(rank <= probe.goal.top_k);
        Ok(Fidelity {
            pos: without_best.map(stays),
            neg: without_worst.map(stays),
            del: without_best.map(|(_, output)| output),
            ins: best_alone.map(|(_, output)| output),
            ndcg: without_best.map(|(rank, _)| (1.0 + rank as f64).log2().recip()),
        })
    }
}
