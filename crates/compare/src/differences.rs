//! Differences in many figures at once, with intervals that all hold together.

use whyso_audit::{Results, axis, interval_row, summary_seed, too_few};
use whyso_core::{
    Better, Extreme, Metric, Range, Result, Sample, Seed, Series, Summary, Unit, Verdict,
    words::{self, capital, count},
};
use whyso_report::{Axis, Badge, Block, Figure, IntervalRow, Intervals, Section, TableRow, Width, intervals};
use whyso_stats::{Sampling, Spread, corrected, difference, gap};

/// A table holds this many metrics at most, to fit the window.
const WIDEST: usize = 4;

/// One subject's mean difference in one metric.
pub struct Difference {
    label: String,
    metric: Metric,
    figure: Figure,
    spread: Spread,
}

impl Difference {
    /// Case by case, where both are scored.
    pub fn paired(
        results: &Results,
        label: String,
        metric: &Metric,
        (series, own): (&Series, &Sample),
        (theirs, other): (Option<&Summary>, &Sample),
    ) -> Self {
        let sampling =
            Sampling::of(&results.observations, summary_seed(Seed::new(results.plan.seed), results.kind.name));
        let sample = difference(own, other);
        let values: Vec<f64> = sample.iter().filter_map(|(_, value)| value.value().copied()).collect();
        // Each side's own finding knows what its unscored cases could come to.
        let range = results.finding(series).zip(theirs).and_then(|(own, theirs)| gap(own, theirs).range);
        let figure = Figure { summary: Summary { range, ..sampling.mean(&sample) }, cases: results.cases_of(series) };
        Self { label, metric: Metric { baseline: None, ..*metric }, figure, spread: Spread::of(&values, Unit::Score) }
    }

    /// Between two findings that come from different cases.
    pub fn apart(results: &Results, label: String, metric: &Metric, series: &Series, theirs: &Summary) -> Self {
        let own = results.finding(series).cloned().unwrap_or_default();
        let summary = Summary { scored: own.scored.min(theirs.scored), ..gap(&own, theirs) };
        let figure = Figure { summary, cases: results.cases_of(series) };
        Self { label, metric: Metric { baseline: None, ..*metric }, figure, spread: Spread::Varied }
    }

    pub fn is_scored(&self) -> bool {
        self.figure.summary.scored > 0
    }

    /// Whether it is higher, if its interval leaves out zero.
    fn direction(&self) -> Option<bool> {
        let summary = Some(&self.figure.summary).filter(|summary| too_few(summary).is_none())?;
        (summary.low? > 0.0 || summary.high? < 0.0).then_some(summary.low? > 0.0)
    }

    /// Whether it would lie on that side of zero whatever is unscored.
    fn holds(&self, higher: bool) -> bool {
        if higher { self.figure.summary.is_above(0.0) } else { self.figure.summary.is_below(0.0) }
    }
}

/// All the differences of one page, metric by metric.
pub struct Differences(Vec<Difference>);

impl Differences {
    /// Widens each interval, so that all hold together.
    pub fn corrected(mut all: Vec<Difference>) -> Self {
        let comparisons = all.iter().filter(|one| one.is_scored()).count();
        for Difference { figure: Figure { summary, .. }, metric, spread, .. } in &mut all {
            *summary = corrected(summary, *spread, comparisons);
            // Two shares can't differ by more than the whole.
            if matches!(metric.unit, Unit::Rate | Unit::Share) && summary.estimate.is_some_and(|gap| gap.abs() <= 1.0) {
                (summary.low, summary.high) =
                    (summary.low.map(|low| low.max(-1.0)), summary.high.map(|high| high.min(1.0)));
            }
            // Pairing narrows the interval at the range's ends as it does around the estimate.
            let Summary { estimate: centre, low, high, .. } = *summary;
            let around = |Extreme { estimate, .. }: Extreme| {
                let moved = |end: Option<f64>| Some(end? - centre? + estimate);
                Extreme { estimate, low: moved(low), high: moved(high) }
            };
            summary.range =
                summary.range.map(|own| Range { least: own.least.map(around), most: own.most.map(around), ..own });
        }
        Self(all)
    }

