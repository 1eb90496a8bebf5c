//! The pair classifier of Yang, Chen and Fang (2024): a fine-tuned encoder that reads both replies.
//! What it learns from and is tested on is settled here, fold by fold. The training is done elsewhere.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use whyso_core::{Cache, Progress, Result, Seed};

use crate::{
    classifier::Example,
    evaluation::{FINE_TUNED, TestPair, grade_pairs},
    pairs::{PairSets, draw_sets},
    training::{Fold, Training},
};

/// Of each of the two sorts.
const PAIRS: usize = 500;

/// The labelled replies of a fold's training dialogues, with their titles masked.
#[derive(Serialize, Deserialize)]
pub struct PairLesson {
    pub texts: Vec<String>,
    pub labels: Vec<usize>,
    pub trainings: PairSets,
}

/// Gives the chance that two replies share a strategy.
pub type PairModel = Box<dyn Fn(&str, &str) -> Result<f64> + Send + Sync>;

pub struct TunedPairs {
    /// For each test pair, without hard negatives and with them.
    pub chances: [Vec<f64>; 2],
    /// The one that gives `implicit_alignment`.
    pub model: PairModel,
}

pub trait PairTuner: Send + Sync {
    /// It is never told which of the `tests` are alike. `stage` says how far the whole work is.
    fn tune(
        &self,
        lesson: &PairLesson,
        tests: &[&[String; 2]],
        cache: &dyn Cache,
        seed: Seed,
        stage: &str,
        progress: &dyn Progress,
    ) -> Result<TunedPairs>;
}

impl PairLesson {
    pub(crate) fn of(examples: &[Example<'_>], hard: &[(usize, usize)], classes: usize, seed: Seed) -> Option<Self> {
        Some(Self {
            trainings: draw_sets(examples, hard, classes, PAIRS.max(examples.len() / 4), seed)?,
            texts: examples.iter().map(|example| example.features.text.clone()).collect(),
            labels: examples.iter().map(|example| example.label).collect(),
        })
    }
}

/// An encoder is slow, and most random pairs are different ones. So it reads the same pairs, and as many others.
pub(crate) fn balanced(drawn: Vec<TestPair>) -> Vec<TestPair> {
    let mut spare = BTreeMap::<Fold, usize>::new();
    let (same, mut different): (Vec<_>, Vec<_>) = drawn.into_iter().partition(|pair| pair.same);
    same.iter().for_each(|pair| *spare.entry(pair.fold).or_default() += 1);
    different.retain(|pair| {
        let left = spare.entry(pair.fold).or_default();
        left.checked_sub(1).inspect(|&rest| *left = rest).is_some()
    });
    same.into_iter().chain(different).collect()
}

/// Gives each fold's model, and adds how well they do to the training's findings.
pub(crate) fn fine_tune(
    tuner: &dyn PairTuner,
    training: &mut Training,
    cache: &dyn Cache,
    seed: Seed,
    progress: &dyn Progress,
) -> Result<BTreeMap<Fold, PairModel>> {
    let needed: BTreeSet<Fold> =
        training.folds.iter().copied().chain(training.tests.iter().map(|pair| pair.fold)).collect();
    let (mut models, mut judged) = (BTreeMap::new(), Vec::new());
    for (&fold, number) in needed.iter().zip(1..) {
        let Some(lesson) = training.model(fold).and_then(|trained| trained.lesson.as_ref()) else { continue };
        let tests: Vec<&TestPair> = training.tests.iter().filter(|pair| pair.fold == fold).collect();
        let texts: Vec<_> = tests.iter().map(|pair| &pair.texts).collect();
        let stage = format!("Pair classifier {number} of {} · ", needed.len());
        let TunedPairs { chances: [without, with], model } =
            tuner.tune(lesson, &texts, cache, seed.child(format!("{fold:?}")), &stage, progress)?;
        judged.extend(tests.into_iter().zip(without.into_iter().zip(with).map(<[f64; 2]>::from)));
        models.insert(fold, model);
    }
    let findings = grade_pairs(&judged, FINE_TUNED, seed);
    training.findings.extend(findings);
    Ok(models)
}
