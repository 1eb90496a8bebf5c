//! The implicit measure: a classifier that says whether two replies share a strategy, without
//! naming it (Yang, Chen and Fang 2024).
//!
//! It is trained on equally many same and different pairs, each from two dialogues. With hard negatives,
//! a fifth of the different ones join a strategy that is recognised less than 70% of the time with
//! the one that it is most often taken for.

use rand::{Rng, seq::IndexedRandom};
use serde::{Deserialize, Serialize};
use whyso_core::{Random, Seed};
use whyso_learn::{Logistic, SparseRow, linear::dot};
use whyso_stats::Confusion;

use crate::classifier::{Example, Prediction, likeliest};

/// Of each of the two sorts.
const PAIRS: usize = 2000;
const HARD_ONE_IN: usize = 5;
const RECOGNISED: f64 = 0.7;
const PENALTY: f64 = 1.0;

/// Pairs of examples, by their places: without hard negatives, and with them.
pub type PairSets = [Vec<(usize, usize)>; 2];

#[derive(Serialize, Deserialize)]
pub(crate) struct PairClassifier {
    /// Trained without hard negatives, and with them.
    models: [Logistic; 2],
    /// Each poorly recognised strategy, and the one that it is most often taken for.
    pub hard: Vec<(usize, usize)>,
}

/// It is the same whichever text comes first.
fn row(a: &Prediction, b: &Prediction) -> SparseRow {
    let shared = |&(column, value): &(u32, f32)| {
        Some(value * b.row[b.row.binary_search_by_key(&column, |other| other.0).ok()?].1)
    };
    let wording = f64::from(a.row.iter().filter_map(shared).sum::<f32>());
    let by_strategy = a.chances.iter().zip(&b.chances).flat_map(|(a, b)| [(a * b).sqrt(), (a - b).abs()]);
    let overall = [dot(&a.chances, &b.chances).max(1e-6).ln() / 4.0, wording];
    (0..).zip(overall.into_iter().chain(by_strategy).map(|value| value as f32)).collect()
}

fn hard_pairs(examples: &[Example<'_>], predictions: &[Prediction], classes: usize) -> Vec<(usize, usize)> {
    let seen = Confusion::of(
        classes,
        examples.iter().zip(predictions).map(|(example, prediction)| (example.label, prediction.likeliest())),
    );
    let hard = |class: usize| {
        let mut taken_for: Vec<usize> = (0..classes).map(|other| seen.count(class, other)).collect();
        let all: usize = taken_for.iter().sum();
        let right = std::mem::take(&mut taken_for[class]);
        ((right as f64) < RECOGNISED * all as f64).then(|| (class, likeliest(&taken_for)))
    };
    (0..classes).filter_map(hard).collect()
}

/// Up to `most` pairs of each sort. `None` if the examples give too few of either.
pub(crate) fn draw_sets(
    examples: &[Example<'_>],
    hard: &[(usize, usize)],
    classes: usize,
    most: usize,
    seed: Seed,
) -> Option<PairSets> {
    let of_class: Vec<Vec<usize>> =
        (0..classes).map(|class| (0..examples.len()).filter(|&at| examples[at].label == class).collect()).collect();
    let any = |random: &mut Random| random.random_range(0..examples.len() as u32) as usize;
    let (count, mut random) = (most.min(examples.len() * 4), seed.random());
    let mut drawn = |count: usize, draw: &dyn Fn(&mut Random) -> Option<(usize, usize)>| -> Vec<(usize, usize)> {
        let any = (0..50 * count).filter_map(|_| draw(&mut random));
        any.filter(|&(a, b)| examples[a].dialogue != examples[b].dialogue).take(count).collect()
    };
    let same = drawn(count, &|random| {
        let first = any(random);
        Some((first, *of_class[examples[first].label].choose(random)?))
    });
    let different = drawn(count, &|random| {
        Some((any(random), any(random))).filter(|&(a, b)| examples[a].label != examples[b].label)
    });
    let confusable = drawn(count / HARD_ONE_IN, &|random| {
        let &(class, other) = hard.choose(random)?;
        Some((*of_class[class].choose(random)?, *of_class[other].choose(random)?))
    });
    let set = |hard: &[(usize, usize)]| [&same, &different[hard.len()..], hard].concat();
    (count > 0 && same.len() == count && different.len() == count).then(|| [set(&[]), set(&confusable)])
}

impl PairClassifier {
    /// `predictions` must be held out, or it would learn to trust the classifier more than it deserves.
    pub fn fit(examples: &[Example<'_>], predictions: &[Prediction], classes: usize, seed: Seed) -> Option<Self> {
        let hard = hard_pairs(examples, predictions, classes);
        let fit = |set: Vec<(usize, usize)>| {
            let example = |&(a, b): &(usize, usize)| {
                (row(&predictions[a], &predictions[b]), usize::from(examples[a].label == examples[b].label))
            };
            let (rows, labels): (Vec<_>, Vec<_>) = set.iter().map(example).unzip();
            Logistic::path(&rows, &labels, rows[0].len(), 2, &[PENALTY]).remove(0)
        };
        Some(Self { models: draw_sets(examples, &hard, classes, PAIRS, seed)?.map(fit), hard })
    }

    /// The chance that the two share a strategy: without hard negatives, and with them.
    pub fn chances(&self, a: &Prediction, b: &Prediction) -> [f64; 2] {
        let row = row(a, b);
        self.models.each_ref().map(|model| model.probabilities(&row)[1])
    }
}
