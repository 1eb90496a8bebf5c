//! The published methods, fidelity and the proof of least sets, against their definitions.

mod definitions;
mod fidelity;
mod least;
mod lxr;
mod models;
mod shap;
