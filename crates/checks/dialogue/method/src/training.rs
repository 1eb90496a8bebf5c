//! Trains the classifiers, so that no dialogue is ever tagged by one that was trained on it.
//!
//! The labelled dialogues are dealt into five folds, each with a model that was trained on the other
//! four. Any other dialogue gets the model that was trained on all of them.

use std::collections::{BTreeSet, HashMap};

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use whyso_core::{Dialogue, Progress, Result, Seed, Summary};

use crate::{
    Alignment, Annotator,
    classifier::{Classifier, Example, Features, MOST_VALIDATED, likeliest},
    evaluation::{TestPair, TestSet, evaluate},
    pair_encoder::{PairLesson, balanced},
    pairs::PairClassifier,
    taxonomy::{key, labels},
};

const FOLDS: usize = 5;
/// For a language model, of each strategy.
const EXAMPLES: usize = 2;
const EXAMPLE_LENGTH: std::ops::Range<usize> = 8..160;

/// Its fold, or `None` for the model that was trained on everything.
pub(crate) type Fold = Option<usize>;

#[derive(Serialize, Deserialize)]
pub(crate) struct FoldModel {
    pub classifier: Classifier,
    pub pairs: Option<PairClassifier>,
    /// What an encoder is fine-tuned on, if the plan has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lesson: Option<PairLesson>,
    /// What a language model is shown.
    pub examples: Vec<(String, usize)>,
    pub commonest: usize,
}

/// All that is learned before the first case.
#[derive(Serialize, Deserialize)]
pub(crate) struct Training {
    /// Projects have it stored under this key.
    #[serde(rename = "pupils")]
    models: Vec<(Fold, FoldModel)>,
    /// For each audited dialogue.
    pub folds: Vec<Fold>,
    /// What that encoder is tested on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<TestPair>,
    /// The annotator's own findings: a metric, a group and a summary.
    pub findings: Vec<(String, Option<String>, Summary)>,
}

/// An utterance with its label.
pub(crate) struct Labelled<'a> {
    pub dialogue: usize,
    pub text: &'a str,
    pub label: &'a str,
    pub features: Features,
}

/// Two copies of a dialogue have one of these in common, whatever their ids or their lengths.
fn marks(dialogue: &Dialogue) -> [String; 2] {
    let whole: String =
        dialogue.turns.iter().flat_map(|turn| &turn.utterances).flat_map(|said| key(&said.text)).collect();
    [format!("{} {}", dialogue.id, whole.chars().take(24).collect::<String>()), whole]
}

impl Alignment {
    pub(crate) fn features(&self, texts: &[&str]) -> Result<Vec<Features>> {
        let masked: Vec<String> = texts.iter().map(|text| self.titles.masked(text)).collect();
        let embeddings = match &self.annotator {
            Annotator::Encoder(encoder) => encoder(&masked.iter().map(String::as_str).collect::<Vec<_>>())?,
            _ => vec![Vec::new(); texts.len()],
        };
        Ok(masked.iter().zip(embeddings).map(|(text, embedding)| Features::new(text, embedding)).collect())
    }

