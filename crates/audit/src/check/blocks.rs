//! The tables, charts and headlines from which a check's page is built. Each leads to its cases.

use whyso_core::{
    Better, Metric, Result, Series, Summary, Unit, Verdict,
    words::{capital, count, estimate, figure, percent, range, unscored},
};
use whyso_report::{
    Axis, Badge, Bin, Block, CaseFilter, CaseQuery, CaseSort, Figure, Headline, Histogram, IntervalRow, Intervals,
    TableRow, Width, histogram, intervals,
};
use whyso_stats::FEWEST_CASES;

use super::{lens::lens_of, results::Results};

/// One set of conditions, such as a method and a narrator.
#[derive(Clone)]
pub struct Row {
    /// Its metric is of no account; use [`Series::of`].
    pub series: Series,
    /// The facets that name it, and its value of each.
    labels: Vec<(&'static str, String)>,
}

impl Row {
    /// The same conditions for one slice of the sample, named under the given heading.
    pub fn sliced(&self, heading: &'static str, group: &str) -> Self {
        Self {
            series: Series { group: Some(group.into()), ..self.series.clone() },
            labels: vec![(heading, group.into())],
        }
    }

    /// The same, keeping its other labels.
    pub fn within(&self, heading: &'static str, group: &str) -> Self {
        let slice = self.sliced(heading, group);
        Self { labels: [self.labels.clone(), slice.labels].concat(), ..slice }
    }

