//! Runs a user's model in the user's own Python: one process a model, spoken to over its standard streams.
//!
//! Opening a model here runs its code. Whoever does so must have the user's consent.

mod bridge;
mod interpreter;
mod recommender;
mod table_model;
mod text_classifier;

pub use self::{
    interpreter::interpreter,
    recommender::PythonRecommender,
    table_model::{Form, Loaded, Port, TableModel},
    text_classifier::{Readings, Transformer},
};
