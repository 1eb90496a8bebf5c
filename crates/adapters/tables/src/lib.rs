//! The one place where table files are read and written.
//!
//! `front` turns any file into named columns of text, `roles` says which column is which, `cells`
//! reads ids, numbers and times, and one file for each [`Kind`] builds what the engine needs.
//! What is ambiguous is an error that names the key of [`ReadOptions`] that settles it.

mod attributes;
mod cells;
mod comparisons;
mod explanations;
mod front;
mod interactions;
mod items;
mod options;
mod preview;
mod report;
mod roles;
mod typed;
mod wording;
mod write;

pub use comparisons::{Compared, read_comparisons};
pub use explanations::{Shown, read_explanations};
pub use interactions::read_interactions;
pub use items::read_items;
pub use options::{Kind, ReadOptions};
pub use preview::{Fact, Preview, columns, columns_of, inspect, preview};
pub use report::{Column, Rejection, Report};
pub use typed::read_table;
pub use write::{Format, write_rows};
