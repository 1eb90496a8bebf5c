//! What a vendor says of its model, to be graded like any method's estimates.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Outcome, Result};
use whyso_learn::linear::Link;

use crate::{
    grading::size,
    graph::{Change, Graph, ensure, place},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
#[ts(rename = "VendorClaim")]
pub struct Claim {
    /// Concepts, the most important first.
    pub order: Vec<String>,
    pub effects: Vec<ClaimedEffect>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct ClaimedEffect {
    pub concept: String,
    /// Left out, it is any value.
    pub from: Option<String>,
    pub to: Option<String>,
    /// The change in each class's probability. Classes left out share the opposite evenly.
    pub effect: BTreeMap<String, f64>,
}

/// A claim whose names have all been found.
#[derive(Clone, Debug)]
pub struct Claimed {
    order: Vec<usize>,
    effects: Vec<Rule>,
}

#[derive(Clone, Debug)]
struct Rule {
    concept: usize,
    from: Option<usize>,
    to: Option<usize>,
    effect: Vec<f64>,
}

impl Claim {
    /// `classes` and `link` are the explained model's.
    pub fn checked(&self, graph: &Graph, classes: &[String], link: Link) -> Result<Claimed> {
        ensure(!self.order.is_empty() || !self.effects.is_empty(), "It claims nothing.", "Give `order` or `effects`.")?;
        let order = self.order.iter().map(|name| graph.concept(name)).collect::<Result<Vec<_>>>()?;
        let is_ranking = order.len() != 1 && (0..order.len()).all(|at| !order[..at].contains(&order[at]));
        ensure(is_ranking, "Its `order` is no ranking.", "Name two concepts or more, each once.")?;
        let rule = |claimed: &ClaimedEffect| {
            let concept = graph.concept(&claimed.concept)?;
            let [from, to] =
                [&claimed.from, &claimed.to].map(|name| name.as_ref().map(|name| graph.value(concept, name)));
            // What one class gains the others lose, unless each label has a probability of its own.
            let total: f64 = if link == Link::Softmax { claimed.effect.values().sum() } else { 0.0 };
            let unnamed = classes.len().saturating_sub(claimed.effect.len());
            let mut effect = vec![-total / unnamed.max(1) as f64; classes.len()];
            for (class, &size) in &claimed.effect {
                effect[place("class", class, classes)?] = size;
            }
            ensure(
                size(&effect) < 2.0 + 1e-9 && (unnamed > 0 || total.abs() < 0.02),
                format!("The effect of {} is no change of probabilities.", claimed.concept),
                "Give numbers from −1 to 1, such as 0.2 for 20 points. Over all classes they add up to 0, and the rises to 1 at most.",
            )?;
            ensure(
                !claimed.effect.is_empty(),
                format!("The effect of {} names no class.", claimed.concept),
                "Give the change in a class's probability, or 0 to claim that there is none.",
            )?;
            let (from, to) = (from.transpose()?, to.transpose()?);
            ensure(
                from != to || effect.iter().all(|&size| size == 0.0),
                format!("The effect of {} has no direction.", claimed.concept),
                "Give `from` or `to`, or two different values, since the way back has the opposite effect.",
            )?;
            Ok(Rule { concept, from, to, effect })
        };
        Ok(Claimed { order, effects: self.effects.iter().map(rule).collect::<Result<_>>()? })
    }
}

impl Claimed {
    /// By the first rule that fits, or else the opposite of the first that fits the way back.
    pub(crate) fn effect(&self, Change { concept, from, to }: Change) -> Outcome<Vec<f64>> {
        let find = |from: usize, to: usize, sign: f64| {
            let fits = |rule: &&Rule| {
                rule.concept == concept && rule.from.is_none_or(|at| at == from) && rule.to.is_none_or(|at| at == to)
            };
            self.effects.iter().find(fits).map(|rule| rule.effect.iter().map(|size| sign * size + 0.0).collect())
        };
        Outcome::from_option(find(from, to, 1.0).or_else(|| find(to, from, -1.0)), "nothing is claimed of this change")
    }

    /// Each ranked concept with the number of those that it is said to outrank.
    pub(crate) fn ranking(&self) -> Vec<(usize, f64)> {
        self.order.iter().rev().enumerate().map(|(beaten, &concept)| (concept, beaten as f64)).collect()
    }
}
