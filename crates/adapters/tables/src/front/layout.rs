//! Where a table starts among its first rows, how wide it is, and whether it has a header.

use std::collections::{BTreeMap, HashMap, HashSet};

use whyso_core::Result;

use super::{
    pandas::{self, Numbering},
    record::Record,
    roles,
};
use crate::{
    ReadOptions, Report,
    cells::{looks_like_number, looks_like_time},
    report::{Origin, counted, quoted},
};

/// A header is looked for this far down.
const MOST_TITLE_ROWS: usize = 30;

pub(super) struct Layout {
    pub header: Option<Vec<String>>,
    pub width: usize,
    /// The width with the empty columns that an export may add at the right.
    pub padded_width: usize,
    /// How many of the first columns are pandas' index, under a header that only numbers the columns.
    pub index: usize,
    /// Rows on this line and above it are no data.
    pub last_line_above: usize,
    /// The first rows of data, each `width` cells long.
    pub sample: Vec<Vec<String>>,
}

impl Layout {
    /// For formats that name their columns themselves.
    pub fn named(names: Vec<String>) -> Self {
        let width = names.len();
        Self { header: Some(names), width, padded_width: width, index: 0, last_line_above: 0, sample: Vec::new() }
    }

    /// `records` are the first rows that hold anything.
    pub fn detect(records: &[Record], options: &ReadOptions, origin: &Origin, report: &mut Report) -> Result<Self> {
        if records.is_empty() {
            return Err(origin.fault("is empty", "Check that the export finished, and that it is the right file."));
        }
        let reach = if options.skip.is_some() { 1 } else { MOST_TITLE_ROWS };
        // A header stands above the data, so a later row that happens to hold a column's name is none.
        let usual = usual_width(records.iter()).0;
        let above_data = records.iter().take(reach).enumerate().take_while(|(at, _)| {
            let is_data = |row: &Record| filled(row) >= usual.max(3) && row.cells.iter().any(|cell| is_value(cell));
            *at < 2 || !records[at - 2..*at].iter().all(is_data)
        });
        let named = above_data
            .filter_map(|(at, row)| Some((roles::named_in(&row.cells, origin.kind, options)?, filled(row), at)))
            .filter(|&(named, _, at)| named > 1 || !records[at].cells.iter().any(|cell| is_value(cell)))
            .min_by_key(|&(named, filled, at)| (usize::MAX - named, usize::MAX - filled, at))
            .map(|(.., at)| at)
            .filter(|_| options.header != Some(false));
        let mut start = named.unwrap_or_else(|| if options.skip.is_some() { 0 } else { first_full_row(records) });
        let numbering =
            pandas::numbering(&records[start..]).filter(|_| named.is_none() && options.header != Some(true));
        let index = match numbering {
            Some(Numbering::Doubtful) if options.header.is_none() && options.skip.is_none() => {
                return Err(origin.unsettled(
                    format_args!(
                        "begins with {}, which may be data or pandas' numbers for its columns",
                        records[start].cells.join(",")
                    ),
                    "header",
                    format_args!("to false if that is data, or `skip` to {} if not", records[start].line),
                ));
            }
            Some(Numbering::Sure(index)) if index > 0 || options.header.is_none() => Some(index),
            _ => None,
        };
        let is_named = named.is_some() || pandas::is_partly_numbered(&records[start].cells);
        let votes = if is_named { 1 } else { votes_for_header(&records[start..], options) };
        let has_header = index.is_none() && options.header.unwrap_or(votes >= 0);
        if votes == 0 && options.header.is_none() && index.is_none() {
            report
                .notes
                .push("The first row looks like the rest, and was taken as the header; `header` changes that.".into());
        }
        // Without a header, a short row of data at the top is a row to reject, and no title.
        while !has_header
            && index.is_none()
            && start > 0
            && records[start - 1].cells.first().is_some_and(|cell| is_value(cell))
        {
            start -= 1;
        }
        if start > 0 {
            let title = records[0].cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
            let rows = counted(start, "row above the table was", "rows above the table were");
            report.notes.push(format!("{rows} skipped, from {}.", quoted(title)));
        }
        report.detected.header = Some(has_header);
        if index.is_some() {
            report.notes.push("The first row only numbers the columns, as pandas does, and was skipped.".into());
            start += 1;
        }

        let data = &records[start + usize::from(has_header)..];
        let mut header = has_header.then(|| records[start].cells.clone());
        let data_width = usual_width(data.iter()).0;
        let is_unused = |at: usize| {
            let used = data.iter().filter(|row| row.cells.get(at).is_some_and(|cell| !cell.is_empty())).count();
            if has_header { used * 2 < data.len().max(1) } else { used == 0 }
        };
        let stated = header.as_ref().map_or(data_width, Vec::len);
        let mut width = stated;
        // Without a header, an empty last column may well fill further down.
        while width > 1
            && is_unused(width - 1)
            && header.as_ref().map_or(width > 4, |names| names[width - 1].is_empty())
        {
            width -= 1;
        }
        let padded_width = if data_width > stated && (stated..data_width).all(is_unused) { data_width } else { stated };
        if let Some(names) = &mut header {
            names.truncate(width);
        }
        let whole = data.iter().filter(|row| (width..=padded_width).contains(&row.cells.len()));
        let sample: Vec<_> = whole.map(|row| row.cells[..width].to_vec()).collect();
        let index = index.unwrap_or(0).min(width - 1);
        let first = origin.kind.roles().first().filter(|&&first| !options.columns.contains_key(first));
        if let Some(first) = first.filter(|_| !(0..index).all(|at| pandas::numbers_rows(&sample, at))) {
            return Err(origin.unsettled(
                format_args!("has no names for its columns, and an index from pandas that may be the {first}"),
                &format!("columns.{first}"),
                "to the number of its column, from 1",
            ));
        }
        let last_line_above = records[start].line - usize::from(!has_header);
        Ok(Self { header, width, padded_width, index, last_line_above, sample })
    }

