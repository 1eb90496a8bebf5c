//! The `rules` judge: it parses a sentence into a claim and checks that against each item's
//! attributes. It stands in for the model judges of Cahlik, Mohammadi, Alves, Kordik and Zangerle
//! (2026), and abstains where they would guess.

use std::{collections::BTreeSet, sync::Arc};

use whyso_core::{Catalogue, Item, Judge, Judged, Outcome, Quality, Result};

use crate::{
    claim::{Claim, EMPTY},
    quality,
    reading::{Reader, Term},
    vocabulary::{Label, Vocabulary},
    words,
};

pub struct RulesJudge {
    reader: Reader,
}

impl RulesJudge {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self { reader: Reader::new(Vocabulary::new(catalogue)) }
    }

    /// The attribute values that `text` names, spelt one way whatever its wording, such as
    /// "genres: Sci-Fi" and "year: 1980 to 1989". `None` if the text cannot be parsed.
    pub fn claim(&self, text: &str) -> Option<BTreeSet<String>> {
        self.reader.read(text).value().map(|claim| claim.values(&self.reader.vocabulary))
    }

    /// The labels that occur anywhere in `text`, spelt as in a claim. It reads any prose, but can't
    /// tell a label from its denial, or from the same word in a title.
    pub fn mentions(&self, text: &str) -> BTreeSet<String> {
        let (vocabulary, folded) = (&self.reader.vocabulary, words::fold(text));
        let labels = self.reader.tokens(&folded).into_iter().flat_map(|token| match token.term {
            Term::Label { id, .. } => vec![id],
            Term::Blend(ids) => ids.into(),
            _ => Vec::new(),
        });
        let spell =
            |label: &Label| format!("{}: {}", vocabulary.catalogue.attributes[label.attribute].name, label.name);
        labels.map(|id| spell(vocabulary.label(id))).collect()
    }
}

impl Judge for RulesJudge {
    fn fit(&self, text: &str, items: &[Item]) -> Result<Vec<Judged<f64>>> {
        let vocabulary = &self.reader.vocabulary;
        let abstain = |reason: &str| Ok(vec![without_calls(Outcome::unscored(reason)); items.len()]);
        let claim = match self.reader.read(text) {
            Outcome::Scored(claim) if claim.is_empty(vocabulary) => return abstain(EMPTY),
            Outcome::Scored(claim) => claim,
            Outcome::Unscored(reason) | Outcome::NotApplicable(reason) => return abstain(&reason),
        };
        let needed = claim.attributes(vocabulary);
        // Scoring an item that fails on the attributes it does have would count its misses and never its hits.
        let fit = |&item: &Item| match needed.iter().find(|&&attribute| !vocabulary.has(item, attribute)) {
            Some(&lacking) => Outcome::Unscored(format!("the item has no {}", vocabulary.spoken(lacking))),
            None => Outcome::Scored(f64::from(claim.fits(vocabulary, item))),
        };
        Ok(items.iter().map(fit).map(without_calls).collect())
    }

    fn quality(&self, text: &str) -> Result<Judged<Quality>> {
        Ok(without_calls(quality::grade(&self.reader, text)))
    }

    fn idle_alternatives(&self, text: &str, items: &[Item]) -> f64 {
        let alternatives = self.reader.read(text).value().map(Claim::alternatives).unwrap_or_default();
        let is_idle = |one: &&Claim| !items.iter().any(|&item| one.fits(&self.reader.vocabulary, item));
        let (idle, all) = (alternatives.iter().filter(is_idle).count(), alternatives.len());
        if all < 2 { 0.0 } else { idle as f64 / all as f64 }
    }

    fn is_cheap(&self) -> bool {
        true
    }
}

pub(crate) fn without_calls<T>(score: Outcome<T>) -> Judged<T> {
    Judged { score, calls: Vec::new() }
}
