//! Cosine similarity between items (Sarwar et al. 2001), as a baseline that never asks the model.
//!
//! Item i scores |U_i ∩ U_t| / √(|U_i|·|U_t|).

use crate::audience::Overlap;

pub(crate) fn similarity(Overlap { item, target, both }: Overlap) -> f64 {
    both / (item * target).sqrt().max(1.0)
}