    /// A name for each column, no two the same.
    pub fn names(&self) -> Vec<String> {
        let Some(header) = &self.header else { return roles::made_up_names(self.width, &self.sample) };
        let (mut seen, mut copies) = (HashSet::new(), HashMap::new());
        let distinct = |(name, number): (&String, usize)| {
            let name = if name.is_empty() { format!("column {number}") } else { name.clone() };
            let first: &mut usize = copies.entry(name.clone()).and_modify(|copy| *copy += 1).or_insert(1);
            let mut rivals = (*first..).map(|copy| if copy == 1 { name.clone() } else { format!("{name} ({copy})") });
            rivals.find(|name| seen.insert(name.clone())).expect("the numbers have no end")
        };
        header.iter().zip(1..).map(distinct).collect()
    }

    /// Files that were joined end to end have their header more than once.
    pub fn repeats_header(&self, cells: &[&str]) -> bool {
        self.header
            .as_ref()
            .is_some_and(|names| names.len() > 1 && names.iter().zip(cells).all(|(name, cell)| name == cell))
    }

    pub fn description(&self) -> &'static str {
        if self.header.is_some() { "with a header" } else { "without a header" }
    }
}

/// The commonest number of cells (the greater, in a tie), and how many records have it.
pub(super) fn usual_width<'a>(records: impl Iterator<Item = &'a Record>) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    for record in records {
        *counts.entry(record.cells.len()).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(width, count)| (count, width)).unwrap_or((0, 0))
}

fn filled(record: &Record) -> usize {
    record.cells.iter().filter(|cell| !cell.is_empty()).count()
}

fn is_value(cell: &str) -> bool {
    looks_like_number(cell) || looks_like_time(cell)
}

/// Passes over titles and names of groups of columns, which leave much of their row empty.
fn first_full_row(records: &[Record]) -> usize {
    let mut fills: Vec<usize> = records.iter().map(filled).collect();
    fills.sort_unstable();
    let (usual_fill, usual_width) = (fills[fills.len() / 2], usual_width(records.iter()).0);
    let is_full = |row: &Record| {
        let is_data = row.cells.len() == usual_width && row.cells.first().is_some_and(|cell| is_value(cell));
        is_data
            || filled(row) * 3 > usual_fill * 2
            || (row.cells.len() == usual_width && row.cells[0].is_empty() && filled(row) + 1 == usual_width)
    };
    records.iter().take(MOST_TITLE_ROWS).position(is_full).unwrap_or(0)
}

/// A column votes for a header if its first cell differs in kind from those below, and against if it is like them.
fn votes_for_header(records: &[Record], options: &ReadOptions) -> i32 {
    let has_digit = |cell: &str| cell.bytes().any(|byte| byte.is_ascii_digit());
    let vote = |(at, top): (usize, &String)| -> i32 {
        let below = || records[1..].iter().filter_map(|row| row.cells.get(at)).filter(|cell| !cell.is_empty());
        let mostly = |holds: &dyn Fn(&str) -> bool| below().filter(|cell| holds(cell)).count() * 2 > below().count();
        if options.is_missing(top) {
            0
        } else if is_value(top) || below().any(|cell| cell == top) {
            -1
        } else if mostly(&is_value) {
            1
        } else if mostly(&has_digit) {
            if has_digit(top) { -1 } else { 1 }
        } else {
            0
        }
    };
    records[0].cells.iter().enumerate().map(vote).sum()
}
