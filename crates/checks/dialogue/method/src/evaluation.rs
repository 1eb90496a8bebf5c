//! How good the annotator and the pair classifier are, on dialogues that they were not trained on.

use std::collections::BTreeMap;

use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use whyso_core::{Extreme, Observations, Outcome, Range, Result, Seed, Series, Summary};
use whyso_learn::linear::dot;
use whyso_stats::{Sampling, percentile_interval, resamples};

use crate::{
    Alignment, Annotator, Taxonomy,
    annotator::Chances,
    classifier::{Prediction, likeliest},
    summary::rate,
    tagging::NO_LABELS,
    training::{Fold, Labelled, Training},
};

/// A language model is tested on this many utterances at most, since each is a call.
pub(crate) const MOST_ASKED: usize = 200;
const PAIRS: usize = 20_000;
const RESAMPLES: usize = 400;
const MAY_BE_SEEN: &str = "the model may have been fine-tuned on these labels";

/// The groups of the pair classifier's findings.
pub const TRAININGS: [&str; 2] = ["without hard negatives", "with hard negatives"];
pub const FINE_TUNED: [&str; 2] = ["fine-tuned without hard negatives", "fine-tuned with hard negatives"];

/// Labelled utterances, and the fold of each one's dialogue.
pub(crate) struct TestSet<'a> {
    pub said: &'a [Labelled<'a>],
    pub folds: &'a [Fold],
    /// Whether the annotator may have been trained on these, whatever their folds.
    pub may_be_seen: bool,
}

impl TestSet<'_> {
    fn by_fold(&self, places: impl Iterator<Item = usize>) -> BTreeMap<Fold, Vec<usize>> {
        let mut by_fold = BTreeMap::<Fold, Vec<usize>>::new();
        places.for_each(|at| by_fold.entry(self.folds[self.said[at].dialogue]).or_default().push(at));
        by_fold
    }
}

/// Two utterances of different dialogues, and what was made of them.
struct Pair {
    dialogues: (usize, usize),
    same: bool,
    score: f64,
}

/// What a pair classifier is tested on.
#[derive(Serialize, Deserialize)]
pub(crate) struct TestPair {
    pub fold: Fold,
    pub texts: [String; 2],
    pub same: bool,
    dialogues: (usize, usize),
    is_hard: bool,
}

type Graded = (String, Option<String>, Summary);

/// The findings, and the pairs on which the pair classifier was tested.
pub(crate) fn evaluate(
    check: &Alignment,
    training: &Training,
    tags: &TestSet<'_>,
    pairs: &TestSet<'_>,
    seed: Seed,
) -> Result<(Vec<Graded>, Vec<TestPair>)> {
    let mut findings = Vec::new();
    let mut put =
        |metric: &str, group: Option<&str>, summary| findings.push((metric.into(), group.map(Into::into), summary));
    let same_set = std::ptr::eq(tags.said, pairs.said);
    let tagged = annotate(check, training, tags, seed)?;
    put("accuracy", None, accuracy(check, training, tags, &tagged, seed));
    let tagged = if same_set { tagged } else { annotate(check, training, pairs, seed)? };

    // Labels of another taxonomy still say which two utterances are alike.
    let foreign = !same_set;
    let taxonomy = if foreign { &Taxonomy::found(&check.dialogues) } else { &check.taxonomy };
    let labels: Vec<Option<usize>> = pairs.said.iter().map(|said| taxonomy.place(said.label)).collect();
    let pair = |a: usize, b: usize, score: f64| Pair {
        dialogues: (pairs.said[a].dialogue, pairs.said[b].dialogue),
        same: labels[a] == labels[b],
        score,
    };

    let chances = |at: usize| tagged.get(&at)?.value();
    let drawn = draw(pairs, tagged.keys().copied().filter(|&at| labels[at].is_some()), seed);
    // A pair's score is the chance that both have one strategy, if each one's is drawn from its own chances.
    // One that has no score is left out, or else given `filling` if it is a same one and the opposite if not.
    let ranked = |filling: Option<f64>| {
        let scored = drawn.iter().filter_map(|&(_, a, b)| {
            let filled = filling.map(|score| if labels[a] == labels[b] { score } else { -score });
            Some(pair(a, b, chances(a).zip(chances(b)).map(|(a, b)| dot(a, b)).or(filled)?))
        });
        over_pairs(scored.collect(), auc, Some(0.5), seed)
    };
    let unscored = drawn.iter().filter(|&&(_, a, b)| chances(a).and(chances(b)).is_none()).count();
    let range = (unscored > 0).then(|| {
        let [least, most] = [-2.0, 2.0].map(|filling| Extreme::of(&ranked(Some(filling))));
        Range { unscored: unscored as f64 / drawn.len() as f64, least, most }
    });
    let (summary, why) = (ranked(None), tagged.values().find_map(Outcome::reason));
    put(
        "pair_auc",
        None,
        Summary { unscored, range, reason: why.map(Into::into).or(summary.reason.clone()), ..summary },
    );

    let read = |said: &Labelled<'_>| Some(training.model(pairs.folds[said.dialogue])?.classifier.read(&said.features));
    let predictions: Vec<Option<Prediction>> = pairs.said.iter().map(read).collect();
    let judge = |(fold, a, b): (Fold, usize, usize)| {
        let classifier = training.model(fold)?.pairs.as_ref()?;
        let (first, second) = (labels[a]?, labels[b]?);
        let is_hard = !foreign && [(first, second), (second, first)].iter().any(|two| classifier.hard.contains(two));
        let (texts, dialogues) =
            ([a, b].map(|at| pairs.said[at].features.text.clone()), (pairs.said[a].dialogue, pairs.said[b].dialogue));
        let chances = classifier.chances(predictions[a].as_ref()?, predictions[b].as_ref()?);
        Some((TestPair { fold, texts, same: first == second, dialogues, is_hard }, chances))
    };
    let (tests, chances): (Vec<_>, Vec<_>) =
        draw(pairs, (0..labels.len()).filter(|&at| labels[at].is_some()), seed).into_iter().filter_map(judge).unzip();
    findings.extend(grade_pairs(&Vec::from_iter(tests.iter().zip(chances)), TRAININGS, seed));
    Ok((findings, tests))
}

