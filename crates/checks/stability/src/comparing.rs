//! Compares two explanations, by their words and by the reason that they give.

use std::collections::{BTreeSet, HashMap};

use whyso_core::{Outcome, Result};

use crate::{Preset, Similarity, similarity::tokens};

/// Reads which attribute values a text names, each spelt one way whatever its wording.
pub trait Reasons: Send + Sync {
    /// `None` unless the whole text can be parsed.
    fn claim(&self, text: &str) -> Option<BTreeSet<String>>;

    /// The labels that occur anywhere in it, for prose that can't be parsed.
    fn mentions(&self, text: &str) -> BTreeSet<String>;
}

pub trait Embedder: Send + Sync {
    /// A vector of length 1 for each text.
    fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>>;
}

#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    pub similarity: Similarity,
    /// `None` if neither text names an attribute.
    pub same_reason: Option<bool>,
    /// The cosine of their embeddings, where there is a model for them.
    pub embedding: Option<f64>,
    same_words: bool,
}

impl Comparison {
    /// Where no attribute is named the words must do, or "You will love it" could never fail.
    pub fn reason_changed(self) -> bool {
        !self.same_reason.unwrap_or(self.same_words)
    }
}

/// Most of a user's texts recur, so each pair is compared once.
pub(crate) struct Comparer<'a> {
    preset: Preset,
    reasons: &'a dyn Reasons,
    known: HashMap<(&'a str, &'a str), Comparison>,
    vectors: HashMap<&'a str, Vec<f32>>,
}

impl<'a> Comparer<'a> {
    pub fn new(preset: Preset, reasons: &'a dyn Reasons) -> Self {
        Self { preset, reasons, known: HashMap::new(), vectors: HashMap::new() }
    }

    /// Embeds each distinct text, in one batch, before any is compared.
    pub fn embed(&mut self, embedder: &dyn Embedder, texts: &'a [Outcome<String>]) -> Result<()> {
        let distinct: BTreeSet<&str> = texts.iter().filter_map(Outcome::value).map(String::as_str).collect();
        let distinct = Vec::from_iter(distinct);
        if !distinct.is_empty() {
            self.vectors = distinct.iter().copied().zip(embedder.embed(&distinct)?).collect();
        }
        Ok(())
    }

    pub fn compare(&mut self, original: &'a Outcome<String>, text: &'a Outcome<String>) -> Outcome<Comparison> {
        original.as_ref().and_then(|original| text.as_ref().map(|text| self.texts(original, text)))
    }

    fn texts(&mut self, original: &'a str, text: &'a str) -> Comparison {
        let (preset, reasons, vectors) = (self.preset, self.reasons, &self.vectors);
        *self.known.entry((original, text)).or_insert_with(|| {
            let claims = reasons.claim(original).zip(reasons.claim(text));
            let (first, second) = claims.unwrap_or_else(|| (reasons.mentions(original), reasons.mentions(text)));
            Comparison {
                similarity: preset.compare(original, text),
                same_reason: (!first.is_empty() || !second.is_empty()).then(|| first == second),
                embedding: vectors.get(original).zip(vectors.get(text)).map(|(a, b)| cosine(a, b)),
                same_words: tokens(original) == tokens(text),
            }
        })
    }
}

fn cosine(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum::<f64>().clamp(-1.0, 1.0)
}
