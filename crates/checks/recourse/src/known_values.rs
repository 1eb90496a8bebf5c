//! Keeps a plan's features to the values that the model knows.

use std::collections::BTreeMap;

use whyso_core::{Error, Result, Table};
use whyso_recourse::{Constraints, Direction};

/// `known` has the values of each column that the model takes as a category.
pub(crate) fn kept_to(
    features: &BTreeMap<String, Constraints>,
    table: &Table,
    known: &BTreeMap<usize, Vec<f64>>,
) -> Result<BTreeMap<String, Constraints>> {
    let mut features = features.clone();
    for (name, constraints) in &mut features {
        if let Some((&column, known)) = table.column(name).and_then(|at| known.get_key_value(&at)) {
            keep_to(constraints, table, column, known)?;
        }
    }
    Ok(features)
}

/// Lists the `known` values that a feature's own limits allow. Between two codes there is nothing to step to.
fn keep_to(constraints: &mut Constraints, table: &Table, column: usize, known: &[f64]) -> Result<()> {
    let field = &table.fields[column];
    let is_stranger =
        |text: &&String| field.parse(text).is_some_and(|value| !known.contains(&value) && !field.is_missing(value));
    if let Some(text) = constraints.values.iter().find(is_stranger) {
        let message = format!("\"{}\" may move to \"{text}\", which the model's encoder never saw.", field.name);
        return Err(Error::bad_plan(message, "Take it out of its `values`."));
    }
    // An order among words is for the plan to give.
    if !constraints.values.is_empty() || (field.is_category() && constraints.direction != Direction::Any) {
        return Ok(());
    }
    let mut limits = f64::NEG_INFINITY..=f64::INFINITY;
    if !field.is_category() {
        let own = || table.rows.iter().map(|row| row[column]).filter(|&value| !field.is_missing(value));
        let min = constraints.min.take().unwrap_or_else(|| own().fold(f64::INFINITY, f64::min));
        limits = min..=constraints.max.take().unwrap_or_else(|| own().fold(f64::NEG_INFINITY, f64::max));
        constraints.step = None;
    }
    constraints.values = known.iter().filter(|&value| limits.contains(value)).map(|&value| field.text(value)).collect();
    if constraints.values.is_empty() {
        let message =
            format!("The model takes \"{}\" as a category, and knows no value that it may move to.", field.name);
        return Err(Error::bad_plan(message, "Widen its `min` and `max`, or take it out of `features`."));
    }
    Ok(())
}
