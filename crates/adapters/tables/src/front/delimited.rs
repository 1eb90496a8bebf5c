//! Separated text: how a file separates and quotes its fields, and how that is told from its first rows.
//!
//! polars takes one-byte separators only, pads short rows, stops at long ones and knows no line
//! numbers, so the fields are split here.

use whyso_core::{Result, limits};

use super::{
    layout::{Layout, usual_width},
    lines::Lines,
    record::{Record, SAMPLE, trimmed},
    roles,
};
use crate::{ReadOptions, Report, report::Origin};

/// In order of preference. Each has its name in settings, and its name in a report.
const SEPARATORS: [(&str, &str, &str); 6] = [
    ("::", "::", "Text separated by ::"),
    ("\t", "tab", "Tab-separated text"),
    (";", "semicolon", "Semicolon-separated text"),
    (",", "comma", "Comma-separated text"),
    ("|", "pipe", "Text separated by |"),
    (" ", "space", "Space-separated text"),
];

/// A quotation mark that is still open after this many lines is taken to be a stray one.
const MOST_LINES_IN_FIELD: usize = 1_000;
/// The lines of a sample are held in memory, and so are any empty ones among them.
const MOST_LINES_IN_SAMPLE: usize = 200_000;

#[derive(Clone, Debug)]
pub(super) struct Dialect {
    /// A space stands for any run of spaces.
    pub separator: String,
    quotes: bool,
    /// Whether the user said that it quotes, so that no mark is taken for a stray one.
    certain: bool,
}

/// The kinds of quotation mark that have been met inside fields.
#[derive(Default)]
struct Marks {
    bare: bool,
    escaped: bool,
}

enum Quoted {
    /// The field's text, and the line and the byte at which its closing mark ends.
    Closed(String, usize, usize),
    /// Text goes on after the closing mark, so the marks are part of the field.
    Bare,
    Open,
}

/// Leaves `lines` at the first row of data.
pub(super) fn open(
    lines: &mut Lines,
    options: &ReadOptions,
    origin: &Origin,
    report: &mut Report,
) -> Result<(Layout, Dialect)> {
    for _ in 0..options.skip.unwrap_or(0) {
        if lines.pop()?.is_none() {
            return Err(origin.unsettled("has fewer lines than are to be skipped", "skip", "to a smaller number"));
        }
    }
    let dialect = Dialect::detect(lines, options, origin)?;
    let layout = Layout::detect(&dialect.sample(lines)?, options, origin, report)?;
    while let Some((_, span)) = dialect.record(lines, 0)?.filter(|(row, _)| row.line <= layout.last_line_above) {
        lines.skip(span);
    }
    report.detected.separator = Some(dialect.separator.clone());
    report.detected.quotes = Some(dialect.quotes);
    if !dialect.quotes && dialect.separator != "::" {
        report.notes.push("Quotation marks were read as part of the text.".into());
    }
    Ok((layout, dialect))
}

impl Dialect {
    fn detect(lines: &mut Lines, options: &ReadOptions, origin: &Origin) -> Result<Self> {
        let first = lines.peek(0)?.map(|line| line.text.trim_matches('"').to_owned()).unwrap_or_default();
        let hint = first.strip_prefix("sep=").filter(|rest| rest.len() == 1);
        if hint.is_some() {
            lines.skip(1);
        }
        if let Some(given) = options.separator.as_deref().or(hint) {
            let given = if given == "\\t" { "tab" } else { given };
            let separator = SEPARATORS.iter().find(|known| known.1 == given).map_or(given, |known| known.0);
            if separator.is_empty() || separator.contains(['"', '\n', '\r']) {
                return Err(origin.unsettled(
                    format_args!("cannot be split at {separator:?}"),
                    "separator",
                    "to the characters between its fields, such as \";\" or \"tab\"",
                ));
            }
            return Self::with(separator, lines, options);
        }
        let mut best = None;
        for (separator, ..) in SEPARATORS {
            let dialect = Self::with(separator, lines, options)?;
            let sample = dialect.sample(lines)?;
            let (width, agreeing) = usual_width(sample.iter().filter(|record| record.cells.len() > 1));
            let named =
                sample.iter().take(30).filter_map(|row| roles::named_in(&row.cells, origin.kind, options)).max();
            // Prose is full of spaces, so they count only where nearly every line has the same number.
            let regular = agreeing * 10 >= sample.len() * if separator == " " { 9 } else { 4 };
            if width < 2 || !(regular || (named.is_some() && separator != " ")) {
                continue;
            }
            // These two hardly ever stand inside a value.
            let telling = matches!(separator, "::" | "\t");
            let score = (separator != " ", named, telling, agreeing, width);
            if best.as_ref().is_none_or(|(best, _)| score > *best) {
                best = Some((score, dialect));
            }
        }
        best.map_or_else(|| Self::with(",", lines, options), |(_, dialect)| Ok(dialect))
    }

    /// Files with tabs or bars often quote nothing, and show it by marks that no quoting writer leaves.
    fn with(separator: &str, lines: &mut Lines, options: &ReadOptions) -> Result<Self> {
        let mut dialect = Self { separator: separator.into(), quotes: true, certain: options.quotes.is_some() };
        let (mut marks, mut at) = (Marks::default(), 0);
        while at < SAMPLE && matches!(separator, "\t" | "|") {
            let Some((_, span)) = dialect.scan(lines, at, &mut marks)? else { break };
            at += span;
        }
        dialect.quotes = options.quotes.unwrap_or(separator != "::" && (marks.escaped || !marks.bare));
        Ok(dialect)
    }

