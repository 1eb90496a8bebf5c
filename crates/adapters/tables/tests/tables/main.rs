//! The files in `fixtures` hold made-up rows, written by pyarrow and openpyxl.

mod chat_logs;
mod containers;
mod dialogues;
mod id_maps;
mod interactions;
mod items;
mod judgements;
mod limits;
mod pandas;
mod properties;
mod sheets;
mod text;
mod writing;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use whyso_core::{Error, Result};
use whyso_tables::{Kind, ReadOptions, Report, inspect};

const CLEAN: &str = "userId,movieId,rating,timestamp\n1,0870,4.5,1584180000\n1,870,3,1583321400\n2,12,1.5,1637798400\n";

fn clean_rows() -> Vec<Value> {
    vec![
        json!({"user": "1", "item": "0870", "rating": 4.5, "time": "2020-03-14T10:00:00Z"}),
        json!({"user": "1", "item": "870", "rating": 3.0, "time": "2020-03-04T11:30:00Z"}),
        json!({"user": "2", "item": "12", "rating": 1.5, "time": "2021-11-25T00:00:00Z"}),
    ]
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tables/fixtures").join(name)
}

fn file(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn options(settings: &[&str]) -> ReadOptions {
    let mut options = ReadOptions::default();
    for (key, value) in settings.iter().map(|setting| setting.split_once('=').unwrap()) {
        options.set(key, value).unwrap();
    }
    options
}

fn read_path(path: &Path, kind: Kind, settings: &[&str]) -> Result<(Vec<Value>, Report)> {
    let mut out = Vec::new();
    let report = inspect(path, kind, &options(settings), &mut out)?;
    assert_eq!(report.rows, report.accepted + report.rejected);
    Ok((String::from_utf8(out).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect(), report))
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>, kind: Kind, settings: &[&str]) -> (Vec<Value>, Report) {
    read_path(file(bytes).path(), kind, settings).unwrap()
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>, kind: Kind, settings: &[&str]) -> Error {
    read_path(file(bytes).path(), kind, settings).unwrap_err()
}

/// Reads a case of the shared folder, if that is there, and expects the rows that the case gives.
#[track_caller]
fn assert_case_holds(name: &str, kind: Kind) {
    let Some(folder) = whyso_testing::shared(&format!("cases/{name}")) else { return };
    let case: Value = serde_json::from_slice(&std::fs::read(folder.join("case.json")).unwrap()).unwrap();
    let (rows, _) = read_path(&folder.join(case["file"].as_str().unwrap()), kind, &[]).unwrap();
    let cell = |value: &Value| value.as_f64().map_or(value.clone(), Value::from);
    let fields = case["fields"].as_array().unwrap();
    let own: Vec<Vec<Value>> =
        rows.iter().map(|row| fields.iter().map(|field| cell(&row[field.as_str().unwrap()])).collect()).collect();
    let right = case["rows"].as_array().unwrap().iter().map(|row| row.as_array().unwrap().iter().map(cell).collect());
    assert_eq!(own, right.collect::<Vec<Vec<Value>>>());
}

fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

fn rejected_lines(report: &Report) -> Vec<usize> {
    report.rejections.iter().map(|rejection| rejection.line).collect()
}

#[track_caller]
fn assert_noted(report: &Report, words: &str) {
    assert!(report.notes.iter().any(|note| note.contains(words)), "no {words:?} in {:?}", report.notes);
}

#[track_caller]
fn assert_says(error: &Error, words: &[&str]) {
    assert!(words.iter().all(|word| error.to_string().contains(word)), "not all of {words:?} in: {error}");
}
