//! Any table as text, for a reader that finds its columns itself.

use std::path::Path;

use whyso_core::Result;

use crate::{Kind, ReadOptions, Report, front::Table};

/// A row's line, and its cells.
type Row = (usize, Vec<String>);

/// A missing value is an empty cell, and the report names the columns.
pub fn read_sheet(path: &Path, options: &ReadOptions) -> Result<(Vec<Row>, Report)> {
    let mut rows = Vec::new();
    let report = Table::open(path, Kind::Table, options)?.read(&mut |cells, line| {
        rows.push((line, cells.iter().map(|&cell| if options.is_missing(cell) { "" } else { cell }.into()).collect()));
        Ok(())
    })?;
    Ok((rows, report))
}
