//! Separated text, read by polars a chunk at a time.
//!
//! polars takes one-byte separators only, pads short rows, stops at long ones and knows no line
//! numbers. So the rows are first framed here, and it is given only whole ones, in one dialect.

use std::{io::Cursor, sync::Arc};

use polars::prelude::{CsvReadOptions, DataType, PolarsResult, Schema, SerReader};
use whyso_core::{Error, Result};

use super::{Rows, dialect::Dialect, layout::Layout, lines::Lines, trimmed};
use crate::{
    ReadOptions, Report,
    report::{Origin, counted},
};

const CHUNK_BYTES: usize = 2 << 20;
/// ASCII's unit separator.
const BETWEEN: u8 = 0x1f;

pub(super) struct Delimited {
    lines: Lines,
    dialect: Dialect,
}

/// Whole rows in polars' dialect, and the line on which each began.
#[derive(Default)]
struct Chunk {
    bytes: Vec<u8>,
    lines: Vec<usize>,
}

impl Delimited {
    pub fn open(
        mut lines: Lines,
        options: &ReadOptions,
        origin: &Origin,
        report: &mut Report,
    ) -> Result<(Layout, Self)> {
        for _ in 0..options.skip.unwrap_or(0) {
            if lines.pop()?.is_none() {
                return Err(origin.unsettled("has fewer lines than are to be skipped", "`skip` to a smaller number"));
            }
        }
        let dialect = Dialect::detect(&mut lines, options, origin)?;
        let layout = Layout::detect(&dialect.sample(&mut lines)?, options, origin, report)?;
        while let Some((_, span)) = dialect.record(&mut lines, 0)?.filter(|(row, _)| row.line <= layout.last_line_above)
        {
            lines.skip(span);
        }
        report.detected.separator = Some(dialect.separator.clone());
        report.detected.quotes = Some(dialect.quotes);
        if !dialect.quotes && dialect.separator != "::" {
            report.notes.push("Quotation marks were read as part of the text.".into());
        }
        Ok((layout, Self { lines, dialect }))
    }

    pub fn separator(&self) -> &str {
        &self.dialect.separator
    }

    pub fn read(mut self, rows: &mut Rows<'_>, origin: &Origin) -> Result<()> {
        while self.lines.peek(0)?.is_some() {
            rows.within_limit(origin)?;
            let chunk = self.frame(rows)?;
            if !chunk.lines.is_empty() {
                chunk.parse(rows).map_err(Error::internal)?;
            }
        }
        let encoding = self.lines.encoding(&mut rows.report);
        rows.report.format = format!("{}, {encoding}, {}", self.dialect.name(), rows.layout.description());
        Ok(())
    }

    fn frame(&mut self, rows: &mut Rows<'_>) -> Result<Chunk> {
        let (width, padded_width) = (rows.layout.width, rows.layout.padded_width);
        // A line for polars to skip, so that it never takes data for the mark of a compressed file.
        let mut chunk = Chunk { bytes: b"-\n".into(), lines: Vec::new() };
        while chunk.bytes.len() < CHUNK_BYTES {
            let Some(line) = self.lines.peek(0)? else { break };
            if chunk.push_plain(&line.text, &self.dialect.separator, padded_width) {
                chunk.lines.push(line.number);
                self.lines.skip(1);
                continue;
            }
            let text = line.text.clone();
            let (record, span) = self.dialect.record(&mut self.lines, 0)?.expect("a line is waiting");
            self.lines.skip(span);
            if record.cells.iter().all(String::is_empty) {
                rows.empty += 1;
            } else if let Some(reason) = record.fault {
                rows.report.reject(record.line, reason, &text);
            } else if (width..=padded_width).contains(&record.cells.len()) {
                chunk.push_cells(&record.cells, padded_width);
                chunk.lines.push(record.line);
            } else {
                let reason = format!("it has {}, not {width}", counted(record.cells.len(), "field", "fields"));
                rows.report.reject(record.line, reason, &text);
            }
        }
        Ok(chunk)
    }
}

impl Chunk {
    /// Takes a line that has the right width and nothing to unquote, as nearly all lines do.
    fn push_plain(&mut self, line: &str, separator: &str, width: usize) -> bool {
        if separator == " " || line.is_empty() {
            return false;
        }
        let (line, separator, start) = (line.as_bytes(), separator.as_bytes(), self.bytes.len());
        let (mut at, mut fields) = (0, 1);
        while at < line.len() && line[at] != b'"' && line[at] != BETWEEN {
            if line[at] == separator[0] && (separator.len() == 1 || line[at..].starts_with(separator)) {
                self.bytes.push(BETWEEN);
                at += separator.len();
                fields += 1;
            } else {
                self.bytes.push(line[at]);
                at += 1;
            }
        }
        let taken = at == line.len() && fields == width;
        if taken {
            self.bytes.push(b'\n')
        } else {
            self.bytes.truncate(start)
        }
        taken
    }

    fn push_cells(&mut self, cells: &[String], width: usize) {
        for at in 0..width {
            let cell = cells.get(at).map_or("", String::as_str);
            if cell.contains(['"', '\n', BETWEEN as char]) {
                self.bytes.extend_from_slice(format!("\"{}\"", cell.replace('"', "\"\"")).as_bytes());
            } else {
                self.bytes.extend_from_slice(cell.as_bytes());
            }
            self.bytes.push(if at + 1 < width { BETWEEN } else { b'\n' });
        }
    }

    fn parse(self, rows: &mut Rows<'_>) -> PolarsResult<()> {
        let width = rows.layout.padded_width;
        let schema: Schema = (0..width).map(|at| (at.to_string().into(), DataType::String)).collect();
        let frame = CsvReadOptions::default()
            .with_has_header(false)
            .with_skip_lines(1)
            .with_schema(Some(Arc::new(schema)))
            .with_infer_schema_length(Some(1))
            .with_n_threads(Some(1))
            .map_parse_options(|options| options.with_separator(BETWEEN))
            .into_reader_with_file_handle(Cursor::new(self.bytes))
            .finish()?;
        assert_eq!(frame.height(), self.lines.len(), "every framed row is one row of the frame");
        let columns: PolarsResult<Vec<_>> = frame.columns().iter().map(|column| Ok(column.str()?.iter())).collect();
        let mut columns = columns?;
        let mut cells = vec![""; width];
        for line in self.lines {
            for (cell, column) in cells.iter_mut().zip(&mut columns) {
                *cell = trimmed(column.next().flatten().unwrap_or(""));
            }
            rows.take(&cells, line);
        }
        Ok(())
    }
}
