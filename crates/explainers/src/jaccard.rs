//! Jaccard similarity (Jaccard 1901), as a baseline that never asks the model.
//!
//! Item i scores |U_i ∩ U_t| / |U_i ∪ U_t|.

use crate::audience::Overlap;

pub(crate) fn similarity(Overlap { item, target, both }: Overlap) -> f64 {
    both / (item + target - both).max(1.0)
}
