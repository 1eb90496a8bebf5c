//! What reading a file found and did, and how its troubles are put into words.

use std::{fmt::Display, io, path::Path};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, ErrorCode};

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
        // The front rejects a chunk's ragged rows before its other rows have been looked at.
        let place = self.rejections.partition_point(|listed| listed.line <= line);
        if place < LISTED_REJECTIONS {
            self.rejections.insert(place, Rejection { line, reason, text: shortened(text, 200) });
            self.rejections.truncate(LISTED_REJECTIONS);
        }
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
    pub name: String,
    pub kind: Kind,
}

impl Origin {
    pub fn new(path: &Path, kind: Kind) -> Self {
        Self { name: path.display().to_string(), kind }
    }

    /// `cause` goes on from the file's name: "is empty".
    pub fn fault(&self, cause: impl Display, cure: impl Into<String>) -> Error {
        Error::new(ErrorCode::BadFile, format!("{} {cause}.", self.name), cure)
    }

    /// A fault that a setting cures. `setting` goes on from "Set": "`decimal` to …".
    pub fn unsettled(&self, cause: impl Display, setting: impl Display) -> Error {
        let place = match self.kind {
            Kind::Table => "under [recourse.read] in a plan, or with --set".to_owned(),
            Kind::Explanations => "under [narrator.NAME.read] in a plan, or with --set".to_owned(),
            Kind::Comparisons => "under [recourse.read_comparisons] in a plan, or with --set".to_owned(),
            Kind::Labels => "with --set".to_owned(),
            Kind::Dialogues => {
                "under [dialogue.read.dialogues] or [dialogue.read.labelled] in a plan, or with --set".to_owned()
            }
            kind => format!("under [recommender.read.{}] in a plan, or with --set", kind.name()),
        };
        self.fault(cause, format!("Set {setting} ({place})."))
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
    let digits = count.to_string();
    let mut text = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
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
