//! Comparisons of changes, made elsewhere: by people, or by an earlier run's judge.

use std::path::Path;

use serde_json::{Map, Value};
use whyso_core::Result;

use crate::{Kind, ReadOptions, Report, cells::whole_number, front::Table, report::quoted};

/// Two changes, and 1 if the first is the harder, 0 if the second is, or ½ for a tie.
pub type Compared<Change> = ([Change; 2], f64);

/// `change` is given a row's number and its (column, new value) pairs, and may say what is wrong with them.
pub fn read_comparisons<Change>(
    path: &Path,
    options: &ReadOptions,
    change: impl Fn(usize, &[(String, String)]) -> Result<Change, String>,
) -> Result<(Vec<Compared<Change>>, Report)> {
    let mut table = Table::open(path, Kind::Comparisons, options)?;
    let (places, mut rows) = (Vec::from_iter(table.roles(options)?.into_iter().flatten()), Vec::new());
    let report = table.read(&mut |cells, _| {
        let side = |at: usize| {
            let row = cells[places[at]];
            let row = whole_number(row).ok_or_else(|| format!("{} is not a row's number", quoted(row)))?;
            change(row, &changes(cells[places[at + 1]])?)
        };
        rows.push(([side(0)?, side(2)?], harder(cells[places[4]])?));
        Ok(())
    })?;
    Ok((rows, report))
}

/// `{"hours": 45, "job": "clerk"}` or `hours=45; job=clerk`.
fn changes(cell: &str) -> Result<Vec<(String, String)>, String> {
    if let Ok(object) = serde_json::from_str::<Map<String, Value>>(cell) {
        let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        return Ok(object.into_iter().map(|(name, value)| (name, text(value))).collect());
    }
    let pair = |part: &str| part.split_once('=').map(|(name, value)| (name.trim().into(), value.trim().into()));
    let pairs: Option<Vec<_>> = cell.trim_end_matches(';').split(';').map(pair).collect();
    pairs.ok_or_else(|| format!("{} is not a list of changes, such as hours=45; job=clerk", quoted(cell)))
}

fn harder(cell: &str) -> Result<f64, String> {
    match cell.to_lowercase().as_str() {
        "a" => Ok(1.0),
        "b" => Ok(0.0),
        "tie" | "equal" => Ok(0.5),
        "" => Err("it has no answer".into()),
        number => (number.replace(',', ".").parse().ok().filter(|share| (0.0..=1.0).contains(share)))
            .ok_or_else(|| format!("{} is not a, b, tie, or a number from 0 to 1", quoted(cell))),
    }
}