    fn labelled_in<'a>(&self, dialogues: &'a [Dialogue], progress: &dyn Progress) -> Result<Vec<Labelled<'a>>> {
        let own = |(at, dialogue): (usize, &'a Dialogue)| {
            dialogue.said().filter_map(move |said| Some((at, said.text.as_str(), said.label.as_deref()?)))
        };
        let (all, mut labelled): (Vec<_>, _) = (dialogues.iter().enumerate().flat_map(own).collect(), Vec::new());
        for some in all.chunks(256) {
            progress.step("Reading the labels", labelled.len() as u64, all.len() as u64)?;
            let features = self.features(&some.iter().map(|said| said.1).collect::<Vec<_>>())?;
            labelled.extend(some.iter().zip(features).map(|(&(dialogue, text, label), features)| Labelled {
                dialogue,
                text,
                label,
                features,
            }));
        }
        Ok(labelled)
    }

    /// Each labelled dialogue's number in a seeded deal, in which copies share one, and the number
    /// of each audited dialogue that is among them.
    fn deal(&self, seed: Seed) -> (Vec<usize>, Vec<Option<usize>>) {
        let has_labels = |at: &usize| labels(&self.labelled[*at..=*at]).next().is_some();
        let mut order: Vec<usize> = (0..self.labelled.len()).filter(has_labels).collect();
        order.shuffle(&mut seed.random());
        let (mut numbers, mut dealt, mut next) = (vec![0; self.labelled.len()], HashMap::new(), 0);
        for at in order {
            let marks = marks(&self.labelled[at]);
            numbers[at] = marks.iter().find_map(|mark| dealt.get(mark).copied()).unwrap_or(next);
            next = next.max(numbers[at] + 1);
            dealt.extend(marks.map(|mark| (mark, numbers[at])));
        }
        let number = |dialogue| marks(dialogue).iter().find_map(|mark| dealt.get(mark).copied());
        (numbers, self.dialogues.iter().map(number).collect())
    }

    /// `None` if there is nothing to train it on.
    fn train(&self, rows: &[(usize, &Labelled<'_>)], seed: Seed) -> Option<FoldModel> {
        let known = rows.iter().filter_map(|&(dialogue, said)| {
            Some((said.text, Example { dialogue, label: self.taxonomy.place(said.label)?, features: &said.features }))
        });
        let ((texts, examples), classes): ((Vec<&str>, Vec<_>), _) = (known.unzip(), self.taxonomy.0.len());
        let mut counts = vec![0; classes];
        examples.iter().for_each(|example: &Example<'_>| counts[example.label] += 1);
        if counts.iter().filter(|&&count| count > 0).count() < 2 {
            return None;
        }
        let (classifier, predictions) = Classifier::fit(&examples, classes);
        let mut order: Vec<usize> =
            (0..examples.len()).filter(|&at| EXAMPLE_LENGTH.contains(&texts[at].len())).collect();
        order.shuffle(&mut seed.child("examples").random());
        let mut shown = vec![0; classes];
        order.retain(|&at| {
            shown[examples[at].label] += 1;
            shown[examples[at].label] <= EXAMPLES
        });
        let pairs = PairClassifier::fit(&examples[..predictions.len()], &predictions, classes, seed.child("pairs"));
        let hard = pairs.as_ref().filter(|_| self.pair_encoder.is_some()).map(|pairs| &pairs.hard);
        Some(FoldModel {
            classifier,
            lesson: hard.and_then(|hard| PairLesson::of(&examples, hard, classes, seed.child("lesson"))),
            pairs,
            examples: order.into_iter().map(|at| (texts[at].into(), examples[at].label)).collect(),
            commonest: likeliest(&counts),
        })
    }

    /// Labels that are missing, or of another taxonomy, can't show how often the annotator is right.
    pub(crate) fn is_tested_on_labelled(&self) -> bool {
        self.taxonomy.known(&self.dialogues) * 2 <= labels(&self.dialogues).count()
    }

    pub(crate) fn learn(&self, seed: Seed, progress: &dyn Progress) -> Result<Training> {
        let (numbers, copies) = self.deal(seed.child("folds"));
        let folds: Vec<Fold> = copies.iter().map(|number| number.map(|number| number % FOLDS)).collect();
        let labelled = self.labelled_in(&self.labelled, progress)?;
        let own_folds: Vec<Fold> = numbers.iter().map(|number| Some(number % FOLDS)).collect();
        let other =
            if self.dialogues == self.labelled { None } else { Some(self.labelled_in(&self.dialogues, progress)?) };
        let may_be_seen = other.is_some() && matches!(self.annotator, Annotator::FineTuned(_));
        let audited = TestSet { said: other.as_deref().unwrap_or(&labelled), folds: &folds, may_be_seen: false };
        let own = TestSet { said: &labelled, folds: &own_folds, may_be_seen };
        let by_own = self.is_tested_on_labelled();
        let needed: BTreeSet<Fold> = folds.iter().chain(own_folds.iter().filter(|_| by_own)).copied().collect();

        progress.step("Teaching the annotator", 0, 0)?;
        let trained = |&fold: &Fold| {
            let numbered = labelled.iter().map(|said| (numbers[said.dialogue], said));
            let mut rows: Vec<_> = numbered.filter(|(number, _)| Some(number % FOLDS) != fold).collect();
            if rows.len() > MOST_VALIDATED {
                // In the order of the deal, so that the first are a random sample of the dialogues.
                rows.sort_by_key(|(number, _)| *number);
            }
            let seed = seed.child(format!("{fold:?}"));
            Some((fold, (!progress.is_cancelled()).then(|| self.train(&rows, seed))??))
        };
        let models = needed.par_iter().filter_map(trained).collect();
        progress.step("Testing the annotator", 0, 0)?;
        let mut training = Training { models, folds: folds.clone(), tests: Vec::new(), findings: Vec::new() };
        let (for_tags, for_pairs) =
            (if by_own { &own } else { &audited }, if audited.said.is_empty() { &own } else { &audited });
        let (findings, tests) = evaluate(self, &training, for_tags, for_pairs, seed.child("grading"))?;
        training.findings = findings;
        if self.pair_encoder.is_some() {
            training.tests = balanced(tests);
        }
        Ok(training)
    }
}

impl Training {
    pub fn model(&self, fold: Fold) -> Option<&FoldModel> {
        self.models.iter().find(|(known, _)| *known == fold).map(|(_, trained)| trained)
    }

    /// The model that never saw this audited dialogue.
    pub fn model_for(&self, dialogue: usize) -> Option<&FoldModel> {
        self.model(self.folds[dialogue])
    }
}
