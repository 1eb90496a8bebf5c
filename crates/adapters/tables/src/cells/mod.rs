//! The meaning of a cell's text: a name, an id, a number, a time or some labels.

mod dates;
mod doubt;
mod ids;
mod labels;
mod names;
mod numbers;
mod times;

pub(crate) use ids::{Ids, checked_id, mend_ids};
pub(crate) use labels::{label_column, tidy};
pub(crate) use names::{key, untyped};
pub(crate) use numbers::{Numbers, float_text, looks_like_number, number_column, whole_number};
pub(crate) use times::{Times, looks_like_time, time_text};
