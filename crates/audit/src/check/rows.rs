//! Figures and their conditions as the fields of exported rows.

use serde_json::{Value, json};
use whyso_core::{End, Series, Summary};
use whyso_tables::Row;

/// A figure as columns. With nothing unscored its range is the estimate alone, and an open end is null.
pub fn summary_fields(summary: &Summary) -> impl Iterator<Item = (String, Value)> + use<> {
    let counted = summary.unscored as f64 / (summary.scored + summary.unscored).max(1) as f64;
    let is_known = summary.range.is_some() || summary.unscored == 0;
    let end = |end: End| summary.at(end).estimate.filter(|value| is_known && value.is_finite());
    let fields = [
        ("estimate", json!(summary.estimate)),
        ("low", json!(summary.low)),
        ("high", json!(summary.high)),
        ("baseline", json!(summary.baseline)),
        ("scored", json!(summary.scored)),
        ("unscored", json!(summary.unscored)),
        ("reason", json!(summary.reason)),
        ("not_applicable", json!(summary.not_applicable)),
        ("unscored_share", json!(summary.range.map_or(counted, |range| range.unscored))),
        ("least", json!(end(End::Least))),
        ("most", json!(end(End::Most))),
    ];
    fields.into_iter().map(|(name, value)| (name.into(), value))
}

pub fn with_facets(fields: Value, series: &Series) -> Row {
    let Value::Object(mut row) = fields else { unreachable!("rows are objects") };
    row.extend(series.facets.iter().map(|(name, value)| (name.clone(), value.as_str().into())));
    row
}
