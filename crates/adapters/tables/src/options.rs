//! What a file is read as, and the settings that overrule what is detected in it.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use ts_rs::TS;
use whyso_core::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Interactions,
    Items,
    Explanations,
    /// People's answers about sentences, for a judge.
    Labels,
    /// Which of two changes is the harder.
    Comparisons,
    Dialogues,
    /// Any table, as text cells.
    Table,
}

impl Kind {
    /// The keys of [`ReadOptions::columns`], with those that every file needs first.
    pub fn roles(self) -> &'static [&'static str] {
        match self {
            Self::Interactions => &["user", "item", "rating", "time"],
            Self::Items => &["id", "title", "year", "genres"],
            Self::Explanations => &["user", "item", "text", "time"],
            Self::Labels => &["text", "label", "item"],
            Self::Comparisons => &["row_a", "changes_a", "row_b", "changes_b", "harder"],
            Self::Dialogues => &["dialogue", "speaker", "text", "label", "titles", "order"],
            Self::Table => &[],
        }
    }

    pub fn required_roles(self) -> &'static [&'static str] {
        match self {
            Self::Dialogues | Self::Explanations => &self.roles()[..3],
            Self::Interactions | Self::Labels => &self.roles()[..2],
            Self::Items => &self.roles()[..1],
            Self::Comparisons | Self::Table => self.roles(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Interactions => "interactions",
            Self::Items => "items",
            Self::Explanations => "explanations",
            Self::Labels => "labels",
            Self::Comparisons => "comparisons",
            Self::Dialogues => "dialogues",
            Self::Table => "table",
        }
    }
}

/// Whatever is left unset is detected.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(optional_fields)]
pub struct ReadOptions {
    /// The characters between fields, or `tab`, `space`, `comma`, `semicolon` or `pipe`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub separator: Option<String>,
    /// A label such as `utf-8`, `windows-1251` or `shift_jis`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<bool>,
    /// Whether quotation marks enclose fields, or are text like any other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quotes: Option<bool>,
    /// The number of lines above the table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip: Option<usize>,
    /// `.` or `,`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<String>,
    /// `dmy`, `mdy`, a unit such as `seconds`, or a pattern such as `%d.%m.%y %H:%M`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date_format: Option<String>,
    /// The cells that mean "no value", in place of `NA`, `?` and their like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<Vec<String>>,
    /// The sheet of a workbook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The file inside a zip archive or a folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    /// For each role, a column's name or its number from 1, or "" for no column.
    #[serde(deserialize_with = "names_or_numbers")]
    pub columns: BTreeMap<String, String>,
}

impl ReadOptions {
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Applies one `key=value` of the command line, such as ("columns.user", "uid").
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let wrong =
            |wanted: &str| Error::usage(format!("\"{value}\" is no value for `{key}`."), format!("Give {wanted}."));
        let text = Some(value.to_owned());
        match key {
            "separator" => self.separator = text,
            "encoding" => self.encoding = text,
            "header" => self.header = Some(value.parse().map_err(|_| wrong("true or false"))?),
            "quotes" => self.quotes = Some(value.parse().map_err(|_| wrong("true or false"))?),
            "skip" => self.skip = Some(value.parse().map_err(|_| wrong("a number of lines"))?),
            "decimal" => self.decimal = text,
            "date_format" => self.date_format = text,
            "missing" => self.missing = Some(value.split(',').map(|cell| cell.trim().to_owned()).collect()),
            "sheet" => self.sheet = text,
            "member" => self.member = text,
            _ => {
                let role = key.strip_prefix("columns.").ok_or_else(|| {
                    Error::usage(
                        format!("`{key}` is not a setting for reading a file."),
                        "Use separator, encoding, header, quotes, skip, decimal, date_format, missing, sheet, member \
                         or columns.ROLE.",
                    )
                })?;
                self.columns.insert(role.into(), value.into());
            }
        }
        Ok(())
    }

    /// A row's cell, unless there is no such column or the value is missing.
    pub(crate) fn given<'a>(&self, cells: &[&'a str], column: Option<usize>) -> Option<&'a str> {
        column.map(|at| cells[at]).filter(|cell| !self.is_missing(cell))
    }

    /// Whether a cell that should hold a number, a time or a label says that there is none.
    pub(crate) fn is_missing(&self, cell: &str) -> bool {
        const USUAL: [&str; 9] = ["?", "-", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"];
        cell.is_empty()
            || match &self.missing {
                Some(marks) => marks.iter().any(|mark| mark == cell),
                None => {
                    !cell.as_bytes()[0].is_ascii_digit()
                        && (cell == "NaT" || USUAL.iter().any(|mark| mark.eq_ignore_ascii_case(cell)))
                }
            }
    }
}

/// A plan may say `user = 1` as well as `user = "1"`.
fn names_or_numbers<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<String, String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a column's name, or its number from 1")]
    enum Choice {
        Name(String),
        Number(usize),
    }
    let choices = BTreeMap::<String, Choice>::deserialize(from)?;
    let text = |choice| match choice {
        Choice::Name(name) => name,
        Choice::Number(number) => number.to_string(),
    };
    Ok(choices.into_iter().map(|(role, choice)| (role, text(choice))).collect())
}
