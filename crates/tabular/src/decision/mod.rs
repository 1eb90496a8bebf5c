//! A classifier, with the outcome that people want of it.

mod logistic;

use std::{f64::consts::PI, sync::Arc};

use whyso_core::{Answers, Classifier, Error, Profile, Result, Scoring, spellings_of};
use whyso_trees::{Ensemble, Network, in_order};

pub use self::logistic::Logistic;

const BATCH: usize = 4096;

#[derive(Clone)]
pub struct Decision {
    model: Arc<dyn Classifier>,
    ensemble: Option<Arc<Ensemble>>,
    network: Option<Arc<Network>>,
    /// For each column, where the ensemble's splits and encoders cut it.
    cuts: Arc<[Vec<f64>]>,
    wanted: usize,
    threshold: Option<f64>,
    /// How far the wanted outcome must be ahead of the others for the model to give its label.
    lead: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ruling {
    /// The probability of the wanted outcome. NaN if the model cannot take the row. Of a model without
    /// probabilities it is only a guide for searches, from 0 to 1, and [`Decision::chance`] is what to show.
    pub chance: f64,
    /// How far that is above the point at which the decision turns.
    pub margin: f64,
    pub accepted: bool,
}

impl Decision {
    /// Without a threshold the model's own label is the decision. If it gives none, the likeliest is, and the
    /// first among equals, as in scikit-learn.
    pub fn new(model: Arc<dyn Classifier>, wanted: &str, threshold: Option<f64>) -> Result<Self> {
        let labels = model.labels();
        let place =
            labels.iter().position(|label| label == wanted).or_else(|| spellings_of(wanted, labels).first().copied());
        let wanted = place.ok_or_else(|| {
            let hint = format!("Set `wanted` to one of its labels: \"{}\".", labels.join("\", \""));
            Error::bad_plan(format!("The model never answers \"{wanted}\"."), hint)
        })?;
        match (threshold.map(|threshold| threshold > 0.0 && threshold < 1.0), model.scoring()) {
            (Some(false), Scoring::Probabilities) => {
                Err(Error::bad_plan("`threshold` is no probability.", "Give a number between 0 and 1."))
            }
            (Some(true), Scoring::Raw) | (Some(_), Scoring::Labels) => Err(Error::bad_plan(
                "The model gives no probabilities to hold against `threshold`.",
                "Take `threshold` out, so that the model's own label decides, or export it with probabilities.",
            )),
            _ => Ok(Self { model, ensemble: None, network: None, cuts: Arc::default(), wanted, threshold, lead: 0.0 }),
        }
    }

    /// A model may give the wanted label only from some high or low probability on. Searches need to know
    /// where that is, and these people show it.
    pub fn gauged_on(self, people: &[Profile]) -> Result<Self> {
        let mut rulings = self.unclamped(people)?;
        rulings.retain(|ruling| !ruling.margin.is_nan());
        let is_own =
            rulings.iter().any(|ruling| ruling.accepted != (ruling.margin > 0.0) && ruling.margin.abs() > 1e-3);
        let least = rulings.iter().filter(|ruling| ruling.accepted).map(|ruling| ruling.margin).fold(1.0, f64::min);
        Ok(Self { lead: if is_own { least } else { 0.0 }, ..self })
    }

    /// With the model's own trees or linear terms, whose classes are its labels.
    pub fn seeing(self, ensemble: Option<Arc<Ensemble>>) -> Self {
        let Some(model) = &ensemble else { return self };
        let mut own = vec![Vec::new(); model.inputs.len()];
        model.splits().for_each(|split| own[split.input].extend(split.cuts()));
        let mut cuts = vec![Vec::new(); model.inputs.iter().map(|input| input.column + 1).max().unwrap_or(0)];
        model.inputs.iter().zip(own).for_each(|(input, own)| cuts[input.column].extend(input.cuts(own)));
        let network = Network::linear(model).map(Arc::new);
        Self { cuts: cuts.into_iter().map(in_order).collect(), ensemble, network, ..self }
    }

    /// With the model's own layers, whose classes are its labels.
    pub fn with_network(self, network: Option<Arc<Network>>) -> Self {
        Self { network, ..self }
    }

    /// The model in the form that has gradients, if it is linear or a network.
    pub fn network(&self) -> Option<&Network> {
        self.network.as_deref()
    }

