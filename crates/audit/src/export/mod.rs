//! The tables of one run of a project. Rows come in a fixed order and hold no times of running.

mod record;

use std::{io::Write, path::Path};

use serde_json::{Value, json};
use whyso_core::{
    Error, Finding, Result,
    words::{count, suggest},
};
use whyso_project::{Guard, Run, Store};
use whyso_tables::{Format, Row, stream_rows, write_rows};

use crate::check::{
    Check, Context, Results, Table, check_named, checks, groups, stored_warnings, summary_fields, with_facets,
};

const FINDINGS: Table = Table {
    name: "findings",
    fields: "check subject metric estimate low high baseline scored unscored group reason not_applicable unscored_share least most",
};
const OBSERVATIONS: Table =
    Table { name: "observations", fields: "check case subject metric value reason group applies" };

const CALLS: Table = Table {
    name: "calls",
    fields: "key server host repeat request status reply model prompt_tokens reply_tokens text reason log_probs",
};

pub struct Exported {
    pub rows: usize,
    /// Says so if the run is unfinished.
    pub warnings: Vec<String>,
}

/// The tables that a run has rows for.
pub fn table_names(run: &Run) -> Vec<String> {
    let own = checks().map(Check::kind).filter(|kind| run.part(kind.name).is_ok()).flat_map(|kind| kind.tables);
    let asks_responders = run.plan.responder.values().any(|responder| responder.url.is_some());
    let calls = (!run.plan.llm.is_empty()
        || asks_responders
        || run.plan.narrator.values().any(|narrator| narrator.url.is_some()))
    .then_some(&CALLS);
    [&FINDINGS, &OBSERVATIONS]
        .into_iter()
        .chain(own)
        .chain(calls)
        .chain(record::TABLES)
        .map(|table| table.name.into())
        .collect()
}

/// Writes a table of the numbered run, or else of the latest, to `path`, whole or not at all.
pub fn export_to_file(project: &Path, run: Option<u32>, table: &str, format: Format, path: &Path) -> Result<Exported> {
    export_shown(Store::open(project)?.showing(run)?, table, format, path)
}

pub fn export_shown(store: Store, table: &str, format: Format, path: &Path) -> Result<Exported> {
    Guard::of(&store)?.write(path, |out| stream(store, table, format, out))
}

pub fn export(project: &Path, run: Option<u32>, name: &str, format: Format, out: &mut dyn Write) -> Result<Exported> {
    stream(Store::open(project)?.showing(run)?, name, format, out)
}

fn stream(store: Store, name: &str, format: Format, out: &mut dyn Write) -> Result<Exported> {
    let all: Vec<&Table> = [&FINDINGS, &OBSERVATIONS, &CALLS]
        .into_iter()
        .chain(checks().flat_map(|check| check.kind().tables))
        .chain(record::TABLES)
        .collect();
    let table = all.iter().find(|table| table.name == name).ok_or_else(|| {
        let names: Vec<&str> = all.iter().map(|table| table.name).collect();
        Error::usage(format!("There is no table called \"{name}\"."), suggest(name, &names))
    })?;
    let (store, fields): (_, Vec<&str>) = (store.snapshot()?, table.fields.split(' ').collect());
    store.require_record()?;
    if let Some(rows) = record::rows(&store, name)? {
        let exported = Exported { rows: rows.len(), warnings: Vec::new() };
        return write_rows(&fields, rows, format, out).map(|()| exported);
    }
    let run = store.run()?;
    let rows = stream_rows(&fields, &mut |visit| each_row(&store, &run, name, visit), format, out)?;
    let unfinished = run.parts.iter().filter(|part| !part.finished);
    let warnings = unfinished.map(|part| {
        format!(
            "The {} check is not finished: this holds {} of its {} cases.",
            part.check,
            count(part.done),
            count(part.total)
        )
    });
    let mut warnings: Vec<String> = warnings.collect();
    for part in run.parts.iter().filter(|_| name == FINDINGS.name) {
        let doubts = stored_warnings(&store, part)?.into_iter().map(|text| format!("Warning. {text}"));
        warnings.extend(doubts.filter(|text| !warnings.contains(text)).collect::<Vec<_>>());
    }
    Ok(Exported { rows, warnings })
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
        let check = &part.check;
        if table == FINDINGS.name {
            let has_groups = !groups::stored(store, run, part)?.is_empty();
            let (findings, results) = match store.findings(part)?.filter(|_| !has_groups) {
                Some(findings) => (findings, None),
                None => Results::load(store, run, part).map(|all| (all.exported_findings(), Some(all)))?,
            };
            let context = Context::load(store, part)?;
            for Finding { series, summary } in &findings {
                let mut fields = json!({ "check": check, "subject": series.subject, "metric": series.metric, "group": series.group });
                summary_fields(summary).for_each(|(name, value)| fields[name] = value);
                if let Some(gap) = results.as_ref().and_then(|results| results.gap(series)) {
                    for (name, value) in [("gap", gap.estimate), ("gap_low", gap.low), ("gap_high", gap.high)] {
                        fields[name] = json!(value);
                    }
                }
                for (name, value) in check_named(check)?.finding_fields(series, &findings, &context) {
                    fields[name] = json!(value);
                }
                visit(with_facets(fields, series))?;
            }
        } else if table == OBSERVATIONS.name {
            store.each_case(part, |case, observations| {
                // A metric such as `accuracy.low` is no case's own, but carries part of a finding.
                let mut own = observations.into_iter().filter(|(series, _)| !series.metric.contains('.'));
                own.try_for_each(|(series, value)| {
                    let fields = json!({
                        "check": check, "case": case.name, "subject": series.subject, "metric": series.metric,
                        "value": value.value(), "reason": value.reason(), "group": series.group,
                        "applies": value.applies(),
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
