//! What people said of single cases: flags, comments, pins, and overrides of a judge's score. Each
//! is added to a ledger, so nothing that was observed or said is ever changed.

use std::{cmp::Reverse, collections::HashMap};

use serde::{Deserialize, Serialize};
use whyso_core::{
    Error, Outcome, Result, Series, Unit,
    words::{count, percent, single, suggest},
};
use whyso_project::{Book, Dated, Run, Store};
use whyso_report::Lens;

use super::{
    cases::CasePage,
    review_types::{CaseFigure, CaseReviews, NewReview, Review, ReviewKind},
};
use crate::check::Results;

const LONGEST_NAME: usize = 200;
const LONGEST_TEXT: usize = 10_000;

/// A series with this facet holds opinions, not measurements.
const JUDGE: &str = "judge";

#[derive(Clone, Serialize, Deserialize)]
pub struct Act {
    pub kind: ReviewKind,
    /// The fingerprint of the part, so that a review holds in every run that has the same case.
    pub part: String,
    pub check: String,
    pub case: String,
    pub by: String,
    pub reason: String,
    pub series: Option<Series>,
    pub original: Option<f64>,
    pub value: Option<f64>,
    /// A review's number.
    pub withdraws: Option<usize>,
    /// The run that it was made on, if the case has been observed afresh since.
    #[serde(skip)]
    pub earlier_run: Option<i64>,
}

/// For each part of an earlier run with the same seed and files as the shown one, that run's number.
fn forerunners(store: &Store, shown: &Run) -> Result<HashMap<String, i64>> {
    let within = |a: &Run, b: &Run| a.inputs.iter().all(|file| b.inputs.iter().any(|own| own.sha256 == file.sha256));
    let mut parts = HashMap::new();
    for run in (1..shown.id as u32).map(|number| store.numbered_run(number)) {
        let run = run?;
        if run.plan.seed == shown.plan.seed && (within(&run, shown) || within(shown, &run)) {
            parts.extend(run.parts.into_iter().map(|part| (part.fingerprint, run.id)));
        }
    }
    Ok(parts)
}

/// The reviews of one part, with those that its cases got in earlier runs, oldest first.
pub struct Reviews(pub Vec<Dated<Act>>);

impl Reviews {
    pub fn read(store: &Store, part: &str) -> Result<Self> {
        let mut all: Vec<Dated<Act>> = store.entries(Book::Reviews)?;
        let shown = store.run()?;
        if let Some(own) = shown.parts.iter().find(|own| own.fingerprint == part) {
            let is_other = |act: &Act| act.check == own.check && act.part != part;
            let earlier = all.iter().any(|act| is_other(&act.entry)).then(|| forerunners(store, &shown)).transpose()?;
            for act in all.iter_mut().map(|act| &mut act.entry).filter(|act| is_other(act)) {
                let run = earlier.as_ref().and_then(|earlier| earlier.get(&act.part).copied());
                act.earlier_run = run.filter(|_| store.position(own, &act.case).is_ok());
            }
        }
        all.retain(|act| act.entry.part == part || act.entry.earlier_run.is_some());
        all.iter_mut().for_each(|act| act.number += 1);
        Ok(Self(all))
    }

    pub fn is_withdrawn(&self, number: usize) -> bool {
        self.0.iter().any(|act| act.entry.withdraws == Some(number))
    }

    /// Those of one kind that are not withdrawn. An override is of one score, and ends with it.
    pub fn standing(&self, kind: ReviewKind) -> impl Iterator<Item = &Dated<Act>> {
        let holds = move |act: &Act| act.kind == kind && (kind != ReviewKind::Override || act.earlier_run.is_none());
        self.0.iter().filter(move |act| holds(&act.entry) && !self.is_withdrawn(act.number))
    }

    pub fn mark(&self, mut page: CasePage) -> CasePage {
        for kind in [ReviewKind::Flag, ReviewKind::Pin, ReviewKind::Override, ReviewKind::Comment] {
            let cases: Vec<&String> = self.standing(kind).map(|act| &act.entry.case).collect();
            page.rows.iter_mut().filter(|row| cases.contains(&&row.case)).for_each(|row| row.marks.push(kind));
        }
        page
    }

