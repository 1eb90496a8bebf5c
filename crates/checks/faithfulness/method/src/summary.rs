//! Sums observations up as findings. The baseline of a metric `m` is the mean of `m_null` over the
//! same cases.

use std::collections::BTreeMap;

use whyso_core::{End, Finding, Metric, Observations, Outcome, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, difference, mean_of, where_scored};

use crate::{
    chance::LEVEL,
    metrics::{METRICS, range},
    sets::random_series,
};

pub(crate) fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let sampling = Sampling::of(observations, seed);
    let mut cases = BTreeMap::<u32, usize>::new();
    observations.sources.iter().for_each(|&source| *cases.entry(source).or_default() += 1);
    let is_uneven = cases.values().min() != cases.values().max();
    let mut findings = Vec::new();
    for (series, sample) in &observations.series {
        // A mean of p-values says nothing; `beats_chance` sums them up.
        let Some(metric) = METRICS.iter().find(|metric| metric.name == series.metric && metric.name != "p_value")
        else {
            continue;
        };
        let mut summary = sum_up(sampling.about(series), metric, sample);
        if is_uneven {
            let by_user =
                |sample: &Sample| sum_up(Sampling::independent(seed), metric, &user_means(observations, sample));
            // A log could else drown most users' false sentences in many true ones to a few.
            widen([&mut summary.low, &mut summary.high], &by_user(sample));
            let (least, most) = range(metric.name);
            let ends = summary.range.iter_mut().flat_map(|range| [&mut range.least, &mut range.most]);
            for (extreme, end) in ends.zip([End::Least, End::Most]) {
                if let Some((extreme, filled)) =
                    extreme.as_mut().zip(sampling.about(series).filled(sample, least, most, end))
                {
                    widen([&mut extreme.low, &mut extreme.high], &by_user(&filled));
                }
            }
        }
        summary.baseline = baseline(observations, series, sample);
        findings.push(Finding { series: series.clone(), summary });
    }
    findings.extend(against_first_method(observations, sampling));
    findings
}

fn sum_up(sampling: Sampling<'_>, metric: &Metric, sample: &Sample) -> Summary {
    let (least, most) = range(metric.name);
    if metric.unit == Unit::Rate { sampling.rate(sample) } else { sampling.bounded(sample, least, most) }
}

/// The mean of each user's scored cases.
fn user_means(observations: &Observations, sample: &Sample) -> Sample {
    let mut by_user = BTreeMap::<u32, Vec<f64>>::new();
    for (case, value) in sample {
        by_user.entry(observations.sources[*case as usize]).or_default().extend(value.value());
    }
    by_user.into_iter().filter_map(|(user, values)| Some((user, Outcome::Scored(mean_of(values)?)))).collect()
}

/// Stretches an interval to take in another.
fn widen([low, high]: [&mut Option<f64>; 2], other: &Summary) {
    *low = low.zip(other.low).map(|(own, other)| own.min(other));
    *high = high.zip(other.high).map(|(own, other)| own.max(other));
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
            add("success_difference", sampling.bounded(&difference(own, first), -1.0, 1.0), 0.0);
        }
        add("size_difference", sampling.mean(&difference(sizes, first_sizes)), 0.0);
        add("size_ratio", sampling.ratio(sizes, first_sizes), 1.0);
    }
    findings
}
