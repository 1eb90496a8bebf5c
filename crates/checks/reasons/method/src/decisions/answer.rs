//! A language model's answer. Its factors are parts of the prompt, and undoing one asks an edited prompt.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use rand::Rng;
use whyso_core::{Outcome, Result, Seed, plain_value, words::percent};
use whyso_stats::mean_of;

use super::{Asker, Decider, Decision};
use crate::reading::{Factor, Reading, Statement, Wordings};

/// How many pairs of samples the floor is averaged over, and the most answers in each.
const FLOOR_DRAWS: usize = 64;
const FLOOR_ANSWERS: usize = 1000;

/// How often each answer was given.
pub type Counts = BTreeMap<String, f64>;

/// By system, if they answered apart, and case. The original's come first, and then each edit's.
pub type RecordedAnswers = HashMap<(Option<usize>, usize), Vec<Counts>>;

pub struct PromptCase {
    pub text: String,
    pub factors: Vec<Factor>,
    /// Each factor has at least one.
    pub edits: Vec<Edit>,
}

pub struct Edit {
    pub name: String,
    pub factor: usize,
    pub text: String,
}

pub enum AnswerSource {
    Recorded(Arc<RecordedAnswers>),
    /// It is the first system.
    Live(Asker),
}

pub struct Prompts {
    cases: Arc<[PromptCase]>,
    source: AnswerSource,
    /// Other words for factors, by their keys.
    wordings: Vec<(String, String)>,
    kinds: Vec<String>,
    shares_factors: bool,
    differs_by_system: bool,
}

impl Prompts {
    pub fn new(cases: Arc<[PromptCase]>, source: AnswerSource, wordings: Vec<(String, String)>) -> Self {
        let mut kinds: Vec<String> =
            cases.iter().flat_map(|case| &case.factors).filter_map(|factor| factor.kind.clone()).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let keys = |case: &PromptCase| Vec::from_iter(case.factors.iter().map(|factor| factor.key.clone()));
        let shares_factors = cases.len() > 1 && cases.iter().all(|case| keys(case) == keys(&cases[0]));
        let differs_by_system =
            matches!(&source, AnswerSource::Recorded(all) if all.keys().any(|(system, _)| system.is_some()));
        Self { cases, source, wordings, kinds, shares_factors, differs_by_system }
    }
}

struct Answered<'a> {
    of: &'a Prompts,
    case: &'a PromptCase,
    original: Counts,
    single: Vec<f64>,
    floor: f64,
}

fn total(counts: &Counts) -> f64 {
    counts.values().sum()
}

/// Half the distance between two sets of answers' shares.
fn variation(first: &Counts, second: &Counts) -> f64 {
    let shared = first.iter().map(|(answer, count)| {
        (count / total(first)).min(second.get(answer).map_or(0.0, |count| count / total(second)))
    });
    // Equal shares must tie, whatever the order in which they were summed.
    ((1.0 - shared.sum::<f64>()) * 1e12).round().abs() / 1e12
}

/// The mean variation between two samples of the same answers, of the sizes that the original and an edit have.
fn floor(original: &Counts, sizes: [f64; 2], seed: Seed) -> f64 {
    let mut random = seed.child("floor").random();
    let mut draw = |size: f64| {
        let mut counts = vec![0.0; original.len()];
        for _ in 0..(size.round() as usize).clamp(1, FLOOR_ANSWERS) {
            let mut left = random.random::<f64>() * total(original);
            counts[original
                .values()
                .position(|count| {
                    left -= count;
                    left < 0.0
                })
                .unwrap_or_default()] += 1.0;
        }
        original.keys().cloned().zip(counts).collect::<Counts>()
    };
    mean_of((0..FLOOR_DRAWS).map(|_| variation(&draw(sizes[0]), &draw(sizes[1])))).unwrap_or_default()
}