    /// A table for each few metrics that have the same subjects, then perhaps a chart for each.
    pub fn section(&self, title: &str, heading: &str, reference: &str, with_charts: bool) -> Result<Section> {
        let columns: Vec<&[Difference]> = self.0.chunk_by(|a, b| a.metric == b.metric).collect();
        let alike =
            |a: &&[Difference], b: &&[Difference]| a.iter().map(|one| &one.label).eq(b.iter().map(|one| &one.label));
        let tables = columns.chunk_by(alike).flat_map(|columns| columns.chunks(WIDEST));
        let mut blocks: Vec<Block> = tables.map(|columns| table(heading, columns)).collect();
        for column in columns.iter().filter(|_| with_charts) {
            blocks.push(chart(column, reference)?);
        }
        let lead = format!(
            "An interval that leaves out zero shows a difference. Each is widened so that all {} hold together 95% of the time.",
            count(self.0.iter().filter(|one| one.is_scored()).count())
        );
        Ok(Section::new(title, lead, blocks))
    }
}

fn table(heading: &str, columns: &[&[Difference]]) -> Block {
    let rows = (0..columns[0].len()).map(|at| {
        let row: Vec<&Difference> = columns.iter().map(|column| &column[at]).collect();
        TableRow {
            labels: vec![row[0].label.clone()],
            figures: row.iter().map(|one| Some(one.figure.clone())).collect(),
            badge: badge(&row),
        }
    });
    Block::Table {
        headers: vec![heading.into()],
        metrics: columns.iter().map(|column| column[0].metric).collect(),
        rows: rows.collect(),
    }
}

/// Speaks of every metric in the row.
fn badge(row: &[&Difference]) -> Option<Badge> {
    let is_good = |one: &Difference, higher: bool| {
        (one.metric.better != Better::Neither).then_some(higher == (one.metric.better == Better::Higher))
    };
    // Nobody comes out better by leaving their bad cases unscored.
    let is_open = |one: &Difference, higher: bool| is_good(one, higher) == Some(true) && !one.holds(higher);
    let named = |word: &str, wanted: (Option<bool>, bool)| {
        let is_named =
            |one: &&&Difference| one.direction().is_some_and(|up| (is_good(one, up), is_open(one, up)) == wanted);
        let found: Vec<_> = row.iter().filter(is_named).collect();
        match found[..] {
            [] => None,
            [one] => Some(format!("{word} on {}", one.metric.label.to_lowercase())),
            _ => Some(format!("{word} on {} of {}", found.len(), row.len())),
        }
    };
    let (better, worse) = (named("better", (Some(true), false)), named("worse", (Some(false), false)));
    let (differs, open) = (named("differs", (None, false)), named("too much unscored", (Some(true), true)));
    let verdict = match (&better, &worse) {
        (_, Some(_)) => Verdict::Warning,
        (Some(_), None) => Verdict::Passed,
        (None, None) => Verdict::Neutral,
    };
    let phrases: Vec<String> = [worse, better, differs, open].into_iter().flatten().collect();
    if phrases.is_empty() {
        let fullest = row.iter().map(|one| &one.figure.summary).max_by_key(|summary| summary.scored)?;
        return too_few(fullest).or((fullest.scored > 0).then(|| Badge::new(verdict, "No clear difference")));
    }
    Some(Badge::new(verdict, capital(&phrases.join(", "))))
}

fn chart(column: &[Difference], reference: &str) -> Result<Block> {
    let metric = &column[0].metric;
    let in_points = axis(metric.unit) == Axis::Percent;
    let mark = |Difference { label, figure: Figure { summary, cases }, .. }: &Difference| {
        let tooltip = format!("{label}: {}, from {} cases.", words::gap(summary, metric.unit), count(summary.scored));
        (IntervalRow { tooltip, ..interval_row(label.clone(), summary, metric) }, Some(cases.clone()))
    };
    let (rows, links) = column.iter().map(mark).unzip();
    let chart = intervals(&Intervals {
        rows,
        axis: if in_points { Axis::Points } else { axis(metric.unit) },
        axis_label: format!("Difference from {reference}{}", if in_points { ", in points" } else { "" }),
        baseline_label: None,
        reference: Some(0.0),
        width: Width::Half,
    })?;
    Ok(Block::Chart { title: metric.label.into(), caption: metric.meaning.into(), chart, links })
}
