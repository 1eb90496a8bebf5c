//! A metric over a project's runs, or over the time of one run's log.

use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_audit::{Results, RunView, Session, axis, runs};
use whyso_core::{
    End, Error, Finding, Metric, Result, Series, Summary,
    words::{count, day, estimate, suggest, unscored},
};
use whyso_project::Store;
use whyso_report::{Block, CaseFilter, CaseQuery, Line, Lines, ListRow, Page, Point, Section, lines_over};

use crate::periods::{Period, periods};

/// The latest runs are drawn.
const MOST_RUNS: usize = 26;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Over {
    Runs,
    Time,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Trend {
    /// What can be drawn, and what is.
    pub metrics: Vec<Metric>,
    pub metric: String,
    pub overs: Vec<Over>,
    pub over: Over,
    /// For each mark, the other run that it stands for.
    pub runs: Vec<Option<u32>>,
    /// A chart, and its values as a table.
    pub page: Page,
}

/// One place along the chart.
struct Step {
    label: String,
    /// More than the axis has room for.
    detail: String,
    findings: Vec<Finding>,
    /// What picks its cases, if they are of the shown run.
    filters: Vec<CaseFilter>,
    other_run: Option<u32>,
}

/// By default it draws the most telling metric, over runs if there are several. Not found if there is one run,
/// and no time.
pub fn trend(
    session: &Session,
    project: &Path,
    check: &str,
    metric: Option<&str>,
    over: Option<Over>,
) -> Result<Trend> {
    let (store, results) = session.results(project, check)?;
    let comparing = results.check.comparing(&results.plan)?;
    let is_measured = |metric: &Metric| {
        results
            .observations
            .series
            .iter()
            .any(|(own, _)| own.metric == metric.name && results.finding(own).is_some() && own.group.is_none())
    };
    let mut metrics: Vec<Metric> = results.kind.summed().copied().filter(is_measured).collect();
    let telling: Vec<&str> =
        comparing.gated.iter().map(|(name, _)| *name).chain(results.kind.compared.iter().copied()).collect();
    let of_systems = |name: &str| {
        results.findings.iter().any(|one| one.series.metric == name && comparing.systems.contains(&one.series.subject))
    };
    metrics.sort_by_key(|own| {
        (!of_systems(own.name), telling.iter().position(|name| *name == own.name).unwrap_or(usize::MAX))
    });
    let chosen = *metrics.iter().find(|own| metric.is_none_or(|name| name == own.name)).ok_or_else(|| {
        let (name, known) = (metric.unwrap_or_default(), Vec::from_iter(metrics.iter().map(|own| own.name)));
        Error::usage(format!("The {check} check of this run has no metric \"{name}\"."), suggest(name, &known))
    })?;

    let (runs, times) = (drawn_runs(&store, check)?, Vec::from_iter(results.times.iter().flatten().copied()));
    let periods = periods(&times);
    let overs = [(runs.len() > 1).then_some(Over::Runs), periods.as_ref().map(|_| Over::Time)];
    let overs: Vec<Over> = overs.into_iter().flatten().collect();
    let over = *overs.iter().find(|&&own| over.is_none_or(|over| over == own)).ok_or_else(|| match over {
        Some(Over::Time) => Error::not_found(
            format!("The cases of the {check} check have no times that span more than a day."),
            "Only a log of recommendations is charted over time, by its `time` column. For others, audit each period as a run.",
        ),
        _ => Error::not_found(
            format!("The project does not have two finished runs of the {check} check with different results."),
            "Run the plan again on other files, or give a log of recommendations a `time` column.",
        ),
    })?;
    let mut caption = format!("{} Bands are 95% intervals, stretched by whatever is unscored.", chosen.meaning);
    let (x_label, steps) = match periods.filter(|_| over == Over::Time) {
        Some((name, periods)) => {
            if times.len() < results.cases.len() {
                caption +=
                    &format!(" {} cases have no time, and are left out.", count(results.cases.len() - times.len()));
            }
            (name, over_time(&results, &comparing.systems, &chosen, periods))
        }
        None => ("Run", over_runs(&store, &results, &runs, &chosen)?),
    };
    let (blocks, runs) = draw(&results, &chosen, (x_label, &steps), caption)?;
    let title = format!("{} over {}", chosen.label, if over == Over::Time { "time" } else { "runs" });
    let page = Page {
        title: results.kind.title.into(),
        lead: chosen.meaning.into(),
        sections: vec![Section::new(title, "", blocks)],
    };
    Ok(Trend { metric: chosen.name.into(), metrics, overs, over, runs, page })
}

/// Those that finished the check, each with its fingerprint. Of neighbours that share it, the last stands for all.
fn drawn_runs(store: &Store, check: &str) -> Result<Vec<(RunView, String)>> {
    let mut drawn: Vec<(RunView, String)> = Vec::new();
    for view in runs::list(store)? {
        if let Some(part) = store.numbered_run(view.number)?.part(check).ok().filter(|part| part.finished) {
            drawn.pop_if(|(_, fingerprint)| *fingerprint == part.fingerprint);
            drawn.push((view, part.fingerprint.clone()));
        }
    }
    Ok(drawn.split_off(drawn.len().saturating_sub(MOST_RUNS)))
}

/// A finding for each audited system under its first conditions, or for each subject if no system has one.
fn lines_among(mut findings: Vec<Finding>, systems: &[String], metric: &Metric) -> Vec<Finding> {
    findings.retain(|one| one.series.metric == metric.name && one.series.group.is_none());
    let has_systems = findings.iter().any(|one| systems.contains(&one.series.subject));
    let mut seen = std::collections::HashSet::new();
    findings.retain(|one| {
        (!has_systems || systems.contains(&one.series.subject)) && seen.insert(one.series.subject.clone())
    });
    findings
}

fn over_runs(store: &Store, results: &Results, runs: &[(RunView, String)], metric: &Metric) -> Result<Vec<Step>> {
    let step = |(view, fingerprint): &(RunView, String)| {
        let run = store.numbered_run(view.number)?;
        let findings = store.findings(run.part(results.kind.name)?)?.unwrap_or_default();
        Ok(Step {
            label: view.number.to_string(),
            detail: format!("run {} of {}", view.number, day(&view.started)),
            findings: lines_among(findings, &results.check.comparing(&run.plan)?.systems, metric),
            filters: Vec::new(),
            other_run: (*fingerprint != results.part.fingerprint).then_some(view.number),
        })
    };
    runs.iter().map(step).collect()
}

fn over_time(results: &Results, systems: &[String], metric: &Metric, periods: Vec<Period>) -> Vec<Step> {
    let whole = lines_among(results.findings.clone(), systems, metric);
    // A metric's bounds are series of their own, whose names begin with its name.
    let is_needed = |series: &Series| {
        series.metric.starts_with(metric.name) && whole.iter().any(|one| one.series == series.of(metric.name))
    };
    let step = |Period { label, start, end }: Period| {
        let is_within = |time: &Option<i64>| time.is_some_and(|time| (start..end).contains(&time));
        let cases: Vec<u32> =
            (0..).zip(&results.times).filter(|(_, time)| is_within(time)).map(|(case, _)| case).collect();
        let findings = lines_among(results.sum_up(&cases, is_needed, |_, _| None), systems, metric);
        let filters = vec![CaseFilter::Shown { from: start as f64, to: (end - 1) as f64 }];
        Step { detail: label.clone(), label, findings, filters, other_run: None }
    };
    periods.into_iter().map(step).collect()
}

fn draw(
    results: &Results,
    metric: &Metric,
    (x_label, steps): (&str, &[Step]),
    caption: String,
) -> Result<(Vec<Block>, Vec<Option<u32>>)> {
    let mut all: Vec<&Series> = Vec::new();
    for Finding { series, .. } in steps.iter().rev().flat_map(|step| &step.findings) {
        all.extend((!all.contains(&series)).then_some(series));
    }
    let (mut lines, mut links, mut runs, mut rows) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for &series in &all {
        // Another judge, say, starts another line.
        let label = match all.iter().filter(|other| other.subject == series.subject).count() {
            1 => series.subject.clone(),
            _ => Vec::from_iter(series.facets.values().map(String::as_str)).join(" · "),
        };
        let mut points = Vec::new();
        for (at, step) in steps.iter().enumerate() {
            let found = step.findings.iter().find(|one| one.series == *series).map(|one| &one.summary);
            let summary = found.cloned().unwrap_or_default();
            let (value, open) = (estimate(&summary, metric.unit), unscored(&summary, metric.unit));
            let more = open.as_ref().map(|words| format!(" {words}.")).unwrap_or_default();
            let tooltip = format!("{label}, {}: {value}, from {} cases.{more}", step.detail, count(summary.scored));
            let (low, high) = band(&summary);
            points.push(Point { x: at as f64, y: summary.estimate.unwrap_or(f64::NAN), low, high, tooltip });
            let cases = || CaseQuery { filters: step.filters.clone(), ..results.cases_of(series) };
            links.push(step.other_run.is_none().then(cases));
            runs.push(step.other_run);
            let cells = [label.clone(), step.label.clone(), value, count(summary.scored), open.unwrap_or_default()];
            rows.extend(found.map(|_| ListRow::of(cells)));
        }
        lines.push(Line { label, points });
    }
    let title = match &lines[..] {
        [only] => format!("{}: {}", metric.label, only.label),
        _ => metric.label.into(),
    };
    let chart = Lines { series: lines, y_axis: axis(metric.unit), x_label: x_label.into(), ..Lines::default() };
    let chart = lines_over(&chart, &Vec::from_iter(steps.iter().map(|step| step.label.clone())))?;
    let table = Block::list(&["System", x_label, metric.label, "Scored", "Unscored"], rows);
    Ok((vec![Block::Chart { title, caption, chart, links }, table], runs))
}

/// The interval, taking in whatever the unscored could come to.
fn band(summary: &Summary) -> (Option<f64>, Option<f64>) {
    let finite = |end: Option<f64>| end.filter(|end| end.is_finite());
    (finite(summary.at(End::Least).low).or(summary.low), finite(summary.at(End::Most).high).or(summary.high))
}
