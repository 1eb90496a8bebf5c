//! The `rules` judge: it parses a sentence into a claim and checks that against each item's
//! attributes. It stands in for the model judges of Cahlik, Mohammadi, Alves, Kordik and Zangerle
//! (2026), and abstains where they would guess.

use std::{
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use whyso_core::{Catalogue, Item, Judge, Judged, Outcome, Quality, Result};

use crate::{
    claim::{Claim, EMPTY},
    quality,
    reading::{Cited, Reader, Term, Titles, is_frame},
    tokens,
    vocabulary::{Label, Vocabulary},
    words,
};

pub struct RulesJudge {
    reader: Reader,
    titles: OnceLock<Titles>,
}

/// What a sentence names: titles, a description of items, or both.
pub struct Citation {
    /// Each one's bytes in the text, and the items that it may stand for.
    pub titles: Vec<Cited>,
    claim: Option<Claim>,
}

impl Citation {
    pub fn describes(&self) -> bool {
        self.claim.is_some()
    }

    fn names(&self, item: Item) -> bool {
        self.titles.iter().any(|(_, items)| items.contains(&item))
    }
}

impl RulesJudge {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self { reader: Reader::new(Vocabulary::new(catalogue)), titles: OnceLock::new() }
    }

    /// Reads a description, or else titles. Of items with one title, one that the user `has_met` is meant. Unless every
    /// word is accounted for, the sentence is not read.
    pub fn cite(&self, text: &str, has_met: &dyn Fn(Item) -> bool) -> Outcome<Citation> {
        let vocabulary = &self.reader.vocabulary;
        let described = |text: &str| {
            self.reader
                .read(text)
                .and_then(|claim| Outcome::from_option((!claim.is_empty(vocabulary)).then_some(claim), EMPTY))
        };
        let whole = described(text).map(|claim| Citation { titles: Vec::new(), claim: Some(claim) });
        if whole.value().is_some() {
            return whole;
        }
        let is_label = |words: &str| matches!(&self.reader.tokens(words)[..], [one] if one.term.is_label());
        let titles = self.titles.get_or_init(|| Titles::new(&vocabulary.catalogue)).find(text, has_met, &is_label);
        let mut rest = tokens(text);
        rest.retain(|token| titles.iter().all(|(span, _)| !span.contains(&token.span.start)));
        let (Some(first), Some(last)) = (
            rest.iter().position(|token| !is_frame(&token.word)),
            rest.iter().rposition(|token| !is_frame(&token.word)),
        ) else {
            return if titles.is_empty() { whole } else { Outcome::Scored(Citation { titles, claim: None }) };
        };
        // "Horror films like Alien" describes and names, and "Creep by Radiohead" only names.
        let first =
            if first > 1 && rest[first - 1].word == "the" && rest[first - 2].word == "by" { first - 1 } else { first };
        let words = rest[first].span.start..rest[last].span.end;
        let is_apart = !titles.is_empty() && titles.iter().all(|(span, _)| !words.contains(&span.start));
        let is_credit = first > 0
            && rest[first - 1].word == "by"
            && titles.iter().any(|(span, _)| text.get(span.end..words.start).is_some_and(|gap| gap.len() < 8));
        let is_plural =
            rest.get(last + 1).is_some_and(|next| ["films", "movies", "titles"].contains(&next.word.as_str()));
        match described(&format!("{}{}", &text[words], if is_plural { " films" } else { "" })) {
            Outcome::Scored(claim) if is_apart => {
                Outcome::Scored(Citation { titles, claim: (!is_credit).then_some(claim) })
            }
            _ => whole,
        }
    }

    pub fn is_described(&self, citation: &Citation, item: Item) -> bool {
        citation.claim.as_ref().is_some_and(|claim| claim.fits(&self.reader.vocabulary, item))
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
        let citation = match self.cite(text, &|_| false) {
            Outcome::Scored(citation) => citation,
            Outcome::Unscored(reason) | Outcome::NotApplicable(reason) => return abstain(&reason),
        };
        let needed = citation.claim.as_ref().map(|claim| claim.attributes(vocabulary)).unwrap_or_default();
        // Scoring an item that fails on the attributes it does have would count its misses and never its hits.
        let fit = |&item: &Item| match needed.iter().find(|&&attribute| !vocabulary.has(item, attribute)) {
            _ if citation.names(item) => Outcome::Scored(1.0),
            Some(&lacking) => Outcome::Unscored(format!("the item has no {}", vocabulary.spoken(lacking))),
            None => Outcome::Scored(f64::from(self.is_described(&citation, item))),
        };
        Ok(items.iter().map(fit).map(without_calls).collect())
    }

    fn quality(&self, text: &str) -> Result<Judged<Quality>> {
        Ok(without_calls(quality::grade(&self.reader, text)))
    }

    fn idle_alternatives(&self, text: &str, items: &[Item]) -> f64 {
        let Outcome::Scored(Citation { titles, claim }) = self.cite(text, &|_| false) else { return 0.0 };
        let alternatives = claim.as_ref().map(Claim::alternatives).unwrap_or_default();
        let is_idle = |one: &&Claim| !items.iter().any(|&item| one.fits(&self.reader.vocabulary, item));
        let unmet = titles.iter().filter(|(_, named)| !named.iter().any(|item| items.contains(item))).count();
        let (idle, all) = (alternatives.iter().filter(is_idle).count() + unmet, alternatives.len() + titles.len());
        if all < 2 { 0.0 } else { idle as f64 / all as f64 }
    }

    fn is_cheap(&self) -> bool {
        true
    }
}

pub(crate) fn without_calls<T>(score: Outcome<T>) -> Judged<T> {
    Judged { score, calls: Vec::new() }
}
