//! Rows out, as JSON Lines, CSV or Parquet.

use std::{
    collections::HashMap,
    io::{self, BufWriter, Write},
    sync::{Mutex, PoisonError},
};

use polars::prelude::{
    Column, CsvWriter, DataFrame, DataType, IntoSeries, ListChunked, NamedFrom, ParquetWriter, PolarsResult, SerWriter,
    Series,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;
use whyso_core::{Error, ErrorCode, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Jsonl,
    Csv,
    Parquet,
}

pub type Row = Map<String, Value>;

/// Hands each row of a table to a visitor, and the same rows each time that it is called.
type Source<'a> = dyn FnMut(&mut dyn FnMut(Row) -> Result<()>) -> Result<()> + 'a;

/// About as much memory as the rows that are encoded at once may take.
const BATCH_BYTES: usize = 16_000_000;

/// [`stream_rows`], for a table that is at hand.
pub fn write_rows(fields: &[&str], rows: Vec<Row>, format: Format, out: &mut dyn Write) -> Result<()> {
    stream_rows(fields, &mut |visit| rows.iter().cloned().try_for_each(visit), format, out).map(drop)
}

/// Writes a table of any length without holding it, and gives the number of rows. For CSV and Parquet
/// it goes through the rows twice, first for the columns and their types.
///
/// `fields` are the leading columns, present even with no rows. The others follow in order of first
/// appearance. A closed pipe is no error.
pub fn stream_rows(fields: &[&str], rows: &mut Source<'_>, format: Format, out: &mut dyn Write) -> Result<usize> {
    let mut out = BufWriter::new(out);
    let count = match format {
        Format::Jsonl => in_batches(rows, |batch| ended_quietly(json_lines(fields, batch, &mut out)))?,
        Format::Csv => csv(&columns(fields, rows)?, rows, &mut out)?,
        Format::Parquet => parquet(&columns(fields, rows)?, rows, &mut out)?,
    };
    ended_quietly(out.flush()).map(|()| count)
}

/// Gives the number of rows.
fn in_batches(rows: &mut Source<'_>, mut write: impl FnMut(&[Row]) -> Result<()>) -> Result<usize> {
    fn weight(value: &Value) -> usize {
        let inside = match value {
            Value::String(text) => text.len(),
            Value::Array(list) => list.iter().map(weight).sum(),
            Value::Object(fields) => fields.values().map(weight).sum(),
            _ => 0,
        };
        2 * size_of::<Value>() + inside
    }
    let (mut batch, mut bytes, mut count) = (Vec::new(), 0, 0);
    rows(&mut |row| {
        (bytes, count) = (bytes + row.values().map(weight).sum::<usize>(), count + 1);
        batch.push(row);
        if bytes >= BATCH_BYTES {
            write(&batch)?;
            batch.clear();
            bytes = 0;
        }
        Ok(())
    })?;
    if !batch.is_empty() {
        write(&batch)?;
    }
    Ok(count)
}

fn columns(fields: &[&str], rows: &mut Source<'_>) -> Result<Vec<(String, DataType)>> {
    let (mut places, mut columns) = (HashMap::<String, usize>::new(), Vec::<(String, Seen)>::new());
    let mut see = |name: &str, value: &Value| {
        let place = places.get(name).copied().unwrap_or_else(|| {
            places.insert(name.into(), columns.len());
            columns.push((name.into(), Seen::default()));
            columns.len() - 1
        });
        columns[place].1.add(value);
    };
    fields.iter().for_each(|name| see(name, &Value::Null));
    rows(&mut |row| {
        row.iter().for_each(|(name, value)| see(name, value));
        Ok(())
    })?;
    Ok(columns.into_iter().map(|(name, seen)| (name, seen.data_type())).collect())
}

fn frame(
    columns: &[(String, DataType)],
    rows: &[Row],
    series: impl Fn(&str, &DataType, &[&Value]) -> PolarsResult<Series>,
) -> Result<DataFrame> {
    let column = |(name, dtype): &(String, DataType)| {
        let cells: Vec<&Value> = rows.iter().map(|row| row.get(name).unwrap_or(&Value::Null)).collect();
        series(name, dtype, &cells).map(Column::from)
    };
    let columns = columns.iter().map(column).collect::<PolarsResult<_>>();
    columns.and_then(|columns| DataFrame::new(rows.len(), columns)).map_err(Error::internal)
}

fn csv(columns: &[(String, DataType)], rows: &mut Source<'_>, out: &mut dyn Write) -> Result<usize> {
    let spool = Spool::default();
    let mut write = |rows: &[Row]| {
        let mut frame = frame(columns, rows, |name, _, cells| {
            let texts: Vec<Option<String>> = cells.iter().copied().map(spreadsheet_text).collect();
            Ok(Series::new(neutralised(name).into(), texts))
        })?;
        CsvWriter::new(&spool).include_header(rows.is_empty()).finish(&mut frame).map_err(Error::internal)?;
        spool.pass_on(out)
    };
    write(&[])?;
    in_batches(rows, write)
}

/// Each batch is a row group.
fn parquet(columns: &[(String, DataType)], rows: &mut Source<'_>, out: &mut dyn Write) -> Result<usize> {
    let frame =
        |rows: &[Row]| frame(columns, rows, |name, dtype, cells| Ok(typed(cells, dtype)?.with_name(name.into())));
    let spool = Spool::default();
    let mut writer = ParquetWriter::new(&spool).batched(frame(&[])?.schema()).map_err(Error::internal)?;
    let count = in_batches(rows, |rows| {
        writer.write_batch(&frame(rows)?).map_err(Error::internal)?;
        spool.pass_on(out)
    })?;
    writer.finish().map_err(Error::internal)?;
    spool.pass_on(out).map(|()| count)
}

/// polars writes to memory, so that a failure of the real output reaches the user as what it is.
#[derive(Default)]
struct Spool(Mutex<Vec<u8>>);

impl Spool {
    fn pass_on(&self, out: &mut dyn Write) -> Result<()> {
        ended_quietly(out.write_all(&std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner))))
    }
}

