//! What the plan form needs: the choices, and a table's columns.

use whyso_core::{Choice, Field, Result};
use whyso_project::rejections;
use whyso_recourse::{CostModel, Search};

use crate::{
    applicants::open_table,
    plan::RecoursePlan,
    presets::{self, PRESETS},
    requests::{RecourseChoices, TableColumn, TableView},
};

const MOST_LEVELS: usize = 100;

pub(crate) fn choices() -> RecourseChoices {
    RecourseChoices {
        blank: RecoursePlan::default(),
        presets: PRESETS.map(|preset| Choice::new(preset.name, preset.description)).into(),
        costs: CostModel::ALL.map(|cost| Choice::new(cost.name(), cost.description())).into(),
        searches: Search::ALL.map(|search| Choice::new(search.name(), search.description())).into(),
    }
}

pub(crate) fn table_view(plan: &RecoursePlan) -> Result<TableView> {
    let (table, _, report, mut filled) = open_table(plan)?;
    // With these, `filled` means the same without its preset.
    let preset = presets::of(plan);
    filled.read.missing = filled.read.missing.or(preset.read.missing);
    if filled.columns.is_empty() {
        filled.columns = preset.columns;
    }
    let column = |(at, field): (usize, &Field)| {
        let known = || table.rows.iter().map(move |row| row[at]).filter(|&value| !field.is_missing(value));
        TableColumn {
            name: field.name.clone(),
            levels: field.levels.iter().take(MOST_LEVELS).cloned().collect(),
            range: known().reduce(f64::min).zip(known().reduce(f64::max)).filter(|_| !field.is_category()),
            missing: table.rows.len() - known().count(),
        }
    };
    let mut notes = report.notes.clone();
    notes.extend(rejections(&plan.table, "table", &report));
    Ok(TableView {
        rows: table.rows.len(),
        columns: table.fields.iter().enumerate().map(column).collect(),
        notes,
        filled,
    })
}
