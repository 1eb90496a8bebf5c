//! The model of Bradley and Terry (1952): P(first beats second) = σ(first's score − second's).

use crate::dot;

/// One comparison of two items.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Duel {
    pub first: usize,
    pub second: usize,
    /// 1 if the first won, 0 if the second did, and ½ for a tie.
    pub outcome: f64,
}

impl Duel {
    /// The cross-entropy of its outcome under these scores.
    pub fn loss(&self, scores: &[f64]) -> f64 {
        let lead = scores[self.first] - scores[self.second];
        lead.max(0.0) + (-lead.abs()).exp().ln_1p() - self.outcome * lead
    }

    /// The slope of that loss in the first's score. In the second's it is the opposite.
    pub fn slope(&self, scores: &[f64]) -> f64 {
        1.0 / (1.0 + (scores[self.second] - scores[self.first]).exp()) - self.outcome
    }
}

/// The scores, centred on 0, that minimise the summed loss plus `penalty` / 2 · |scores|². Without
/// a penalty there are none unless every item has, through others, both beaten and lost to every other.
pub fn bradley_terry(items: usize, duels: &[Duel], penalty: f64) -> Option<Vec<f64>> {
    if penalty <= 0.0 && !(reaches_all(items, duels, 0.0) && reaches_all(items, duels, 1.0)) {
        return None;
    }
    let objective =
        |scores: &[f64]| duels.iter().map(|duel| duel.loss(scores)).sum::<f64>() + penalty / 2.0 * dot(scores, scores);
    let mut scores = vec![0.0; items];
    for _ in 0..100 {
        let step = newton_step(&scores, duels, penalty);
        let moved = |share: f64| scores.iter().zip(&step).map(|(score, step)| score + share * step).collect::<Vec<_>>();
        let now = objective(&scores);
        let better = (0..30).map(|halvings| moved(0.5_f64.powi(halvings))).find(|next| objective(next) <= now + 1e-12);
        let Some(better) = better else { break };
        scores = better;
        if dot(&step, &step) < 1e-18 {
            break;
        }
    }
    let mean = scores.iter().sum::<f64>() / items as f64;
    Some(scores.into_iter().map(|score| score - mean).collect())
}

/// By conjugate gradients, since the Hessian is as sparse as the graph of comparisons.
fn newton_step(scores: &[f64], duels: &[Duel], penalty: f64) -> Vec<f64> {
    let mut residual: Vec<f64> = scores.iter().map(|score| -penalty * score).collect();
    let mut curvatures = Vec::with_capacity(duels.len());
    for duel in duels {
        let slope = duel.slope(scores);
        residual[duel.first] -= slope;
        residual[duel.second] += slope;
        curvatures.push((slope + duel.outcome) * (1.0 - slope - duel.outcome));
    }
    let (mut step, mut direction, mut left) = (vec![0.0; scores.len()], residual.clone(), dot(&residual, &residual));
    let enough = (left * 1e-10).max(1e-24);
    for _ in 0..2 * scores.len() {
        if left <= enough {
            break;
        }
        let mut bent: Vec<f64> = direction.iter().map(|value| penalty * value).collect();
        for (duel, curvature) in duels.iter().zip(&curvatures) {
            let pull = curvature * (direction[duel.first] - direction[duel.second]);
            bent[duel.first] += pull;
            bent[duel.second] -= pull;
        }
        let length = left / dot(&direction, &bent);
        step.iter_mut().zip(&direction).for_each(|(step, direction)| *step += length * direction);
        residual.iter_mut().zip(&bent).for_each(|(residual, bent)| *residual -= length * bent);
        let before = std::mem::replace(&mut left, dot(&residual, &residual));
        direction.iter_mut().zip(&residual).for_each(|(value, residual)| *value = residual + left / before * *value);
    }
    step
}

/// Whether item 0 leads to every other along wins (`barred` 0) or along losses (`barred` 1).
fn reaches_all(items: usize, duels: &[Duel], barred: f64) -> bool {
    let mut reached: Vec<bool> = (0..items).map(|item| item == 0).collect();
    loop {
        let before = reached.clone();
        for duel in duels {
            reached[duel.second] |= reached[duel.first] && duel.outcome != barred;
            reached[duel.first] |= reached[duel.second] && duel.outcome != 1.0 - barred;
        }
        if reached == before {
            return reached.into_iter().all(|reached| reached);
        }
    }
}
