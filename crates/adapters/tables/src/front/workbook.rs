//! Spreadsheets (.xlsx, .xls, .xlsb and .ods), through calamine.

use std::io::{self, Cursor};

use calamine::{Cell, Data, DataRef, OdsError, Range, Reader, SheetVisible, Sheets, XlsbError, XlsxError};
use whyso_core::{Error, Result, limits};
use zip::ZipArchive;

use super::{
    Record, Records, SAMPLE,
    guard::{Bounded, guarded},
    layout::Layout,
    trimmed,
};
use crate::{
    Kind, ReadOptions, Report,
    cells::float_text,
    report::{Origin, listed, quoted},
    roles,
};

/// A sheet that spans more cells than this must fill one in a hundred.
const SPARSE_FROM: u64 = 5_000_000;

pub(super) fn open(
    bytes: Vec<u8>,
    options: &ReadOptions,
    origin: &Origin,
    report: &mut Report,
) -> Result<(Layout, Records)> {
    check_unpacked_size(&bytes, origin)?;
    let cure = "Remove any password, and save it again as .xlsx or CSV.";
    let mut book = guarded(origin, || {
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes.as_slice()))
            .map_err(|_| origin.fault("is not a spreadsheet that can be opened", cure))
    })?;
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
        return Err(origin.unsettled(format_args!("has the sheets {names}"), "`sheet` to the one to read"));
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
    Ok(())
}

/// A range has room for every cell from its first to its last, and a copy of a shared string for
/// each use. In the commonest format both are weighed first.
fn cells_of(book: &mut Sheets<Cursor<&[u8]>>, sheet: &str, origin: &Origin) -> Result<Range<Data>> {
    let Sheets::Xlsx(book) = book else { return book.worksheet_range(sheet).map_err(|cause| failure(cause, origin)) };
    let mut reader = match book.worksheet_cells_reader(sheet) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(Range::empty()),
        reader => reader.map_err(|cause| origin.damaged(cause))?,
    };
    let (mut cells, mut text) = (Vec::new(), 0);
    while let Some(cell) = reader.next_cell().map_err(|cause| origin.damaged(cause))? {
        match cell.get_value() {
            DataRef::Empty => continue,
            DataRef::SharedString(shared) => text += shared.len(),
            _ => {}
        }
        limits::WHOLE.check(text, format_args!("{} unpacks to", origin.name))?;
        cells.push(Cell::new(cell.get_position(), Data::from(cell.get_value().clone())));
    }
    let extent = |along: fn((u32, u32)) -> u32| {
        let places = || cells.iter().map(|cell| u64::from(along(cell.get_position())));
        places().max().zip(places().min()).map_or(0, |(last, first)| last - first + 1)
    };
    let (rows, columns) = (extent(|place| place.0), extent(|place| place.1));
    let span = rows.saturating_mul(columns);
    limits::SHEET.check(span, format_args!("{} has a sheet that spans", origin.name))?;
    if span > SPARSE_FROM && span / 100 > cells.len() as u64 {
        let cause = format_args!("has a sheet of {rows} rows and {columns} columns that is nearly empty");
        return Err(origin.fault(cause, limits::SHEET.cure));
    }
    Range::from_sparse(cells).map_err(|cause| origin.damaged(cause))
}

fn failure(cause: calamine::Error, origin: &Origin) -> Error {
    match cause {
        calamine::Error::Xlsb(XlsbError::CellLimitExceeded { .. })
        | calamine::Error::Ods(OdsError::CellLimitExceeded { .. }) => {
            limits::SHEET.refusal(format_args!("{} has a sheet that spans", origin.name))
        }
        other => origin.damaged(other),
    }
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
