//! How far the true order of the concepts' importance and an estimated one agree.

use std::collections::BTreeSet;

use rand::Rng;
use whyso_core::{Extreme, Finding, Observations, Range, Seed, Series, Summary};
use whyso_stats::with_figure;

use super::importance::{Effects, Sizes, Span, importance, span};
use crate::{
    grading::{agreement, sign},
    methods::Method,
};

const RESAMPLES: usize = 600;
const METRIC: &str = "global_order_faithfulness";

fn pairs<T: Copy>(all: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..all.len()).flat_map(move |at| all[..at].iter().map(move |&other| (all[at], other)))
}

/// The truth is taken over the same changes as `own`, and both over those of `within`.
fn order<'a>(truth: &Sizes<'a>, own: &Sizes<'a>, within: &Sizes<'a>) -> Option<f64> {
    let (truth, own) = (importance(truth, &[own, within]), importance(own, &[within]));
    let both: Vec<(f64, f64)> = own.iter().filter_map(|(concept, own)| Some((*truth.get(concept)?, *own))).collect();
    agreement(pairs(&both).map(|(one, other)| (one.0 - other.0, one.1 - other.1))).map(|(same, _)| same)
}

/// Of all pairs of concepts, over all their changes: the share that is surely in order, and the share that may be.
fn order_span(truth: &Sizes<'_>, own: &Sizes<'_>) -> Option<Span> {
    let spans = |concept: &&str| [truth, own].map(|sizes| span(sizes, concept).unwrap_or(Span::UNKNOWN));
    let concepts: Vec<[Span; 2]> = truth.keys().map(spans).collect();
    let (mut count, mut sum) = (0.0, Span { least: 0.0, most: 0.0, unscored: 0.0 });
    for (one, other) in pairs(&concepts) {
        let [truth, own] =
            [0, 1].map(|at| (sign(one[at].least - other[at].most), sign(one[at].most - other[at].least)));
        count += 1.0;
        sum.least += f64::from(truth == own && own.0 == own.1);
        sum.most += f64::from(truth.0 <= own.1 && own.0 <= truth.1);
        sum.unscored += one.iter().chain(&other).map(|span| span.unscored).fold(0.0, f64::max);
    }
    (count > 0.0).then(|| Span { least: sum.least / count, most: sum.most / count, unscored: sum.unscored / count })
}

/// `draws` are the sample's own value, and then those of its resamples.
fn figure(mut draws: impl Iterator<Item = Option<f64>>) -> Option<Extreme> {
    let estimate = draws.next()??;
    let mut draws: Vec<f64> = draws.flatten().collect();
    draws.sort_by(f64::total_cmp);
    let end = |share: f64| draws.get((share * draws.len() as f64) as usize);
    let (low, high) = (end(0.025).map(|low| low.min(estimate)), end(0.975).map(|high| high.max(estimate)));
    Some(Extreme { estimate, low, high })
}

fn range(mut draws: impl Iterator<Item = Option<Span>>) -> Option<Range> {
    let own = draws.next()?.filter(|own| own.unscored > 0.0)?;
    let draws: Vec<Option<Span>> = [Some(own)].into_iter().chain(draws).collect();
    let at = |end: fn(Span) -> f64| figure(draws.iter().map(|draw| draw.map(end)));
    Some(Range { unscored: own.unscored, least: at(|span| span.least), most: at(|span| span.most) })
}

fn summary(figure: Option<Extreme>, range: Option<Range>, effects: &Effects<'_>, cases: usize) -> Summary {
    let scored = if figure.is_some() { effects.cases.len() } else { 0 };
    let unscored = if range.is_some() { effects.asked.len() - scored } else { 0 };
    let reason = match range {
        Some(_) => Some(effects.reason().unwrap_or("not every concept could be ranked")),
        None => figure.is_none().then_some("there are fewer than two concepts to rank"),
    };
    let (reason, not_applicable) = (reason.map(Into::into), cases - scored - unscored);
    with_figure(Summary { scored, unscored, not_applicable, reason, ..Summary::default() }, figure, range)
}

pub(super) fn findings(observations: &Observations, seed: Seed) -> Vec<Finding> {
    let (all, cases) = (Effects::gather(observations), observations.sources.len());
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
        all.iter().map(|(_, effects)| weights.iter().map(|each| effects.sizes(each)).collect()).collect();
    let drawn = |facet: &str, name: Option<&str>| {
        let is_it = |series: &Series| series.facet(facet).is_some_and(|own| name.is_none_or(|name| name == own));
        all.iter().position(|(series, _)| is_it(series)).map(|at| &draws[at])
    };
    let unknown = vec![Sizes::new()];
    let truth = drawn("model", None).unwrap_or(&unknown);
    let unmatched = drawn("method", Some(Method::PoolMean.name()));

    let mut findings = Vec::new();
    for ((series, effects), draws) in all.iter().zip(&draws) {
        if series.facet("method").is_some() {
            let both = || truth.iter().zip(draws);
            let own = figure(both().map(|(truth, own)| order(truth, own, own)));
            let summary = summary(own, range(both().map(|(truth, own)| order_span(truth, own))), effects, cases);
            let baseline = unmatched.and_then(|unmatched| order(&truth[0], &unmatched[0], &draws[0]));
            findings.push(Finding { series: series.of(METRIC), summary: Summary { baseline, ..summary } });
        }
        let draws = if effects.is_ranking() { &draws[..1] } else { &draws[..] };
        let known: Vec<_> = draws.iter().map(|sizes| importance(sizes, &[])).collect();
        findings.extend(draws[0].keys().map(|&concept| {
            let own = figure(known.iter().map(|draw| draw.get(concept).copied()));
            let summary = summary(own, range(draws.iter().map(|sizes| span(sizes, concept))), effects, cases);
            Finding { series: Series { group: Some(concept.into()), ..series.of("importance") }, summary }
        }));
    }
    findings
}
