//! The built-in recommenders, their recall, and the fast path for dense networks.
mod alignment;
mod built_in;
mod dense;
mod ease;
mod item_knn;
mod item_to_item;
mod likes;
mod listed;
mod memory;
mod recall;
mod vae;

pub use alignment::Alignment;
pub use built_in::BuiltIn;
pub use dense::{DensePath, Encoded, Pass, Shortlist};
pub use listed::{listed, lists_agree};
pub use memory::allowance;
pub use recall::{Recall, held_out_recall, probe_recall};
