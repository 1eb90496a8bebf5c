//! What all training shares. Fine-tuning is done by `trainer/`, in a Python process. Work
//! goes on beside its destination and is moved there whole, so a failure leaves what was there.

pub mod child;
mod packing;
pub mod python;
mod staging;
mod trainer;

use whyso_core::{Error, Result};

pub use self::{
    packing::unpack_model,
    staging::{Staging, write_json},
    trainer::{Served, Trainer},
};

/// A setting's value, or its default.
pub fn setting_within<T: PartialOrd + std::fmt::Display + Copy>(
    name: &str,
    given: Option<T>,
    default: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<T> {
    let value = given.unwrap_or(default);
    if range.contains(&value) {
        return Ok(value);
    }
    let hint = format!("Give a number from {} to {}.", range.start(), range.end());
    Err(Error::usage(format!("`{name}` is {value}."), hint))
}
