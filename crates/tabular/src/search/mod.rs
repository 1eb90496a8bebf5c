//! Searches for a change that wins the wanted decision. They move only to legal values, so there is nothing left to
//! round. Each can do with the model's probabilities alone, and two go by its structure where that is known.

mod advice;
mod cheapest;
mod climb;
mod exact;
mod keane_smyth;
mod refine;
mod wachter;

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Result;

pub use self::{advice::Advice, keane_smyth::Precedents};
use crate::{
    decision::{Decision, Ruling},
    space::{Space, same},
};

/// A search that sweeps the features tries at most this many values of a chain, and fewer if
/// the budget would not last for this many sweeps.
const TRIED: usize = 128;
const SWEEPS: usize = 40;
/// The most whole rows that are held at once.
const BATCH: usize = 2048;

whyso_core::choices! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
    #[serde(rename_all = "kebab-case")]
    #[ts(rename = "RecourseSearch")]
    pub enum Search {
        Cheapest = "cheapest": "Finds the least change, and can prove it so, or that none exists.",
        Wachter = "wachter": "Weighs the decision against the cost, ever more heavily, until the decision flips.",
        KeaneSmyth = "keane-smyth": "Copies what set apart similar people who got opposite decisions.",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Found {
        target: Vec<f64>,
        /// No change that the plan allows costs less.
        optimal: bool,
    },
    /// It is proved that no change that the plan allows wins.
    NoneExists,
    /// The search gave up, which shows nothing of the person.
    NotFound,
}

/// One refused person's problem.
pub struct Problem<'a> {
    pub space: &'a Space,
    pub decision: &'a Decision,
    pub person: &'a [f64],
    /// It must not fall as a step grows or another is added, as no cost model does.
    pub price: &'a dyn Fn(&[f64]) -> f64,
    /// The price of a change is the sum of its moves' own, so trees and linear models can be searched exactly. For
    /// the latter a move's price must bend at most one way within each of a range's [`STRETCHES`](crate::STRETCHES).
    pub is_sum: bool,
    /// About the most rows that the model is asked about. An exact search counts its own work in the same unit.
    pub budget: usize,
}

impl Problem<'_> {
    pub fn run(&self, search: Search, precedents: &Precedents) -> Result<Answer> {
        Ok(self.run_bounded(search, precedents)?.0)
    }

    /// With the least that a change that wins could cost, if the search shows that but proves no more. An answer
    /// counts only if it is legal and wins when put to the model again, alone.
    pub fn run_bounded(&self, search: Search, precedents: &Precedents) -> Result<(Answer, Option<f64>)> {
        let (answer, bound) = match search {
            Search::Cheapest => self.cheapest(precedents.borderline.as_deref())?,
            Search::Wachter => (unproved(wachter::search(self)?), None),
            Search::KeaneSmyth => (unproved(precedents.search(self)?), None),
        };
        Ok(match &answer {
            Answer::Found { target, .. } if !(self.space.is_legal(self.person, target) && self.wins(target)?) => {
                (Answer::NotFound, bound)
            }
            _ => (answer, bound),
        })
    }

    fn cheapest(&self, borderline: Option<&[f64]>) -> Result<(Answer, Option<f64>)> {
        let model = self.decision.ensemble().filter(|_| self.is_sum);
        let Some(exact::Solution { target, bound }) = model.map_or(Ok(None), |model| exact::search(self, model))?
        else {
            return cheapest::search(self, borderline);
        };
        let answer = match (target, bound) {
            (Some(target), _) => Answer::Found { target, optimal: bound.is_none() },
            (None, None) => Answer::NoneExists,
            (None, Some(_)) => unproved(climb::search(self, borderline)?),
        };
        Ok((answer, bound))
    }

    /// A change beyond the plan's limits gets no answer.
    fn rule(&self, targets: &[Vec<f64>]) -> Result<Vec<Ruling>> {
        let mut rulings = vec![Ruling { chance: f64::NAN, margin: f64::NAN, accepted: false }; targets.len()];
        let asked: Vec<usize> =
            (0..targets.len()).filter(|&at| self.space.is_within_limits(self.person, &targets[at])).collect();
        for asked in asked.chunks(BATCH) {
            let rows: Vec<_> = asked.iter().map(|&at| self.space.apply(self.person, &targets[at])).collect();
            asked.iter().zip(self.decision.rule(&rows)?).for_each(|(&at, ruling)| rulings[at] = ruling);
        }
        Ok(rulings)
    }

    fn wins(&self, target: &[f64]) -> Result<bool> {
        Ok(self.rule(&[target.to_vec()])?[0].accepted)
    }

    /// For each feature, the chains of its legal values.
    fn chains(&self) -> Vec<Vec<Vec<f64>>> {
        self.space.features.iter().map(|feature| feature.chains(self.person[feature.column])).collect()
    }

    /// For each feature, values spaced along its chains, with the far end of each.
    fn spaced(&self) -> Vec<Vec<f64>> {
        let chains = self.chains();
        let most = (self.budget / (SWEEPS * chains.iter().map(Vec::len).sum::<usize>().max(1))).clamp(2, TRIED);
        let spaced = |chain: &Vec<f64>| -> Vec<f64> {
            chain.iter().rev().step_by(chain.len().div_ceil(most)).rev().copied().collect()
        };
        chains.iter().map(|chains| chains.iter().flat_map(spaced).collect()).collect()
    }

    /// The features that a target changes.
    fn moved(&self, target: &[f64]) -> Vec<usize> {
        (0..target.len()).filter(|&at| !same(target[at], self.person[self.space.features[at].column])).collect()
    }

    fn order(&self, first: &[f64], second: &[f64]) -> Ordering {
        let (first, second) = (self.rank(first), self.rank(second));
        first.0.total_cmp(&second.0).then(first.1.total_cmp(&second.1))
    }

    /// The cost, and the plain distance to settle ties.
    fn rank(&self, target: &[f64]) -> (f64, f64) {
        ((self.price)(target), self.space.distance(self.person, target))
    }
}

fn unproved(target: Option<Vec<f64>>) -> Answer {
    target.map_or(Answer::NotFound, |target| Answer::Found { target, optimal: false })
}

fn with(target: &[f64], feature: usize, value: f64) -> Vec<f64> {
    let mut target = target.to_vec();
    target[feature] = value;
    target
}
