//! The importance of each concept, true and as estimated, and how far the two orders agree. A concept's
//! importance is the L1 norm of the mean effect of each of its changes, averaged over those.

use std::collections::{BTreeMap, BTreeSet};

use rand::Rng;
use whyso_core::{Finding, Observations, Seed, Series, Summary};

use super::strata::scored;
use crate::{grading::agreement, graph::concept_of, methods::Method, observing::EFFECT};

const RESAMPLES: usize = 600;
const METRIC: &str = "global_order_faithfulness";

/// For each class, the entries of one change's effect: their sources and values.
type Entries = Vec<Vec<(u32, f64)>>;

/// By concept and then by change, the L1 norm of the mean effect.
type Sizes<'a> = BTreeMap<&'a str, BTreeMap<&'a str, f64>>;
/// Stands for all the changes of a concept whose importance is given outright.
const WHOLE: &str = "";

/// All that the model did, or that one method said.
#[derive(Default)]
struct Said<'a> {
    /// By concept, and then by change.
    effects: BTreeMap<&'a str, BTreeMap<&'a str, Entries>>,
    /// Importances given outright, which take the place of those from effects.
    given: BTreeMap<&'a str, f64>,
    cases: BTreeSet<u32>,
    reason: Option<&'a str>,
}

impl<'a> Said<'a> {
    /// With each source counted as often as `weights` says.
    fn sizes(&self, weights: &[f64]) -> Sizes<'a> {
        if !self.given.is_empty() {
            return self.given.iter().map(|(&concept, &size)| (concept, BTreeMap::from([(WHOLE, size)]))).collect();
        }
        let mean = |entries: &Vec<(u32, f64)>| {
            let weighed = entries.iter().map(|&(source, value)| (weights[source as usize], value));
            let (sum, count) =
                weighed.fold((0.0, 0.0), |(sum, count), (weight, value)| (sum + weight * value, count + weight));
            (count > 0.0).then(|| (sum / count).abs())
        };
        let of = |changes: &BTreeMap<&'a str, Entries>| -> BTreeMap<&'a str, f64> {
            let size = |classes: &Entries| classes.iter().map(mean).sum::<Option<f64>>();
            changes.iter().filter_map(|(&change, classes)| Some((change, size(classes)?))).collect()
        };
        self.effects.iter().map(|(&concept, changes)| (concept, of(changes))).collect()
    }
}

/// Over just the concepts and changes that all of `within` speak of.
fn importance<'a>(sizes: &Sizes<'a>, within: &[&Sizes<'a>]) -> BTreeMap<&'a str, f64> {
    let of = |(&concept, changes): (&&'a str, &BTreeMap<&'a str, f64>)| {
        let others: Vec<_> = within.iter().map(|other| other.get(concept)).collect::<Option<_>>()?;
        let is_shared = |change: &str| {
            change == WHOLE || others.iter().all(|other| other.contains_key(change) || other.contains_key(WHOLE))
        };
        let sizes: Vec<f64> = changes.iter().filter(|(change, _)| is_shared(change)).map(|(_, &size)| size).collect();
        (!sizes.is_empty()).then(|| (concept, sizes.iter().sum::<f64>() / sizes.len() as f64))
    };
    sizes.iter().filter_map(of).collect()
}

/// The truth is taken over the same changes as `own`, and both over those of `within`.
fn order<'a>(truth: &Sizes<'a>, own: &Sizes<'a>, within: &Sizes<'a>) -> Option<f64> {
    let (truth, own) = (importance(truth, &[own, within]), importance(own, &[within]));
    let both: Vec<(f64, f64)> = own.iter().filter_map(|(concept, own)| Some((*truth.get(concept)?, *own))).collect();
    let differences = (0..both.len()).flat_map(|at| both[..at].iter().map(move |other| (at, other)));
    agreement(differences.map(|(at, other)| (both[at].0 - other.0, both[at].1 - other.1))).map(|(same, _)| same)
}

