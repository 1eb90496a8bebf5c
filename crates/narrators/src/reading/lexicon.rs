//! Every phrase that the judge knows for one catalogue. The longest phrase that fits is taken.

use std::collections::HashMap;

use super::terms::{COMMON, GRAMMAR, Term};
use crate::{
    genres::{BLENDS, GENRES},
    vocabulary::{LabelId, Vocabulary},
    words,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub term: Term,
    /// The first of its words.
    pub word: &'a str,
}

#[derive(Default)]
pub(super) struct Lexicon {
    phrases: HashMap<String, Term>,
    /// The most words in a phrase that opens with this word.
    longest: HashMap<String, usize>,
}

impl Lexicon {
    /// A phrase keeps the first meaning that it is given, so the order here is the order of rank.
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let mut lexicon = Self::default();
        lexicon.learn_all(GRAMMAR);
        lexicon.learn(&vocabulary.catalogue.wording.noun, Term::Noun);
        let attributes = || (0..vocabulary.catalogue.attributes.len()).map(|at| (vocabulary.spoken(at), at));
        attributes().for_each(|(name, at)| lexicon.learn(&name, Term::Attribute(at)));

        let ids = (0..vocabulary.labels.len() as LabelId).rev();
        let (present, absent): (Vec<_>, Vec<_>) = ids.partition(|&id| vocabulary.label(id).items > 0);
        present.iter().for_each(|&id| lexicon.learn_names(vocabulary, id));
        present.iter().for_each(|&id| lexicon.learn_variants(vocabulary, id));
        absent.iter().for_each(|&id| lexicon.learn_names(vocabulary, id));
        absent.iter().for_each(|&id| lexicon.learn_variants(vocabulary, id));
        for (blend, parts) in BLENDS {
            let label = |name| lexicon.phrases.get(&words::key(name)).copied();
            if let [Some(Term::Label { id: a, .. }), Some(Term::Label { id: b, .. })] = parts.map(label) {
                lexicon.learn_inflected(blend, Term::Blend([a, b]));
            }
        }

        attributes().for_each(|(name, at)| lexicon.learn_inflected(&name, Term::Attribute(at)));
        lexicon.learn_all(COMMON);
        lexicon.learn_inflected(&vocabulary.catalogue.wording.noun, Term::Noun);
        lexicon
    }

    fn learn_names(&mut self, vocabulary: &Vocabulary, id: LabelId) {
        let label = vocabulary.label(id);
        let Some(genre) = label.genre.map(|at| &GENRES[at]) else {
            return self.learn(&label.name, Term::Label { id, head: label.name.ends_with('s') });
        };
        for form in genre.forms() {
            self.learn(form, Term::Label { id, head: genre.alone.text() == Some(form) || form.ends_with("ies") });
        }
    }

    fn learn_variants(&mut self, vocabulary: &Vocabulary, id: LabelId) {
        let label = vocabulary.label(id);
        match label.genre {
            Some(at) => GENRES[at].synonyms.iter().for_each(|word| self.learn(word, Term::Label { id, head: false })),
            None => {
                let name = words::key(&label.name);
                self.learn(&words::plural(&name), Term::Label { id, head: true });
                self.learn_inflected(&name, Term::Label { id, head: false });
            }
        }
    }

    fn learn_all(&mut self, table: &[(Term, &str)]) {
        for (term, phrases) in table {
            phrases.split('|').for_each(|phrase| self.learn(phrase, *term));
        }
    }

    fn learn_inflected(&mut self, phrase: &str, term: Term) {
        self.learn(phrase, term);
        self.learn(&words::singular(phrase).unwrap_or_else(|| words::plural(phrase)), term);
    }

    fn learn(&mut self, phrase: &str, term: Term) {
        let key = words::key(phrase);
        // A label such as "1990s" must not hide the decade; it can still be named in quotation marks.
        if key.split(' ').all(|word| word.is_empty() || numeral(word).is_some()) {
            return;
        }
        let longest = self.longest.entry(key.split(' ').next().unwrap_or_default().to_owned()).or_default();
        *longest = key.split(' ').count().max(*longest);
        self.phrases.entry(key).or_insert(term);
    }

    pub fn tokens<'a>(&self, vocabulary: &Vocabulary, folded: &'a str) -> Vec<Token<'a>> {
        let words = words::split(folded);
        let mut tokens: Vec<Token<'a>> = Vec::with_capacity(words.len());
        let mut rest = &words[..];
        while let [word, ..] = *rest {
            let mut length = 1;
            if let Some(quoted) = word.strip_prefix('"') {
                let named = tokens.iter().rev().find_map(|token| match token.term {
                    Term::Attribute(at) => Some(at),
                    _ => None,
                });
                match vocabulary.spelt(quoted, named).or_else(|| vocabulary.spelt(quoted, None)) {
                    Some(id) => tokens.push(Token { term: Term::Label { id, head: true }, word }),
                    None => tokens.extend(self.tokens(vocabulary, quoted)),
                }
            } else {
                let term;
                (term, length) = self.opening(rest).unwrap_or_else(|| (numeral(word).unwrap_or(Term::Unknown), 1));
                tokens.push(Token { term, word });
            }
            rest = &rest[length..];
        }
        tokens
    }

    fn opening(&self, words: &[&str]) -> Option<(Term, usize)> {
        let longest = words.len().min(*self.longest.get(words[0])?);
        let phrase =
            (2..=longest).rev().find_map(|length| Some((*self.phrases.get(&words[..length].join(" "))?, length)));
        phrase.or_else(|| Some((*self.phrases.get(words[0])?, 1)))
    }
}

/// "1994", "4.5", "1,200", "1980s", "90s".
fn numeral(word: &str) -> Option<Term> {
    if !word.trim_start_matches('-').starts_with(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    let Some(digits) = word.strip_suffix("0s") else {
        return word.replace(',', "").parse().ok().filter(|number: &f64| number.is_finite()).map(Term::Number);
    };
    let first = digits.parse::<i32>().ok()?.checked_mul(10)?;
    match (digits.len(), first) {
        (1, 0 | 10) => Some(Term::Period(2000 + first, 10)),
        (1, _) => Some(Term::Period(1900 + first, 10)),
        (3, 1000..1900) if first % 100 == 0 => Some(Term::Period(first, 100)),
        (3, 1000..) => Some(Term::Period(first, 10)),
        _ => None,
    }
}
