//! Work that may panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Error, Result};

/// Turns a panic, which is always a bug, into an error, so that finished work is still saved.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Error::internal(text.unwrap_or("a panic")))
    })
}
