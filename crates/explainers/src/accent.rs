//! ACCENT, after Tran, Ghazimatin and Saha Roy, *Counterfactual Explanations for Neural
//! Recommenders* (2021), in the form that Cahlik et al. (2026) test.
//!
//! With I(i, y) = f_y(x) − f_y(x without i), item i scores the sum of I(i, t) − I(i, r) over the
//! rivals r ranked 2 to k.

use whyso_core::{Item, Result};

use crate::{Recommendation, probe::Probe, recommendation::by_score};

pub(crate) fn rank(probe: &Probe<'_>) -> Result<Vec<Item>> {
    let recommendation = probe.recommendation;
    let singles: Vec<&[Item]> = recommendation.history.chunks(1).collect();
    let mut scores = Vec::with_capacity(singles.len());
    probe.scan(&singles, |_, row| {
        probe.finish(row);
        scores.push(score(recommendation, row));
    })?;
    Ok(by_score(&recommendation.history, &scores))
}

/// An item's score, given the model's outputs without it.
pub(crate) fn score(recommendation: &Recommendation, outputs: &[f32]) -> f32 {
    let influence = |item: Item| recommendation.scores[item as usize] - outputs[item as usize];
    // A top 1 has no rivals in it, so the runner-up stands in.
    let rivals = match &recommendation.rivals[..] {
        [] => std::slice::from_ref(&recommendation.challenger),
        rivals => rivals,
    };
    let has_score = |rival: &&Item| recommendation.scores[**rival as usize].is_finite();
    rivals.iter().filter(has_score).map(|&rival| influence(recommendation.target) - influence(rival)).sum()
}