    /// How far these scores are past the point at which the decision turns, and the slope of that in each. Unlike a
    /// margin it does not level off, as it is in log-odds or in the raw scores' own unit.
    pub(crate) fn log_odds(&self, scores: &[f64]) -> (f64, Vec<f64>) {
        let others = (0..scores.len()).filter(|&at| at != self.wanted);
        let rival = others.max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(self.wanted);
        let (own, other, mut slopes) = (scores[self.wanted], scores[rival], vec![0.0; scores.len()]);
        let above_zero = |chance: f64| chance.clamp(1e-300, 1.0);
        let odds = |own: f64, other: f64| (above_zero(own) / above_zero(other)).ln();
        let height;
        (height, slopes[self.wanted], slopes[rival]) = match (self.threshold, self.model.scoring() == Scoring::Raw) {
            (Some(threshold), true) if scores.len() == 2 && self.wanted == 0 => (threshold - other, 0.0, -1.0),
            (Some(threshold), true) => (own - threshold, 1.0, 0.0),
            (None, true) => (own - other - (self.lead * PI / 2.0).tan(), 1.0, -1.0),
            (Some(threshold), false) => {
                (odds(own, 1.0 - own) - odds(threshold, 1.0 - threshold), 1.0 / above_zero(own * (1.0 - own)), 0.0)
            }
            (None, false) => {
                (odds(own, other) - 2.0 * self.lead.atanh(), 1.0 / above_zero(own), -1.0 / above_zero(other))
            }
        };
        (height, slopes)
    }

    pub(crate) fn cuts(&self, column: usize) -> &[f64] {
        self.cuts.get(column).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn threshold(&self) -> Option<f64> {
        self.threshold
    }

    /// Whether a row with these scores would be accepted, unless the model's label said otherwise.
    pub(crate) fn could_accept(&self, scores: &[f64]) -> bool {
        self.ruling(scores, None, self.model.scoring() == Scoring::Raw, self.model.rounding()).accepted
    }

    pub fn ensemble(&self) -> Option<&Ensemble> {
        self.ensemble.as_deref()
    }

    pub fn model(&self) -> &dyn Classifier {
        &*self.model
    }

    /// The place of the wanted outcome among the model's labels.
    pub fn wanted(&self) -> usize {
        self.wanted
    }

    /// The probability of the wanted outcome, if the model gives one.
    pub fn chance(&self, ruling: Ruling) -> Option<f64> {
        (self.model.scoring() == Scoring::Probabilities && !ruling.chance.is_nan()).then_some(ruling.chance)
    }

    pub fn rule(&self, people: &[Profile]) -> Result<Vec<Ruling>> {
        let mut rulings = self.unclamped(people)?;
        for ruling in rulings.iter_mut().filter(|ruling| ruling.accepted == (ruling.margin < 0.0)) {
            ruling.margin *= 0.0;
        }
        Ok(rulings)
    }

    pub fn rule_on(&self, person: &[f64]) -> Result<Ruling> {
        Ok(self.rule(&[person.to_vec()])?[0])
    }

    /// With margins that may be at odds with the model's own label.
    fn unclamped(&self, people: &[Profile]) -> Result<Vec<Ruling>> {
        let (mut rulings, labels) = (Vec::with_capacity(people.len()), self.model.labels().len());
        let (is_raw, rounding) = (self.model.scoring() == Scoring::Raw, self.model.rounding());
        for batch in people.chunks(BATCH) {
            let Answers { scores, decided } = self.model.answers(batch)?;
            for (row, scores) in scores.chunks(labels).enumerate() {
                rulings.push(self.ruling(scores, decided.as_ref().map(|decided| decided[row]), is_raw, rounding));
            }
        }
        Ok(rulings)
    }

    fn ruling(&self, scores: &[f64], label: Option<usize>, is_raw: bool, rounding: f64) -> Ruling {
        let greatest = |others: &[f64]| others.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let (own, earlier, later) =
            (scores[self.wanted], greatest(&scores[..self.wanted]), greatest(&scores[self.wanted + 1..]));
        let (margin, accepted) = match (self.threshold, label) {
            // Of two raw scores, a threshold cuts the second's.
            (Some(threshold), _) if is_raw && scores.len() == 2 && self.wanted == 0 => {
                (threshold - later, later < threshold)
            }
            (Some(threshold), _) => (own - threshold, own >= threshold - rounding),
            (None, Some(label)) => (own - earlier.max(later), label == self.wanted),
            (None, None) => (own - earlier.max(later), own > earlier + rounding && own >= later - rounding),
        };
        let margin = if is_raw { 2.0 * margin.atan() / PI } else { margin };
        let chance = if is_raw { (1.0 + margin) / 2.0 } else { own };
        Ruling { chance, margin: margin - self.lead, accepted: accepted && !chance.is_nan() }
    }
}
