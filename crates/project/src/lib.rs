//! A project on disk: plan files, the store and its migrations, the cache of trained things, and the
//! sealed record. It knows the checks only by the schemas that are registered with it.

mod guard;
mod inputs;
pub mod paths;
mod plan;
mod store;

pub use self::{
    guard::Guard,
    inputs::*,
    paths::{is_empty_or_missing, write_once},
    plan::*,
    store::*,
};
