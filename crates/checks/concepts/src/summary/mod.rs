//! Sums observations up as findings. Every interval resamples original texts, each with all its edits.

mod global;
mod strata;

use std::collections::HashMap;

use whyso_core::{Finding, Observations, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, difference, where_scored};

use self::strata::Strata;
use crate::{methods::Method, metrics::METRICS};

/// The methods that every other is set against, and the metrics in which, with the name of the difference.
const RIVALS: [Method; 2] = [Method::PoolMean, Method::FtMatch];
const PAIRED: [(&str, &str); 2] = [("error_distance", "error_difference"), ("order_faithfulness", "order_difference")];

/// For a subject and a metric, the observations of each change or pair of changes.
type Groups<'a> = HashMap<(&'a str, &'a str), Vec<(&'a str, &'a Sample)>>;

pub(crate) fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let sampling = Sampling::of(observations, seed);
    let mut groups = Groups::new();
    for (series, sample) in observations.series.iter().filter(|(series, _)| series.facet("method").is_some()) {
        if let Some(group) = &series.group {
            groups.entry((&series.subject, &series.metric)).or_default().push((group, sample));
        }
    }
    let strata = |subject: &str, metric: &str| groups.get(&(subject, metric)).map(|groups| Strata::new(groups));
    // The counts are of texts. The estimate weighs each kind of change alike, where the kinds are known.
    let weighed = |sample: &Sample, strata: Option<Strata<'_>>| match strata {
        Some(strata) => strata.summary(&observations.sources, sampling.mean(sample)),
        None => sampling.mean(sample),
    };

    let mut findings = Vec::new();
    for (series, sample) in observations.series.iter().filter(|(series, _)| series.group.is_none()) {
        let Some(metric) = METRICS.iter().find(|metric| metric.name == series.metric) else { continue };
        let own = strata(&series.subject, metric.name).filter(|_| series.facet("method").is_some());
        let unmatched = Series::about("method", Method::PoolMean.name()).of(metric.name);
        let baseline = match (metric.name, &own) {
            ("sensitivity", _) => {
                let truth = observations.get(&Series::about("concept", &series.subject).of("true_sensitivity"));
                truth.and_then(|truth| where_scored(truth, truth))
            }
            _ if metric.baseline.is_none() => None,
            (_, Some(own)) => {
                strata(&unmatched.subject, metric.name).and_then(|other| own.paired(&other, |_, other| other).mean())
            }
            (_, None) => observations.get(&unmatched).and_then(|other| where_scored(other, sample)),
        };
        let is_rate = own.is_none() && metric.unit != Unit::Score;
        let mut summary = if is_rate { sampling.rate(sample) } else { weighed(sample, own) };
        summary.low = summary.low.map(|low| low.max(0.0));
        summary.high = summary.high.map(|high| if metric.unit == Unit::Score { high } else { high.min(1.0) });
        findings.push(Finding { series: series.clone(), summary: Summary { baseline, ..summary } });

        let Some((_, name)) = PAIRED.iter().find(|(paired, _)| *paired == metric.name) else { continue };
        for rival in RIVALS.map(Method::name).into_iter().take_while(|rival| *rival != series.subject) {
            let Some(theirs) = observations.get(&Series::about("method", rival).of(metric.name)) else { continue };
            let both = strata(&series.subject, metric.name).zip(strata(rival, metric.name));
            let summary = weighed(
                &difference(sample, theirs),
                both.map(|(own, other)| own.paired(&other, |own, other| own - other)),
            );
            findings.push(Finding { series: series.of(name).with("versus", rival), summary });
        }
    }
    findings.extend(global::findings(observations, seed));
    findings
}
