//! A row as each format gives it, before the table's shape is known.

use whyso_core::Result;

/// The number of rows from which a layout is detected.
pub(super) const SAMPLE: usize = 200;

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub line: usize,
    pub cells: Vec<String>,
    /// Why it is no row, if it is none.
    pub fault: Option<String>,
}

pub(super) type Records = Box<dyn Iterator<Item = Result<Record>>>;

/// Without the spaces, NULs and byte-order marks that exports leave around a value.
pub(super) fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\0' | '\u{200b}' | '\u{feff}'))
}
