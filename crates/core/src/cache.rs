//! Where what all cases share (a fitted model, a trained explainer) is kept between runs.

use crate::Result;

pub trait Cache: Sync {
    /// The bytes kept under `name`, which `make` supplies the first time.
    ///
    /// A cache belongs to one set of inputs and one seed. `name` must spell out any other setting
    /// that the bytes depend on, and the version of their layout.
    fn keep(&self, name: &str, make: &mut dyn FnMut() -> Result<Vec<u8>>) -> Result<Vec<u8>>;
}

/// Keeps nothing, for work outside a project.
pub struct NoCache;

impl Cache for NoCache {
    fn keep(&self, _: &str, make: &mut dyn FnMut() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        make()
    }
}
