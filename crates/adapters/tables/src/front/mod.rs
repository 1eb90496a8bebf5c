//! The one front that every file goes through: whatever its container, encoding and layout, it
//! comes out as named columns and rows of trimmed text, each with its true line number.

mod container;
mod delimited;
mod guard;
mod json;
mod layout;
mod lines;
mod ods;
mod pandas;
mod parquet;
mod record;
pub(crate) mod roles;
pub(crate) mod text;
mod workbook;

use std::path::Path;

use whyso_core::{Result, limits};

use self::{
    container::Content,
    delimited::Dialect,
    layout::Layout,
    lines::Lines,
    record::{Record, Records, trimmed},
};
use crate::{
    Column, Kind, ReadOptions, Report,
    cells::key,
    report::{Origin, counted, listed},
};

/// Why a last row that sums up the others is rejected.
pub(crate) const TOTALS: &str = "it is a row of totals";

enum Body {
    Text(Box<Lines>, Dialect),
    Records(Records),
}

/// `Err` rejects a row, with a lower-case phrase that says why.
pub(crate) type Verdict = Result<(), String>;

pub(crate) struct Table {
    pub origin: Origin,
    pub names: Vec<String>,
    report: Report,
    layout: Layout,
    body: Body,
}

impl Table {
    pub fn open(path: &Path, kind: Kind, options: &ReadOptions) -> Result<Self> {
        let mut origin = Origin::new(path, kind);
        let mut report = Report { detected: options.clone(), ..Report::default() };
        let (layout, body) = match container::open(path, options, &mut origin, &mut report)? {
            Content::Parquet(parts) => {
                let (names, records) = parquet::open(parts, &origin, &mut report)?;
                (Layout::named(names), Body::Records(records))
            }
            Content::Workbook(bytes) => {
                let (layout, records) = workbook::open(bytes, options, &origin, &mut report)?;
                (layout, Body::Records(records))
            }
            Content::Text(source) => {
                let mut lines = Lines::new(source.open(&origin)?, options, &origin)?;
                if json::is_json(&mut lines)? && options.separator.is_none() {
                    let again = Lines::new(source.open(&origin)?, options, &origin)?;
                    let (names, records) = json::open(lines, again, &origin, &mut report)?;
                    (Layout::named(names), Body::Records(records))
                } else {
                    let (layout, dialect) = delimited::open(&mut lines, options, &origin, &mut report)?;
                    (layout, Body::Text(Box::new(lines), dialect))
                }
            }
        };
        limits::COLUMNS.check(layout.padded_width, format_args!("{} has", origin.name))?;
        // With no roles to pass over it, an index would be taken for a column of data.
        let is_hidden = |&at: &usize| kind == Kind::Table && pandas::numbers_rows(&layout.sample, at);
        let hidden = (0..layout.index).take_while(is_hidden).count();
        let mut names = layout.names();
        names.truncate(names.len() - hidden);
        report.columns = names.iter().map(|name| Column { name: name.clone(), role: None }).collect();
        Ok(Self { origin, names, report, layout, body })
    }

    /// Whether the first column has no name of its own, and counts the rows from 0.
    pub fn begins_with_index(&self) -> bool {
        let Layout { header, sample, .. } = &self.layout;
        header.as_ref().is_some_and(|names| pandas::names_index(&names[0])) && pandas::counts_rows(sample, 0)
    }

    pub fn is_json_lines(&self) -> bool {
        self.report.format.starts_with("JSON Lines")
    }

    /// The column of each of the kind's roles, in their order.
    pub fn roles(&mut self, options: &ReadOptions) -> Result<Vec<Option<usize>>> {
        let sample = self.layout.header.is_none().then_some((self.layout.sample.as_slice(), self.layout.index));
        let places = roles::assign(&self.names, sample, options, &self.origin)?;
        let mut guessed = Vec::new();
        for (&role, place) in self.origin.kind.roles().iter().zip(&places) {
            let Some(place) = *place else { continue };
            self.report.columns[place].role = Some(role.into());
            let name = if sample.is_some() { (place + 1).to_string() } else { self.names[place].clone() };
            if sample.is_some() && !options.columns.contains_key(role) {
                guessed.push(format!("column {name} as the {role}"));
            }
            self.report.detected.columns.insert(role.into(), name);
        }
        if !guessed.is_empty() {
            self.report.notes.push(format!("With no header to go by, Whyso took {}.", guessed.join(", ")));
        }
        Ok(places)
    }

    /// The column that the settings give to a role, or else the one that is `usual`.
    pub fn column(&self, role: &str, options: &ReadOptions, usual: Option<usize>) -> Result<Option<usize>> {
        options.columns.get(role).map_or(Ok(usual), |choice| roles::chosen(role, choice, &self.names, &self.origin))
    }

