//! Text encoders and sequence classifiers: any Hugging Face model exported to ONNX, for single texts
//! and pairs. Internal to Whyso.
//!
//! A model is a folder with `tokenizer.json` and `model.onnx` (or `onnx/model.onnx`). A text that is
//! too long for it loses tokens from its end; of a pair, the longer text loses them first. Each
//! answer says which texts were cut. A text's numbers do not depend on what it is batched with,
//! beyond rounding.

mod classifier;
mod encoder;
mod folder;
mod layers;
mod model;
mod pooling;

pub use classifier::Classifier;
pub use encoder::Encoder;
pub use folder::{FILES, model_files};
pub use model::{Rows, Text};