    pub fn show(&self, results: &Results, act: &Dated<Act>) -> Result<Review> {
        let Act { kind, by, reason, series, original, value, withdraws, case, earlier_run, .. } = act.entry.clone();
        let detail = match (series, value) {
            (Some(series), Some(value)) => {
                let metric = results.kind.metric(&series.metric)?;
                let was = original.map_or("unscored".into(), |original| single(original, metric.unit));
                let whose = results.whose(&series);
                Some(format!("{} of {whose}: {} in place of {was}.", metric.label, single(value, metric.unit)))
            }
            (Some(series), None) => Some(results.commonness(&series, &case)?),
            (None, _) => withdraws.map(|number| format!("Withdraws review {number}.")),
        };
        let ended = if kind == ReviewKind::Override { ", and no longer counts" } else { "" };
        let made = earlier_run.map(|run| format!("It was made on run {run}{ended}."));
        let detail = detail.into_iter().chain(made).reduce(|detail, made| format!("{detail} {made}"));
        let (number, date) = (act.number, act.date.clone());
        Ok(Review { number, kind, date, by, reason, detail, withdrawn: self.is_withdrawn(number) })
    }
}

pub fn of_case(store: &Store, results: &Results, case: &str, lens: &Lens) -> Result<CaseReviews> {
    let (position, all) = (store.position(&results.part, case)?, Reviews::read(store, &results.part.fingerprint)?);
    let reviews = all.0.iter().filter(|act| act.entry.case == case).map(|act| all.show(results, act));
    let (mut figures, mut through) = (Vec::new(), results.figures_through(lens));
    // First what the list of cases shows of the narrowest subject, which is the one that the case's screen is about.
    through.sort_by_key(|(metric, series)| {
        let is_scored = results.value(series, position).is_some_and(|value| value.value().is_some());
        (!is_scored, !results.kind.columns.contains(&metric.name), Reverse(series.facets.len()))
    });
    for (metric, series) in through {
        if let Some(value) = results.value(series, position) {
            figures.push(CaseFigure {
                metric: *metric,
                conditions: results.whose(series),
                value: value.value().copied(),
                judged: series.facet(JUDGE).is_some(),
                commonness: results.commonness(series, case)?,
            });
        }
    }
    Ok(CaseReviews { reviews: reviews.collect::<Result<_>>()?, figures })
}

pub fn add(store: &Store, results: &Results, case: &str, new: NewReview) -> Result<Review> {
    let (position, all) = (store.position(&results.part, case)?, Reviews::read(store, &results.part.fingerprint)?);
    let (by, reason) = (new.by.trim(), new.reason.trim());
    if by.is_empty() || (reason.is_empty() && new.kind != ReviewKind::Pin) {
        return Err(Error::usage("A review needs a name and a reason.", "Say who you are, and why."));
    }
    if by.chars().count() > LONGEST_NAME || reason.chars().count() > LONGEST_TEXT {
        let hint = format!("Keep the name to {LONGEST_NAME} characters, and the text to {}.", count(LONGEST_TEXT));
        return Err(Error::usage("The review is too long.", hint));
    }
    let mut act = Act {
        kind: new.kind,
        part: results.part.fingerprint.clone(),
        check: results.kind.name.into(),
        case: case.into(),
        by: by.into(),
        reason: reason.into(),
        series: None,
        original: None,
        value: None,
        withdraws: None,
        earlier_run: None,
    };
    match new.kind {
        ReviewKind::Flag | ReviewKind::Comment => {}
        ReviewKind::Pin | ReviewKind::Override => {
            let (series, unit, original) = figure_of(results, position, &new)?;
            if new.kind == ReviewKind::Override {
                act.value = Some(score(results, series, unit, new.value)?);
            }
            (act.series, act.original) = (Some(series.clone()), original);
        }
        ReviewKind::Withdrawal => {
            let is_it = |old: &&Dated<Act>| Some(old.number) == new.withdraws && old.entry.case == case;
            let stands = |old: &&Dated<Act>| old.entry.withdraws.is_none() && !all.is_withdrawn(old.number);
            let old = all.0.iter().find(is_it).filter(stands).ok_or_else(|| {
                Error::usage(
                    format!("Case {case} has no such review to withdraw."),
                    "`whyso export DIR reviews` lists them.",
                )
            })?;
            act.withdraws = Some(old.number);
        }
    }
    // `store` reads a snapshot, which can't be written to.
    let store = Store::open(store.folder())?;
    let (number, all) = (store.append(Book::Reviews, &act)? + 1, Reviews::read(&store, &act.part)?);
    all.show(
        results,
        all.0.iter().find(|act| act.number == number).ok_or_else(|| Error::internal("a review was lost"))?,
    )
}