/// Each pair comes with its chances of being alike, one for each of the `groups`.
pub(crate) fn grade_pairs(judged: &[(&TestPair, [f64; 2])], groups: [&str; 2], seed: Seed) -> Vec<Graded> {
    let told_apart: Statistic = |pairs, weights| right(pairs, weights, false);
    let metrics: [(&str, Statistic, bool); 3] = [
        ("pair_accuracy", balanced_accuracy, false),
        ("pair_classifier_auc", auc, false),
        ("hard_pair_accuracy", told_apart, true),
    ];
    let grade = |at: usize, (metric, statistic, only_hard): (&str, Statistic, bool)| {
        let wanted = judged.iter().filter(|(pair, _)| pair.is_hard || !only_hard);
        let scored =
            wanted.map(|(pair, chances)| Pair { dialogues: pair.dialogues, same: pair.same, score: chances[at] });
        let summary = over_pairs(scored.collect(), statistic, (!only_hard).then_some(0.5), seed);
        (metric.to_owned(), Some(groups[at].to_owned()), summary)
    };
    (0..groups.len()).flat_map(|at| metrics.map(|metric| grade(at, metric))).collect()
}

/// What the annotator makes of the test set's utterances, by their places.
fn annotate(check: &Alignment, training: &Training, set: &TestSet<'_>, seed: Seed) -> Result<BTreeMap<usize, Chances>> {
    let mut places: Vec<usize> = (0..set.said.len()).collect();
    if set.may_be_seen {
        return Ok(places.into_iter().map(|at| (at, Outcome::unscored(MAY_BE_SEEN))).collect());
    }
    if let Annotator::Llm(_) = check.annotator {
        places.shuffle(&mut seed.child("asked").random());
        places.truncate(MOST_ASKED);
    }
    let mut tagged = BTreeMap::new();
    for (fold, places) in set.by_fold(places.into_iter()) {
        let trained = training.model(fold);
        let texts: Vec<&str> = places.iter().map(|&at| set.said[at].text).collect();
        let predictions = trained.map(|trained| {
            places.iter().map(|&at| trained.classifier.read(&set.said[at].features)).collect::<Vec<_>>()
        });
        tagged.extend(places.into_iter().zip(check.chances(trained, &texts, predictions.as_deref())?));
    }
    Ok(tagged)
}

