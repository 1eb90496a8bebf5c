//! The six criteria of linguistic quality of Cahlik, Mohammadi, Alves, Kordik and Zangerle (2026),
//! graded by rule on their scale of 0, ⅓, ⅔ and 1. Each fault costs one step or two.

use std::collections::BTreeSet;

use whyso_core::{AttributeKind, Outcome, Quality};

use crate::{
    claim::{Claim, Test},
    reading::{NAMES_NOTHING, Reader, Term, Token, UNKNOWN_WORDS},
    vocabulary::Vocabulary,
    words,
};

pub(crate) const MOST_WORDS: usize = 8;
pub(crate) const MOST_YEARS: i32 = 30;
const MOST_LABELS: usize = 3;
const MOST_PERIODS: usize = 2;

/// Form can be graded without the whole meaning, so a stray unknown word is no reason to abstain.
pub(crate) fn grade(reader: &Reader, text: &str) -> Outcome<Quality> {
    let folded = words::fold(text);
    let body = reader.body(&folded);
    let tokens = reader.tokens(body);
    if 2 * count(&tokens, |term| term == Term::Unknown) > tokens.len() {
        return Outcome::unscored(UNKNOWN_WORDS);
    }
    if count(&tokens, |term| is_value(term) || matches!(term, Term::Attribute(_) | Term::Jargon | Term::Noun)) == 0 {
        return Outcome::unscored(NAMES_NOTHING);
    }
    let claim = reader.claim(&tokens).ok();
    let score = |faults: usize| 3_usize.saturating_sub(faults) as f64 / 3.0;
    Outcome::Scored(Quality {
        fluency: score(fluency(body, &tokens)),
        grammar: score(grammar(&tokens)),
        length: score(words::count(body).saturating_sub(MOST_WORDS).div_ceil(2)),
        illustrativeness: score(illustrativeness(&tokens)),
        naturalness: score(naturalness(&tokens)),
        specificity: score(claim.map_or(3, |claim| specificity(&reader.vocabulary, &claim, &tokens))),
    })
}

/// Shorthand, repeats, and chains such as "a or b or c".
fn fluency(body: &str, tokens: &[Token<'_>]) -> usize {
    let unquoted = || body.split('"').step_by(2);
    let shorthand = unquoted().any(|part| part.contains(['/', '(', '[', '{', '=', '|', '_']));
    let stutter = tokens.windows(2).any(|pair| pair[0].word == pair[1].word && pair[0].term == pair[1].term);
    let joins = |token: &Token<'_>| matches!(token.term, Term::And | Term::Or);
    let chain = tokens.windows(3).any(|run| joins(&run[0]) && run[1].term.is_label() && joins(&run[2]));
    usize::from(shorthand) + 2 * usize::from(stutter) + usize::from(chain)
}

/// A list with no "and" or "or", a date tied on by nothing, and a sentence that breaks off.
fn grammar(tokens: &[Token<'_>]) -> usize {
    let terms: Vec<Term> = tokens.iter().map(|token| token.term).collect();
    let bare_list = (1..terms.len()).any(|at| {
        let mut onwards = terms[at..].iter().skip_while(|&&term| term == Term::Comma || is_value(term));
        terms[at] == Term::Comma && is_value(terms[at - 1]) && !matches!(onwards.next(), Some(Term::And | Term::Or))
    });
    // "Dramas before 2000" lacks its "released".
    let loose_date = terms.windows(3).any(|run| {
        (run[0].is_label() || run[0] == Term::Noun)
            && matches!(run[1..], [Term::Bound(_), Term::Period(..) | Term::Number(1000.0..3000.0)])
    });
    let broken_off = terms.last().is_some_and(|last| {
        matches!(last, Term::And | Term::Or | Term::Comma | Term::To | Term::With | Term::Between | Term::Bound(_))
    }) || tokens.last().is_some_and(|last| matches!(last.word, "from" | "in" | "of" | "the" | "a"));
    2 * usize::from(bare_list) + usize::from(loose_date) + 2 * usize::from(broken_off)
}

/// Negation and hedging.
fn illustrativeness(tokens: &[Token<'_>]) -> usize {
    2 * count(tokens, |term| matches!(term, Term::Not | Term::Non))
        + count(tokens, |term| matches!(term, Term::Hedge | Term::Around))
}

/// Talk of the data. To name a column, as in "films with the drama genre", is the mild form.
fn naturalness(tokens: &[Token<'_>]) -> usize {
    let names_column =
        tokens.iter().any(|token| !token.term.is_label() && matches!(token.word, "genre" | "genres" | "year"));
    2 * count(tokens, |term| term == Term::Jargon) + usize::from(names_column)
}

/// Too many labels, years or periods. A range with an open end has no width, and costs one step.
fn specificity(vocabulary: &Vocabulary, claim: &Claim, tokens: &[Token<'_>]) -> usize {
    let mut labels = BTreeSet::<&u32>::new();
    let (mut periods, mut years, mut open, mut vague) = (0, 0.0, false, false);
    for condition in claim.conditions() {
        match &condition.test {
            Test::Labels(groups) => labels.extend(groups.iter().flatten()),
            Test::Within { attribute, spans } if vocabulary.kind(*attribute) == AttributeKind::Year => {
                periods += spans.len();
                years += spans.iter().filter(|span| !span.is_open()).map(|span| span.end - span.start).sum::<f64>();
                open |= spans.iter().any(|span| span.is_open());
            }
            Test::Within { .. } => {}
            Test::Count { .. } => vague = true,
        }
    }
    // "Older films" names a period as people do, not a bound.
    open &= count(tokens, |term| matches!(term, Term::Older | Term::Recent)) == 0;
    let excesses = [labels.len() > MOST_LABELS, years > f64::from(MOST_YEARS), periods > MOST_PERIODS, vague];
    2 * excesses.into_iter().filter(|&excess| excess).count() + usize::from(open)
}

fn count(tokens: &[Token<'_>], wanted: impl Fn(Term) -> bool) -> usize {
    tokens.iter().filter(|token| wanted(token.term)).count()
}

fn is_value(term: Term) -> bool {
    term.is_label() || matches!(term, Term::Number(_) | Term::Period(..) | Term::Older | Term::Recent)
}
