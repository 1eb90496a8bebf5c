//! Cosine similarity between items (Sarwar et al. 2001), as a baseline that never asks the model.
//!
//! Item i scores |U_i ∩ U_t| / √(|U_i|·|U_t|).

use whyso_core::Item;

use crate::{
    Recommendation,
    audience::{Audiences, Overlap},
    recommendation::by_score,
};

pub(crate) fn rank(audiences: &Audiences, recommendation: &Recommendation) -> Vec<Item> {
    let cosine = |Overlap { item, target, both }| (both / (item * target).sqrt().max(1.0)) as f32;
    let scores: Vec<f32> = audiences.overlaps(recommendation).into_iter().map(cosine).collect();
    by_score(&recommendation.history, &scores)
}
