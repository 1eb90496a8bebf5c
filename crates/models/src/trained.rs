//! A trained judge's folder. It holds `match`, `readability` or both, each with a card and a model.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::de::DeserializeOwned;
use whyso_core::{Catalogue, Error, Fingerprint, Outcome, Result};
use whyso_judges::{ClassifierJudge, Head, Memoised, Question, Task, Verdicts, places_of};
use whyso_project::paths;
use whyso_text::{Classifier, Encoder, Text};

use crate::card::{JudgeCard, Learner};

pub const CARD: &str = "card.json";
pub const CARD_FORMAT: u32 = 1;
pub const MODEL: &str = "model";
pub const HEAD: &str = "head.json";
const RETRAIN: &str = "Copy the judge's folder whole, or train it again.";

pub struct Trained(Vec<(PathBuf, JudgeCard)>);

impl Trained {
    /// Reads the cards alone. `None` if there is none. One task's own folder may be named too.
    pub fn open(folder: &Path) -> Result<Option<Self>> {
        let parts = Task::ALL.iter().map(|task| folder.join(task.name())).chain([folder.into()]);
        let read = |part: PathBuf| {
            let path = part.join(CARD);
            if read_json::<serde_json::Value>(&path)?["format"].as_u64() > Some(CARD_FORMAT.into()) {
                let message = format!("{} was written by a newer Whyso.", path.display());
                return Err(Error::bad_model(message, "Use that version, or train the judge again."));
            }
            Ok((part, read_json(&path)?))
        };
        let cards = parts.filter(|part| part.join(CARD).is_file()).map(read).collect::<Result<Vec<_>>>()?;
        Ok((!cards.is_empty()).then_some(Self(cards)))
    }

    pub fn cards(&self) -> impl Iterator<Item = &JudgeCard> {
        self.0.iter().map(|(_, card)| card)
    }

    pub fn card(&self, task: Task) -> Option<&JudgeCard> {
        self.cards().find(|card| card.held_out.task == task)
    }

    /// All that decides its verdicts, given that [`Self::verify`] passes.
    pub fn identity(&self) -> String {
        let parts: Vec<_> =
            self.cards().map(|card| (card.held_out.task, &card.model_sha256, &card.attributes)).collect();
        Fingerprint::new("trained judge").with_json(&parts).finish()
    }

    /// Fails unless its files are those that its cards describe, and it can read these items.
    pub fn verify(&self, catalogue: &Catalogue) -> Result<()> {
        self.card(Task::Match).map(|card| places_of(&card.attributes, catalogue)).transpose()?;
        self.0.iter().try_for_each(|(part, card)| {
            let model = part.join(MODEL);
            if model.is_dir() && paths::sha256(&model)? == card.model_sha256 {
                return Ok(());
            }
            let message = format!("The files in {} are not those that its card describes.", model.display());
            Err(Error::bad_model(message, RETRAIN))
        })
    }

    /// Just the model for one task.
    pub fn only(mut self, task: Task) -> Self {
        self.0.retain(|(_, card)| card.held_out.task == task);
        self
    }

    pub fn load(&self, catalogue: Arc<Catalogue>) -> Result<ClassifierJudge> {
        self.verify(&catalogue)?;
        let load = |task: Task| {
            let part = self.0.iter().find(|(_, card)| card.held_out.task == task);
            part.map(|(part, card)| Ok((open_model(&part.join(MODEL), card.learner)?, &card.attributes[..])))
                .transpose()
        };
        let (fit, readability): (Result<_>, Result<_>) = (load(Task::Match), load(Task::Readability));
        ClassifierJudge::new(catalogue, fit?, readability?.map(|(model, _)| model))
    }
}

/// How a card remembers a sentence without holding it.
pub fn sentence_hash(text: &str) -> String {
    Fingerprint::new("sentence").with(text).finish()[..16].into()
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let bytes = fs::read(path).map_err(|cause| Error::reading(path, &cause))?;
    serde_json::from_slice(&bytes)
        .map_err(|cause| Error::bad_model(format!("{} is damaged: {cause}.", path.display()), RETRAIN))
}

pub fn open_model(folder: &Path, learner: Learner) -> Result<Arc<dyn Verdicts>> {
    Ok(match learner {
        Learner::FineTuned => Arc::new(Memoised::new(FineTuned(Classifier::open(folder)?))),
        Learner::Frozen => Arc::new(Headed(read_json(&folder.join(HEAD))?, Some(Encoder::open(folder)?))),
        Learner::TfIdf => Arc::new(Headed(read_json(&folder.join(HEAD))?, None)),
    })
}

pub fn text_of(Question { text, item }: &Question) -> Text<'_> {
    item.as_deref().map_or(Text::One(text), |item| Text::Pair(text, item))
}

pub fn embed(encoder: &Encoder, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
    let rows = encoder.embed(&texts.iter().copied().map(Text::One).collect::<Vec<_>>())?;
    Ok(rows.values.outer_iter().map(|row| row.to_vec()).collect())
}

pub struct FineTuned(Classifier);

impl Verdicts for FineTuned {
    fn verdicts(&self, questions: &[Question]) -> Result<Vec<Outcome<bool>>> {
        let rows = self.0.logits(&questions.iter().map(text_of).collect::<Vec<_>>())?;
        let verdict = |(logits, &cut): (ndarray::ArrayView1<'_, f32>, &bool)| match logits.to_vec()[..] {
            _ if cut => Outcome::unscored("the text is too long for the judge"),
            [no, yes] if no.is_finite() && yes.is_finite() => Outcome::Scored(yes > no),
            _ => Outcome::unscored("the judge's answer is no number"),
        };
        Ok(rows.values.outer_iter().zip(&rows.cut).map(verdict).collect())
    }
}

struct Headed(Head, Option<Encoder>);

impl Verdicts for Headed {
    fn verdicts(&self, questions: &[Question]) -> Result<Vec<Outcome<bool>>> {
        match &self.1 {
            Some(encoder) => self.0.verdicts(questions, Some(&|texts| embed(encoder, texts))),
            None => self.0.verdicts(questions, None),
        }
    }
}
