//! How long work says where it is, and learns that it should stop.

use std::sync::{Arc, atomic::AtomicBool};

use crate::{Error, Result};

pub trait Progress: Sync {
    /// `done` of `total` steps of `stage` are finished. A total of 0 means that it is not known.
    fn report(&self, stage: &str, done: u64, total: u64);

    /// Something that the user should read once, such as a count of rejected rows.
    fn note(&self, text: &str);

    fn is_cancelled(&self) -> bool;

    /// Set once the user has asked to stop, for work that goes on in threads of its own.
    fn cancel_flag(&self) -> Arc<AtomicBool> {
        Arc::default()
    }

    /// Reports, and fails with [`Error::cancelled`] if the user has asked to stop.
    fn step(&self, stage: &str, done: u64, total: u64) -> Result<()> {
        self.report(stage, done, total);
        if self.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }
}

/// For work that nobody is watching.
pub struct Silent;

impl Progress for Silent {
    fn report(&self, _: &str, _: u64, _: u64) {}

    fn note(&self, _: &str) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}
