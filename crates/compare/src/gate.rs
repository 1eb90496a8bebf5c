//! The gate for releases: did any audited system get worse? It does no I/O.
//!
//! Each main figure is tested one-sidedly, as scored and with all that is unscored at its worst in both runs, and
//! is worse if either test says so. The 5% risk of a false alarm is split evenly among the tests (Bonferroni).
//! Their number is set by the old run alone, so nothing that the new one leaves out can loosen them.

use std::collections::HashMap;

use whyso_core::{Better, Series};
use whyso_stats::FEWEST_CASES;

use crate::{
    change::Change,
    systems::{Measure, Person, System},
};

const RISK: f64 = 0.05;

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// The old run has it, and the new one does not, or hardly.
    Gone,
    Worse,
    NotKnown,
    Better,
    Same,
    /// Only the new run has it.
    New,
}

pub struct Judgement<'a> {
    /// The worst first.
    pub systems: Vec<Judged<'a>>,
    pub tests: usize,
}

pub struct Judged<'a> {
    pub new: Option<&'a System>,
    pub old: Option<&'a System>,
    pub standing: Standing,
    /// Why it is not known, where its figures don't say.
    pub doubt: Option<String>,
    pub figures: Vec<Tested<'a>>,
}

pub struct Tested<'a> {
    pub new: Option<&'a Measure>,
    pub old: &'a Measure,
    pub standing: Standing,
    /// The test that decided, with its corrected interval.
    pub change: Option<(Change, (f64, f64))>,
    /// That test took what is unscored at its worst.
    pub is_at_worst: bool,
    /// How many people have a case that is the same in both runs.
    pub shared: usize,
}

impl Standing {
    pub fn fails(self) -> bool {
        self <= Self::Worse
    }
}

pub fn judge<'a>(new: &'a [System], old: &'a [System]) -> Judgement<'a> {
    let testable = old.iter().flat_map(gated).filter(|measure| scored(measure) >= FEWEST_CASES);
    // Where the old run has nothing unscored, nor will an equal new one have much, and the two tests are one.
    let tests = testable.map(|old| 1 + usize::from(old.people.iter().any(|person| person.unscored > 0.0))).sum();
    let risk = RISK / usize::max(tests, 1) as f64;
    let mut systems: Vec<Judged> = twins(new, old).into_iter().map(|(new, old)| judge_system(new, old, risk)).collect();
    systems.sort_by_key(|system| system.standing);
    Judgement { systems, tests }
}

/// Each metric under its first conditions.
fn gated(system: &System) -> impl Iterator<Item = &Measure> {
    system.measures.chunk_by(|a, b| a.metric.name == b.metric.name).map(|alike| &alike[0])
}

fn scored(measure: &Measure) -> usize {
    measure.people.iter().filter(|person| person.scored.is_some()).count()
}

/// By name. Where each run has just one system of a check that the other lacks, it was renamed.
fn twins<'a>(new: &'a [System], old: &'a [System]) -> Vec<(Option<&'a System>, Option<&'a System>)> {
    let namesake =
        |one: &System, all: &'a [System]| all.iter().find(|own| (own.check, &own.name) == (one.check, &one.name));
    let lone = |check: &str, these: &'a [System], those: &'a [System]| -> Vec<&'a System> {
        these.iter().filter(|one| one.check == check && namesake(one, those).is_none()).collect()
    };
    let twin = |one: &System, own: &'a [System], others: &'a [System]| {
        namesake(one, others).or_else(|| match (&lone(one.check, own, others)[..], &lone(one.check, others, own)[..]) {
            ([_], [other]) => Some(*other),
            _ => None,
        })
    };
    let added = new.iter().filter(|one| twin(one, new, old).is_none()).map(|one| (Some(one), None));
    old.iter().map(|one| (twin(one, old, new), Some(one))).chain(added).collect()
}

