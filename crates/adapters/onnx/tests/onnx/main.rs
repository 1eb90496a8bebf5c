//! The ONNX adapter, on graphs written here and on models that PyTorch exported.

mod bad_input;
mod companions;
mod export;
mod exported;
mod external;
mod gradients;
mod graphs;
mod methods;
mod properties;
mod recognising;
mod shapes;

use std::{fs, path::Path};

use whyso_core::Result;
use whyso_onnx::OnnxRecommender;

/// `ids` has one id on each line.
fn open(model: &Path, ids: &Path) -> Result<OnnxRecommender> {
    OnnxRecommender::open(model, fs::read_to_string(ids).unwrap().lines().map(String::from).collect(), ids)
}
