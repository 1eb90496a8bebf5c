//! Searches, filters, sorts and pages a check's cases.

use std::{cmp::Ordering, sync::Arc};

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Metric, Outcome, Result, Sample, Series};
use whyso_report::{CaseFilter, CaseQuery, CaseSort, Lens};

use super::review_types::ReviewKind;
use crate::check::{GROUP, LensChoice, Population, Results, admits, lens_of};

#[derive(Clone, Debug, Serialize, TS)]
pub struct CasePage {
    /// What a case is, such as "Viewer", and what its title is, such as "Recommended".
    pub case_label: String,
    pub title_label: String,
    pub lenses: Vec<LensChoice>,
    pub columns: Vec<Metric>,
    /// All that can be sorted or filtered by.
    pub metrics: Vec<Metric>,
    pub rows: Vec<CaseRow>,
    pub matching: usize,
    pub total: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CaseRow {
    pub case: String,
    pub title: String,
    /// The explanation, where there is one.
    pub text: Option<String>,
    /// The kinds of review that it has.
    pub marks: Vec<ReviewKind>,
    /// One for each column.
    pub cells: Vec<CaseCell>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct CaseCell {
    pub value: Option<f64>,
    /// Why there is no value.
    pub reason: Option<String>,
    /// There was nothing to measure, so the lack is not held against the subject.
    pub not_applicable: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct CasePlace {
    /// From 0. Null if the query leaves the case out.
    pub position: Option<usize>,
    pub matching: usize,
    pub previous: Option<String>,
    pub next: Option<String>,
}

const LARGEST_PAGE: usize = 1000;

/// One metric, case by case.
type Column<'a> = Vec<Option<&'a Outcome<f64>>>;

fn number(column: &Column<'_>, case: usize) -> Option<f64> {
    column[case]?.value().copied()
}

fn cell(sample: &Sample, case: usize) -> CaseCell {
    let found = sample.binary_search_by_key(&case, |(case, _)| *case as usize).ok().map(|at| &sample[at].1);
    CaseCell {
        value: found.and_then(Outcome::value).copied(),
        reason: found.and_then(Outcome::reason).map(Into::into),
        not_applicable: found.is_some_and(|value| !value.applies()),
    }
}

/// Works out each case's key once, and keeps the order of equals.
fn sorted<K>(cases: Vec<usize>, key: impl Fn(usize) -> K, order: impl Fn(&K, &K) -> Ordering) -> Vec<usize> {
    let mut keyed: Vec<(K, usize)> = cases.into_iter().map(|case| (key(case), case)).collect();
    keyed.sort_by(|a, b| order(&a.0, &b.0));
    keyed.into_iter().map(|(_, case)| case).collect()
}

/// Ids that are numbers sort as numbers.
fn id_order(id: &str) -> (u128, &str) {
    (id.parse().unwrap_or(u128::MAX), id)
}

impl Results {
    pub fn case_page(&self, query: &CaseQuery, offset: usize, limit: usize) -> Result<CasePage> {
        let (lens, lenses) = self.focus(&query.lens);
        let matching = self.matching(query, &lens)?;
        let metrics: Vec<Metric> =
            self.kind.metrics.iter().filter(|metric| self.through(&lens, metric.name).is_some()).copied().collect();
        let asked = |name: &str| {
            let filtered = |filter: &CaseFilter| match filter {
                CaseFilter::Range { metric, .. } | CaseFilter::Unscored { metric } => metric == name,
                CaseFilter::Shown { .. } => false,
            };
            query.sort.as_ref().is_some_and(|sort| sort.by == name) || query.filters.iter().any(filtered)
        };
        let columns: Vec<Metric> = metrics
            .iter()
            .filter(|metric| self.kind.columns.contains(&metric.name) || asked(metric.name))
            .copied()
            .collect();
        let values: Vec<_> = columns.iter().filter_map(|metric| self.through(&lens, metric.name)).collect();
        let texts = self.texts_through(&lens);
        let rows = matching.iter().skip(offset).take(limit.min(LARGEST_PAGE)).map(|&case| CaseRow {
            case: self.cases[case].name.clone(),
            title: self.cases[case].title.clone(),
            text: texts.get(case).cloned().flatten(),
            marks: Vec::new(),
            cells: values.iter().map(|(_, sample)| cell(sample, case)).collect(),
        });
        Ok(CasePage {
            case_label: self.case_label(),
            title_label: self.kind.title_label.into(),
            rows: rows.collect(),
            lenses,
            columns,
            metrics,
            matching: matching.len(),
            total: self.cases.len(),
        })
    }

    pub fn case_place(&self, query: &CaseQuery, case: &str) -> Result<CasePlace> {
        let matching = self.matching(query, &self.focus(&query.lens).0)?;
        let position = matching.iter().position(|&at| self.cases[at].name == case);
        let name = |place: Option<usize>| Some(self.cases[*matching.get(place?)?].name.clone());
        Ok(CasePlace {
            position,
            matching: matching.len(),
            previous: name(position.and_then(|at| at.checked_sub(1))),
            next: name(position.map(|at| at + 1)),
        })
    }

    /// A case's text under the conditions of a series.
    pub fn text_of(&self, series: &Series, case: &str) -> Option<String> {
        let at = self.cases.iter().position(|stored| stored.name == case)?;
        self.texts_of(series).get(at)?.clone()
    }

    /// Every case's text under the conditions of a series.
    pub fn texts_of(&self, series: &Series) -> &[Option<String>] {
        self.texts_through(&self.focus(&lens_of(series)).0)
    }

    fn texts_through(&self, lens: &Lens) -> &[Option<String>] {
        self.texts.iter().find(|(facets, _)| admits(lens, facets)).map_or(&[], |(_, texts)| texts)
    }

    /// Each case's id, title and text in lower case. They are kept, since a search is typed letter by letter.
    fn searched_through(&self, lens: &Lens) -> Result<Arc<Vec<String>>> {
        self.searched.get(&format!("{lens:?}"), || {
            let texts = self.texts_through(lens);
            let words = self.cases.iter().enumerate().map(|(at, case)| {
                let text = texts.get(at).and_then(Option::as_deref).unwrap_or_default();
                [&case.name, &case.title, text].join("\n").to_lowercase()
            });
            Ok(words.collect())
        })
    }

    fn column(&self, lens: &Lens, metric: &str) -> Result<Column<'_>> {
        let mut column = vec![None; self.cases.len()];
        for (case, value) in
            self.through(lens, self.kind.metric(metric)?.name).into_iter().flat_map(|(_, sample)| sample)
        {
            column[*case as usize] = Some(value);
        }
        Ok(column)
    }

    fn matching(&self, query: &CaseQuery, lens: &Lens) -> Result<Vec<usize>> {
        let mut cases: Vec<usize> = match self.groups.iter().find(|(name, _)| Some(name) == lens.get(GROUP)) {
            Some((_, members)) => members.iter().map(|&case| case as usize).collect(),
            None => (0..self.cases.len()).collect(),
        };
        if matches!(self.kind.population, Population::Mixed(_)) {
            let own = self.column(lens, self.kind.columns[0])?;
            cases.retain(|&case| own[case].is_some());
        }
        for filter in &query.filters {
            match filter {
                CaseFilter::Range { metric, min, max } => {
                    let (column, range) =
                        (self.column(lens, metric)?, min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX));
                    cases.retain(|&case| number(&column, case).is_some_and(|value| range.contains(&value)));
                }
                CaseFilter::Shown { from, to } => {
                    cases.retain(|&case| self.times[case].is_some_and(|time| (*from..=*to).contains(&(time as f64))));
                }
                CaseFilter::Unscored { metric } => {
                    let column = self.column(lens, metric)?;
                    cases.retain(|&case| column[case].is_some_and(|value| matches!(value, Outcome::Unscored(_))));
                }
            }
        }
        let search = query.search.to_lowercase();
        let words: Vec<&str> = search.split_whitespace().collect();
        if !words.is_empty() {
            let searched = self.searched_through(lens)?;
            cases.retain(|&case| words.iter().all(|word| searched[case].contains(word)));
        }
        if let Some(CaseSort { by, descending }) = &query.sort {
            let turn = |order: Ordering| if *descending { order.reverse() } else { order };
            cases = match by.as_str() {
                "case" => sorted(cases, |case| id_order(&self.cases[case].name), |a, b| turn(a.cmp(b))),
                "title" => sorted(cases, |case| self.cases[case].title.as_str(), |a, b| turn(a.cmp(b))),
                metric => {
                    let column = self.column(lens, metric)?;
                    let order = |a: &Option<f64>, b: &Option<f64>| match (a, b) {
                        (Some(a), Some(b)) => turn(a.total_cmp(b)),
                        (a, b) => b.is_some().cmp(&a.is_some()),
                    };
                    sorted(cases, |case| number(&column, case), order)
                }
            };
        }
        Ok(cases)
    }
}
