//! From a sentence to its claim. One word that the rules do not know could turn the meaning round,
//! so such a sentence is not read at all.

mod citations;
mod clauses;
mod lexicon;
mod spans;
mod stem;
mod terms;
mod titles;

use std::collections::HashSet;

use whyso_core::{AttributeKind, Outcome};

pub(crate) use self::{
    citations::{Cited, Titles, is_frame},
    lexicon::Token,
    terms::Term,
};
use self::{
    clauses::{Clauses, Denial, Gap, Link},
    lexicon::Lexicon,
    spans::RangePhrase,
};
use crate::{
    claim::{Claim, Span, Test},
    vocabulary::Vocabulary,
    words,
};

// Findings count reasons, so these do not quote the sentence.
pub(crate) const UNKNOWN_WORDS: &str = "the sentence has words that the rules do not know";
pub(crate) const NAMES_NOTHING: &str = "the sentence names no attribute of the items";
const TITLE: &str = "the sentence may name a title, and the rules cannot tell which";
const DENIAL: &str = "the sentence says what is not so, and names no cause";
const TANGLED: &str = "the rules cannot follow how the sentence is built";
const STRAY_NUMBER: &str = "the sentence has a number or date that fits no attribute of the items";

pub(crate) struct Reader {
    pub vocabulary: Vocabulary,
    lexicon: Lexicon,
    verb: String,
    /// The oldest and the newest third of the catalogue.
    eras: Option<(Span, Span)>,
    titles: HashSet<String>,
}

impl Reader {
    pub fn new(vocabulary: Vocabulary) -> Self {
        let years = vocabulary.year.map(|year| vocabulary.numbers(year)).filter(|years| !years.is_empty());
        let eras = years.map(|years| {
            let third = (years.len() - 1) / 3;
            (Span::below(years[third].floor() + 1.0), Span::onwards(years[years.len() - 1 - third].floor()))
        });
        let verb = words::fold(vocabulary.catalogue.wording.verb.trim());
        let reader = Self { lexicon: Lexicon::new(&vocabulary), verb, eras, vocabulary, titles: HashSet::new() };
        Self { titles: reader.readable_titles(), ..reader }
    }

    pub fn read(&self, text: &str) -> Outcome<Claim> {
        let folded = words::fold(text);
        let body = self.body(&folded);
        let tokens = self.tokens(body);
        if tokens.iter().any(|token| matches!(token.term, Term::Unknown | Term::Jargon)) {
            return Outcome::unscored(UNKNOWN_WORDS);
        }
        if self.may_name_a_title(text, body, &tokens) {
            return Outcome::unscored(TITLE);
        }
        // "About the 1940s" is no date of release.
        let telling: Vec<&Token<'_>> = tokens.iter().filter(|token| token.term != Term::Filler).collect();
        let is_date = |term| matches!(term, Term::Period(..) | Term::Part(_) | Term::Number(_));
        if telling.windows(2).any(|pair| pair[0].word == "about" && is_date(pair[1].term)) {
            return Outcome::unscored(TANGLED);
        }
        match self.claim(&tokens) {
            Ok(claim) if claim.only_denies() || denies_the_verb(&tokens) => Outcome::unscored(DENIAL),
            claim => claim.map_or_else(Outcome::unscored, Outcome::Scored),
        }
    }