    pub fn name(&self) -> String {
        let known = SEPARATORS.iter().find(|known| known.0 == self.separator);
        known.map_or_else(|| format!("Text separated by {}", self.separator), |known| known.2.into())
    }

    /// The first records that hold anything. They are left in `lines`.
    fn sample(&self, lines: &mut Lines) -> Result<Vec<Record>> {
        let (mut sample, mut at) = (Vec::new(), 0);
        while let Some((record, span)) =
            self.record(lines, at)?.filter(|_| sample.len() < SAMPLE && at < MOST_LINES_IN_SAMPLE)
        {
            at += span;
            if record.cells.iter().any(|cell| !cell.is_empty()) {
                sample.push(record);
            }
        }
        Ok(sample)
    }

    /// The fields of a line with nothing to unquote, as nearly all lines are, without copying them.
    pub fn plain<'a>(&self, line: &'a str) -> Option<Vec<&'a str>> {
        let fields = || line.split(&self.separator).take(limits::COLUMNS.most as usize + 1).collect();
        (self.separator != " " && !line.contains('"')).then(fields)
    }

    /// The record that starts `ahead` lines on, and the number of lines that it spans.
    pub fn record(&self, lines: &mut Lines, ahead: usize) -> Result<Option<(Record, usize)>> {
        self.scan(lines, ahead, &mut Marks::default())
    }

    fn scan(&self, lines: &mut Lines, ahead: usize, marks: &mut Marks) -> Result<Option<(Record, usize)>> {
        let Some(first) = lines.peek(ahead)? else { return Ok(None) };
        let mut record = Record { line: first.number, cells: Vec::new(), fault: None };
        let (mut text, mut row, mut at) = (first.text.clone(), ahead, 0);
        loop {
            at += self.padding(&text[at..]);
            if self.separator == " " && at == text.len() {
                break;
            }
            let mut enclosed = None;
            if self.quotes && text[at..].starts_with('"') {
                match self.quoted(lines, row, at + 1)? {
                    Quoted::Closed(cell, last_row, end) => {
                        if last_row > row {
                            text = lines.peek(last_row)?.expect("it was just read").text.clone();
                        }
                        (enclosed, row, at) = (Some(cell), last_row, end);
                    }
                    Quoted::Open => record.fault = Some("a quotation mark is never closed".into()),
                    Quoted::Bare => {}
                }
            }
            let end = text[at..].find(&self.separator).map(|length| at + length);
            let cell = enclosed.as_deref().unwrap_or(&text[at..end.unwrap_or(text.len())]);
            marks.escaped |= enclosed.is_some() && cell.contains('"');
            marks.bare |= enclosed.is_none() && cell.contains('"');
            record.cells.push(trimmed(cell).into());
            let Some(end) = end.filter(|_| limits::COLUMNS.allows(record.cells.len())) else { break };
            at = end + self.separator.len();
        }
        if row > ahead && !self.certain && self.are_rows(lines, ahead, row, record.cells.len())? {
            let literal = Self { quotes: false, ..self.clone() };
            return literal.scan(lines, ahead, marks);
        }
        Ok(Some((record, row - ahead + 1)))
    }

    /// Whether some lines are each a whole row, which two stray marks would have made into one.
    fn are_rows(&self, lines: &mut Lines, first: usize, last: usize, width: usize) -> Result<bool> {
        let is_row = |text: &str| {
            let cells: Vec<&str> = text.split(&self.separator).collect();
            // A line of prose may have the right number of commas, but it does not start with an id.
            let is_id = cells[0].contains(char::is_numeric) && !cells[0].contains(' ');
            cells.len() == width && width > 2 && is_id && !cells[1].starts_with(' ')
        };
        for row in first..=last {
            if !lines.peek(row)?.is_some_and(|line| is_row(&line.text)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn padding(&self, text: &str) -> usize {
        if self.separator.len() > 1 && self.separator.starts_with(' ') {
            return 0;
        }
        text.len() - text.trim_start_matches(' ').len()
    }

    fn ends_field(&self, rest: &str) -> bool {
        let unpadded = rest.trim_start_matches(' ');
        rest.starts_with(&self.separator) || unpadded.is_empty() || unpadded.starts_with(&self.separator)
    }

    /// Reads on from an opening mark. A mark inside the field is doubled, or follows a backslash.
    fn quoted(&self, lines: &mut Lines, first_row: usize, mut at: usize) -> Result<Quoted> {
        let (mut cell, mut in_escaped_pair) = (String::new(), false);
        for row in first_row..first_row + MOST_LINES_IN_FIELD {
            let Some(line) = lines.peek(row)? else { break };
            let text = line.text.as_str();
            while let Some(length) = text[at..].find('"') {
                let before = &text[at..at + length];
                at += length + 1;
                cell.push_str(before);
                let rest = &text[at..];
                let closes_next = rest.strip_prefix('"').is_some_and(|rest| self.ends_field(rest));
                let goes_on = !self.ends_field(rest) && (closes_next || !rest.starts_with('"'));
                if before.ends_with('\\') && (goes_on || in_escaped_pair && !rest.is_empty()) {
                    cell.pop();
                    in_escaped_pair = !in_escaped_pair;
                } else if rest.starts_with('"') {
                    at += 1;
                } else if self.ends_field(rest) {
                    return Ok(Quoted::Closed(cell, row, at));
                } else {
                    return Ok(if row == first_row { Quoted::Bare } else { Quoted::Open });
                }
                cell.push('"');
            }
            cell.push_str(&text[at..]);
            cell.push('\n');
            at = 0;
        }
        Ok(Quoted::Open)
    }
}
