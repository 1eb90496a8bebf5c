//! Sums observations up as findings. A case's value is a mean over its variants, so intervals
//! resample users and never single calls.

use whyso_core::{Finding, Observations, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, where_scored};

use crate::metrics::METRICS;

pub(crate) fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let sampling = Sampling::of(observations, seed);
    let finding = |(series, sample): &(Series, Sample)| {
        let metric = METRICS.iter().find(|metric| metric.name == series.metric)?;
        let summary = match (metric.unit, metric.name) {
            (Unit::Share, _) => sampling.rate(sample),
            (_, "drop" | "responsiveness_gain" | "embedding") => sampling.bounded(sample, -1.0, 1.0),
            _ => sampling.bounded(sample, 0.0, 1.0),
        };
        let baseline = baseline(observations, series, sample);
        Some(Finding { series: series.clone(), summary: Summary { baseline, ..summary } })
    };
    observations.series.iter().filter_map(finding).collect()
}

/// What the same history, asked again, gives for the same users.
fn baseline(observations: &Observations, series: &Series, sample: &Sample) -> Option<f64> {
    let floor = match series.metric.as_str() {
        "drop" | "responsiveness_gain" => return Some(0.0),
        "robustness" => series.of("repeat"),
        metric => Series { group: None, ..series.of(&format!("{metric}_null")) },
    };
    where_scored(observations.get(&floor)?, sample)
}
