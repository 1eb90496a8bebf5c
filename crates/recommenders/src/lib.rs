mod dense;

pub use dense::{DensePath, Encoded, Gradients, Pass, Shortlist};
mod built_in;
mod ease;
mod item_knn;
mod item_to_item;
mod likes;
mod memory;
mod recall;
mod vae;

pub use built_in::BuiltIn;
pub use recall::{Recall, held_out_recall, probe_recall};
