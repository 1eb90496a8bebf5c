//! Rows out, as JSON Lines, CSV or Parquet.

use std::{
    collections::HashSet,
    io::{self, BufWriter, Write},
};

use polars::prelude::{
    Column, CsvWriter, DataFrame, DataType, IntoSeries, ListChunked, NamedFrom, ParquetWriter, PolarsError,
    PolarsResult, SerWriter, Series,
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

/// `fields` are the leading columns, present even with no rows. The others follow in order of first
/// appearance. A closed pipe ends the writing, and is no error.
pub fn write_rows(fields: &[&str], rows: Vec<Map<String, Value>>, format: Format, out: &mut dyn Write) -> Result<()> {
    let mut seen = HashSet::new();
    let keys = rows.iter().flat_map(|row| row.keys().map(String::as_str));
    let names: Vec<&str> = fields.iter().copied().chain(keys).filter(|&name| seen.insert(name)).collect();
    let cells = |name: &str| -> Vec<&Value> { rows.iter().map(|row| row.get(name).unwrap_or(&Value::Null)).collect() };
    let frame = |column: &dyn Fn(&str) -> PolarsResult<Series>| {
        DataFrame::new(
            rows.len(),
            names.iter().map(|name| column(name).map(Column::from)).collect::<PolarsResult<_>>()?,
        )
    };
    // polars writes to memory, so that a failure of `out` reaches the user as what it is.
    let mut bytes = Vec::new();
    let encoded: Result<(), PolarsError> = match format {
        Format::Jsonl => return ended_quietly(json_lines(fields, &rows, &mut BufWriter::new(out))),
        Format::Csv => frame(&|name| {
            let texts: Vec<Option<String>> = cells(name).into_iter().map(spreadsheet_text).collect();
            Ok(Series::new(neutralised(name).into(), texts))
        })
        .and_then(|mut frame| CsvWriter::new(&mut bytes).finish(&mut frame)),
        Format::Parquet => frame(&|name| Ok(typed(&cells(name), &type_of(&cells(name)))?.with_name(name.into())))
            .and_then(|mut frame| ParquetWriter::new(&mut bytes).finish(&mut frame).map(drop)),
    };
    encoded.map_err(Error::internal)?;
    ended_quietly(out.write_all(&bytes).and_then(|()| out.flush()))
}

/// A reader that has seen enough, as `head` does, closes the pipe.
pub(crate) fn ended_quietly(written: io::Result<()>) -> Result<()> {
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
fn json_lines(fields: &[&str], rows: &[Map<String, Value>], out: &mut impl Write) -> io::Result<()> {
    for row in rows {
        let own = row.keys().map(String::as_str).filter(|name| !fields.contains(name));
        let ordered = fields.iter().copied().chain(own).map(|name| (name, row.get(name).unwrap_or(&Value::Null)));
        serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut *out), ordered)?;
        out.write_all(b"\n")?;
    }
    out.flush()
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

/// The narrowest type that holds all the values. Objects and mixtures are JSON text.
fn type_of(values: &[&Value]) -> DataType {
    let given = || values.iter().filter(|value| !value.is_null());
    let all = |holds: fn(&Value) -> bool| given().next().is_some() && given().all(|value| holds(value));
    if all(Value::is_boolean) {
        DataType::Boolean
    } else if all(Value::is_i64) {
        DataType::Int64
    } else if all(Value::is_u64) {
        DataType::UInt64
    } else if all(Value::is_number) {
        DataType::Float64
    } else if all(Value::is_array) {
        let elements: Vec<&Value> = given().filter_map(|value| value.as_array()).flatten().collect();
        DataType::List(Box::new(type_of(&elements)))
    } else {
        DataType::String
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
        DataType::List(inner) => {
            let list = |value: &&Value| {
                value.as_array().map(|list| typed(&list.iter().collect::<Vec<_>>(), inner)).transpose()
            };
            values.iter().map(list).collect::<PolarsResult<ListChunked>>()?.into_series().cast(dtype)?
        }
        _ => Series::new("".into(), each(values, text)),
    })
}
