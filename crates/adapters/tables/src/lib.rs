//! The one place where table files are read and written.
//!
//! `front` turns any file into named columns of text and says which column is which, `cells`
//! reads ids, numbers and times, and one file for each [`Kind`] builds what the engine needs.
//! What is ambiguous is an error that names the key of [`ReadOptions`] that settles it.

mod attributes;
mod cells;
mod comparisons;
mod dialogues;
mod dummies;
mod explanations;
mod front;
mod id_map;
mod interactions;
mod items;
mod labels;
mod options;
mod preview;
mod report;
mod sheet;
mod typed;
mod users;
mod wording;
mod write;

pub use comparisons::{Compared, read_comparisons};
pub use dialogues::{MadeReply, Preference, UNORDERED, read_dialogues, read_preferences, read_replies, read_taxonomy};
pub use explanations::{Explanations, Shown, read_explanations};
pub use front::text::read_text;
pub use id_map::read_id_map;
pub use interactions::{read_interactions, read_interactions_and_replaced};
pub use items::read_items;
pub use labels::{Labelled, read_labels};
pub use options::{Kind, ReadOptions};
pub use preview::{Fact, Preview, columns, columns_of, inspect, preview};
pub use report::{Column, Rejection, Report};
pub use sheet::read_sheet;
pub use typed::{Apart, read_people, read_table};
pub use users::{Traits, UserTable, read_users};
pub use write::{Format, Row, ended_quietly, stream_rows, write_rows};