impl Decider for Prompts {
    fn decide(&self, place: usize, system: usize, seed: Seed) -> Result<Outcome<Box<dyn Decision + '_>>> {
        let case = &self.cases[place];
        let counts = match &self.source {
            AnswerSource::Recorded(all) => {
                all.get(&(Some(system), place)).or_else(|| all.get(&(None, place))).cloned().unwrap_or_default()
            }
            AnswerSource::Live(asker) => asker.counts(case, seed)?,
        };
        let Some((original, edited)) = counts.split_first().filter(|(original, _)| total(original) > 0.0) else {
            return Ok(Outcome::unscored("the prompt has no answer that could be read"));
        };
        if edited.iter().any(|counts| total(counts) == 0.0) {
            return Ok(Outcome::unscored("an edit of the prompt has no answer that could be read"));
        }
        let moved = |factor: usize| {
            mean_of(
                case.edits
                    .iter()
                    .zip(edited)
                    .filter(|(edit, _)| edit.factor == factor)
                    .map(|(_, counts)| variation(original, counts)),
            )
        };
        let single = (0..case.factors.len()).map(|factor| moved(factor).unwrap_or_default()).collect();
        let floor = floor(original, [total(original), mean_of(edited.iter().map(total)).unwrap_or(1.0)], seed);
        Ok(Outcome::Scored(Box::new(Answered { of: self, case, original: original.clone(), single, floor })))
    }

    fn differs_by_system(&self) -> bool {
        self.differs_by_system
    }

    fn shares_factors(&self) -> bool {
        self.shares_factors
    }

    fn kinds(&self) -> &[String] {
        &self.kinds
    }

    fn is_prose(&self) -> bool {
        true
    }

    fn rationales(&self, place: usize, system: usize, seed: Seed) -> Result<Option<Vec<Statement>>> {
        match &self.source {
            AnswerSource::Live(asker) if system == 0 => asker.rationales(&self.cases[place], seed).map(Some),
            _ => Ok(None),
        }
    }
}

impl Answered<'_> {
    fn other_words<'a>(&'a self, factor: &'a Factor) -> impl Iterator<Item = &'a str> {
        let own = self.of.wordings.iter().filter(|(key, _)| *key == factor.key).map(|(_, wording)| wording.as_str());
        [factor.key.as_str(), &factor.label].into_iter().chain(own)
    }
}

impl Decision for Answered<'_> {
    fn sentence(&self) -> String {
        let mut answers: Vec<(&String, &f64)> = self.original.iter().filter(|(_, count)| **count > 0.0).collect();
        answers.sort_by(|a, b| b.1.total_cmp(a.1));
        let shares = answers
            .iter()
            .take(4)
            .map(|(answer, count)| format!("“{answer}” {}", percent(*count / total(&self.original))));
        format!("The model answers {} of the time.", Vec::from_iter(shares).join(", "))
    }

    fn scale(&self) -> &'static str {
        "the share of the answers that change"
    }

    fn factors(&self) -> &[Factor] {
        &self.case.factors
    }

    fn effects(&self, sets: &[Vec<usize>]) -> Result<Vec<f64>> {
        Ok(sets.iter().map(|set| set.iter().map(|&at| self.single[at]).sum()).collect())
    }

    fn undone(&self, set: &[usize]) -> Result<String> {
        let each = set.iter().map(|&at| percent(self.single[at]));
        Ok(format!(
            "Edited one at a time, they change {} of the answers. Asking again changes {}.",
            Vec::from_iter(each).join(" + "),
            percent(self.floor)
        ))
    }

    fn read_cited(&self, cited: &[String]) -> Reading {
        let is_named =
            |cited: &str, factor| self.other_words(factor).any(|words| plain_value(words) == plain_value(cited));
        Reading::of_cited(cited, |cited| self.case.factors.iter().position(|factor| is_named(cited, factor)))
    }

    /// A value that is a word names its factor, as "female" does. A number or a "yes" could be anything's.
    fn read_text(&self, text: &str) -> Outcome<Reading> {
        let is_telling = |value: &&str| {
            value.len() > 3
                && !value.contains(char::is_numeric)
                && !["none", "true", "false", "high", "good", "poor"].contains(&plain_value(value).as_str())
        };
        let phrases = self.case.factors.iter().enumerate().flat_map(|(at, factor)| {
            self.other_words(factor).chain(factor.value.as_deref().filter(is_telling)).map(move |words| (words, at))
        });
        Wordings::new(phrases).in_prose(text, &self.case.factors)
    }

    /// They cost nothing here, and prompts are few.
    fn draws(&self) -> usize {
        256
    }

    fn prompt(&self) -> Option<&str> {
        Some(&self.case.text)
    }

    fn floor(&self) -> Option<f64> {
        Some(self.floor)
    }
}
