//! Searches for a change that wins the wanted decision. They ask the model only for its
//! probabilities, and move only to legal values, so there is nothing left to round.

mod cheapest;
mod climb;
mod keane_smyth;
mod wachter;

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::Result;

pub use self::keane_smyth::Precedents;
use crate::{
    decision::{Decision, Ruling},
    space::{Space, same},
};

/// A search that sweeps the features tries at most this many values of a chain, and fewer if
/// the budget would not last for this many sweeps.
const TRIED: usize = 128;
const SWEEPS: usize = 40;

whyso_core::choices! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
    #[serde(rename_all = "kebab-case")]
    #[ts(rename = "RecourseSearch")]
    pub enum Search {
        Cheapest = "cheapest": "Tries changes in order of cost, so it can prove one least, or that none exists.",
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
    /// Every change that the plan allows was tried.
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
    /// About the most rows that the model is asked about.
    pub budget: usize,
}

impl Problem<'_> {
    /// An answer counts only if it is legal and wins when put to the model again, alone.
    pub fn run(&self, search: Search, precedents: &Precedents) -> Result<Answer> {
        let unproved = |target: Option<Vec<f64>>| {
            target.map_or(Answer::NotFound, |target| Answer::Found { target, optimal: false })
        };
        let answer = match search {
            Search::Cheapest => cheapest::search(self, precedents.borderline.as_deref())?,
            Search::Wachter => unproved(wachter::search(self)?),
            Search::KeaneSmyth => unproved(precedents.search(self)?),
        };
        Ok(match &answer {
            Answer::Found { target, .. } if !(self.space.is_legal(self.person, target) && self.wins(target)?) => {
                Answer::NotFound
            }
            _ => answer,
        })
    }

    fn rule(&self, targets: &[Vec<f64>]) -> Result<Vec<Ruling>> {
        self.decision.rule(&targets.iter().map(|target| self.space.apply(self.person, target)).collect::<Vec<_>>())
    }

    fn wins(&self, target: &[f64]) -> Result<bool> {
        Ok(self.decision.rule_on(&self.space.apply(self.person, target))?.accepted)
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

fn with(target: &[f64], feature: usize, value: f64) -> Vec<f64> {
    let mut target = target.to_vec();
    target[feature] = value;
    target
}
