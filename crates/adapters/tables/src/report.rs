//! What reading a file found and did, and how its troubles are put into words.

use std::{
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Error;

use crate::{Kind, ReadOptions};

const LISTED_REJECTIONS: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Report {
    /// Such as "Comma-separated text, UTF-8, with a header".
    pub format: String,
    /// The settings that were in effect, whether given or detected.
    pub detected: ReadOptions,
    pub columns: Vec<Column>,
    /// Accepted and rejected rows together. Titles, the header and empty rows are not counted.
    pub rows: usize,
    pub accepted: usize,
    pub rejected: usize,
    /// The first 1,000.
    pub rejections: Vec<Rejection>,
    /// Each rule that was applied, with counts, as a sentence.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Column {
    pub name: String,
    pub role: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Rejection {
    /// From 1, as an editor or a spreadsheet shows it. In Parquet, the row.
    pub line: usize,
    /// A lower-case phrase.
    pub reason: String,
    pub text: String,
}

impl Report {
    pub(crate) fn accept(&mut self) {
        self.rows += 1;
        self.accepted += 1;
    }

    pub(crate) fn reject(&mut self, line: usize, reason: String, text: &str) {
        self.rows += 1;
        self.rejected += 1;
        // A row that may be one of totals is judged late.
        let place = self.rejections.partition_point(|listed| listed.line <= line);
        if place < LISTED_REJECTIONS {
            self.rejections.insert(place, Rejection { line, reason, text: shortened(text, 200) });
            self.rejections.truncate(LISTED_REJECTIONS);
        }
    }

    pub(crate) fn unused_columns(&self) -> Vec<&String> {
        self.columns.iter().filter(|column| column.role.is_none()).map(|column| &column.name).collect()
    }

    /// Notes "3 rows have no rating." from (3, "row has", "rows have", "no rating."), unless there are none.
    pub(crate) fn count(&mut self, count: usize, one: &str, many: &str, rest: &str) {
        if count > 0 {
            self.notes.push(format!("{} {rest}", counted(count, one, many)));
        }
    }
}

/// The file being read, for the sake of messages.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub path: PathBuf,
    /// The path, and the member if it is an archive.
    pub name: String,
    pub kind: Kind,
}

impl Origin {
    pub fn new(path: &Path, kind: Kind) -> Self {
        Self { path: path.into(), name: path.display().to_string(), kind }
    }

    /// `cause` goes on from the file's name: "is empty".
    pub fn fault(&self, cause: impl Display, hint: impl Into<String>) -> Error {
        Error::bad_file(format!("{} {cause}.", self.name), hint)
    }

    /// A fault that a setting hints. `how` goes on from "Set `key`": "to a smaller number".
    pub fn unsettled(&self, cause: impl Display, key: &str, how: impl Display) -> Error {
        self.fault(cause, format!("Set `{key}` {how}.")).with_setting(&self.path, key)
    }

    pub fn damaged(&self, cause: impl Display) -> Error {
        let cause = cause.to_string();
        self.fault(
            format_args!("is damaged or cut short: {}", cause.lines().next().unwrap_or("").trim_end_matches('.')),
            "Export or download it again.",
        )
    }

    pub fn unreadable(&self, cause: &io::Error) -> Error {
        if let Some(refusal) = cause.get_ref().and_then(|inner| inner.downcast_ref::<Error>()) {
            return refusal.clone();
        }
        match cause.kind() {
            io::ErrorKind::InvalidData | io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof => {
                self.damaged(cause)
            }
            _ => Error::reading(Path::new(&self.name), cause),
        }
    }
}

/// 1234567 as "1,234,567".
pub(crate) fn grouped(count: usize) -> String {
    if count < 1_000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1_000), count % 1_000) }
}

pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { many })
}

/// Text from a file, made fit for a message: short, on one line, and unable to steer a terminal.
fn shortened(text: &str, most: usize) -> String {
    let plain = |letter: char| if letter.is_control() && letter != '\t' { ' ' } else { letter };
    let mut letters = text.chars().map(plain);
    let mut short: String = letters.by_ref().take(most).collect();
    short.extend(letters.next().map(|_| '…'));
    short
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", shortened(text, 60))
}

pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let mut list = names.by_ref().take(12).map(|name| quoted(name.as_ref())).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => {}
        more => list.push_str(&format!(" and {more} more")),
    }
    list
}
