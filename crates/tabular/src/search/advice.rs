//! Turns a winning change into advice that a person can use: round numbers, a region, and what falling short does.

use whyso_core::Result;

use super::{Answer, Precedents, Problem, Search, exact, with};
use crate::{decision::Ruling, space::Scale};

/// The share by which round numbers may raise the cost.
const ROUNDING: f64 = 0.02;
/// In hundredths of each move: the shortfall whose chance is told, and the most that is tried.
const SHORT: usize = 10;
const SHORTEST: usize = 25;

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub target: Vec<f64>,
    /// For each feature, how far beyond the target it may go. Every mixture of those values wins.
    pub ends: Vec<f64>,
    /// The share of each number's move that may be left undone, and the ruling if a tenth is. None if none moves.
    pub shortfall: Option<(f64, Ruling)>,
}

impl Problem<'_> {
    /// This winning change and up to `most` in all, each of which does without the dearest move of each before it.
    pub fn advise(&self, target: &[f64], most: usize, search: Search, precedents: &Precedents) -> Result<Vec<Advice>> {
        let (mut space, start) = (self.space.clone(), self.space.start(self.person));
        let mut all = vec![self.advice(target)?];
        while all.len() < most {
            let last = &all[all.len() - 1].target;
            let moves = self.moved(last).into_iter().map(|at| (at, with(&start, at, last[at])));
            let Some((dearest, _)) = moves.max_by(|a, b| self.order(&a.1, &b.1)) else { break };
            space.features[dearest].hold(start[dearest]);
            let Answer::Found { target, .. } = (Problem { space: &space, ..*self }).run(search, precedents)? else {
                break;
            };
            all.push(self.advice(&target)?);
        }
        Ok(all)
    }

    fn advice(&self, target: &[f64]) -> Result<Advice> {
        let target = self.rounded(target.to_vec())?;
        let ends = self.decision.ensemble().map_or_else(|| target.clone(), |model| exact::reach(self, model, &target));
        Ok(Advice { shortfall: self.shortfall(&target)?, target, ends })
    }

    fn rounded(&self, mut target: Vec<f64>) -> Result<Vec<f64>> {
        let dearest = (1.0 + ROUNDING) * (self.price)(&target);
        for at in self.moved(&target) {
            let feature = &self.space.features[at];
            for value in feature.rounder(self.person[feature.column], target[at]) {
                let rounded = with(&target, at, value);
                if (self.price)(&rounded) <= dearest && self.wins(&rounded)? {
                    target = rounded;
                    break;
                }
            }
        }
        Ok(target)
    }

    fn shortfall(&self, target: &[f64]) -> Result<Option<(f64, Ruling)>> {
        let (start, mut numbers) = (self.space.start(self.person), self.moved(target));
        numbers.retain(|&at| matches!(self.space.features[at].scale, Scale::Number { .. }));
        if numbers.is_empty() {
            return Ok(None);
        }
        let mut shorter = vec![target.to_vec(); SHORTEST];
        for at in numbers {
            let paths = self.space.features[at].paths(start[at]);
            for (short, hundredths) in shorter.iter_mut().zip(1..) {
                let reached = target[at] - (target[at] - start[at]) * f64::from(hundredths) / 100.0;
                short[at] = paths.iter().find_map(|path| path.towards(start[at], reached)).unwrap_or(start[at]);
            }
        }
        // Falling short is no choice of the person's, so the plan's limits have no say.
        let rows: Vec<_> = shorter.iter().map(|short| self.space.apply(self.person, short)).collect();
        let rulings = self.decision.rule(&rows)?;
        let spare = rulings.iter().take_while(|ruling| ruling.accepted).count();
        Ok(Some((spare as f64 / 100.0, rulings[SHORT - 1])))
    }
}
