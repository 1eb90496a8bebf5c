//! Sums observations up as findings.

use whyso_core::{Finding, Observations, Outcome, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, where_scored, wilson};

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
            _ if series.group.is_some()
                && is_plain_rate(observations, sample)
                && observations.bounds(series).is_empty() =>
            {
                (counted_rate(sample), None)
            }
            (name, Unit::Rate) => (sampling.rate(sample), beside(&format!("{name}_null"))),
            (name, Unit::Share) => (sampling.bounded(sample, 0.0, 1.0), beside(&format!("{name}_null"))),
            _ => (sampling.bounded(sample, 0.0, f64::INFINITY), None),
        };
        Some(Finding { series: series.clone(), summary: Summary { baseline, ..summary } })
    };
    observations.series.iter().filter_map(finding).collect()
}

/// Yes or no in each case, and no two cases from one source.
fn is_plain_rate(observations: &Observations, sample: &Sample) -> bool {
    let is_plain = |(case, value): &(u32, Outcome<f64>)| {
        observations.sources[*case as usize] == *case && value.value().is_some_and(|value| [0.0, 1.0].contains(value))
    };
    sample.iter().filter(|(_, value)| value.applies()).all(is_plain) && sample.iter().any(is_plain)
}

/// Wilson's interval suits such a rate, and spares a bootstrap for each factor of each system.
fn counted_rate(sample: &Sample) -> Summary {
    let values = || sample.iter().filter_map(|(_, value)| value.value());
    let (scored, yes) = (values().count(), values().filter(|&&value| value == 1.0).count());
    let (low, high) = wilson(yes, scored, 0.95);
    let reason = sample.iter().find_map(|(_, value)| value.reason()).map(Into::into);
    Summary {
        estimate: Some(yes as f64 / scored as f64),
        low: Some(low),
        high: Some(high),
        scored,
        not_applicable: sample.len() - scored,
        reason,
        ..Summary::default()
    }
}
