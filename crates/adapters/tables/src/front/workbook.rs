//! Spreadsheets (.xlsx, .xls, .xlsb and .ods), through calamine.

use std::io::{self, Cursor};

use calamine::{Cell, Data, DataRef, Range, Reader, SheetVisible, Sheets, Xls, XlsError, XlsOptions, XlsxError};
use whyso_core::{Result, limits};
use zip::ZipArchive;

use super::{
    guard::{Bounded, guarded},
    layout::Layout,
    ods,
    record::{Record, Records, SAMPLE, trimmed},
    roles,
};
use crate::{
    Kind, ReadOptions, Report,
    cells::float_text,
    report::{Origin, listed, quoted},
};

/// A sheet that spans this many cells must fill one in a hundred.
const SPARSE_FROM: u64 = 1_000_000;
/// The fewest bytes in which an .xls file holds a cell.
const XLS_CELL_BYTES: u64 = 6;

/// Where a sheet's filled cells lie. Reading it takes room for every cell from the first to the last.
#[derive(Default)]
pub(super) struct Extent {
    /// The first row and column, and those just past the last.
    corners: Option<[(u64, u64); 2]>,
    filled: u64,
}

impl Extent {
    /// Adds a block of filled cells.
    pub fn add(&mut self, (row, column): (u64, u64), (rows, columns): (u64, u64)) {
        let end = (row.saturating_add(rows), column.saturating_add(columns));
        let [first, last] = self.corners.unwrap_or([(row, column), end]);
        self.corners = Some([(first.0.min(row), first.1.min(column)), (last.0.max(end.0), last.1.max(end.1))]);
        self.filled = self.filled.saturating_add(rows.saturating_mul(columns));
    }

    fn size(&self) -> (u64, u64) {
        self.corners.map_or((0, 0), |[first, last]| (last.0 - first.0, last.1 - first.1))
    }

    pub fn span(&self) -> u64 {
        let (rows, columns) = self.size();
        rows.saturating_mul(columns)
    }

    pub fn check(&self, origin: &Origin) -> Result<()> {
        let ((rows, columns), span) = (self.size(), self.span());
        limits::SHEET.check(span, format_args!("{} has a sheet that spans", origin.name))?;
        if span >= SPARSE_FROM && span / 100 > self.filled {
            let cause = format_args!("has a sheet of {rows} rows and {columns} columns that is nearly empty");
            return Err(origin.fault(cause, limits::SHEET.hint));
        }
        Ok(())
    }
}

pub(super) fn open(
    bytes: Vec<u8>,
    options: &ReadOptions,
    origin: &Origin,
    report: &mut Report,
) -> Result<(Layout, Records)> {
    check_unpacked_size(&bytes, origin)?;
    let mut book = guarded(origin, || book_in(&bytes, origin))?;
    let all = book.sheets_metadata().to_vec();
    let mut sheets = Vec::new();
    for sheet in &all {
        let wanted = options.sheet.as_ref().map(|name| name.to_lowercase() == sheet.name.to_lowercase());
        if wanted.unwrap_or(sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet) {
            let range = guarded(origin, || cells_of(&mut book, &sheet.name, origin))?;
            let rows = records(&range, options.skip.unwrap_or(0));
            if !rows.is_empty() || wanted.is_some() {
                sheets.push((&sheet.name, rows));
            }
        }
    }
    if sheets.len() > 1 && origin.kind != Kind::Table {
        let named = |rows: &[Record]| {
            rows.iter().take(30).filter_map(|row| roles::named_in(&row.cells, origin.kind, options)).max()
        };
        let best = sheets.iter().filter_map(|(_, rows)| named(rows)).max();
        sheets.retain(|(_, rows)| named(rows) == best);
    } else if sheets.is_empty() && options.sheet.is_none() {
        return Err(origin.fault("is empty", "Check that it is the right file."));
    }
    let Ok([(name, rows)]) = <[_; 1]>::try_from(sheets) else {
        let names = listed(all.iter().map(|sheet| &sheet.name));
        return Err(origin.unsettled(format_args!("has the sheets {names}"), "sheet", "to the one to read"));
    };
    let layout = Layout::detect(&rows[..rows.len().min(SAMPLE)], options, origin, report)?;
    report.format = format!("Sheet {} of a workbook, {}", quoted(name), layout.description());
    report.detected.sheet = Some(name.clone());
    let last_line_above = layout.last_line_above;
    Ok((layout, Box::new(rows.into_iter().filter(move |row| row.line > last_line_above).map(Ok))))
}

