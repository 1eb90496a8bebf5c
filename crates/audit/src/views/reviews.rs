//! What people said of single cases: flags, comments, pins, and overrides of a judge's score. Each
//! is added to a ledger, so nothing that was observed or said is ever changed.

use serde::{Deserialize, Serialize};
use whyso_core::{
    Error, Outcome, Result, Series, Unit,
    words::{count, percent, single, suggest},
};
use whyso_project::{Book, Dated, Store};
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
}

/// The reviews of one part, oldest first.
pub struct Reviews(pub Vec<Dated<Act>>);

impl Reviews {
    pub fn read(store: &Store, part: &str) -> Result<Self> {
        let mut all: Vec<Dated<Act>> = store.entries(Book::Reviews)?;
        all.retain(|act| act.entry.part == part);
        all.iter_mut().for_each(|act| act.number += 1);
        Ok(Self(all))
    }

    pub fn is_withdrawn(&self, number: usize) -> bool {
        self.0.iter().any(|act| act.entry.withdraws == Some(number))
    }

    /// Those of one kind that are not withdrawn.
    pub fn standing(&self, kind: ReviewKind) -> impl Iterator<Item = &Dated<Act>> {
        self.0.iter().filter(move |act| act.entry.kind == kind && !self.is_withdrawn(act.number))
    }

    pub fn mark(&self, mut page: CasePage) -> CasePage {
        for kind in [ReviewKind::Flag, ReviewKind::Pin, ReviewKind::Override, ReviewKind::Comment] {
            let cases: Vec<&String> = self.standing(kind).map(|act| &act.entry.case).collect();
            page.rows.iter_mut().filter(|row| cases.contains(&&row.case)).for_each(|row| row.marks.push(kind));
        }
        page
    }

    pub fn show(&self, results: &Results, act: &Dated<Act>) -> Result<Review> {
        let Act { kind, by, reason, series, original, value, withdraws, case, .. } = act.entry.clone();
        let detail = match (series, value) {
            (Some(series), Some(value)) => {
                let metric = results.kind.metric(&series.metric)?;
                let was = original.map_or("unscored".into(), |original| single(original, metric.unit));
                let whose = results.conditions(&series);
                Some(format!("{} of {whose}: {} in place of {was}.", metric.label, single(value, metric.unit)))
            }
            (Some(series), None) => Some(results.commonness(&series, &case)?),
            (None, _) => withdraws.map(|number| format!("Withdraws review {number}.")),
        };
        let (number, date) = (act.number, act.date.clone());
        Ok(Review { number, kind, date, by, reason, detail, withdrawn: self.is_withdrawn(number) })
    }
}

pub fn of_case(store: &Store, results: &Results, case: &str, lens: &Lens) -> Result<CaseReviews> {
    let (position, all) = (store.position(&results.part, case)?, Reviews::read(store, &results.part.fingerprint)?);
    let reviews = all.0.iter().filter(|act| act.entry.case == case).map(|act| all.show(results, act));
    let mut figures = Vec::new();
    for (metric, series) in results.figures_through(lens) {
        if let Some(value) = results.value(series, position) {
            figures.push(CaseFigure {
                metric: *metric,
                conditions: results.conditions(series),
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
    /// How many cases are at least as far out as this one, on its own side of the middle.
    fn commonness(&self, series: &Series, case: &str) -> Result<String> {
        let metric = self.kind.metric(&series.metric)?;
        let name = format!("{} of {}", metric.label, self.conditions(series));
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
