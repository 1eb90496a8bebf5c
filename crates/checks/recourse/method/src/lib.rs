//! The recourse check: can a person act on it? After Kenny, Anzagira, Bewley, Lecue and Veloso,
//! *Language Models Can Help to Learn High-Performing Cost Functions for Recourse*.
//!
//! A judge compares changes in pairs, and cost models are fitted to its answers. A case is one
//! person whom the classifier refuses, and each search looks for their way out under each cost.
//! Internal to Whyso.

mod costs;

mod judge;
mod learning;
mod metrics;
mod observing;
mod probes;
mod proxies;
mod rows;

mod summary;
mod wish;

use std::{collections::HashMap, sync::Arc};

use whyso_core::{Cache, Error, Experiment, Finding, Metric, Observations, Observed, Progress, Result, Seed, Table};

pub use whyso_tabular::{
    Advice, Answer, Change, Comparisons, Constraints, Decision, Direction, Feature, Limit, Logistic, Precedents,
    Problem, Rules, Ruling, Scale, Search, Space, column_named, label, questions,
};

pub use self::{
    costs::{Branch, Cost, CostModel, Price, held_out_accuracy},
    judge::{PairJudge, Task},
    learning::ComparisonSource,
    observing::{sentence, use_of},
    probes::Curve,
    proxies::proxies,
    rows::{AdviceRow, ComparisonRow, Learned, PersonRow, RecourseRow, Status},
    wish::Wish,
};

pub struct Recourse {
    pub table: Arc<Table>,
    pub space: Space,
    pub decision: Decision,
    /// The rows to find recourse for.
    pub people: Vec<usize>,
    /// What each of them is called. Empty if they go by their rows.
    pub ids: Vec<String>,
    /// The columns by whose values findings are also given.
    pub groups: Vec<usize>,
    pub costs: Vec<CostModel>,
    pub searches: Vec<Search>,
    /// About the most rows that one search may put to the model.
    pub budget: usize,
    /// The most pieces of advice for one person, cost and search.
    pub answers: usize,
    pub comparison_source: ComparisonSource,
    pub wishes: Vec<Wish>,
}

pub struct Shared {
    fitted: learning::Fitted,
    precedents: Precedents,
    /// The row of each id.
    rows: HashMap<String, usize>,
    /// For each column of `groups`, the number at which it is cut in two, if it is.
    cuts: Vec<Option<f64>>,
    /// What a person without a recourse is taken at: for each cost model, and then for plain distance.
    dearest: Vec<f64>,
}

impl Recourse {
    /// A search asks so often that a model which decides by lot would seem to give everyone a recourse.
    fn require_steady(&self, rulings: &[Ruling]) -> Result<()> {
        let again = self.decision.rule(&self.table.rows[..rulings.len().min(1000)])?;
        let wavers = |(first, second): (&Ruling, &Ruling)| (first.chance - second.chance).abs() > 1e-3;
        rulings.iter().zip(&again).position(wavers).map_or(Ok(()), |row| {
            Err(Error::unsupported(
                format!(
                    "The model gives row {row} another answer when it is asked again, so no recourse can be relied on."
                ),
                "Export it without dropout or sampling.",
            ))
        })
    }
}

impl Experiment for Recourse {
    const NAME: &'static str = "recourse";
    const METRICS: &'static [Metric] = metrics::METRICS;

    type Shared = Shared;

    /// The cache must belong to this table, judge and settings.
    fn prepare(&self, cache: &dyn Cache, seed: Seed, progress: &dyn Progress) -> Result<Shared> {
        let mut learn = || serde_json::to_vec(&self.learn(seed, progress)?).map_err(Error::internal);
        let fitted: learning::Fitted =
            serde_json::from_slice(&cache.keep("recourse-lessons-1", &mut learn)?).map_err(Error::internal)?;
        let rulings = self.decision.rule(&self.table.rows)?;
        self.require_steady(&rulings)?;
        let precedents = match self.searches.contains(&Search::KeaneSmyth) {
            true => Precedents::gather(&self.table, &self.space, &rulings, seed.child("precedents")),
            false => Precedents::borderline(&self.table, &rulings),
        };
        let rows = self.ids.iter().cloned().zip(self.people.iter().copied()).collect();
        let dearest = fitted.learned.costs.iter().chain([&Cost::L1]).map(|cost| self.dearest_of_all(cost)).collect();
        let cuts = self.groups.iter().map(|&column| self.cut(column)).collect();
        Ok(Shared { fitted, precedents, rows, cuts, dearest })
    }

    fn cases(&self) -> Vec<String> {
        if self.ids.is_empty() { self.people.iter().map(usize::to_string).collect() } else { self.ids.clone() }
    }

    fn observe(&self, shared: &Shared, case: &str, _: Seed) -> Result<Observed> {
        let row = match shared.rows.get(case) {
            Some(&row) => row,
            None => case.parse().map_err(Error::internal)?,
        };
        let mut observed = self.observe_person(shared, row)?;
        if self.people.first() == Some(&row) {
            let fitted = &shared.fitted;
            observed.record(Learned::TABLE, &fitted.learned);
            fitted.comparisons.iter().for_each(|row| observed.record(ComparisonRow::TABLE, row));
            fitted.findings.iter().for_each(|(series, finding)| observed.carry(series, finding));
        }
        Ok(observed)
    }

    fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
        summary::summarise(observations, seed)
    }
}
