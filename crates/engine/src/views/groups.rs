//! Findings for some of a check's cases, by the check's own summing up.

use std::collections::HashSet;

use whyso_core::{Finding, Observations, Outcome, Result, Seed, Series};

use super::Results;
use crate::{
    record::groups::{Group, key},
    runner::summary_seed,
    store::{Run, Store},
};

impl Results {
    /// Each group's name, and its cases in order.
    pub(super) fn read_groups(&self, store: &Store, run: &Run) -> Result<Vec<(String, Vec<u32>)>> {
        let Some(key) = key(&run.plan, &run.inputs) else { return Ok(Vec::new()) };
        let groups: Vec<Group> = store.context_at(&self.part, &format!("$.groups.{key}"))?;
        let cases = |Group { name, sources }: Group| {
            let sources: HashSet<String> = sources.into_iter().collect();
            (
                name,
                (0..).zip(&self.cases).filter(|(_, case)| sources.contains(&case.source)).map(|(at, _)| at).collect(),
            )
        };
        Ok(groups.into_iter().map(cases).collect())
    }

    /// Those of a finished part are summed up when they are first asked for, and kept.
    pub(super) fn read_group_findings(&self, store: &Store, run: &Run) -> Result<Vec<Finding>> {
        let key = key(&run.plan, &run.inputs).filter(|_| self.part.finished && !self.groups.is_empty());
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

    pub fn sum_up_groups(&self) -> Vec<Finding> {
        // What the first case carries on behalf of all belongs to no group.
        let is_personal = |series: &Series| {
            series.group.is_none() && self.observations.get(series).is_some_and(|sample| sample.len() > 1)
        };
        let of_group = |(name, cases): &(String, Vec<u32>)| {
            let findings = self.sum_up(cases, is_personal, |_, _| None).into_iter();
            let named = findings.map(|Finding { series, summary }| Finding {
                series: Series { group: Some(name.clone()), ..series },
                summary,
            });
            // The check may give findings for the same group itself.
            named.filter(|finding| self.observations.get(&finding.series).is_none()).collect::<Vec<_>>()
        };
        self.groups.iter().flat_map(of_group).collect()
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
