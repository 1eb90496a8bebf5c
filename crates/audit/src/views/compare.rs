//! Paired differences: each subject against a reference, on the cases that both scored.

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{
    Better, Extreme, Metric, Range, Result, Sample, Seed, Series, Summary, Unit, Verdict,
    words::{capital, count, estimate},
};
use whyso_report::{
    Axis, Badge, Block, Figure, IntervalRow, Intervals, Lens, Page, Section, TableRow, Width, intervals,
};
use whyso_stats::{Sampling, Spread, corrected, difference, gap};

use crate::check::{LensChoice, Results, axis, interval_row, summary_seed, too_few};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Comparison {
    /// The roles that have two subjects or more.
    pub roles: Vec<String>,
    pub subjects: Vec<String>,
    /// Null where there is nothing to compare.
    pub reference: Option<String>,
    /// The other conditions, which are held fixed.
    pub lenses: Vec<LensChoice>,
    pub lens: Lens,
    pub page: Page,
}

/// A table holds this many metrics at most, to fit the window.
const WIDEST: usize = 4;

impl Results {
    pub fn compare(&self, role: &str, reference: Option<&str>, wanted: &Lens) -> Result<Comparison> {
        let (lens, mut lenses) = self.focus(wanted);
        let roles: Vec<String> = lenses.iter().map(|choice| choice.name.clone()).collect();
        let chosen = roles.iter().position(|known| known == role).or((!roles.is_empty()).then_some(0));
        let Some(choice) = chosen.map(|at| lenses.remove(at)) else {
            let lead = "The plan has one of each thing that could be compared, such as a method. Name a second to compare them here.";
            let page = Page { title: "Nothing to compare".into(), lead: lead.into(), sections: Vec::new() };
            return Ok(Comparison { roles, subjects: Vec::new(), reference: None, lenses, lens, page });
        };
        let (role, subjects) = (choice.name, choice.options);
        let reference =
            reference.filter(|name| subjects.iter().any(|known| known == name)).unwrap_or(&subjects[0]).to_owned();

        let mut all = Vec::new();
        for name in self.kind.compared {
            let (metric, others) = (self.kind.metric(name)?, subjects.iter().filter(|&subject| *subject != reference));
            let column: Vec<Paired> =
                others.filter_map(|subject| self.paired(&lens, &role, subject, &reference, metric)).collect();
            if column.iter().any(|paired| paired.figure.summary.scored > 0) {
                all.extend(column);
            }
        }
        let (role, shown) = (role.replace('_', " "), self.label(&reference));
        let lead = format!(
            "Each figure is a {role}'s value less that of {shown}, on the {} for whom both were scored.",
            self.people()
        );
        let section = Differences::corrected(all).section(&capital(&role), &shown, true)?;
        let page = Page { title: format!("{}s against {shown}", capital(&role)), lead, sections: vec![section] };
        Ok(Comparison { roles, subjects, reference: Some(reference), lenses, lens, page })
    }

    /// `None` where the metric does not depend on the role, or one side lacks it.
    fn paired(&self, lens: &Lens, role: &str, subject: &str, reference: &str, metric: &Metric) -> Option<Paired> {
        let side = |name: &str| {
            let mut lens = lens.clone();
            lens.insert(role.into(), name.into());
            self.through(&lens, metric.name).filter(|(series, _)| series.facets.contains_key(role))
        };
        let ((series, own), (theirs, other)) = (side(subject)?, side(reference)?);
        Some(Paired::new(self, self.label(subject), metric, (series, own), (self.finding(theirs), other)))
    }
}

/// One subject's mean difference in one metric.
pub(super) struct Paired {
    label: String,
    metric: Metric,
    figure: Figure,
    spread: Spread,
}

impl Paired {
    pub fn new(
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
pub(super) struct Differences(Vec<Paired>);

impl Differences {
    /// Widens each interval, so that all hold together.
    pub fn corrected(mut all: Vec<Paired>) -> Self {
        let comparisons = all.iter().filter(|paired| paired.figure.summary.scored > 0).count();
        for Paired { figure: Figure { summary, .. }, metric, spread, .. } in &mut all {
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
    pub fn section(&self, heading: &str, reference: &str, with_charts: bool) -> Result<Section> {
        let columns: Vec<&[Paired]> = self.0.chunk_by(|a, b| a.metric == b.metric).collect();
        let alike = |a: &&[Paired], b: &&[Paired]| a.iter().map(|one| &one.label).eq(b.iter().map(|one| &one.label));
        let tables = columns.chunk_by(alike).flat_map(|columns| columns.chunks(WIDEST));
        let mut blocks: Vec<Block> = tables.map(|columns| table(heading, columns)).collect();
        for column in columns.iter().filter(|_| with_charts) {
            blocks.push(chart(column, reference)?);
        }
        let lead = format!(
            "An interval that leaves out zero shows a difference. Each is widened so that all {} hold together 95% of the time.",
            count(self.0.iter().filter(|paired| paired.figure.summary.scored > 0).count())
        );
        Ok(Section::new("Paired differences", lead, blocks))
    }
}

fn table(heading: &str, columns: &[&[Paired]]) -> Block {
    let rows = (0..columns[0].len()).map(|at| {
        let row: Vec<&Paired> = columns.iter().map(|column| &column[at]).collect();
        TableRow {
            labels: vec![row[0].label.clone()],
            figures: row.iter().map(|paired| Some(paired.figure.clone())).collect(),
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
fn badge(row: &[&Paired]) -> Option<Badge> {
    let is_good = |one: &Paired, higher: bool| {
        (one.metric.better != Better::Neither).then_some(higher == (one.metric.better == Better::Higher))
    };
    // Nobody comes out better by leaving their bad cases unscored.
    let is_open = |one: &Paired, higher: bool| is_good(one, higher) == Some(true) && !one.holds(higher);
    let named = |word: &str, wanted: (Option<bool>, bool)| {
        let is_named =
            |one: &&&Paired| one.direction().is_some_and(|up| (is_good(one, up), is_open(one, up)) == wanted);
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

fn chart(column: &[Paired], reference: &str) -> Result<Block> {
    let metric = &column[0].metric;
    let in_points = axis(metric.unit) == Axis::Percent;
    let mark = |Paired { label, figure: Figure { summary, cases }, .. }: &Paired| {
        let gap = estimate(summary, metric.unit).replacen('%', " points", 1).replace('%', "");
        let tooltip = format!("{label}: {gap}, from {} cases.", count(summary.scored));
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
