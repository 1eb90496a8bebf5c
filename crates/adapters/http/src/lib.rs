//! Everything that leaves the machine: models and narrators behind a URL, language models, and
//! public data sets.
//!
//! Every call blocks. Make it from a plain thread or a blocking task, any number at once, but not
//! from async code.

mod data_sets;
mod endpoint;
mod exchange;
mod recommender;
mod runtime;

pub use data_sets::{DATA_SETS, Fetched, Source, fetch};
pub use recommender::HttpRecommender;
