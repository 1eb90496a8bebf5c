//! Sums observations up as findings.

use whyso_core::{Finding, Observations, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, where_scored};

use crate::metrics::METRICS;

pub(crate) fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let finding = |(series, sample): &(Series, Sample)| {
        let metric = METRICS.iter().find(|metric| metric.name == series.metric)?;
        let sampling = Sampling::of(observations, seed).about(series);
        let beside = |metric: &str| where_scored(observations.get(&series.of(metric))?, sample);
        let (summary, baseline) = match (metric.name, metric.unit) {
            ("effect_gain" | "personal_gain" | "agreement", _) => (sampling.bounded(sample, -1.0, 1.0), Some(0.0)),
            ("reader_agreement", _) => {
                let by_chance =
                    beside("reader_yes").zip(beside("labels_yes")).map(|(a, b)| a * b + (1.0 - a) * (1.0 - b));
                (sampling.bounded(sample, 0.0, 1.0), by_chance)
            }
            (name, Unit::Rate) => (sampling.rate(sample), beside(&format!("{name}_null"))),
            (name, Unit::Share) => (sampling.bounded(sample, 0.0, 1.0), beside(&format!("{name}_null"))),
            _ => (sampling.bounded(sample, 0.0, f64::INFINITY), None),
        };
        Some(Finding { series: series.clone(), summary: Summary { baseline, ..summary } })
    };
    observations.series.iter().filter_map(finding).collect()
}
