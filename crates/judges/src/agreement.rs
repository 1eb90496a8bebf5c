//! Sums up a judge's verdicts beside people's answers. Intervals resample sentences.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Observations, Outcome, Sample, Seed, Series, Summary};
use whyso_stats::{Confusion, Sampling, Weights, kappa_interval};

use crate::Label;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Agreement {
    /// Of the rows that the judge answered. Its baseline is always giving people's commonest answer.
    pub accuracy: Summary,
    /// Of all rows, with abstentions counted as wrong.
    pub strict_accuracy: Summary,
    pub coverage: Summary,
    pub kappa: Summary,
    /// Shares of the answered rows. "Positive" is the judge's yes.
    pub true_positive: Summary,
    pub false_positive: Summary,
    pub false_negative: Summary,
    pub true_negative: Summary,
}

impl Agreement {
    pub(crate) fn of(rows: &[(&Label, &Outcome<bool>)], seed: Seed) -> Self {
        let mut cases = Observations::default();
        rows.iter().for_each(|(label, _)| cases.push::<Series>(&label.text, []));
        let rate = |holds: &dyn Fn(bool, &Outcome<bool>) -> Outcome<bool>| {
            let values = rows.iter().map(|(label, verdict)| holds(label.yes, verdict).map(f64::from));
            Sampling::of(&cases, seed).rate(&(0..).zip(values).collect::<Sample>())
        };
        let cell =
            |people: bool, judge: bool| rate(&|yes, said| said.clone().map(|said| (yes, said) == (people, judge)));
        let answered = rows.iter().zip(&cases.sources).filter_map(|((label, verdict), &source)| {
            Some((source, (usize::from(label.yes), usize::from(*verdict.value()?))))
        });
        let answered: Vec<_> = answered.collect();

        let accuracy = rate(&|yes, said| said.clone().map(|said| said == yes));
        let kappa = Confusion::of(2, answered.iter().map(|&(_, pair)| pair)).kappa(Weights::Equal);
        let (low, high) = kappa_interval(2, &answered, Weights::Equal, seed).unzip();
        let undefined = (kappa.is_none() && !answered.is_empty()).then(|| "every answer is the same".into());
        let reason = undefined.or(accuracy.reason.clone());
        Self {
            kappa: Summary { estimate: kappa, low, high, baseline: Some(0.0), reason, ..accuracy },
            accuracy: Summary { baseline: commonest(answered.iter().map(|(_, (yes, _))| *yes == 1)), ..accuracy },
            strict_accuracy: Summary {
                baseline: commonest(rows.iter().map(|(label, _)| label.yes)),
                ..rate(&|yes, said| Outcome::Scored(said.value() == Some(&yes)))
            },
            coverage: rate(&|_, said| Outcome::Scored(said.value().is_some())),
            true_positive: cell(true, true),
            false_positive: cell(false, true),
            false_negative: cell(true, false),
            true_negative: cell(false, false),
        }
    }

    /// Each figure, by the name of its metric.
    pub fn metrics(&self) -> [(&'static str, &Summary); 8] {
        [
            ("accuracy", &self.accuracy),
            ("strict_accuracy", &self.strict_accuracy),
            ("coverage", &self.coverage),
            ("kappa", &self.kappa),
            ("true_positive", &self.true_positive),
            ("false_positive", &self.false_positive),
            ("false_negative", &self.false_negative),
            ("true_negative", &self.true_negative),
        ]
    }
}

/// The share of the answer that is given most.
fn commonest(answers: impl Iterator<Item = bool>) -> Option<f64> {
    let mut counts = HashMap::<bool, usize>::new();
    answers.for_each(|answer| *counts.entry(answer).or_default() += 1);
    Some(*counts.values().max()? as f64 / counts.values().sum::<usize>() as f64)
}
