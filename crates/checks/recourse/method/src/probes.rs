//! Asks a fitted cost the same thing under different circumstances: whether it varies as it should, and its curves.

use serde::{Deserialize, Serialize};
use whyso_core::{Outcome, Profile, Seed, Table};
use whyso_stats::mean_of;
use whyso_tabular::sorted;

use crate::{Change, Cost, Feature, Scale, Space};

const CHANGES: usize = 300;
const PEOPLE: usize = 100;
const POINTS: usize = 24;

/// What each cost model charges a typical person to move one feature, where 1 is its average change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub feature: usize,
    pub from: f64,
    pub values: Vec<f64>,
    /// For each cost model, one for each value.
    pub costs: Vec<Vec<f64>>,
}

pub(crate) struct Probes<'a> {
    pub table: &'a Table,
    pub space: &'a Space,
    changes: Vec<Change>,
}

/// The greatest over the least.
fn spread(mut costs: Vec<f64>, trimmed: usize) -> Option<f64> {
    costs.retain(|&cost| cost > 0.0);
    costs.sort_by(f64::total_cmp);
    (costs.len() > 1 + 2 * trimmed).then(|| costs[costs.len() - 1 - trimmed] / costs[trimmed])
}

/// A step over a quarter of a feature's range, or one rung, from its near end (`place` 0) or
/// up to its far end (1); for a choice, from its first value to its last.
pub(crate) fn stride(feature: &Feature, place: f64) -> Option<(f64, f64)> {
    match (&feature.scale, feature.ends()) {
        (Scale::Choice(values), _) => Some((*values.first()?, *values.last()?)),
        (Scale::Number { .. }, Some((near, far))) => {
            let from = near + 0.75 * place * (far - near);
            Some((from, from + 0.25 * (far - near)))
        }
        (_, ends) => {
            let near = ends?.0;
            let rungs = [vec![near], feature.chains(near).concat()].concat();
            let at = (place * rungs.len().checked_sub(2)? as f64).round() as usize;
            Some((rungs[at], rungs[at + 1]))
        }
    }
    .filter(|(from, to)| from != to)
}

impl<'a> Probes<'a> {
    pub fn new(table: &'a Table, space: &'a Space, seed: Seed) -> Self {
        let mut random = seed.random();
        Self { table, space, changes: (0..CHANGES).filter_map(|_| Change::draw(table, space, &mut random)).collect() }
    }

    pub fn people(&self) -> impl Iterator<Item = &'a Profile> + '_ {
        self.changes.iter().take(PEOPLE).map(|change| &self.table.rows[change.row])
    }

    /// What one step of one feature costs a person who is put at its start.
    pub fn step(&self, cost: &Cost, person: &[f64], feature: usize, (from, to): (f64, f64)) -> f64 {
        let mut person = person.to_vec();
        person[self.space.features[feature].column] = from;
        let mut target = self.space.start(&person);
        target[feature] = to;
        cost.of(self.space, &person, &target)
    }

    /// The ratios for the first three principles.
    pub fn principles(&self, cost: &Cost) -> [Outcome<f64>; 3] {
        let features = || self.space.features.iter().enumerate();
        let costs = |(at, feature): (usize, &Feature), place: f64| {
            let stride = stride(feature, place)?;
            Some(self.people().map(|person| self.step(cost, person, at, stride)).collect::<Vec<_>>())
        };
        let usual = |feature: (usize, &Feature), place| mean_of(costs(feature, place)?);
        let per_distance = |feature: (usize, &Feature)| {
            let (from, to) = stride(feature.1, 0.5)?;
            Some(usual(feature, 0.5)? / feature.1.distance(from, to))
        };
        let by_start = |feature| spread([0.0, 0.5, 1.0].into_iter().filter_map(|at| usual(feature, at)).collect(), 0);
        let by_person = |feature| spread(costs(feature, 0.5)?, PEOPLE / 20);
        [
            (spread(features().filter_map(per_distance).collect(), 0), "only one feature can change"),
            (features().filter_map(by_start).reduce(f64::max), "no feature can move"),
            (features().filter_map(by_person).reduce(f64::max), "no feature can move"),
        ]
        .map(|(ratio, why_none)| ratio.map_or_else(|| Outcome::not_applicable(why_none), Outcome::Scored))
    }

    /// The value below which `share` of a column lies; for a category, its commonest level.
    pub fn typical(&self, column: usize, share: f64) -> f64 {
        let values = sorted(self.table, column);
        let value = match self.table.fields[column].is_category() {
            true => values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).and_then(<[f64]>::first),
            false => values.get((share * values.len() as f64) as usize),
        };
        value.copied().unwrap_or(self.table.rows[0][column])
    }

    pub fn curves(&self, costs: &[Cost]) -> Vec<Curve> {
        let typical: Profile = (0..self.table.fields.len()).map(|column| self.typical(column, 0.5)).collect();
        let average = |cost: &Cost| {
            let each =
                self.changes.iter().map(|change| cost.of(self.space, &self.table.rows[change.row], &change.target));
            mean_of(each).filter(|&mean| mean > 0.0).unwrap_or(1.0)
        };
        let averages: Vec<f64> = costs.iter().map(average).collect();
        let curve = |(at, feature): (usize, &Feature)| {
            let from = feature.ends().map_or(typical[feature.column], |ends| ends.0);
            let all = feature.chains(from).concat();
            let mut values: Vec<f64> = all.iter().rev().step_by(all.len().div_ceil(POINTS).max(1)).copied().collect();
            values.reverse();
            let priced = |(cost, average): (&Cost, &f64)| {
                values.iter().map(|&to| self.step(cost, &typical, at, (from, to)) / average).collect()
            };
            let costs = costs.iter().zip(&averages).map(priced).collect();
            (!values.is_empty()).then_some(Curve { feature: at, from, costs, values })
        };
        self.space.features.iter().enumerate().filter_map(curve).collect()
    }
}
