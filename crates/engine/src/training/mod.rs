//! Trains judges and tunes narrators. Fine-tuning is done by `trainer/`, in a Python process. Work
//! goes on beside its destination and is moved there whole, so a failure leaves what was there.

pub(crate) mod child;
mod encoder;
mod judge;
mod narrator;
mod pairs;
pub(crate) mod python;
mod staging;
mod trainer;
mod verdict;

use whyso_core::{Error, ErrorCode, Result};

pub(crate) use self::{
    encoder::FineTuner,
    judge::train_judge,
    narrator::{read_tuning, tune_narrator},
    pairs::{export_pairs, tunable},
};

/// Unlike an audit, a training does not go on from where it stopped.
pub(crate) fn worded<T>(result: Result<T>) -> Result<T> {
    result.map_err(|error| match error.code {
        ErrorCode::Cancelled => {
            Error::new(error.code, "Training was stopped.", "Earlier models are as they were, and downloads are kept.")
        }
        _ => error,
    })
}

/// A setting's value, or its default.
fn setting<T: PartialOrd + std::fmt::Display + Copy>(
    name: &str,
    given: Option<T>,
    default: T,
    range: std::ops::RangeInclusive<T>,
) -> Result<T> {
    let value = given.unwrap_or(default);
    if range.contains(&value) {
        return Ok(value);
    }
    let cure = format!("Give a number from {} to {}.", range.start(), range.end());
    Err(Error::new(ErrorCode::Usage, format!("`{name}` is {value}."), cure))
}
