//! Sums observations up as findings.

use whyso_core::{Finding, Observations, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, where_scored};

use crate::{CostModel, metrics::METRICS};

pub(crate) fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let finding = |(series, sample): &(Series, Sample)| {
        let Some(metric) = METRICS.iter().find(|metric| metric.name == series.metric) else {
            return observations.carried(series);
        };
        let sampling = Sampling::of(observations, seed).about(series);
        let summary = match metric.unit {
            Unit::Rate => sampling.rate(sample),
            _ => sampling.bounded(sample, 0.0, f64::INFINITY),
        };
        let plain =
            Series { subject: CostModel::L1.name().into(), ..series.clone() }.with("cost_model", CostModel::L1.name());
        let baseline = metric.baseline.and_then(|_| where_scored(observations.get(&plain)?, sample));
        Some(Finding { series: series.clone(), summary: Summary { baseline, ..summary } })
    };
    observations.series.iter().filter_map(finding).collect()
}
