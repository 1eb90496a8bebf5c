//! Sums observations up as findings. A case's value is a mean over its variants, so intervals
//! resample users and never single calls.

use whyso_core::{Finding, Observations, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, where_scored};

use crate::metrics::METRICS;

pub(crate) fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let finding = |(series, sample): &(Series, Sample)| {
        let metric = METRICS.iter().find(|metric| metric.name == series.metric)?;
        let sampling = Sampling::of(observations, seed);
        let summary = match (metric.unit, metric.name) {
            (Unit::Share, _) => sampling.about(series).rate(sample),
            (_, "drop" | "responsiveness_gain" | "embedding") => score(sampling, series, sample, -1.0),
            _ => score(sampling, series, sample, 0.0),
        };
        let baseline = baseline(observations, series, sample);
        Some(Finding { series: series.clone(), summary: Summary { baseline, ..summary } })
    };
    observations.series.iter().filter_map(finding).collect()
}

/// The mean of values from `least` to 1. Where all agree, as for a narrator that never wavers, the
/// bootstrap has no width, so the interval allows for as many other users as Wilson's would.
fn score(plain: Sampling<'_>, series: &Series, sample: &Sample, least: f64) -> Summary {
    plain.about(series).with_range(sample, least, 1.0, |sample| {
        let summary = plain.mean(sample);
        let Summary { low: Some(low), high: Some(high), scored, .. } = summary else { return summary };
        let others = if high - low < 1e-12 { 3.84 / (scored as f64 + 3.84) } else { 0.0 };
        let (low, high) = (low - others * (low - least), high + others * (1.0 - high));
        Summary { low: Some(low.max(least)), high: Some(high.min(1.0)), ..summary }
    })
}

/// What the same history asked again, or for a response the decoys, give for the same users.
fn baseline(observations: &Observations, series: &Series, sample: &Sample) -> Option<f64> {
    let floor = match series.metric.as_str() {
        "drop" | "responsiveness_gain" => return Some(0.0),
        "robustness" => series.of("repeat"),
        metric => Series { group: None, ..series.of(&format!("{metric}_null")) },
    };
    where_scored(observations.get(&floor)?, sample)
}