/// By unpacking it, since the sizes that an archive states need not be true.
fn check_unpacked_size(bytes: &[u8], origin: &Origin) -> Result<()> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(()) };
    let mut bound = Bounded::new((), bytes.len() as u64, limits::WHOLE, origin);
    for at in 0..archive.len() {
        let Ok(mut entry) = archive.by_index(at) else { continue };
        io::copy(&mut entry, &mut bound).map_err(|cause| origin.unreadable(&cause))?;
    }
    for at in 0..archive.len() {
        let Ok(entry) = archive.by_index(at) else { continue };
        if entry.name().is_ok_and(|name| name.eq_ignore_ascii_case("content.xml")) {
            ods::weigh(entry, &mut bound, origin)?;
        }
    }
    Ok(())
}

/// An .xls file is laid out as it is opened, so it gets the room that a file of its size can fill thinly.
fn book_in<'a>(bytes: &'a [u8], origin: &Origin) -> Result<Sheets<Cursor<&'a [u8]>>> {
    let mut options = XlsOptions::default();
    options.max_cells = (bytes.len() as u64 / XLS_CELL_BYTES * 100).clamp(SPARSE_FROM, limits::SHEET.most) as usize;
    match Xls::new_with_options(Cursor::new(bytes), options) {
        Ok(book) => Ok(Sheets::Xls(book)),
        Err(XlsError::CellLimitExceeded { requested, .. }) => {
            let cause = format_args!("has sheets that span {requested} cells and are nearly empty");
            Err(origin.fault(cause, limits::SHEET.hint))
        }
        Err(_) => calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
            let hint = "Remove any password, and save it again as .xlsx or CSV.";
            origin.fault("is not a spreadsheet that can be opened", hint)
        }),
    }
}

fn cells_of(book: &mut Sheets<Cursor<&[u8]>>, sheet: &str, origin: &Origin) -> Result<Range<Data>> {
    match book {
        Sheets::Xlsx(book) => match book.worksheet_cells_reader(sheet) {
            Err(XlsxError::NotAWorksheet(_)) => Ok(Range::empty()),
            reader => {
                let mut reader = reader.map_err(|cause| origin.damaged(cause))?;
                weighed(|| reader.next_cell().map_err(|cause| origin.damaged(cause)), origin)
            }
        },
        Sheets::Xlsb(book) => {
            let mut reader = book.worksheet_cells_reader(sheet).map_err(|cause| origin.damaged(cause))?;
            weighed(|| reader.next_cell().map_err(|cause| origin.damaged(cause)), origin)
        }
        _ => book.worksheet_range(sheet).map_err(|cause| origin.damaged(cause)),
    }
}

/// A range has room for every cell from its first to its last, and a copy of a shared string for
/// each use. Both are weighed first.
fn weighed<'a>(mut next: impl FnMut() -> Result<Option<Cell<DataRef<'a>>>>, origin: &Origin) -> Result<Range<Data>> {
    let (mut cells, mut extent, mut text) = (Vec::new(), Extent::default(), 0);
    while let Some(cell) = next()? {
        match cell.get_value() {
            DataRef::Empty => continue,
            DataRef::SharedString(shared) => text += shared.len(),
            _ => {}
        }
        limits::WHOLE.check(text, format_args!("{} unpacks to", origin.name))?;
        let (row, column) = cell.get_position();
        extent.add((row.into(), column.into()), (1, 1));
        cells.push(Cell::new((row, column), Data::from(cell.get_value().clone())));
    }
    extent.check(origin)?;
    Range::from_sparse(cells).map_err(|cause| origin.damaged(cause))
}

fn records(range: &Range<Data>, skip: usize) -> Vec<Record> {
    let first_line = range.start().map_or(0, |(row, _)| row as usize) + 1;
    let record = |(row, line): (&[Data], usize)| Record { line, cells: row.iter().map(text).collect(), fault: None };
    let holds_anything = |record: &Record| record.line > skip && record.cells.iter().any(|cell| !cell.is_empty());
    range
        .rows()
        .zip(first_line..)
        .filter(|(row, _)| row.iter().any(|cell| *cell != Data::Empty))
        .map(record)
        .filter(holds_anything)
        .collect()
}

fn text(cell: &Data) -> String {
    match cell {
        Data::Float(number) => float_text(*number, 1e15),
        Data::DateTime(moment) if moment.is_datetime() => {
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            let mut text = format!("{year:04}-{month:02}-{day:02}");
            if (hour, minute, second, milli) != (0, 0, 0, 0) {
                text += &format!("T{hour:02}:{minute:02}:{second:02}.{milli:03}");
            }
            text
        }
        other => trimmed(&other.to_string()).into(),
    }
}
