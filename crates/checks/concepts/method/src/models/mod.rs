//! The one trait at which the check meets every text model (the explained one, encoders and concept
//! predictors), and the models that are built in.

mod built_in;
mod llm;
mod remembered;

use std::sync::Arc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use whyso_core::{Cache, Error, Fingerprint, Outcome, Progress, Result, Seed};
use whyso_learn::linear::Link;

pub use self::built_in::{SmallNetwork, WordRegression, chances_by_head};
pub use self::llm::{Llm, ZeroShot};
pub(crate) use self::{llm::prompt, remembered::Remembered};
use crate::graph::{Graph, Values};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// For each question that the model answers, the probability of each answer. None for an encoder.
    pub chances: Vec<Vec<f64>>,
    /// Its last states. Empty if it does not show them.
    pub states: Vec<f64>,
}

pub trait Reader: Send + Sync {
    /// All that decides its readings, for the cache.
    fn identity(&self) -> String;

    /// One for each text, in order.
    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>>;

    fn link(&self) -> Link {
        Link::Softmax
    }

    /// The same for many texts, whose readings are kept.
    fn read_pool(&self, texts: &[&str], cache: &dyn Cache, progress: &dyn Progress) -> Result<Vec<Outcome<Reading>>> {
        let name = Fingerprint::new("readings").with(self.identity()).with_json(&texts).finish();
        kept(cache, &format!("concepts readings 1 {name}"), || {
            in_steps("Reading the pool", texts, progress, |few| self.read(few))
        })
    }
}

/// A text with the concepts that it states and its outcome, as far as they are known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labelled {
    pub text: String,
    pub values: Values,
}

/// Texts with the answers to some questions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TrainingSet {
    /// How many answers each question has.
    pub heads: Vec<usize>,
    /// Each has a value for each question, and knows at least one.
    pub rows: Vec<Labelled>,
}

impl TrainingSet {
    /// One question for each of `nodes`.
    pub(crate) fn about(graph: &Graph, nodes: &[usize], texts: &[Labelled]) -> Self {
        let asked = |row: &Labelled| Labelled {
            text: row.text.clone(),
            values: nodes.iter().map(|&node| row.values[node]).collect(),
        };
        Self {
            heads: nodes.iter().map(|&node| graph.nodes[node].values.len()).collect(),
            rows: texts.iter().map(asked).filter(|row| row.values.iter().any(Option::is_some)).collect(),
        }
    }

    /// Names what `learner` makes of it from this seed.
    pub fn identity(&self, learner: &str, seed: Seed) -> String {
        format!("{learner} {}", Fingerprint::new("lesson").with_json(&(self, seed.number())).finish())
    }
}

/// Makes a reader from a lesson.
pub trait Tuner: Send + Sync {
    fn tune(
        &self,
        training_set: &TrainingSet,
        cache: &dyn Cache,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Arc<dyn Reader>>;

    /// Whether it only takes the place of a fine-tuned transformer.
    fn stands_in(&self) -> bool {
        false
    }
}

/// What `make` gives the first time, and the cache ever after.
pub(crate) fn kept<T: Serialize + DeserializeOwned>(
    cache: &dyn Cache,
    name: &str,
    make: impl Fn() -> Result<T>,
) -> Result<T> {
    let bytes = cache.keep(name, &mut || serde_json::to_vec(&make()?).map_err(Error::internal))?;
    serde_json::from_slice(&bytes).map_err(Error::internal)
}

/// `work` on a few items at a time, so that it reports and can be stopped.
pub(crate) fn in_steps<Item, Made>(
    stage: &str,
    items: &[Item],
    progress: &dyn Progress,
    work: impl Fn(&[Item]) -> Result<Vec<Made>>,
) -> Result<Vec<Made>> {
    let mut made = Vec::new();
    for few in items.chunks(64) {
        progress.step(stage, made.len() as u64, items.len() as u64)?;
        made.extend(work(few)?);
    }
    Ok(made)
}

pub(crate) fn read_one(reader: &dyn Reader, text: &str) -> Result<Outcome<Reading>> {
    reader.read(&[text])?.pop().ok_or_else(|| Error::internal("a model gave no reading"))
}
