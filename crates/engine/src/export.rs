//! The tables of a project's latest run. Rows come in a fixed order and hold no times of running.

use std::{io::Write, path::Path};

use serde_json::{Map, Value, json};
use whyso_core::{Error, ErrorCode, Finding, Result, Series};
use whyso_tables::{Format, write_rows};

use crate::{
    checks::{self, KINDS, Table},
    paths,
    plan::suggest,
    store::{Run, Store},
    views::{Context, Results},
    words::count,
};

type Row = Map<String, Value>;

const FINDINGS: Table = Table {
    name: "findings",
    fields: &["check", "subject", "metric", "estimate", "low", "high", "baseline", "scored", "unscored", "group"],
};
const OBSERVATIONS: Table =
    Table { name: "observations", fields: &["check", "case", "subject", "metric", "value", "reason"] };

const CALLS: Table = Table { name: "calls", fields: &["key", "server", "host", "request", "reply"] };

/// JSON Lines are written this many rows at a time, so that a large table is never held whole.
const CHUNK: usize = 4096;

pub struct Exported {
    pub rows: usize,
    /// Says so if the run is unfinished.
    pub warnings: Vec<String>,
}

/// The tables that a run has rows for.
pub(crate) fn tables(run: &Run) -> Vec<String> {
    let own = KINDS.iter().filter(|kind| run.part(kind.name).is_ok()).flat_map(|kind| kind.tables);
    let calls = (!run.plan.llm.is_empty() || run.plan.narrator.values().any(|narrator| narrator.url.is_some()))
        .then_some(&CALLS);
    [&FINDINGS, &OBSERVATIONS].into_iter().chain(own).chain(calls).map(|table| table.name.into()).collect()
}

/// Writes a table to `path`, whole or not at all.
pub fn export_to_file(project: &Path, table: &str, format: Format, path: &Path) -> Result<Exported> {
    if Store::open(project)?.depends_on(path)? {
        return Err(Error::new(
            ErrorCode::Usage,
            format!("{} is part of the project, or one of its inputs.", path.display()),
            "Choose another file.",
        ));
    }
    paths::write_whole(path, |out| export(project, table, format, out))
}

pub fn export(project: &Path, name: &str, format: Format, out: &mut dyn Write) -> Result<Exported> {
    let all: Vec<&Table> =
        [&FINDINGS, &OBSERVATIONS, &CALLS].into_iter().chain(KINDS.iter().flat_map(|kind| kind.tables)).collect();
    let table = all.iter().find(|table| table.name == name).ok_or_else(|| {
        let names: Vec<&str> = all.iter().map(|table| table.name).collect();
        Error::new(ErrorCode::Usage, format!("There is no table called \"{name}\"."), suggest(name, &names))
    })?;
    let store = Store::open(project)?.snapshot()?;
    let run = store.run()?;
    let (mut held, mut rows) = (Vec::new(), 0);
    each_row(&store, &run, name, &mut |row| {
        held.push(row);
        rows += 1;
        if format == Format::Jsonl && held.len() == CHUNK {
            write_rows(table.fields, std::mem::take(&mut held), format, out)?;
        }
        Ok(())
    })?;
    write_rows(table.fields, held, format, out)?;
    let unfinished = run.parts.iter().filter(|part| !part.finished);
    let warnings = unfinished.map(|part| {
        format!(
            "The {} check is not finished: this holds {} of its {} cases.",
            part.check,
            count(part.done),
            count(part.total)
        )
    });
    Ok(Exported { rows, warnings: warnings.collect() })
}

fn each_row(store: &Store, run: &Run, table: &str, visit: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
    if table == CALLS.name {
        for key in store.call_keys()? {
            if let Value::Object(row) = json!(store.call(&key)?) {
                visit(row)?;
            }
        }
    }
    for part in &run.parts {
        let check = checks::kind(&part.check)?.name;
        if table == FINDINGS.name {
            let findings = match store.findings(part)? {
                Some(findings) => findings,
                None => Results::load(store, run, part)?.findings,
            };
            let judges = Context::load(store, part)?.judges;
            for Finding { series, summary } in findings {
                let mut fields = json!({
                    "check": check, "subject": series.subject, "metric": series.metric,
                    "estimate": summary.estimate, "low": summary.low, "high": summary.high, "baseline": summary.baseline,
                    "scored": summary.scored, "unscored": summary.unscored, "group": series.group, "reason": summary.reason,
                });
                if let Some(standing) = series.facet("judge").and_then(|judge| judges.get(judge)) {
                    let agreement = standing.behind(&series).map(|calibration| &calibration.agreement);
                    fields["judge_accuracy"] = json!(agreement.and_then(|agreement| agreement.accuracy.estimate));
                    fields["judge_kappa"] = json!(agreement.and_then(|agreement| agreement.kappa.estimate));
                }
                visit(with_facets(fields, &series))?;
            }
        } else if table == OBSERVATIONS.name {
            store.each_case(part, |case, observations| {
                observations.into_iter().try_for_each(|(series, value)| {
                    let fields = json!({
                        "check": check, "case": case.name, "subject": series.subject, "metric": series.metric,
                        "value": value.value(), "reason": value.reason(), "group": series.group,
                    });
                    visit(with_facets(fields, series))
                })
            })?;
        } else {
            store.each_record(part, table, |_, row| visit(row))?;
        }
    }
    Ok(())
}

fn with_facets(fields: Value, series: &Series) -> Row {
    let Value::Object(mut row) = fields else { unreachable!("rows are objects") };
    row.extend(series.facets.iter().map(|(name, value)| (name.clone(), value.as_str().into())));
    row
}