/// Of its best guess for each utterance, even one that it would abstain on, as published figures are.
fn accuracy(
    check: &Alignment,
    training: &Training,
    set: &TestSet<'_>,
    tagged: &BTreeMap<usize, Chances>,
    seed: Seed,
) -> Summary {
    let (series, mut all, mut guesses) = (Series::about("annotator", ""), Observations::default(), Vec::new());
    for (&at, chances) in tagged {
        let said = &set.said[at];
        let label = check.taxonomy.place(said.label);
        let label = label.map_or(Outcome::not_applicable("the label is not in the taxonomy"), Outcome::Scored);
        let is_right =
            label.clone().and_then(|label| chances.as_ref().map(|chances| f64::from(likeliest(chances) == label)));
        let commonest = training.model(set.folds[said.dialogue]).filter(|_| is_right.value().is_some());
        guesses.extend(commonest.map(|trained| f64::from(label.value() == Some(&trained.commonest))));
        all.push(&said.dialogue.to_string(), [(&series, is_right)]);
    }
    let baseline = (!guesses.is_empty()).then(|| guesses.iter().sum::<f64>() / guesses.len() as f64);
    match all.get(&series) {
        Some(sample) => Summary { baseline, ..rate(&all, Sampling::of(&all, seed), sample) },
        None => Summary { reason: Some(NO_LABELS.into()), ..Summary::default() },
    }
}

/// Random pairs from different dialogues of one fold, so that one model was trained on neither.
fn draw(set: &TestSet<'_>, places: impl Iterator<Item = usize>, seed: Seed) -> Vec<(Fold, usize, usize)> {
    let (by_fold, mut random) = (set.by_fold(places), seed.child("pairs").random());
    let (all, mut drawn) = (by_fold.values().map(Vec::len).sum::<usize>(), Vec::new());
    for (fold, places) in by_fold {
        let count = (PAIRS * places.len() / all).min(places.len() * places.len() / 2);
        let two = (0..count).filter_map(|_| Some((fold, *places.choose(&mut random)?, *places.choose(&mut random)?)));
        drawn.extend(two.filter(|&(_, a, b)| set.said[a].dialogue != set.said[b].dialogue));
    }
    drawn
}

/// Of pairs in order of their scores, each counted as often as its weight says.
type Statistic = fn(&[Pair], &[f64]) -> Option<f64>;

/// Dialogues are resampled, and a pair counts once for each way of drawing it from them.
fn over_pairs(mut pairs: Vec<Pair>, statistic: Statistic, baseline: Option<f64>, seed: Seed) -> Summary {
    pairs.sort_by(|a, b| a.score.total_cmp(&b.score));
    let Some(estimate) = statistic(&pairs, &vec![1.0; pairs.len()]) else {
        return Summary { reason: Some("there are too few labelled pairs to test it on".into()), ..Summary::default() };
    };
    let mut dialogues: Vec<usize> = pairs.iter().flat_map(|pair| [pair.dialogues.0, pair.dialogues.1]).collect();
    dialogues.sort_unstable();
    dialogues.dedup();
    let again = |drawn: Vec<&usize>| {
        let mut times = vec![0.0; dialogues.last()? + 1];
        drawn.into_iter().for_each(|&dialogue| times[dialogue] += 1.0);
        statistic(
            &pairs,
            &pairs.iter().map(|pair| times[pair.dialogues.0] * times[pair.dialogues.1]).collect::<Vec<f64>>(),
        )
    };
    let drawn: Vec<Vec<&usize>> = resamples(&dialogues, RESAMPLES, seed).collect();
    let estimates: Vec<f64> = drawn.into_par_iter().filter_map(again).collect();
    let (low, high) = percentile_interval(estimates.iter().copied()).unzip();
    Summary { estimate: Some(estimate), low, high, baseline, scored: pairs.len(), ..Summary::default() }
}

/// The chance that a same pair outscores a different one. A tie counts half.
fn auc(pairs: &[Pair], weights: &[f64]) -> Option<f64> {
    let (mut wins, mut same, mut different, mut weights) = (0.0, 0.0, 0.0, weights.iter());
    for tied in pairs.chunk_by(|a, b| a.score == b.score) {
        let mut sums = [0.0; 2];
        tied.iter().zip(&mut weights).for_each(|(pair, weight)| sums[usize::from(pair.same)] += weight);
        wins += sums[1] * (different + sums[0] / 2.0);
        (same, different) = (same + sums[1], different + sums[0]);
    }
    (same * different > 0.0).then(|| wins / (same * different))
}

/// The share of the same pairs, or of the different ones, that are called what they are.
fn right(pairs: &[Pair], weights: &[f64], same: bool) -> Option<f64> {
    let (mut right, mut all) = (0.0, 0.0);
    for (pair, weight) in pairs.iter().zip(weights).filter(|(pair, _)| pair.same == same) {
        right += weight * f64::from((pair.score > 0.5) == same);
        all += weight;
    }
    (all > 0.0).then(|| right / all)
}

fn balanced_accuracy(pairs: &[Pair], weights: &[f64]) -> Option<f64> {
    Some((right(pairs, weights, true)? + right(pairs, weights, false)?) / 2.0)
}