fn judge_system<'a>(new: Option<&'a System>, old: Option<&'a System>, risk: f64) -> Judged<'a> {
    let bare = |standing, doubt| Judged { new, old, standing, doubt, figures: Vec::new() };
    let Some((now, before)) = new.zip(old) else {
        return bare(if new.is_some() { Standing::New } else { Standing::Gone }, None);
    };
    if !now.is_finished || !before.is_finished {
        return bare(Standing::NotKnown, Some("one of the runs is not finished".into()));
    }
    let (mut figures, mut doubt) = (Vec::new(), now.doubt.clone().or(before.doubt.clone()));
    for old in gated(before) {
        let mut alike = now.measures.iter().filter(|new| new.metric.name == old.metric.name).peekable();
        let (is_measured, twin) = (alike.peek().is_some(), alike.find(|new| is_twin(&new.series, &old.series)));
        match twin {
            None if is_measured => {
                doubt = Some("the two runs measured it in different ways, such as by another judge".into())
            }
            twin => figures.push(test(twin, old, risk)),
        }
    }
    // A figure that applies to a few people doesn't hold up those that can be tested.
    let standing = match figures.iter().map(|one| one.standing).filter(|&own| own != Standing::NotKnown).min() {
        Some(standing) if standing.fails() || doubt.is_none() => standing,
        _ => Standing::NotKnown,
    };
    Judged { figures, ..bare(standing, doubt) }
}

/// The same conditions, whatever the subject is called.
fn is_twin(new: &Series, old: &Series) -> bool {
    let is_alike = |(name, was): (&String, &String)| {
        new.facet(name).is_some_and(|is| is == was || (is == new.subject && *was == old.subject))
    };
    new.facets.len() == old.facets.len() && old.facets.iter().all(is_alike)
}

fn test<'a>(new: Option<&'a Measure>, old: &'a Measure, risk: f64) -> Tested<'a> {
    let now = new.map_or(&[][..], |new| &new.people[..]);
    let people = matched(now, &old.people);
    let shared = people.iter().filter(|[new, old]| new.and(*old).is_some()).count();
    let untested = |standing| Tested { new, old, standing, change: None, is_at_worst: false, shared };
    if scored(old) < FEWEST_CASES {
        return untested(Standing::NotKnown);
    }
    if now.len() < FEWEST_CASES {
        return untested(if 3 * now.len() <= old.people.len() { Standing::Gone } else { Standing::NotKnown });
    }
    let by = |value: fn(&Person) -> Option<f64>| {
        let values: Vec<_> = people.iter().map(|both| both.map(|person| person.and_then(value))).collect();
        Change::of(&values).map(|change| (change, change.interval(risk)))
    };
    let as_scored = by(|person| person.scored).filter(|_| new.is_some_and(|new| scored(new) >= FEWEST_CASES));
    let at_worst = by(|person| Some(person.worst));
    let shows = |change: Option<(Change, (f64, f64))>, higher: bool| {
        change.is_some_and(|(_, (low, high))| if higher { low > 0.0 } else { high < 0.0 })
    };
    let good = old.metric.better == Better::Higher;
    let (standing, is_at_worst) = match (shows(as_scored, !good), shows(at_worst, !good)) {
        (true, _) => (Standing::Worse, false),
        (false, true) => (Standing::Worse, true),
        _ if as_scored.is_none() => return untested(Standing::NotKnown),
        _ if shows(as_scored, good) && shows(at_worst, good) => (Standing::Better, false),
        _ => (Standing::Same, false),
    };
    Tested { change: if is_at_worst { at_worst } else { as_scored }, is_at_worst, ..untested(standing) }
}

/// Everyone of either run, as they are in the new and in the old. Two are one if they have a case in common.
fn matched<'a>(new: &'a [Person], old: &'a [Person]) -> Vec<[Option<&'a Person>; 2]> {
    let cases = old.iter().enumerate().flat_map(|(at, person)| person.cases.iter().map(move |case| (case, at)));
    let (owners, mut free): (HashMap<&String, usize>, Vec<_>) = (cases.collect(), old.iter().map(Some).collect());
    let mut all: Vec<_> = new
        .iter()
        .map(|person| [Some(person), person.cases.iter().find_map(|case| free[*owners.get(case)?].take())])
        .collect();
    all.extend(free.into_iter().flatten().map(|person| [None, Some(person)]));
    all
}
