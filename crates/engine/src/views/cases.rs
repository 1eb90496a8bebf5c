//! Searches, filters, sorts and pages a check's cases.

use std::cmp::Ordering;

use whyso_core::{Metric, Outcome, Result, Series};

use super::{
    Results,
    lens::{GROUP, admits, lens_of},
};
use crate::api::{CaseCell, CaseFilter, CasePage, CasePlace, CaseQuery, CaseRow, CaseSort, Lens};

const LARGEST_PAGE: usize = 1000;

/// One metric, case by case.
type Column<'a> = Vec<Option<&'a Outcome<f64>>>;

fn number(column: &Column<'_>, case: usize) -> Option<f64> {
    column[case]?.value().copied()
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
            let filtered =
                |(CaseFilter::Range { metric, .. } | CaseFilter::Unscored { metric }): &CaseFilter| metric == name;
            query.sort.as_ref().is_some_and(|sort| sort.by == name) || query.filters.iter().any(filtered)
        };
        let columns: Vec<Metric> = metrics
            .iter()
            .filter(|metric| self.kind.columns.contains(&metric.name) || asked(metric.name))
            .copied()
            .collect();
        let values = columns.iter().map(|metric| self.column(&lens, metric.name)).collect::<Result<Vec<_>>>()?;
        let texts = self.texts_through(&lens);
        let rows = matching.iter().skip(offset).take(limit.min(LARGEST_PAGE)).map(|&case| CaseRow {
            case: self.cases[case].name.clone(),
            title: self.cases[case].title.clone(),
            text: texts.get(case).cloned().flatten(),
            marks: Vec::new(),
            cells: values
                .iter()
                .map(|column| CaseCell {
                    value: number(column, case),
                    reason: column[case].and_then(Outcome::reason).map(Into::into),
                })
                .collect(),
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
    pub(super) fn text_of(&self, series: &Series, case: &str) -> Option<String> {
        let at = self.cases.iter().position(|stored| stored.name == case)?;
        self.texts_through(&self.focus(&lens_of(series)).0).get(at)?.clone()
    }

    fn texts_through(&self, lens: &Lens) -> &[Option<String>] {
        self.texts.iter().find(|(facets, _)| admits(lens, facets)).map_or(&[], |(_, texts)| texts)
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
        for filter in &query.filters {
            match filter {
                CaseFilter::Range { metric, min, max } => {
                    let (column, range) =
                        (self.column(lens, metric)?, min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX));
                    cases.retain(|&case| number(&column, case).is_some_and(|value| range.contains(&value)));
                }
                CaseFilter::Unscored { metric } => {
                    let column = self.column(lens, metric)?;
                    cases.retain(|&case| column[case].is_some_and(|value| value.reason().is_some()));
                }
            }
        }
        let (search, texts) = (query.search.to_lowercase(), self.texts_through(lens));
        if !search.trim().is_empty() {
            cases.retain(|&case| {
                let text = texts.get(case).and_then(Option::as_deref).unwrap_or_default();
                let all = [&self.cases[case].name, &self.cases[case].title, text].join("\n").to_lowercase();
                search.split_whitespace().all(|word| all.contains(word))
            });
        }
        if let Some(CaseSort { by, descending }) = &query.sort {
            let turn = |order: Ordering| if *descending { order.reverse() } else { order };
            match by.as_str() {
                "case" => {
                    cases.sort_by(|&a, &b| turn(id_order(&self.cases[a].name).cmp(&id_order(&self.cases[b].name))))
                }
                "title" => cases.sort_by(|&a, &b| turn(self.cases[a].title.cmp(&self.cases[b].title))),
                metric => {
                    let column = self.column(lens, metric)?;
                    cases.sort_by(|&a, &b| match (number(&column, a), number(&column, b)) {
                        (Some(a), Some(b)) => turn(a.total_cmp(&b)),
                        (a, b) => b.is_some().cmp(&a.is_some()),
                    });
                }
            }
        }
        Ok(cases)
    }
}