fn gather(observations: &Observations) -> Vec<(Series, Said<'_>)> {
    let mut all: Vec<(Series, Said<'_>)> = Vec::new();
    for (series, sample) in &observations.series {
        let is_effect = series.metric.starts_with(EFFECT);
        if !is_effect && !["importance", "error_distance"].contains(&series.metric.as_str()) {
            continue;
        }
        let at = all.iter().position(|(known, _)| known.facets == series.facets).unwrap_or_else(|| {
            all.push((Series { group: None, ..series.of("") }, Said::default()));
            all.len() - 1
        });
        let (said, values) = (&mut all[at].1, scored(sample));
        said.reason = said.reason.or(sample.iter().find_map(|(_, value)| value.reason()));
        said.cases.extend(values.iter().map(|(case, _)| case));
        match &series.group {
            Some(change) if is_effect => {
                let entries = values.into_iter().map(|(case, value)| (observations.sources[case as usize], value));
                said.effects.entry(concept_of(change)).or_default().entry(change).or_default().push(entries.collect());
            }
            Some(concept) if series.metric == "importance" => {
                said.given.extend(values.first().map(|&(_, size)| (&**concept, size)))
            }
            _ => {}
        }
    }
    all
}

/// `draws` are the sample's own value, and then those of its resamples.
fn summary(mut draws: impl Iterator<Item = Option<f64>>, said: &Said<'_>, cases: usize) -> Summary {
    let Some(estimate) = draws.next().flatten() else {
        let reason = said.reason.unwrap_or("fewer than two concepts could be ranked");
        return Summary { unscored: cases, reason: Some(reason.into()), ..Summary::default() };
    };
    let mut draws: Vec<f64> = draws.flatten().collect();
    draws.sort_by(f64::total_cmp);
    let end = |share: f64| draws.get((share * draws.len() as f64) as usize);
    let (low, high) = (end(0.025).map(|low| low.min(estimate)), end(0.975).map(|high| high.max(estimate)));
    let unscored = cases - said.cases.len();
    let reason = said.reason.filter(|_| unscored > 0).map(Into::into);
    Summary { estimate: Some(estimate), low, high, scored: said.cases.len(), unscored, reason, ..Summary::default() }
}

pub(super) fn findings(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let (all, cases) = (gather(observations), observations.sources.len());
    let sources: Vec<u32> = BTreeSet::from_iter(observations.sources.iter().copied()).into_iter().collect();
    let mut random = seed.child("global").random();
    let resample = |_| {
        let mut weights = vec![0.0; cases];
        sources.iter().for_each(|_| weights[sources[random.random_range(0..sources.len())] as usize] += 1.0);
        weights
    };
    let resamples = if sources.len() > 1 { RESAMPLES } else { 0 };
    let weights: Vec<Vec<f64>> = [vec![1.0; cases]].into_iter().chain((0..resamples).map(resample)).collect();
    let draws: Vec<Vec<_>> =
        all.iter().map(|(_, said)| weights.iter().map(|each| said.sizes(each)).collect()).collect();
    let drawn = |facet: &str, name: Option<&str>| {
        let is_it = |series: &Series| series.facet(facet).is_some_and(|own| name.is_none_or(|name| name == own));
        all.iter().position(|(series, _)| is_it(series)).map(|at| &draws[at])
    };
    let unknown = vec![BTreeMap::new()];
    let truth = drawn("model", None).unwrap_or(&unknown);
    let unmatched = drawn("method", Some(Method::PoolMean.name()));

    let mut findings = Vec::new();
    for ((series, said), draws) in all.iter().zip(&draws) {
        if series.facet("method").is_some() {
            let summary = summary(truth.iter().zip(draws).map(|(truth, own)| order(truth, own, own)), said, cases);
            let baseline = unmatched.and_then(|unmatched| order(&truth[0], &unmatched[0], &draws[0]));
            findings.push(Finding { series: series.of(METRIC), summary: Summary { baseline, ..summary } });
        }
        let used = if said.given.is_empty() { draws.len() } else { 1 };
        let draws: Vec<_> = draws[..used].iter().map(|sizes| importance(sizes, &[])).collect();
        findings.extend(draws[0].keys().map(|&concept| Finding {
            series: Series { group: Some(concept.into()), ..series.of("importance") },
            summary: summary(draws.iter().map(|draw| draw.get(concept).copied()), said, cases),
        }));
    }
    findings
}
