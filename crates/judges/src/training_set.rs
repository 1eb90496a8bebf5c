//! What a judge learns from: people's training rows and further examples labelled by the rules judge.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use whyso_core::{Catalogue, Error, Item, Result, Seed};
use whyso_narrators::item_attributes;

use crate::{Label, Labels, Part, Task, augmentation};

const FEWEST_ROWS: usize = 10;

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
pub struct TrainingSet {
    pub train: Vec<Example>,
    /// Labelled by the rules judge, not by people.
    pub made: Vec<Example>,
    pub validation: Vec<Example>,
}

impl TrainingSet {
    /// With up to `rule_pairs` examples made by rule. For readability, the rules take their words from `words`.
    pub fn new(labels: &Labels, words: Arc<Catalogue>, rule_pairs: usize, seed: Seed) -> Result<Self> {
        let example =
            |row: &Label| Example { question: Question::new(&row.text, &labels.catalogue, row.item), label: row.yes };
        let [train, validation, held_out] = [Part::Training, Part::Validation, Part::HeldOut]
            .map(|part| labels.of(part).map(example).collect::<Vec<_>>());
        let yes = train.iter().filter(|example| example.label).count();
        let all = || train.iter().chain(&validation).chain(&held_out);
        if all().count() > 1 && (all().all(|example| example.label) || all().all(|example| !example.label)) {
            let hint = "Label sentences that get the other answer too, or check the column of labels.";
            return Err(Error::bad_file("All these labels give the same answer, so they teach nothing.", hint));
        }
        if train.len() < FEWEST_ROWS || yes == 0 || yes == train.len() || validation.is_empty() || held_out.is_empty() {
            return Err(Error::bad_file(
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
        let made = match labels.task {
            _ if rule_pairs == 0 => Vec::new(),
            Task::Match => augmentation::pairs(labels, rule_pairs, seed)?,
            Task::Readability => augmentation::sentences(labels, words, rule_pairs, seed)?,
        };
        Ok(Self { train, made, validation })
    }
}
