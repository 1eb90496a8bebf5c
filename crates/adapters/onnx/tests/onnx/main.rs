//! The ONNX adapter, on graphs written here and on models that PyTorch exported.

mod bad_input;
mod export;
mod exported;
mod graphs;
mod methods;
mod recognising;
mod shapes;
