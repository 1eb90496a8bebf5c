//! Sums observations up as findings. The baseline of a metric `m` is the mean of `m_null` over the
//! same cases.

use whyso_core::{Finding, Observations, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, difference, where_scored};

use crate::{grading::LEVEL, metrics::METRICS, sets::random_series};

pub(crate) fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let sampling = Sampling::of(observations, seed);
    let mut findings = Vec::new();
    for (series, sample) in &observations.series {
        // A mean of p-values says nothing; `beats_chance` sums them up.
        let Some(metric) = METRICS.iter().find(|metric| metric.name == series.metric && metric.name != "p_value")
        else {
            continue;
        };
        let summary = match (metric.unit, metric.name) {
            (Unit::Rate, _) => sampling.rate(sample),
            (_, "del" | "ins") => sampling.mean(sample),
            (Unit::Count, name) => sampling.bounded(sample, f64::from(name == "size"), f64::INFINITY),
            (_, name) if name.ends_with("_gain") || name.starts_with("informativeness") => sampling.mean(sample),
            _ => sampling.bounded(sample, 0.0, 1.0),
        };
        findings.push(Finding {
            series: series.clone(),
            summary: Summary { baseline: baseline(observations, series, sample), ..summary },
        });
    }
    findings.extend(against_first_method(observations, sampling));
    findings
}

fn baseline(observations: &Observations, series: &Series, sample: &Sample) -> Option<f64> {
    match series.metric.as_str() {
        "beats_chance" => Some(LEVEL),
        gain if gain.ends_with("_gain") => Some(0.0),
        metric => {
            let own = series.of(&format!("{metric}_null"));
            let shared =
                || Some(Series { group: own.group.clone(), ..random_series(series.facet("rule")?).of(&own.metric) });
            where_scored(observations.get(&own).or_else(|| observations.get(&shared()?))?, sample)
        }
    }
}

/// Size is averaged over successes, which flatters a method that fails often. So each method is
/// also compared with the plan's first, on the users for whom both succeed.
fn against_first_method(observations: &Observations, sampling: Sampling<'_>) -> Vec<Finding> {
    let mut sizes = observations.series.iter().filter(|(series, _)| series.metric == "size");
    let Some((first, first_sizes)) = sizes.next() else { return Vec::new() };
    let successes = |series: &Series| observations.get(&series.of("success"));
    let mut findings = Vec::new();
    for (series, sizes) in sizes {
        let mut add = |metric: &str, summary: Summary, baseline: f64| {
            let series = series.of(metric).with("versus", &first.subject);
            findings.push(Finding { series, summary: Summary { baseline: Some(baseline), ..summary } });
        };
        if let Some((own, first)) = successes(series).zip(successes(first)) {
            add("success_difference", sampling.mean(&difference(own, first)), 0.0);
        }
        add("size_difference", sampling.mean(&difference(sizes, first_sizes)), 0.0);
        add("size_ratio", sampling.ratio(sizes, first_sizes), 1.0);
    }
    findings
}
