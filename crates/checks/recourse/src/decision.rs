//! A classifier, with the outcome that people want of it.

use std::sync::Arc;

use whyso_core::{Classifier, Profile, Result};

use crate::bad_plan;

const BATCH: usize = 4096;

#[derive(Clone)]
pub struct Decision {
    model: Arc<dyn Classifier>,
    wanted: usize,
    threshold: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ruling {
    /// The probability of the wanted outcome. NaN if the model cannot take the row.
    pub chance: f64,
    /// How far that is above the likeliest other outcome, or above the threshold.
    pub margin: f64,
    pub accepted: bool,
}

impl Decision {
    /// Without a threshold the likeliest label is the decision, and the first among equals, as in scikit-learn.
    pub fn new(model: Arc<dyn Classifier>, wanted: &str, threshold: Option<f64>) -> Result<Self> {
        let wanted = model.labels().iter().position(|label| label == wanted).ok_or_else(|| {
            let cure = format!("Set `wanted` to one of its labels: \"{}\".", model.labels().join("\", \""));
            bad_plan(format!("The model never answers \"{wanted}\"."), cure)
        })?;
        Ok(Self { model, wanted, threshold })
    }

    pub fn rule(&self, people: &[Profile]) -> Result<Vec<Ruling>> {
        let ruling = |chances: &[f64]| {
            let (chance, greatest) =
                (chances[self.wanted], |others: &[f64]| others.iter().copied().fold(-1.0, f64::max));
            let (earlier, later) = (greatest(&chances[..self.wanted]), greatest(&chances[self.wanted + 1..]));
            let (bar, accepted) = match self.threshold {
                Some(threshold) => (threshold, chance >= threshold),
                None => (earlier.max(later), chance > earlier && chance >= later),
            };
            Ruling { chance, margin: chance - bar, accepted }
        };
        let mut rulings = Vec::with_capacity(people.len());
        for batch in people.chunks(BATCH) {
            rulings.extend(self.model.probabilities(batch)?.chunks(self.model.labels().len()).map(ruling));
        }
        Ok(rulings)
    }

    pub fn rule_on(&self, person: &[f64]) -> Result<Ruling> {
        Ok(self.rule(&[person.to_vec()])?[0])
    }
}
