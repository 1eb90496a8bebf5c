//! What a judge learns from: people's training rows and, for fit, pairs labelled by the rules judge.

use std::{collections::BTreeSet, sync::Arc};

use rand::{Rng, seq::SliceRandom};
use serde::{Deserialize, Serialize};
use whyso_core::{Catalogue, Error, ErrorCode, Item, Judge, Result, Seed};
use whyso_narrators::{RulesJudge, item_attributes};

use crate::{Label, Labels, Part};

const FEWEST_ROWS: usize = 10;
/// Items in the pool from which pairs are made, and their variants.
const POOL: usize = 2000;

/// What a classifier is asked.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub item: Option<String>,
}

impl Question {
    pub(crate) fn new(text: &str, catalogue: &Catalogue, item: Option<Item>) -> Self {
        let item = item.map(|item| item_attributes(catalogue, item).unwrap_or_else(|| "unknown".into()));
        Self { text: text.into(), item }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    #[serde(flatten)]
    pub question: Question,
    pub label: bool,
}

/// It holds no held-out sentence.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Lesson {
    pub train: Vec<Example>,
    /// Labelled by the rules judge, not by people.
    pub made: Vec<Example>,
    pub validation: Vec<Example>,
}

impl Lesson {
    /// With up to `rule_pairs` examples made by rule, if the task has items.
    pub fn new(labels: &Labels, rule_pairs: usize, seed: Seed) -> Result<Self> {
        let example =
            |row: &Label| Example { question: Question::new(&row.text, &labels.catalogue, row.item), label: row.yes };
        let [train, validation, held_out] = [Part::Training, Part::Validation, Part::HeldOut]
            .map(|part| labels.of(part).map(example).collect::<Vec<_>>());
        let yes = train.iter().filter(|example| example.label).count();
        if train.len() < FEWEST_ROWS || yes == 0 || yes == train.len() || validation.is_empty() || held_out.is_empty() {
            return Err(Error::new(
                ErrorCode::BadFile,
                format!(
                    "These labels are too few to train on: the split gives {} training rows ({yes} say yes), {} for \
                     validation and {} held out.",
                    train.len(),
                    validation.len(),
                    held_out.len()
                ),
                "Label more sentences, with both answers among them. A few hundred rows is a good start.",
            ));
        }
        Ok(Self { train, made: made_by_rule(labels, rule_pairs, seed)?, validation })
    }
}

/// Training sentences with new items, two at a time: one that fits and, where there is one, the same
/// item with a single attribute changed so that it does not. Such near misses show what matters.
fn made_by_rule(labels: &Labels, wanted: usize, seed: Seed) -> Result<Vec<Example>> {
    let source = &labels.catalogue;
    let items: Vec<Item> =
        labels.of(Part::Training).filter_map(|row| row.item).filter(|&item| source[item].has_attributes()).collect();
    if wanted == 0 || items.is_empty() {
        return Ok(Vec::new());
    }
    let mut random = seed.random();
    let mut entries = Vec::new();
    for _ in 0..POOL {
        let mut entry = source[items[0]].clone();
        for (at, value) in entry.values.iter_mut().enumerate() {
            *value = source[items[random.random_range(0..items.len())]].values[at].clone();
        }
        let (mut variant, changed) = (entry.clone(), random.random_range(0..entry.values.len()));
        variant.values[changed] = source[items[random.random_range(0..items.len())]].values[changed].clone();
        entries.extend([entry, variant]);
    }
    let pool = Arc::new(Catalogue { entries, ..Catalogue::clone(source) });
    let (judge, all) = (RulesJudge::new(pool.clone()), (0..2 * POOL as Item).collect::<Vec<_>>());

    let sentences: BTreeSet<&str> = labels.of(Part::Training).map(|row| row.text.as_str()).collect();
    let mut contrasts = Vec::new();
    for text in sentences {
        let fits: Vec<Option<bool>> =
            judge.fit(text, &all)?.iter().map(|fit| fit.score.value().map(|&fit| fit > 0.5)).collect();
        let differs = |&at: &usize| fits[at].zip(fits[at + 1]).is_some_and(|(one, other)| one != other);
        let mut places: Vec<usize> = (0..fits.len()).step_by(2).filter(differs).collect();
        places.shuffle(&mut random);
        let example = |at: usize| Example {
            question: Question::new(text, &pool, Some(at as Item)),
            label: fits[at] == Some(true),
        };
        contrasts.extend(places.into_iter().enumerate().map(|(turn, at)| (turn, [example(at), example(at + 1)])));
    }
    // Sentences take turns, so that broad ones do not crowd out narrow ones.
    contrasts.shuffle(&mut random);
    contrasts.sort_by_key(|&(turn, _)| turn);
    let mut made: Vec<Example> = contrasts.into_iter().flat_map(|(_, both)| both).take(wanted).collect();
    made.shuffle(&mut random);
    Ok(made)
}
