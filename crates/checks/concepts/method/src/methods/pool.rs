//! The labelled texts that explainers learn from, and the concept predictors that are tuned on them.

use std::sync::Arc;

use whyso_core::{Cache, Error, Outcome, Progress, Result, Seed};
use whyso_learn::linear::Link;

use super::Guess;
use crate::{
    graph::{Change, Graph},
    models::{Labelled, Reader, Reading, TrainingSet, Tuner, read_one},
};

pub(super) struct Pool {
    pub graph: Graph,
    /// Only those that the explained model could read.
    pub texts: Vec<Labelled>,
    pub readings: Vec<Reading>,
    pub link: Link,
}

fn read_all(
    reader: &dyn Reader,
    texts: &[Labelled],
    cache: &dyn Cache,
    progress: &dyn Progress,
) -> Result<Vec<Outcome<Reading>>> {
    let texts: Vec<&str> = texts.iter().map(|row| row.text.as_str()).collect();
    reader.read_pool(&texts, cache, progress)
}

/// Encoders and tuned models have a reading for any text.
pub(super) fn certain(reading: Outcome<Reading>) -> Result<Reading> {
    match reading {
        Outcome::Scored(reading) => Ok(reading),
        Outcome::Unscored(reason) | Outcome::NotApplicable(reason) => {
            Err(Error::bad_model(format!("An encoder failed, as {reason}."), "Choose another encoder."))
        }
    }
}

impl Pool {
    pub fn new(
        graph: &Graph,
        model: &dyn Reader,
        texts: Vec<Labelled>,
        cache: &dyn Cache,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let all = read_all(model, &texts, cache, progress)?;
        let read = texts.into_iter().zip(&all).filter_map(|(text, reading)| Some((text, reading.value()?.clone())));
        let (texts, readings): (Vec<_>, Vec<_>) = read.unzip();
        if let Some(reason) = all.iter().find_map(Outcome::reason) {
            progress.note(&format!("{} of the pool's texts are left out, as {reason}.", all.len() - texts.len()));
        }
        Ok(Self { graph: graph.clone(), texts, readings, link: model.link() })
    }

    pub fn read_by(&self, reader: &dyn Reader, cache: &dyn Cache, progress: &dyn Progress) -> Result<Vec<Reading>> {
        read_all(reader, &self.texts, cache, progress)?.into_iter().map(certain).collect()
    }

    /// The texts that have the value to which a change leads.
    pub fn having(&self, change: Change) -> Vec<usize> {
        (0..self.texts.len()).filter(|&at| self.texts[at].values[change.concept] == Some(change.to)).collect()
    }

    /// The model's last states for the texts in which a concept is known, and its value in each.
    /// `None` unless it takes two values or more.
    pub fn states_with(&self, concept: usize) -> Option<(Vec<&[f64]>, Vec<usize>)> {
        let rows = self.readings.iter().zip(&self.texts);
        let (states, values): (Vec<_>, Vec<usize>) =
            rows.filter_map(|(reading, text)| Some((reading.states.as_slice(), text.values[concept]?))).unzip();
        let varies = values.iter().any(|&value| value != values[0]);
        varies.then_some((states, values))
    }

    pub fn shows_states(&self) -> Result<(), &'static str> {
        match self.readings.first() {
            None => Err("the pool is empty"),
            Some(reading) if reading.states.is_empty() => Err("the model does not show its last states"),
            Some(_) => Ok(()),
        }
    }

    pub fn logits(&self) -> Vec<Vec<f64>> {
        self.readings.iter().map(|reading| self.link.logits(&reading.chances[0])).collect()
    }

    /// Each concept's probabilities, end to end.
    pub fn concept_vector(&self, guess: &Guess) -> Vec<f64> {
        self.graph.concepts().flat_map(|concept| guess[concept].iter().copied()).collect()
    }
}

pub(super) struct Predictor {
    reader: Arc<dyn Reader>,
    /// The outcome, unless it causes something and so has to be predicted too.
    unasked: Option<usize>,
}

impl Predictor {
    pub fn new(pool: &Pool, tuner: &dyn Tuner, cache: &dyn Cache, seed: Seed, progress: &dyn Progress) -> Result<Self> {
        let graph = &pool.graph;
        let unasked = graph.descendants(graph.outcome).is_empty().then_some(graph.outcome);
        let nodes: Vec<usize> = (0..graph.nodes.len()).filter(|&node| Some(node) != unasked).collect();
        Ok(Self {
            reader: tuner.tune(&TrainingSet::about(graph, &nodes, &pool.texts), cache, seed, progress)?,
            unasked,
        })
    }

    fn guess(&self, Reading { mut chances, .. }: Reading) -> Guess {
        self.unasked.into_iter().for_each(|outcome| chances.insert(outcome, vec![1.0]));
        chances
    }

    pub fn of_pool(&self, pool: &Pool, cache: &dyn Cache, progress: &dyn Progress) -> Result<Vec<Guess>> {
        Ok(pool.read_by(&*self.reader, cache, progress)?.into_iter().map(|reading| self.guess(reading)).collect())
    }

    pub fn of_text(&self, text: &str) -> Result<Guess> {
        Ok(self.guess(certain(read_one(&*self.reader, text)?)?))
    }
}
