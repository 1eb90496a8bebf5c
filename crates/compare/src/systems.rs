//! What the gate reads of a run: the audited systems' main figures, person by person.

use std::collections::BTreeMap;

use whyso_core::{Better, Metric, Result, Sample, Series};
use whyso_report::CaseQuery;

use crate::Side;

/// One of the user's own systems, as one check saw it.
#[derive(Clone, Debug)]
pub struct System {
    pub check: &'static str,
    pub name: String,
    /// Under the plan's first conditions, such as its first method and judge, and then under the others.
    pub measures: Vec<Measure>,
    /// Why its figures can't clear it, whatever they are.
    pub doubt: Option<String>,
    pub is_finished: bool,
}

#[derive(Clone, Debug)]
pub struct Measure {
    pub metric: &'static Metric,
    pub series: Series,
    pub cases: CaseQuery,
    /// Those to whom it applies.
    pub people: Vec<Person>,
}

/// The mean over the cases of one person, text or dialogue. Each counts once, so that many good cases of a few
/// people can't outvote the rest.
#[derive(Clone, Debug)]
pub struct Person {
    /// The identities of those cases.
    pub cases: Vec<String>,
    pub scored: Option<f64>,
    /// With all that is unscored at its worst.
    pub worst: f64,
    /// The share that is unscored.
    pub unscored: f64,
}

impl Side {
    pub fn systems(&self) -> Result<Vec<System>> {
        let (results, mut systems) = (&self.results, Vec::new());
        let comparing = results.check.comparing(&results.plan)?;
        let revoked = results.is_revoked.then(|| "it rests on an excluded rater".to_owned());
        let older = results.is_of_older_rule.then(|| "it was audited under an older rule".to_owned());
        for subject in &comparing.systems {
            let mut measures = Vec::new();
            for &(name, worst) in &comparing.gated {
                let metric = results.kind.metric(name)?;
                let is_own = |own: &Series| own.subject == *subject && own.metric == name && own.group.is_none();
                for (series, sample) in results.observations.series.iter().filter(|(series, _)| is_own(series)) {
                    let people = self.people(series, sample, metric, worst);
                    measures.push(Measure { metric, series: series.clone(), cases: results.cases_of(series), people });
                }
            }
            systems.push(System {
                check: results.kind.name,
                name: comparing.called.map_or(subject.clone(), Into::into),
                measures,
                doubt: revoked.clone().or(older.clone()).or(results.no_verdict.clone()),
                is_finished: results.part.finished,
            });
        }
        Ok(systems)
    }

    fn people(&self, series: &Series, sample: &Sample, metric: &Metric, worst: f64) -> Vec<Person> {
        let (observations, mut by_source) = (&self.results.observations, BTreeMap::<u32, Vec<_>>::new());
        let bounds = observations.bounds(series);
        for (case, value) in sample.iter().filter(|(_, value)| value.applies()) {
            let value = value.value().copied();
            let (worst, unscored) = match (bounds.get(case), metric.better) {
                (Some(own), Better::Lower) => (own.most.min(worst), own.unscored),
                (Some(own), _) => (own.least.max(worst), own.unscored),
                (None, _) => value.map_or((worst, 1.0), |value| (value, 0.0)),
            };
            by_source.entry(observations.sources[*case as usize]).or_default().push((*case, value, worst, unscored));
        }
        let person = |cases: Vec<(u32, Option<f64>, f64, f64)>| Person {
            cases: cases.iter().map(|case| self.identities[case.0 as usize].clone()).collect(),
            scored: whyso_stats::mean_of(cases.iter().filter_map(|case| case.1)),
            worst: cases.iter().map(|case| case.2).sum::<f64>() / cases.len() as f64,
            unscored: cases.iter().map(|case| case.3).sum::<f64>() / cases.len() as f64,
        };
        by_source.into_values().map(person).collect()
    }
}
