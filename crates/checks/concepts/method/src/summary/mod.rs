//! Sums observations up as findings. Every interval resamples original texts, each with all its edits.

mod global;
mod importance;
mod strata;

use std::collections::HashMap;

use whyso_core::{End, Finding, Observations, Range, Sample, Seed, Series, Summary, Unit};
use whyso_stats::{Sampling, difference, where_scored, with_figure};

use self::strata::{Strata, scored};
use crate::{
    grading::{METRICS, STAND_IN, most},
    methods::Method,
};

/// The methods that every other is set against, and the metrics in which, with the name of the difference.
const RIVALS: [Method; 3] = [Method::PoolMean, Method::GroupMean, Method::FtMatch];
const PAIRED: [(&str, &str); 2] = [("error_distance", "error_difference"), ("order_faithfulness", "order_difference")];

struct Grades<'a> {
    observations: &'a Observations,
    sampling: Sampling<'a>,
    /// For a method and a metric, the observations of each change or pair of changes.
    kinds: HashMap<(&'a str, &'a str), Vec<&'a (Series, Sample)>>,
}

impl<'a> Grades<'a> {
    /// What is scored, or else everything, with what is unscored at one end.
    fn strata(&self, series: &Series, end: Option<End>) -> Option<Strata<'a>> {
        let kinds = self.kinds.get(&(series.facet("method")?, series.metric.as_str()))?;
        let values = |&(series, sample): &&'a (Series, Sample)| {
            let filled = end.and_then(|end| self.sampling.about(series).filled(sample, 0.0, most(&series.metric), end));
            (series.group.as_deref().unwrap_or_default(), scored(filled.as_ref().unwrap_or(sample)))
        };
        Some(Strata::new(kinds.iter().map(values)))
    }

    fn baseline(&self, series: &Series, sample: &Sample) -> Option<f64> {
        if series.metric == "sensitivity" {
            let truth = self.observations.get(&Series::about("concept", &series.subject).of("true_sensitivity"))?;
            return where_scored(truth, truth);
        }
        let unmatched = Series::about("method", Method::PoolMean.name()).of(&series.metric);
        match self.strata(series, None) {
            Some(own) => own.paired(&self.strata(&unmatched, None)?, |_, other| other).mean(),
            None => where_scored(self.observations.get(&unmatched)?, sample),
        }
    }

    /// Each kind of change weighs alike, where the kinds are known.
    fn summary(&self, series: &Series, sample: &Sample, unit: Unit) -> Summary {
        let (sampling, most) = (self.sampling.about(series), most(&series.metric));
        if series.metric == STAND_IN {
            return Summary { estimate: Some(1.0), scored: sample.len(), ..Summary::default() };
        }
        let Some(own) = self.strata(series, None) else {
            return if unit == Unit::Score { sampling.bounded(sample, 0.0, most) } else { sampling.rate(sample) };
        };
        let counts = sampling.mean(sample);
        let figure = |strata: Strata<'_>| strata.figure(&self.observations.sources, 0.0, most);
        let at = |end: End| figure(self.strata(series, Some(end))?);
        let range = counts.range.map(|range| Range { least: at(End::Least), most: at(End::Most), ..range });
        let lack = own_reason(self.kinds.get(&(series.subject.as_str(), series.metric.as_str())));
        let reason = lack.filter(|_| counts.unscored == 0).or(counts.reason.clone());
        with_figure(Summary { reason, ..counts }, figure(own), range)
    }

    /// The gaps of either side count against `own` at one end, and for it at the other.
    fn less(&self, (own, ours): (&Series, &Summary), (rival, theirs): (&Series, Option<Range>)) -> Option<Summary> {
        let most = most(&own.metric);
        let figure = |ends: [Option<End>; 2]| {
            let gaps = self.strata(own, ends[0])?.paired(&self.strata(rival, ends[1])?, |own, other| own - other);
            gaps.figure(&self.observations.sources, -most, most)
        };
        let unscored = [ours.range, theirs].into_iter().flatten().map(|range| range.unscored).reduce(f64::max);
        let range = unscored.map(|unscored| Range {
            unscored,
            least: figure([Some(End::Least), Some(End::Most)]),
            most: figure([Some(End::Most), Some(End::Least)]),
        });
        let counts = self.sampling.mean(&difference(self.observations.get(own)?, self.observations.get(rival)?));
        let reason = ours.reason.clone().or(counts.reason.clone());
        Some(with_figure(Summary { reason, ..counts }, figure([None, None]), range))
    }
}

/// Whyso's own method is set against all the others. Nothing is set against a stand-in.
fn rivals<'a>(observations: &'a Observations, subject: &'a str) -> impl Iterator<Item = &'static str> + 'a {
    let is_own = subject == Method::Propagate.name();
    let others = Method::ALL.into_iter().map(|(method, ..)| method);
    let others = others.filter(move |method| is_own && *method != Method::Propagate && !RIVALS.contains(method));
    let all = RIVALS.into_iter().take_while(move |rival| rival.name() != subject).chain(others).map(Method::name);
    all.filter(|rival| observations.get(&Series::about("method", rival).of(STAND_IN)).is_none())
}

/// Why some change has no value, which a text that has others does not show.
fn own_reason(kinds: Option<&Vec<&(Series, Sample)>>) -> Option<String> {
    kinds?.iter().flat_map(|(_, sample)| sample).find_map(|(_, value)| value.reason()).map(Into::into)
}

pub(crate) fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let mut grades = Grades { observations, sampling: Sampling::of(observations, seed), kinds: HashMap::new() };
    for entry @ (series, _) in observations.series.iter().filter(|(series, _)| series.group.is_some()) {
        if let Some(method) = series.facet("method") {
            grades.kinds.entry((method, &series.metric)).or_default().push(entry);
        }
    }
    let finding = |(series, sample): &(Series, Sample)| {
        let metric = METRICS.iter().find(|metric| metric.name == series.metric && series.group.is_none())?;
        let baseline = metric.baseline.and_then(|_| grades.baseline(series, sample));
        let summary = Summary { baseline, ..grades.summary(series, sample, metric.unit) };
        Some(Finding { series: series.clone(), summary })
    };
    let own: Vec<Finding> = observations.series.iter().filter_map(finding).collect();

    let mut findings = Vec::new();
    for finding @ Finding { series, summary } in &own {
        findings.push(finding.clone());
        let Some((_, name)) = PAIRED.iter().find(|(paired, _)| *paired == series.metric) else { continue };
        for rival in rivals(observations, &series.subject) {
            let wanted = Series::about("method", rival).of(&series.metric);
            let Some(theirs) = own.iter().find(|finding| finding.series == wanted) else { continue };
            let less = grades.less((series, summary), (&wanted, theirs.summary.range));
            findings.extend(less.map(|summary| Finding { series: series.of(name).with("versus", rival), summary }));
        }
    }
    findings.extend(global::findings(observations, seed));
    findings
}
