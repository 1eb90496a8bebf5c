//! `whyso export` and `whyso inspect`. They stream rows, and so call the engine directly.

use std::{
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
};

use clap::ValueEnum;
use whyso_core::{Error, Result, words::count};
use whyso_engine::{Engine, Request};
use whyso_models::DataSummary;
use whyso_project::Plan;
use whyso_tables::{ReadOptions, Report};

use crate::{
    commands::arguments::{Format, Kind},
    terminal::tell,
};

/// Runs `write` on standard output. A reader that stops early, such as `head`, is no error.
fn to_standard_output<T>(write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let value = write(&mut out)?;
    match out.flush() {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::writing(Path::new("Standard output"), &cause))
        }
        _ => Ok(value),
    }
}

pub fn format_of(format: Option<Format>, output: Option<&Path>) -> whyso_tables::Format {
    let by_extension = || Format::from_str(output?.extension()?.to_str()?, true).ok();
    match format.or_else(by_extension) {
        None | Some(Format::Jsonl) => whyso_tables::Format::Jsonl,
        Some(Format::Csv) => whyso_tables::Format::Csv,
        Some(Format::Parquet) => whyso_tables::Format::Parquet,
    }
}

pub fn export(
    project: &Path,
    run: Option<u32>,
    table: &str,
    format: Option<Format>,
    output: Option<&Path>,
) -> Result<()> {
    let to_file = |format, path: &Path| whyso_audit::export_to_file(project, run, table, format, path);
    write_table(format, output, to_file, |format, out| whyso_audit::export(project, run, table, format, out))
}

/// Settles the format, and writes to the file if there is one, or else to standard output.
pub fn write_table(
    format: Option<Format>,
    output: Option<&Path>,
    to_file: impl FnOnce(whyso_tables::Format, &Path) -> Result<whyso_audit::Exported>,
    to_stream: impl FnOnce(whyso_tables::Format, &mut dyn Write) -> Result<whyso_audit::Exported>,
) -> Result<()> {
    let format = format_of(format, output);
    let exported = match output {
        Some(path) => to_file(format, path)?,
        None if format == whyso_tables::Format::Parquet && io::stdout().is_terminal() => {
            return Err(Error::usage("Parquet is not text, and would garble the terminal.", "Add -o FILE."));
        }
        None => to_standard_output(|out| to_stream(format, out))?,
    };
    exported.warnings.iter().for_each(|warning| tell(warning));
    output.iter().for_each(|path| tell(&format!("Wrote {} rows to {}.", count(exported.rows), path.display())));
    Ok(())
}

pub async fn inspect(
    engine: &Engine,
    file: &Path,
    kind: Kind,
    settings: &[String],
    plan: Option<PathBuf>,
) -> Result<()> {
    let kind = match kind {
        Kind::Interactions => whyso_tables::Kind::Interactions,
        Kind::Items => whyso_tables::Kind::Items,
        Kind::Explanations => whyso_tables::Kind::Explanations,
        Kind::Labels => whyso_tables::Kind::Labels,
        Kind::Comparisons => whyso_tables::Kind::Comparisons,
        Kind::Table => whyso_tables::Kind::Table,
        Kind::Dialogues => whyso_tables::Kind::Dialogues,
    };
    let mut plan: Option<Plan> = match plan {
        Some(path) => Some(engine.ask(Request::ReadPlan { path }).await?),
        None => None,
    };
    let mut own = ReadOptions::default();
    let options = plan.as_mut().and_then(|plan| plan.put_file(kind, file)).unwrap_or(&mut own);
    settle(options, settings)?;
    tell_report(&to_standard_output(|out| whyso_tables::inspect(file, kind, options, out))?);
    if let Some(plan) = plan {
        let summary: DataSummary = engine.ask(Request::SummariseData { plan }).await?;
        summary.notes.iter().chain(&summary.warnings).for_each(|note| tell(note));
    }
    Ok(())
}

/// Applies each `--set KEY=VALUE`.
pub fn settle(options: &mut ReadOptions, settings: &[String]) -> Result<()> {
    settings.iter().try_for_each(|setting| {
        let malformed = || Error::usage(format!("--set {setting} has no value."), "Write it as --set KEY=VALUE.");
        let (key, value) = setting.split_once('=').ok_or_else(malformed)?;
        options.set(key, value)
    })
}

fn tell_report(report: &Report) {
    tell(&format!("{}.", report.format.trim_end_matches('.')));
    let roles: Vec<String> = report
        .columns
        .iter()
        .filter_map(|column| Some(format!("{} as {}", column.name, column.role.as_ref()?)))
        .collect();
    if !roles.is_empty() {
        tell(&format!("Columns: {}.", roles.join(", ")));
    }
    tell(&format!(
        "{} rows: {} accepted, {} rejected.",
        count(report.rows),
        count(report.accepted),
        count(report.rejected)
    ));
    report.notes.iter().for_each(|note| tell(note));
    for rejection in &report.rejections {
        tell(&format!("Rejected line {}: {}", rejection.line, rejection.reason));
    }
    if report.rejected > report.rejections.len() {
        tell(&format!("And {} more.", count(report.rejected - report.rejections.len())));
    }
}