/// The series that a review names, its unit, and the case's value.
fn figure_of<'a>(results: &'a Results, position: u32, new: &NewReview) -> Result<(&'a Series, Unit, Option<f64>)> {
    results.require_lens(&new.lens)?;
    let figures = results.figures_through(&new.lens);
    let name = new.metric.as_deref().unwrap_or_default();
    let found = figures.iter().find(|(metric, _)| metric.name == name);
    let found = found
        .and_then(|&(metric, series)| Some((series, metric.unit, results.value(series, position)?.value().copied())));
    found.ok_or_else(|| {
        let names: Vec<&str> = figures.iter().map(|(metric, _)| metric.name).collect();
        Error::usage(format!("This case has no figure called \"{name}\"."), suggest(name, &names))
    })
}

fn score(results: &Results, series: &Series, unit: Unit, value: Option<f64>) -> Result<f64> {
    if series.facet(JUDGE).is_none() {
        let message = format!("`{}` is measured, not judged, so it can't be overridden.", series.metric);
        return Err(Error::usage(message, "Flag the case, or comment on it."));
    }
    let mut seen = results.observations.get(series).into_iter().flatten().filter_map(|(_, value)| value.value());
    let (fits, hint): (fn(f64) -> bool, _) = match unit {
        Unit::Rate => (|value| value == 0.0 || value == 1.0, "Give 1 for yes, or 0 for no."),
        _ if unit != Unit::Count && seen.all(|value| value.abs() <= 1.0) => {
            (|value| value.abs() <= 1.0, "Give a number from −1 to 1, as the judge does.")
        }
        _ => (f64::is_finite, "Give a number."),
    };
    value
        .filter(|&value| fits(value))
        .ok_or_else(|| Error::usage(format!("That is no score for `{}`.", series.metric), hint))
}

impl Results {
    /// A series' conditions, and its group if it has one.
    pub(super) fn whose(&self, series: &Series) -> String {
        [self.conditions(series)].into_iter().chain(series.group.clone()).collect::<Vec<_>>().join(" · ")
    }

    /// How many cases are at least as far out as this one, on its own side of the middle.
    fn commonness(&self, series: &Series, case: &str) -> Result<String> {
        let metric = self.kind.metric(&series.metric)?;
        let name = format!("{} of {}", metric.label, self.whose(series));
        let stored = self.cases.iter().find(|stored| stored.name == case);
        let (Some(own), Some(sample)) =
            (stored.and_then(|stored| self.value(series, stored.position)), self.observations.get(series))
        else {
            return Ok(format!("{name} was not measured here."));
        };
        let among = |some: usize, all: usize| {
            format!("{} of {} cases ({})", count(some), count(all), percent(some as f64 / all as f64))
        };
        let Outcome::Scored(value) = *own else {
            let alike = sample.iter().filter(|(_, other)| other == own).count();
            return Ok(format!("{name}: unscored, for the same reason as in {}.", among(alike, sample.len())));
        };
        let values = || sample.iter().filter_map(|(_, value)| value.value());
        let (more, less) =
            (values().filter(|&&other| other >= value).count(), values().filter(|&&other| other <= value).count());
        let (shown, all) = (single(value, metric.unit), values().count());
        Ok(match metric.unit {
            Unit::Rate => format!("{name}: {shown}, as in {}.", among(more + less - all, all)),
            _ if more <= less => format!("{name}: {shown}. It is that or more in {}.", among(more, all)),
            _ => format!("{name}: {shown}. It is that or less in {}.", among(less, all)),
        })
    }
}