    fn label(&self) -> String {
        self.labels.iter().map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(" · ")
    }
}

/// The badge that stands in for a verdict on a handful of cases.
pub fn too_few(summary: &Summary) -> Option<Badge> {
    (1..FEWEST_CASES).contains(&summary.scored).then(|| Badge::new(Verdict::Neutral, "Too few cases to say"))
}

pub(crate) fn axis(unit: Unit) -> Axis {
    match unit {
        Unit::Rate | Unit::Share => Axis::Percent,
        Unit::Count => Axis::Count,
        Unit::Score => Axis::Score,
    }
}

pub(crate) fn interval_row(label: String, summary: &Summary, metric: &Metric) -> IntervalRow {
    let baseline =
        metric.baseline.zip(summary.baseline).map(|(name, value)| format!(" {name}: {}.", figure(value, metric.unit)));
    let unscored = unscored(summary, metric.unit).map(|words| format!(" {words}.")).unwrap_or_default();
    let tooltip = format!(
        "{label}: {}, from {} cases.{}{unscored}",
        estimate(summary, metric.unit),
        count(summary.scored),
        baseline.unwrap_or_default()
    );
    IntervalRow {
        label,
        estimate: summary.estimate,
        low: summary.low,
        high: summary.high,
        baseline: summary.baseline,
        tooltip,
    }
}

impl Results {
    /// The conditions under which `metric` was measured, named by `facets`. A judge is named only if there are several.
    pub fn rows(&self, metric: &str, facets: &[&'static str]) -> Vec<Row> {
        let one_judge = self.facets().iter().any(|(name, values)| *name == "judge" && values.len() == 1);
        let all = self
            .findings
            .iter()
            .map(|finding| &finding.series)
            .filter(|series| series.metric == metric && series.group.is_none());
        let named = || facets.iter().filter(|&&facet| !(one_judge && facet == "judge"));
        all.map(|series| Row {
            series: series.clone(),
            labels: named().map(|&facet| (facet, self.label(series.facet(facet).unwrap_or_default()))).collect(),
        })
        .collect()
    }

    /// The cases of a series, worst first.
    pub fn cases_of(&self, series: &Series) -> CaseQuery {
        let sort = self
            .kind
            .metric(&series.metric)
            .ok()
            .map(|metric| CaseSort { by: metric.name.into(), descending: metric.better != Better::Higher });
        CaseQuery { check: self.kind.name.into(), lens: lens_of(series), sort, ..CaseQuery::default() }
    }

    pub(crate) fn figure(&self, series: &Series) -> Option<Figure> {
        Some(Figure { summary: self.finding(series)?.clone(), cases: self.cases_of(series) })
    }

    /// `sentence` is given the estimate and the baseline.
    pub fn headline(
        &self,
        series: &Series,
        sentence: impl FnOnce(f64, Option<f64>) -> String,
    ) -> Result<Option<Headline>> {
        let metric = *self.kind.metric(&series.metric)?;
        Ok(self.figure(series).map(|figure| {
            let summary = &figure.summary;
            let lacking = || capital(&estimate(summary, metric.unit)) + ".";
            let mut sentence = summary.estimate.map_or_else(lacking, |value| sentence(value, summary.baseline));
            let why =
                summary.reason.as_ref().filter(|_| summary.unscored > 0).map(|why| format!(", most often as {why}"));
            match (summary.range, why) {
                _ if summary.scored == 0 => {}
                (Some(own), why) => {
                    let (share, why, range) =
                        (percent(own.unscored), why.unwrap_or_default(), range(&own, metric.unit));
                    sentence += &format!(
                        " That leaves out {share} that is unscored{why}. With it the figure could be {range}."
                    );
                }
                (None, Some(why)) => {
                    let all = count(summary.scored + summary.unscored);
                    sentence += &format!(" That leaves out {} of {all} cases{why}.", count(summary.unscored));
                }
                (None, None) => {}
            }
            Headline { title: format!("{} · {}", metric.label, self.label(&series.subject)), metric, figure, sentence }
        }))
    }

    pub fn table(&self, rows: &[Row], metrics: &[&str], badge: impl Fn(&Series) -> Option<Badge>) -> Result<Block> {
        let measured =
            metrics.iter().filter(|metric| rows.iter().any(|row| self.finding(&row.series.of(metric)).is_some()));
        let metrics: Vec<Metric> = measured.map(|name| self.kind.metric(name).copied()).collect::<Result<_>>()?;
        let headers = rows
            .iter()
            .take(1)
            .flat_map(|row| &row.labels)
            .map(|(facet, _)| capital(&facet.replace('_', " ")))
            .collect();
        let rows = rows.iter().map(|row| TableRow {
            labels: row.labels.iter().map(|(_, value)| value.clone()).collect(),
            figures: metrics.iter().map(|metric| self.figure(&row.series.of(metric.name))).collect(),
            badge: badge(&row.series),
        });
        Ok(Block::Table { headers, rows: rows.collect(), metrics })
    }

    /// Says why, where no case of a row could be scored.
    pub fn unscored_notes(&self, rows: &[Row], metric: &str) -> Vec<Block> {
        let mut by_reason: Vec<(&str, Vec<String>)> = Vec::new();
        for row in rows {
            let Some(reason) = self
                .finding(&row.series.of(metric))
                .filter(|summary| summary.scored == 0)
                .and_then(|summary| summary.reason.as_deref())
            else {
                continue;
            };
            match by_reason.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, labels)) => labels.push(row.label()),
                None => by_reason.push((reason, vec![row.label()])),
            }
        }
        let note = |(reason, labels): (&str, Vec<String>)| Block::Note {
            verdict: Verdict::Neutral,
            text: format!("Unscored for {}: {reason}.", labels.join(", ")),
        };
        by_reason.into_iter().map(note).collect()
    }

    pub fn intervals(&self, rows: &[Row], name: &str, width: Width) -> Result<Block> {
        let metric = self.kind.metric(name)?;
        let figures = rows.iter().filter_map(|row| Some((row.label(), self.figure(&row.series.of(name))?)));
        let (rows, links) =
            figures.map(|(label, figure)| (interval_row(label, &figure.summary, metric), Some(figure.cases))).unzip();
        let chart = intervals(&Intervals {
            rows,
            axis: axis(metric.unit),
            axis_label: metric.label.into(),
            baseline_label: metric.baseline.map(Into::into),
            reference: None,
            width,
        })?;
        Ok(Block::Chart { title: metric.label.into(), caption: metric.meaning.into(), chart, links })
    }

    /// Bin n holds the values from `starts[n]` up to the next start, and the last is open.
    pub fn histogram(&self, rows: &[Row], name: &str, title: &str, starts: &[f64]) -> Result<Block> {
        let metric = self.kind.metric(name)?;
        let (mut series, mut links) = (Vec::new(), Vec::new());
        for row in rows {
            let of_metric = row.series.of(name);
            let values: Vec<f64> = self
                .observations
                .get(&of_metric)
                .into_iter()
                .flatten()
                .filter_map(|(_, value)| value.value().copied())
                .collect();
            if values.is_empty() {
                continue;
            }
            let mut bins = Vec::new();
            for (at, &start) in starts.iter().enumerate() {
                let (label, end) = bin(start, starts.get(at + 1).copied(), metric.unit);
                let held = values.iter().filter(|&&value| value >= start && end.is_none_or(|end| value <= end)).count();
                bins.push(Bin {
                    tooltip: format!("{}, {label}: {} of {} cases", row.label(), count(held), count(values.len())),
                    label,
                    count: held,
                });
                let filters = vec![CaseFilter::Range { metric: name.into(), min: Some(start), max: end }];
                links.push((held > 0).then(|| CaseQuery { filters, ..self.cases_of(&of_metric) }));
            }
            series.push((row.label(), bins));
        }
        let chart = histogram(&Histogram {
            series,
            axis_label: metric.label.into(),
            count_label: capital(&self.people()),
            width: Width::Half,
        })?;
        Ok(Block::Chart { title: title.into(), caption: "Choose a bar to see its cases.".into(), chart, links })
    }
}

/// A bin's label, and the greatest value that it holds.
fn bin(start: f64, next: Option<f64>, unit: Unit) -> (String, Option<f64>) {
    match (unit, next) {
        (Unit::Count, None) => (format!("{start}+"), None),
        (Unit::Count, Some(next)) if next == start + 1.0 => (format!("{start}"), Some(start)),
        (Unit::Count, Some(next)) => (format!("{start}–{}", next - 1.0), Some(next - 1.0)),
        (_, None) => (format!("{}+", figure(start, unit)), None),
        (_, Some(next)) => {
            (format!("{}–{}", figure(start, unit).trim_end_matches('%'), figure(next, unit)), Some(next - 1e-9))
        }
    }
}
