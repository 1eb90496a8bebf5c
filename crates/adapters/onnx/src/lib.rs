//! Runs users' ONNX models through ONNX Runtime, and reads their graphs.

mod classifier;
mod export;
mod file;
mod graph;
pub mod proto;
mod recognise;
mod recommender;
mod runtime;
mod sequence;
mod session;
mod signature;
mod tokens;

pub use classifier::{Encoding, Matching, OnnxClassifier, match_booster};
pub use export::{INLINE_BYTES, export_within};
pub use file::model_files;
pub use recommender::OnnxRecommender;
pub use runtime::{Runtime, disable_telemetry};
pub use sequence::SequenceSettings;
pub use tokens::{TokenBatch, TokenModel};
