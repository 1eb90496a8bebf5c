//! Runs users' ONNX models through ONNX Runtime, and reads their graphs.

mod file;
mod id_map;
pub mod proto;
mod recognise;
mod recommender;
mod runtime;
mod session;
mod signature;

pub use recommender::OnnxRecommender;
pub use runtime::{Runtime, disable_telemetry};
