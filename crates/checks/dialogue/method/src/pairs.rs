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

impl PairClassifier {
    /// `predictions` must be held out, or it would learn to trust the classifier more than it deserves.
    /// `None` if the examples give too few pairs of either sort.
    pub fn fit(examples: &[Example<'_>], predictions: &[Prediction], classes: usize, seed: Seed) -> Option<Self> {
        let (hard, mut random) = (hard_pairs(examples, predictions, classes), seed.random());
        let of_class: Vec<Vec<usize>> =
            (0..classes).map(|class| (0..examples.len()).filter(|&at| examples[at].label == class).collect()).collect();
        let any = |random: &mut Random| random.random_range(0..examples.len() as u32) as usize;
        let count = PAIRS.min(examples.len() * 4);
        let mut drawn = |count: usize, draw: &dyn Fn(&mut Random) -> Option<(usize, usize)>| -> Vec<SparseRow> {
            let apart = (0..50 * count)
                .filter_map(|_| draw(&mut random))
                .filter(|&(a, b)| examples[a].dialogue != examples[b].dialogue);
            apart.take(count).map(|(a, b)| row(&predictions[a], &predictions[b])).collect()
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
        if count == 0 || same.len() < count || different.len() < count {
            return None;
        }
        let labels: Vec<usize> = (0..2 * count).map(|at| usize::from(at < count)).collect();
        let fit = |hard: &[SparseRow]| {
            let rows = [&same, &different[hard.len()..], hard].concat();
            Logistic::path(&rows, &labels, rows[0].len(), 2, &[PENALTY]).remove(0)
        };
        Some(Self { models: [fit(&[]), fit(&confusable)], hard })
    }

    /// The chance that the two share a strategy: without hard negatives, and with them.
    pub fn chances(&self, a: &Prediction, b: &Prediction) -> [f64; 2] {
        let row = row(a, b);
        self.models.each_ref().map(|model| model.probabilities(&row)[1])
    }
}