    /// Folded text without its stem.
    pub fn body<'a>(&self, folded: &'a str) -> &'a str {
        stem::strip(folded, &self.verb)
    }

    pub fn tokens<'a>(&self, body: &'a str) -> Vec<Token<'a>> {
        self.lexicon.tokens(&self.vocabulary, body)
    }

    /// The claim that the known words make.
    pub fn claim(&self, tokens: &[Token<'_>]) -> Result<Claim, &'static str> {
        let idle =
            |term: &Term| matches!(term, Term::Filler | Term::Hedge | Term::Dated | Term::Unknown | Term::Jargon);
        let terms: Vec<Term> = tokens.iter().map(|token| token.term).filter(|term| !idle(term)).collect();
        let (mut clauses, mut gap) = (Clauses::default(), Gap::default());
        let mut measured = None;
        let mut rest = &terms[..];
        while let [term, ref after @ ..] = *rest {
            if let Some((test, after)) = self.count(rest) {
                clauses.push(std::mem::take(&mut gap), test);
                rest = after;
                continue;
            }
            if let Some((phrase, mut after)) = RangePhrase::read(rest) {
                // "Under 300 pages".
                if let (None, [Term::Attribute(unit), beyond @ ..]) = (gap.attribute, after)
                    && self.vocabulary.kind(*unit) == AttributeKind::Number
                    && RangePhrase::read(beyond).is_none()
                {
                    (gap.attribute, after) = (Some(*unit), beyond);
                }
                let listed = measured.filter(|_| matches!(gap.link, Link::Comma | Link::And | Link::Or));
                let (attribute, span) = self.place(phrase, gap.attribute.or(listed)).ok_or(STRAY_NUMBER)?;
                // "3 Nike shoes" counts shoes, and is no price.
                let is_count = matches!(rest, [Term::Number(_), Term::Label { .. } | Term::Noun, ..]);
                if is_count && gap.attribute.is_none() && self.vocabulary.kind(attribute) == AttributeKind::Number {
                    return Err(STRAY_NUMBER);
                }
                clauses.span(std::mem::take(&mut gap), attribute, span, opens_with_label(after));
                (measured, rest) = (Some(attribute), after);
                continue;
            }
            match term {
                Term::Label { id, head } => clauses.label(std::mem::take(&mut gap), id, head),
                Term::Blend([first, second]) => {
                    clauses.noun();
                    clauses.label(std::mem::take(&mut gap), first, true);
                    clauses.label(Gap::default(), second, true);
                }
                Term::Older | Term::Recent => {
                    let (year, (older, recent)) = self.vocabulary.year.zip(self.eras).ok_or(STRAY_NUMBER)?;
                    // In "classic films from the 1970s" the date says what is meant.
                    if !terms.iter().any(|term| matches!(term, Term::Period(..) | Term::Number(1000.0..3000.0))) {
                        let span = if term == Term::Older { older } else { recent };
                        clauses.span(std::mem::take(&mut gap), year, span, opens_with_label(after));
                    }
                }
                Term::Attribute(attribute) => gap.attribute = Some(attribute),
                Term::Noun => {
                    gap.noun = gap.link != Link::Adjacent;
                    clauses.noun();
                }
                Term::And | Term::Or | Term::Comma => {
                    let link = [(Term::And, Link::And), (Term::Or, Link::Or)].iter().find(|pair| pair.0 == term);
                    gap = Gap { link: link.map_or(Link::Comma, |pair| pair.1), denial: gap.denial, ..Gap::default() };
                }
                Term::With if !gap.noun && gap.link != Link::Or => gap.link = Link::With,
                // "Westerns or films not from the 1920s" is a choice, and a denial only ever narrows.
                Term::Not | Term::Non if gap.link == Link::Or || gap.noun => return Err(TANGLED),
                Term::Not | Term::Non if gap.denial.is_none() => {
                    gap.denial = Some(if term == Term::Not { Denial::List } else { Denial::Word });
                }
                // "Several comedies" counts films, not genres.
                Term::With | Term::Count(..) => {}
                _ => return Err(TANGLED),
            }
            rest = after;
        }
        if gap.denial.is_some() {
            return Err(TANGLED);
        }
        clauses.finish().ok_or(NAMES_NOTHING)
    }

    /// "Multiple genres", "one or two genres".
    fn count<'t>(&self, terms: &'t [Term]) -> Option<(Test, &'t [Term])> {
        let (least, most, rest) = match *terms {
            [Term::Count(least, _), Term::Or | Term::To, Term::Count(_, most), ref rest @ ..]
            | [Term::Count(least, most), ref rest @ ..]
                if !matches!(rest, [Term::Upwards, ..]) =>
            {
                (least, most, rest)
            }
            [Term::Count(least, _), Term::Upwards, ref rest @ ..] => (least, usize::MAX, rest),
            _ => return None,
        };
        let [Term::Attribute(attribute), ref rest @ ..] = *rest else { return None };
        (self.vocabulary.kind(attribute) == AttributeKind::Labels)
            .then_some((Test::Count { attribute, least, most }, rest))
    }

    /// The attribute that a range is about: the one named, else the year, else the only number.
    fn place(&self, phrase: RangePhrase, named: Option<usize>) -> Option<(usize, Span)> {
        let vocabulary = &self.vocabulary;
        let suits = |&attribute: &usize| match vocabulary.kind(attribute) {
            AttributeKind::Labels => false,
            AttributeKind::Year => phrase.could_be_years(),
            AttributeKind::Number => !phrase.is_dated(),
        };
        let attribute = named.filter(suits).or(vocabulary.year.filter(suits)).or_else(|| {
            let mut numbers = (0..vocabulary.catalogue.attributes.len()).filter(suits);
            // With no year in the catalogue, "from 1994" is still no price.
            numbers.next().filter(|_| numbers.next().is_none() && !phrase.could_be_years())
        })?;
        let span =
            if vocabulary.kind(attribute) == AttributeKind::Year { phrase.as_years() } else { phrase.as_numbers()? };
        Some((attribute, span))
    }
}

/// "Never watched westerns" speaks of a whole history, and can't be true or false of one item.
fn denies_the_verb(tokens: &[Token<'_>]) -> bool {
    let is_verb =
        |word| matches!(word, "watch" | "watched" | "watching" | "like" | "liked" | "enjoy" | "enjoyed" | "seen");
    let is_verbal = |word| matches!(word, "never" | "dont" | "didnt" | "havent");
    let next = |at: usize| tokens.get(at + 1).map_or("", |token| token.word);
    tokens.iter().enumerate().any(|(at, token)| token.term == Term::Not && (is_verbal(token.word) || is_verb(next(at))))
}

fn opens_with_label(terms: &[Term]) -> bool {
    matches!(terms, [Term::Label { .. } | Term::Blend(_), ..])
}
