//! Single-threaded kernels for the forward and backward passes of dense networks.
//!
//! Every sum runs in a fixed order, so a row's result does not depend on the rows beside it.

mod packed;
mod tile;
mod vector;

pub use packed::Packed;
pub use vector::{activate, add_scaled, count_above, dot, log_sum_exp, scale_by_slope, softmax};