impl Write for &Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A reader that has seen enough, as `head` does, closes the pipe.
pub fn ended_quietly(written: io::Result<()>) -> Result<()> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(
            ErrorCode::Storage,
            format!("The rows could not be written: {cause}."),
            "Check that you may write there, and that the disk has room.",
        )),
        _ => Ok(()),
    }
}

/// A line has the leading fields and its own, so that it is the same whatever rows it is written with.
fn json_lines(fields: &[&str], rows: &[Row], out: &mut impl Write) -> io::Result<()> {
    for row in rows {
        let own = row.keys().map(String::as_str).filter(|name| !fields.contains(name));
        let ordered = fields.iter().copied().chain(own).map(|name| (name, row.get(name).unwrap_or(&Value::Null)));
        serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut *out), ordered)?;
        out.write_all(b"\n")?;
    }
    Ok(())
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    }
}

fn spreadsheet_text(value: &Value) -> Option<String> {
    value.as_str().map(neutralised).or_else(|| text(value))
}

/// A spreadsheet runs text that begins like a formula, unless an apostrophe stands before it. An id
/// such as "-17" is only a number, and stays as it is.
fn neutralised(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || text.starts_with(['\t', '\r']);
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula && !is_number { format!("'{text}") } else { text.into() }
}

/// The kinds of value that a column has had.
#[derive(Default)]
struct Seen {
    booleans: bool,
    numbers: bool,
    beyond_i64: bool,
    beyond_u64: bool,
    texts: bool,
    /// In its lists, if it has had any.
    elements: Option<Box<Seen>>,
}

impl Seen {
    fn add(&mut self, value: &Value) {
        match value {
            Value::Null => {}
            Value::Bool(_) => self.booleans = true,
            Value::Number(number) => {
                self.numbers = true;
                self.beyond_i64 |= !number.is_i64();
                self.beyond_u64 |= !number.is_u64();
            }
            Value::Array(list) => {
                let elements = self.elements.get_or_insert_default();
                list.iter().for_each(|element| elements.add(element));
            }
            Value::String(_) | Value::Object(_) => self.texts = true,
        }
    }

    /// The narrowest type that holds them all. Objects and mixtures are JSON text.
    fn data_type(&self) -> DataType {
        match (self.texts, self.booleans, self.numbers, &self.elements) {
            (false, true, false, None) => DataType::Boolean,
            (false, false, true, None) if !self.beyond_i64 => DataType::Int64,
            (false, false, true, None) if !self.beyond_u64 => DataType::UInt64,
            (false, false, true, None) => DataType::Float64,
            (false, false, false, Some(elements)) => DataType::List(Box::new(elements.data_type())),
            _ => DataType::String,
        }
    }
}

fn typed(values: &[&Value], dtype: &DataType) -> PolarsResult<Series> {
    fn each<T>(values: &[&Value], read: fn(&Value) -> Option<T>) -> Vec<Option<T>> {
        values.iter().map(|value| read(value)).collect()
    }
    Ok(match dtype {
        DataType::Boolean => Series::new("".into(), each(values, Value::as_bool)),
        DataType::Int64 => Series::new("".into(), each(values, Value::as_i64)),
        DataType::UInt64 => Series::new("".into(), each(values, Value::as_u64)),
        DataType::Float64 => Series::new("".into(), each(values, Value::as_f64)),
        DataType::List(_) if !values.iter().any(|value| value.is_array()) => {
            Series::full_null("".into(), values.len(), dtype)
        }
        DataType::List(inner) => {
            let list = |value: &&Value| {
                value.as_array().map(|list| typed(&list.iter().collect::<Vec<_>>(), inner)).transpose()
            };
            values.iter().map(list).collect::<PolarsResult<ListChunked>>()?.into_series().cast(dtype)?
        }
        _ => Series::new("".into(), each(values, text)),
    })
}
