//! A concept's importance: the L1 norm of the mean effect of each of its changes, averaged over those.

use std::collections::{BTreeMap, BTreeSet};

use whyso_core::{Observations, Series};

use super::strata::scored;
use crate::{
    grading::{EFFECT, most},
    graph::concept_of,
};

/// Stands for all the changes of a concept whose importance is given outright.
const WHOLE: &str = "";

/// By concept, and then by change.
type ByChange<'a, T> = BTreeMap<&'a str, BTreeMap<&'a str, T>>;

/// One change in one draw of the texts.
#[derive(Clone, Copy)]
pub(super) struct Size {
    /// The L1 norm of the mean of its scored effects, if it has any.
    norm: Option<f64>,
    /// The share of its effects that is unscored.
    unscored: f64,
}

pub(super) type Sizes<'a> = ByChange<'a, Size>;

/// Where a concept's importance would lie had all its changes been scored.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub least: f64,
    pub most: f64,
    pub unscored: f64,
}

impl Span {
    pub const UNKNOWN: Self = Self { least: f64::NEG_INFINITY, most: f64::INFINITY, unscored: 1.0 };
}

#[derive(Default)]
struct Entries {
    /// For each class, the sources and values of the effect's entries.
    classes: Vec<Vec<(u32, f64)>>,
    /// The sources of those that are unscored.
    gaps: Vec<u32>,
}

/// All that the model did, or that one method said.
#[derive(Default)]
pub(super) struct Effects<'a> {
    effects: ByChange<'a, Entries>,
    /// Importances given outright, which take the place of those from effects.
    given: BTreeMap<&'a str, f64>,
    /// Those in which anything is scored.
    pub cases: BTreeSet<u32>,
    /// Those in which anything applies.
    pub asked: BTreeSet<u32>,
    reason: Option<&'a str>,
}

impl<'a> Effects<'a> {
    pub fn gather(observations: &'a Observations) -> Vec<(Series, Self)> {
        let mut all: Vec<(Series, Self)> = Vec::new();
        for (series, sample) in &observations.series {
            let is_effect = series.metric.starts_with(EFFECT);
            if !is_effect && !["importance", "error_distance"].contains(&series.metric.as_str()) {
                continue;
            }
            let at = all.iter().position(|(known, _)| known.facets == series.facets).unwrap_or_else(|| {
                all.push((Series { group: None, ..series.of("") }, Self::default()));
                all.len() - 1
            });
            let (effects, values) = (&mut all[at].1, scored(sample));
            let gaps = || sample.iter().filter(|(_, value)| value.applies() && value.value().is_none());
            let source = |case: u32| observations.sources[case as usize];
            effects.reason = effects.reason.or(gaps().find_map(|(_, value)| value.reason()));
            effects.cases.extend(values.iter().map(|(case, _)| case));
            effects.asked.extend(sample.iter().filter(|(_, value)| value.applies()).map(|(case, _)| case));
            match &series.group {
                Some(change) if is_effect => {
                    let effects = effects.effects.entry(concept_of(change)).or_default().entry(change).or_default();
                    effects.gaps.extend(gaps().map(|(case, _)| source(*case)));
                    effects.classes.push(values.into_iter().map(|(case, value)| (source(case), value)).collect());
                }
                Some(concept) if series.metric == "importance" => {
                    effects.given.extend(values.first().map(|&(_, size)| (&**concept, size)))
                }
                _ => {}
            }
        }
        all
    }

    pub fn is_ranking(&self) -> bool {
        !self.given.is_empty()
    }

    pub fn reason(&self) -> Option<&'a str> {
        self.reason.filter(|_| !self.is_ranking())
    }

    /// With each source counted as often as `weights` says. A change that is not drawn is left out.
    pub fn sizes(&self, weights: &[f64]) -> Sizes<'a> {
        if self.is_ranking() {
            let whole = |size: f64| BTreeMap::from([(WHOLE, Size { norm: Some(size), unscored: 0.0 })]);
            return self.given.iter().map(|(&concept, &size)| (concept, whole(size))).collect();
        }
        let size = |Entries { classes, gaps }: &Entries| {
            let weight = |source: &u32| weights[*source as usize];
            let count: f64 = classes[0].iter().map(|(source, _)| weight(source)).sum();
            let lacking: f64 = gaps.iter().map(weight).sum();
            let sum = |entries: &Vec<(u32, f64)>| entries.iter().map(|(at, value)| weight(at) * value).sum::<f64>();
            let norm = (count > 0.0).then(|| classes.iter().map(|entries| (sum(entries) / count).abs()).sum());
            (count + lacking > 0.0).then(|| Size { norm, unscored: lacking / (count + lacking) })
        };
        let of = |changes: &BTreeMap<&'a str, Entries>| -> BTreeMap<&'a str, Size> {
            changes.iter().filter_map(|(&change, effects)| Some((change, size(effects)?))).collect()
        };
        let all = self.effects.iter().map(|(&concept, changes)| (concept, of(changes)));
        all.filter(|(_, changes)| !changes.is_empty()).collect()
    }
}

/// Over just the concepts and changes that are scored here and in all of `within`.
pub(super) fn importance<'a>(sizes: &Sizes<'a>, within: &[&Sizes<'a>]) -> BTreeMap<&'a str, f64> {
    let of = |(&concept, changes): (&&'a str, &BTreeMap<&'a str, Size>)| {
        let others: Vec<_> = within.iter().map(|other| other.get(concept)).collect::<Option<_>>()?;
        let is_shared = |change: &str| {
            let has = |other: &&BTreeMap<&str, Size>| {
                other
                    .iter()
                    .any(|(&own, size)| size.norm.is_some() && (own == change || [own, change].contains(&WHOLE)))
            };
            others.iter().all(has)
        };
        let sizes: Vec<f64> =
            changes.iter().filter(|(change, _)| is_shared(change)).filter_map(|(_, size)| size.norm).collect();
        (!sizes.is_empty()).then(|| (concept, sizes.iter().sum::<f64>() / sizes.len() as f64))
    };
    sizes.iter().filter_map(of).collect()
}

/// An unscored effect may cancel the scored ones of its change, or add to them.
pub(super) fn span(sizes: &Sizes<'_>, concept: &str) -> Option<Span> {
    let changes = sizes.get(concept)?;
    let mean = |part: fn(f64, f64) -> f64| {
        let parts = changes.values().map(|size| part((1.0 - size.unscored) * size.norm.unwrap_or(0.0), size.unscored));
        parts.sum::<f64>() / changes.len() as f64
    };
    Some(Span {
        least: mean(
            |known, unscored| if unscored > 0.0 { (known - unscored * most("importance")).max(0.0) } else { known },
        ),
        most: mean(|known, unscored| known + unscored * most("importance")),
        unscored: mean(|_, unscored| unscored),
    })
}
