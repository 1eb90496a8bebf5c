//! Sums observations up as findings.
//!
//! Findings about the judge and the cost models belong to no one person. The first case carries
//! them, as an observation for each number, so that summing up stays a matter of observations alone.

use whyso_core::{Finding, Observations, Observed, Outcome, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, where_scored};

use crate::{CostModel, metrics::METRICS};

pub(crate) fn carry(observed: &mut Observed, series: &Series, summary: &Summary) {
    let mut put = |part: &str, value| observed.observe(series, &format!("{}.{part}", series.metric), value);
    put(
        "estimate",
        Outcome::from_option(summary.estimate, summary.reason.as_deref().unwrap_or("there is nothing to score")),
    );
    put("scored", Outcome::Scored(summary.scored as f64));
    put("unscored", Outcome::Scored(summary.unscored as f64));
    for (part, value) in [("low", summary.low), ("high", summary.high), ("baseline", summary.baseline)] {
        value.into_iter().for_each(|value| put(part, Outcome::Scored(value)));
    }
    summary.reason.iter().for_each(|reason| put("reason", Outcome::unscored(reason)));
}

fn carried(observations: &Observations, series: &Series) -> Option<Finding> {
    let series = series.of(series.metric.strip_suffix(".estimate")?);
    let part = |part: &str| Some(&observations.get(&series.of(&format!("{}.{part}", series.metric)))?.first()?.1);
    let number = |name: &str| part(name)?.value().copied();
    let summary = Summary {
        estimate: number("estimate"),
        low: number("low"),
        high: number("high"),
        baseline: number("baseline"),
        scored: number("scored")? as usize,
        unscored: number("unscored")? as usize,
        reason: part("reason").and_then(Outcome::reason).map(Into::into),
    };
    Some(Finding { series, summary })
}

pub(crate) fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let sampling = Sampling::of(observations, seed);
    let finding = |(series, sample): &(Series, Sample)| {
        let Some(metric) = METRICS.iter().find(|metric| metric.name == series.metric) else {
            return carried(observations, series);
        };
        let summary = if metric.unit == Unit::Rate { sampling.rate(sample) } else { sampling.mean(sample) };
        let plain =
            Series { subject: CostModel::L1.name().into(), ..series.clone() }.with("cost_model", CostModel::L1.name());
        let baseline = metric.baseline.and_then(|_| where_scored(observations.get(&plain)?, sample));
        Some(Finding { series: series.clone(), summary: Summary { baseline, ..summary } })
    };
    observations.series.iter().filter_map(finding).collect()
}