    /// Shows `visit` each row and its line, in order. It is an error if no row is accepted.
    pub fn read(self, visit: &mut dyn FnMut(&[&str], usize) -> Verdict) -> Result<Report> {
        let Self { origin, names, report, layout, body } = self;
        let visit = &mut |cells: &[&str], line| visit(&cells[cells.len() - names.len()..], line);
        let joint = if let Body::Text(_, dialect) = &body { dialect.separator.clone() } else { " | ".into() };
        let mut rows = Rows { report, layout: &layout, visit, joint, totals: None, empty: 0, headers: 0 };
        match body {
            Body::Text(lines, dialect) => rows.take_text(*lines, &dialect, &origin)?,
            Body::Records(records) => {
                for record in records {
                    let Record { line, cells, fault } = record?;
                    rows.within_limit(&origin)?;
                    match fault {
                        Some(reason) => rows.report.reject(line, reason, &cells.concat()),
                        None => rows.take(cells.iter().map(String::as_str).collect(), line),
                    }
                }
            }
        }
        rows.finish(&origin)
    }
}

/// Sets aside the rows that hold no data, and counts what becomes of the others.
struct Rows<'a> {
    report: Report,
    layout: &'a Layout,
    visit: &'a mut dyn FnMut(&[&str], usize) -> Verdict,
    /// What stands between the cells of a rejected row, where it is listed.
    joint: String,
    /// A row that begins with "Total" waits here until another shows that it was not the last.
    totals: Option<(Vec<String>, usize)>,
    empty: usize,
    headers: usize,
}

impl Rows<'_> {
    fn within_limit(&self, origin: &Origin) -> Result<()> {
        limits::ROWS.check(self.report.rows, format_args!("{} has", origin.name))
    }

    fn take_text(&mut self, mut lines: Lines, dialect: &Dialect, origin: &Origin) -> Result<()> {
        let Layout { width, padded_width, .. } = *self.layout;
        while let Some(line) = lines.peek(0)? {
            self.within_limit(origin)?;
            if let Some(cells) = dialect.plain(&line.text).filter(|cells| cells.len() == padded_width) {
                self.take(cells, line.number);
                lines.skip(1);
                continue;
            }
            let text = line.text.clone();
            let (Record { line, cells, fault }, span) = dialect.record(&mut lines, 0)?.expect("a line is waiting");
            lines.skip(span);
            if cells.iter().all(String::is_empty) {
                self.empty += 1;
            } else if let Some(reason) = fault {
                self.report.reject(line, reason, &text);
            } else if (width..=padded_width).contains(&cells.len()) {
                self.take((0..padded_width).map(|at| cells.get(at).map_or("", String::as_str)).collect(), line);
            } else {
                let reason = format!("it has {}, not {width}", counted(cells.len(), "field", "fields"));
                self.report.reject(line, reason, &text);
            }
        }
        let encoding = lines.encoding(&mut self.report);
        self.report.format = format!("{}, {encoding}, {}", dialect.name(), self.layout.description());
        Ok(())
    }

    fn take(&mut self, mut cells: Vec<&str>, line: usize) {
        cells.iter_mut().for_each(|cell| *cell = trimmed(cell));
        let Some(first) = cells.iter().find(|cell| !cell.is_empty()) else {
            self.empty += 1;
            return;
        };
        if self.layout.repeats_header(&cells) {
            self.headers += 1;
            return;
        }
        if let Some((held, line)) = self.totals.take() {
            self.judge(&held.iter().map(String::as_str).collect::<Vec<_>>(), line);
        }
        let is_total = || ["total", "totals", "grandtotal", "sum"].contains(&key(first).as_str());
        if matches!(first.as_bytes()[0] | 0x20, b't' | b'g' | b's') && first.len() < 13 && is_total() {
            self.totals = Some((cells.iter().map(|&cell| cell.into()).collect(), line));
        } else {
            self.judge(&cells, line);
        }
    }

    fn judge(&mut self, cells: &[&str], line: usize) {
        let (named, beyond) = cells.split_at(self.layout.width);
        let verdict = match beyond.iter().all(|cell| cell.is_empty()) {
            true => (self.visit)(named, line),
            false => Err("it has a value beyond the last column".into()),
        };
        match verdict {
            Ok(()) => self.report.accept(),
            Err(reason) => self.report.reject(line, reason, &cells.join(&self.joint)),
        }
    }

    fn finish(self, origin: &Origin) -> Result<Report> {
        let mut report = self.report;
        if let Some((cells, line)) = self.totals {
            report.reject(line, TOTALS.into(), &cells.join(&self.joint));
        }
        report.count(self.empty, "empty row was", "empty rows were", "skipped.");
        report.count(self.headers, "repeat of the header was", "repeats of the header were", "skipped.");
        match report.rejections.first() {
            None if report.accepted == 0 => Err(origin.fault(
                format_args!("has the columns {} but no rows", listed(self.layout.names())),
                "Check that the export finished, and that it is the right file.",
            )),
            Some(first) if report.accepted == 0 => Err(origin.unsettled(
                format_args!(
                    "has {} and none can be read. Line {} was rejected because {}",
                    counted(report.rows, "row", "rows"),
                    first.line,
                    first.reason
                ),
                "columns",
                "or `separator` or `date_format` if the file is sound but was misunderstood",
            )),
            _ => Ok(report),
        }
    }
}
