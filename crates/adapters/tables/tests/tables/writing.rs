use std::{cell::Cell, io};

use polars::prelude::{DataType, ParquetReader, SerReader};
use whyso_tables::{Format, stream_rows, write_rows};

use crate::*;

fn written(fields: &[&str], rows: Value, format: Format) -> Vec<u8> {
    let mut out = Vec::new();
    write_rows(fields, serde_json::from_value(rows).unwrap(), format, &mut out).unwrap();
    out
}

fn text(fields: &[&str], rows: Value, format: Format) -> String {
    String::from_utf8(written(fields, rows, format)).unwrap()
}

#[test]
fn leading_fields_come_first_and_are_there_without_rows() {
    let rows = json!([{"z": 1, "user": "07"}, {"a": [1]}]);
    let lines = "{\"user\":\"07\",\"z\":1}\n{\"user\":null,\"a\":[1]}\n";
    assert_eq!(text(&["user"], rows, Format::Jsonl), lines);
    assert_eq!(text(&["user", "item"], json!([]), Format::Csv), "user,item\n");
    let empty = file(written(&["user", "item"], json!([]), Format::Parquet));
    assert_eq!(whyso_tables::columns(empty.path(), &options(&[])).unwrap(), ["user", "item"]);
}

#[test]
fn csv_runs_no_formula_and_changes_no_number() {
    let rows = json!([
        {"id": "0870", "=n": -0.5, "text": "=1+1", "list": ["a", "b"]},
        {"id": "-17", "=n": 3, "text": " @SUM(A1)", "list": []},
        {"id": "1234567890123456789", "=n": null, "text": "-2+3", "list": null},
    ]);
    let expected = "id,'=n,text,list\n0870,-0.5,'=1+1,\"[\"\"a\"\",\"\"b\"\"]\"\n-17,3,' @SUM(A1),[]\n1234567890123456789,,'-2+3,\n";
    assert_eq!(text(&[], rows, Format::Csv), expected);
}

#[test]
fn parquet_has_types_and_lists() {
    let rows = json!([
        {"id": "0870", "n": 1, "x": 1, "ok": true, "removed": null, "effects": [], "changes": {"age": 3}},
        {"id": "=1", "n": null, "x": 0.5, "ok": null, "removed": ["07", "8"], "effects": [1, 0.5], "none": null},
    ]);
    let bytes = written(&[], rows, Format::Parquet);
    let frame = ParquetReader::new(io::Cursor::new(bytes.clone())).finish().unwrap();
    let list = |inner| DataType::List(Box::new(inner));
    use DataType::{Boolean, Float64, Int64, String};
    assert_eq!(frame.dtypes(), [String, Int64, Float64, Boolean, list(String), list(Float64), String, String]);
    let (rows, _) = read(bytes, Kind::Table, &[]);
    assert_eq!(column(&rows, "id"), json!(["0870", "=1"]));
    assert_eq!(column(&rows, "removed"), json!([null, "[\"07\",\"8\"]"]));
    assert_eq!(rows[0]["changes"], "{\"age\":3}");
}

struct Failing(io::ErrorKind);

impl io::Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_closed_pipe_is_no_error_but_a_full_disk_is() {
    for (kind, code) in
        [(io::ErrorKind::BrokenPipe, None), (io::ErrorKind::StorageFull, Some(whyso_core::ErrorCode::Storage))]
    {
        let inspected = inspect(file(CLEAN).path(), Kind::Interactions, &options(&[]), &mut Failing(kind));
        assert_eq!(inspected.err().map(|error| error.code), code);
        for format in [Format::Jsonl, Format::Csv, Format::Parquet] {
            let rows = serde_json::from_value(json!([{"a": 1}])).unwrap();
            assert_eq!(write_rows(&[], rows, format, &mut Failing(kind)).err().map(|error| error.code), code);
        }
    }
}

#[test]
fn a_formula_in_full_width_signs_is_not_run_either() {
    assert_eq!(text(&["a"], json!([{"a": "＝1+1"}]), Format::Csv), "a\n'＝1+1\n");
}

/// Notes how many rows had been handed over when the first of them was written.
struct Watching<'a> {
    handed: &'a Cell<usize>,
    at_first: Option<usize>,
    bytes: Vec<u8>,
}

impl io::Write for Watching<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.at_first.get_or_insert(self.handed.get());
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_long_table_is_written_as_it_comes_with_the_columns_and_types_of_all_its_rows() {
    const ROWS: usize = 2_000;
    let row = |at: usize| match at + 1 {
        ROWS => json!({"n": 0.5, "list": [1.5], "late": true}),
        _ => json!({"n": at, "list": (0..100).map(|element| element * at).collect::<Vec<_>>()}),
    };
    for format in [Format::Csv, Format::Parquet] {
        let handed = Cell::new(0);
        let mut out = Watching { handed: &handed, at_first: None, bytes: Vec::new() };
        let count = stream_rows(
            &[],
            &mut |visit| {
                (0..ROWS)
                    .inspect(|&at| handed.set(at + 1))
                    .try_for_each(|at| visit(row(at).as_object().unwrap().clone()))
            },
            format,
            &mut out,
        );
        assert!(count == Ok(ROWS) && out.at_first < Some(ROWS), "{:?}", out.at_first);
        let (rows, _) = read(out.bytes, Kind::Table, &[]);
        assert_eq!((rows.len(), &rows[1500]["n"]), (ROWS, &json!("1500")));
        let list = if format == Format::Csv { "[1.5]" } else { "[\"1.5\"]" };
        assert_eq!(rows[ROWS - 1], json!({"n": "0.5", "list": list, "late": "true"}));
    }
}
