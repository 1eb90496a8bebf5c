//! Compares two explanations, by their words and by the reason that they give.

use std::collections::{BTreeSet, HashMap};

use whyso_core::Outcome;

use crate::{Preset, Similarity, similarity::tokens};

/// Reads which attribute values a text names, each spelt one way whatever its wording.
pub trait Reasons: Send + Sync {
    /// `None` unless the whole text can be parsed.
    fn claim(&self, text: &str) -> Option<BTreeSet<String>>;

    /// The labels that occur anywhere in it, for prose that can't be parsed.
    fn mentions(&self, text: &str) -> BTreeSet<String>;
}

#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    pub similarity: Similarity,
    /// `None` if neither text names an attribute.
    pub same_reason: Option<bool>,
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
}

impl<'a> Comparer<'a> {
    pub fn new(preset: Preset, reasons: &'a dyn Reasons) -> Self {
        Self { preset, reasons, known: HashMap::new() }
    }

    pub fn compare(&mut self, original: &'a Outcome<String>, text: &'a Outcome<String>) -> Outcome<Comparison> {
        original.as_ref().and_then(|original| text.as_ref().map(|text| self.texts(original, text)))
    }

    fn texts(&mut self, original: &'a str, text: &'a str) -> Comparison {
        let (preset, reasons) = (self.preset, self.reasons);
        *self.known.entry((original, text)).or_insert_with(|| {
            let claims = reasons.claim(original).zip(reasons.claim(text));
            let (first, second) = claims.unwrap_or_else(|| (reasons.mentions(original), reasons.mentions(text)));
            Comparison {
                similarity: preset.compare(original, text),
                same_reason: (!first.is_empty() || !second.is_empty()).then(|| first == second),
                same_words: tokens(original) == tokens(text),
            }
        })
    }
}
