//! Findings for some of a check's cases, by the check's own summing up, and each group's gap to the rest.

use std::collections::{HashMap, HashSet};

use whyso_core::{Finding, Observations, Outcome, Result, Seed, Series, Summary};
use whyso_project::{Run, Store, StoredCase};

use super::{
    Population,
    groups::{self, Group},
    results::Results,
    runner::summary_seed,
};

const GAP: &str = ".gap";

/// The series under which a group's finding less that of all other cases is kept.
fn gap_of(series: &Series) -> Series {
    series.of(&format!("{}{GAP}", series.metric))
}

impl Results {
    /// Each group's name, and its cases in order.
    pub(crate) fn read_groups(&self, store: &Store, run: &Run) -> Result<Vec<(String, Vec<u32>)>> {
        let cases = |Group { name, sources }: Group| {
            let members: HashSet<String> = sources.into_iter().collect();
            let is_member = |case: &StoredCase| {
                members.contains(if matches!(self.kind.population, Population::Cases(_)) {
                    &case.name
                } else {
                    &case.source
                })
            };
            (name, (0..).zip(&self.cases).filter(|(_, case)| is_member(case)).map(|(at, _)| at).collect())
        };
        Ok(groups::stored(store, run, &self.part)?.into_iter().map(cases).collect())
    }

    /// Those of a finished part are summed up when they are first asked for, and kept.
    pub(crate) fn read_group_findings(&self, store: &Store, run: &Run) -> Result<Vec<Finding>> {
        let key = whyso_project::grouping_key(&run.plan, &run.inputs)
            .filter(|_| self.part.finished && !self.groups.is_empty());
        if let Some(kept) = key.as_ref().map(|key| store.group_findings(&self.part, key)).transpose()?.flatten() {
            return Ok(kept);
        }
        let findings = self.sum_up_groups();
        if let Some(key) = key {
            // A project that can't be written to is only slower to show.
            let _ = Store::open(store.folder()).and_then(|own| own.keep_group_findings(&self.part, &key, &findings));
        }
        Ok(findings)
    }

    /// A group's finding, less that of all other cases.
    pub fn gap(&self, series: &Series) -> Option<&Summary> {
        self.finding(&gap_of(series))
    }

    /// The check's findings and its groups', without the gaps.
    pub fn exported_findings(&self) -> Vec<Finding> {
        self.findings
            .iter()
            .chain(&self.group_findings)
            .filter(|one| !one.series.metric.ends_with(GAP))
            .cloned()
            .collect()
    }

    /// The cases that are not among these.
    pub fn rest(&self, cases: &[u32]) -> Vec<u32> {
        (0..self.cases.len() as u32).filter(|case| cases.binary_search(case).is_err()).collect()
    }

    pub fn sum_up_groups(&self) -> Vec<Finding> {
        // What the first case carries on behalf of all belongs to no group.
        let is_carried = |series: &Series| series.metric.contains('.');
        let is_lone = |series: &Series| self.observations.get(series).is_some_and(|sample| sample.len() == 1);
        let is_needed = |series: &Series| !is_carried(series) && (series.group.is_none() || self.kind.needs_slices);
        // Of two groups, each is the other's rest.
        let mut known: HashMap<Vec<u32>, Vec<Finding>> = HashMap::new();
        let mut of = |cases: Vec<u32>| {
            let sum_up = |cases: &Vec<u32>| {
                let all = self.sum_up(cases, is_needed, |_, _| None).into_iter();
                all.filter(|one| one.series.group.is_none() && !is_lone(&one.series)).collect()
            };
            known.entry(cases).or_insert_with_key(sum_up).clone()
        };
        let mut findings = Vec::new();
        for (name, cases) in &self.groups {
            let rest = if self.is_of_older_rule { Vec::new() } else { of(self.rest(cases)) };
            for Finding { series, summary } in of(cases.clone()) {
                let others = rest.iter().find(|other| other.series == series);
                let series = Series { group: Some(name.clone()), ..series };
                let gap = |others: &Finding| Finding {
                    series: gap_of(&series),
                    summary: whyso_stats::gap(&summary, &others.summary),
                };
                findings.extend(others.map(gap));
                // The check may give findings for the same group itself.
                if self.observations.get(&series).is_none() {
                    let range = summary.range.filter(|_| !self.is_of_older_rule);
                    findings.push(Finding { series, summary: Summary { range, ..summary } });
                }
            }
        }
        findings
    }

    /// The check's own summing up of some cases and some series, in which `other` may replace values.
    pub fn sum_up(
        &self,
        cases: &[u32],
        keep: impl Fn(&Series) -> bool,
        other: impl Fn(&Series, u32) -> Option<f64>,
    ) -> Vec<Finding> {
        let mut by_case: Vec<Vec<(&Series, Outcome<f64>)>> = vec![Vec::new(); cases.len()];
        for (series, sample) in self.observations.series.iter().filter(|(series, _)| keep(series)) {
            for (case, value) in sample {
                if let Ok(at) = cases.binary_search(case) {
                    by_case[at].push((series, other(series, *case).map_or_else(|| value.clone(), Outcome::Scored)));
                }
            }
        }
        let mut observations = Observations::default();
        for (&case, values) in cases.iter().zip(by_case) {
            observations.push(&self.cases[case as usize].source, values);
        }
        (self.kind.summarise)(&observations, summary_seed(Seed::new(self.plan.seed), self.kind.name))
    }
}
