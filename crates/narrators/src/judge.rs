//! The `rules` judge: it parses a sentence into a claim and checks that against each item's
//! attributes. It stands in for the model judges of Cahlik, Mohammadi, Alves, Kordik and Zangerle
//! (2026), and abstains where they would guess.

use std::{collections::BTreeSet, sync::Arc};

use whyso_core::{Catalogue, Item, Judge, Judged, Outcome, Quality, Result};

use crate::{quality, reading::Reader, vocabulary::Vocabulary};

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
}

impl Judge for RulesJudge {
    fn fit(&self, text: &str, items: &[Item]) -> Result<Vec<Judged<f64>>> {
        let vocabulary = &self.reader.vocabulary;
        let claim = match self.reader.read(text) {
            Outcome::Scored(claim) => claim,
            Outcome::Unscored(reason) => return Ok(vec![without_calls(Outcome::Unscored(reason)); items.len()]),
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

    fn is_cheap(&self) -> bool {
        true
    }
}

fn without_calls<T>(score: Outcome<T>) -> Judged<T> {
    Judged { score, calls: Vec::new() }
}
