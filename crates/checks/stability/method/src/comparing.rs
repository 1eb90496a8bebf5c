//! Compares two explanations, by their words and by the reason that they give.

use std::collections::{BTreeSet, HashMap};

use whyso_core::{Outcome, Result};

use crate::{
    Preset, Similarity, Wording,
    reason::{Reader, Reason},
    similarity::tokens,
};

pub(crate) const UNREAD: &str = "the text names no reason that can be read";

pub trait Embedder: Send + Sync {
    /// A vector of length 1 for each text.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>>;
}

#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    pub similarity: Similarity,
    /// `None` if that can't be told.
    pub same_reason: Option<bool>,
    /// The cosine of their embeddings, where there is a model for them.
    pub embedding: Option<f64>,
}

/// Most of a user's texts recur, so each is read once, and each pair is compared once.
pub(crate) struct Comparer<'a> {
    preset: Preset,
    reasons: HashMap<&'a str, Reason>,
    wordings: HashMap<&'a str, Wording<'a>>,
    /// What every text names, whoever it is for and whatever the causes.
    boilerplate: BTreeSet<String>,
    known: HashMap<(&'a str, &'a str), Comparison>,
    vectors: HashMap<&'a str, Vec<f32>>,
}

impl<'a> Comparer<'a> {
    /// For any two of `texts`.
    pub fn new(
        preset: Preset,
        reader: &Reader<'_>,
        embedder: Option<&dyn Embedder>,
        texts: &'a [Outcome<String>],
    ) -> Result<Self> {
        let distinct: BTreeSet<&str> = texts.iter().filter_map(Outcome::value).map(String::as_str).collect();
        let distinct = Vec::from_iter(distinct);
        let vectors = match embedder.filter(|_| !distinct.is_empty()) {
            Some(embedder) => distinct.iter().copied().zip(embedder.embed(&distinct)?).collect(),
            None => HashMap::new(),
        };
        let reasons: HashMap<&str, Reason> = distinct.iter().map(|&text| (text, reader.read(text))).collect();
        let named = reasons.values().map(|reason| reason.named.keys().cloned().collect::<BTreeSet<_>>());
        let boilerplate = named.filter(|named| !named.is_empty()).reduce(|all, own| &all & &own).unwrap_or_default();
        let wordings = distinct.iter().map(|&text| (text, Wording::new(text, &reader.titles(text)))).collect();
        Ok(Self { preset, reasons, wordings, boilerplate, known: HashMap::new(), vectors })
    }

    pub fn reason(&self, text: &Outcome<String>) -> Outcome<&Reason> {
        let read = |text: &String| self.reasons.get(text.as_str()).filter(|reason| !reason.named.is_empty());
        text.as_ref().and_then(|text| Outcome::from_option(read(text), UNREAD))
    }

    pub fn compare(&mut self, original: &'a Outcome<String>, text: &'a Outcome<String>) -> Outcome<Comparison> {
        original.as_ref().zip(text.as_ref()).map(|(original, text)| self.texts(original, text))
    }

    fn texts(&mut self, original: &'a str, text: &'a str) -> Comparison {
        let Self { preset, reasons, wordings, boilerplate, known, vectors } = self;
        *known.entry((original, text)).or_insert_with(|| {
            let (first, second) = (&reasons[original], &reasons[text]);
            // Words that can't be read have changed, and all that can be read is said of everything.
            let is_hidden = || {
                first.named.keys().all(|value| boilerplate.contains(value))
                    && !(first.is_whole && second.is_whole)
                    && tokens(original) != tokens(text)
            };
            let same_reason = match first.is_same(second) {
                true if first.named.is_empty() || is_hidden() => None,
                same => Some(same),
            };
            Comparison {
                similarity: preset.compare(&wordings[original], &wordings[text]),
                same_reason,
                embedding: vectors.get(original).zip(vectors.get(text)).map(|(a, b)| cosine(a, b)),
            }
        })
    }
}

fn cosine(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum::<f64>().clamp(-1.0, 1.0)
}
