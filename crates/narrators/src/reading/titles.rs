//! Titles that are made of words the rules know. "Scary Movie" names one comedy, not horror films,
//! and a sentence that may name a title is not read.

use std::collections::HashSet;

use super::{Reader, Term, Token};
use crate::{genres::GENRES, words};

/// Nouns that in the singular need an article, unless they are part of a name.
const SINGULAR: [&str; 4] = ["film", "movie", "title", "item"];

/// Words after which a title may stand, besides those that join a list.
const OPENERS: [&str; 7] = ["like", "liked", "watched", "enjoyed", "seen", "also", "both"];

impl Reader {
    /// The catalogue's titles that hold no unknown word, without their years and articles.
    pub(super) fn readable_titles(&self) -> HashSet<String> {
        let titles = self.vocabulary.catalogue.entries.iter().filter_map(|entry| entry.title.as_deref());
        // "Kid, The (1921)" and "Crime Story (Zhong an zu) (1993)".
        let names = titles.map(|title| title.split(" (").next().unwrap_or(title));
        let names =
            names.map(|name| [", The", ", A", ", An"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name));
        let readable =
            names.map(words::key).filter(|key| self.tokens(key).iter().all(|token| token.term != Term::Unknown));
        readable.map(|key| without_article(&words::split(&key)).join(" ")).collect()
    }

    /// `tokens` are those of `body`, which is what follows the stem of `text`.
    pub(super) fn may_name_a_title(&self, text: &str, body: &str, tokens: &[Token<'_>]) -> bool {
        let written = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let capitals: Vec<String> =
            written.skip(1).filter(|word| word.starts_with(char::is_uppercase)).map(words::fold).collect();
        let is_capital = |word: &str| capitals.iter().any(|capital| capital == word);
        // "With brand “Nike”" says of which attribute it speaks.
        let names_column = tokens.iter().any(|token| matches!(token.term, Term::Attribute(_)));
        (!names_column && self.is_listed(body, &is_capital)) || self.looks_like_one(body, tokens, &is_capital)
    }

    /// Whether a title of the catalogue stands alone, or as one of a list.
    fn is_listed(&self, body: &str, is_capital: &dyn Fn(&str) -> bool) -> bool {
        let unquoted = body.replace('"', " ");
        let words = words::split(&unquoted);
        let joins = |word: &str| matches!(word, "and" | "or" | "," | "/");
        let is_number = |word: &str| word.starts_with(|letter: char| letter.is_ascii_digit());
        let starts = (0..words.len()).filter(|&at| at == 0 || joins(words[at - 1]) || OPENERS.contains(&words[at - 1]));
        let mut spans = starts.flat_map(|start| (start + 1..=words.len().min(start + 8)).map(move |end| (start, end)));
        spans.any(|(start, end)| {
            let span = without_article(&words[start..end]);
            let ends = words.get(end).is_none_or(|&next| joins(next) || (is_number(next) && next.len() == 4));
            // "Films from 1979 and 1984" lists years, and "war" in lower case is a genre.
            let is_year = is_number(span[0]) && words.iter().filter(|word| is_number(word)).count() > 1;
            let is_label = || !is_capital(span[0]) && self.is_own_name(&span.join(" "));
            ends && self.titles.contains(&span.join(" ")) && !is_year && !is_label()
        })
    }

    /// For titles that the catalogue lacks.
    fn looks_like_one(&self, body: &str, tokens: &[Token<'_>], is_capital: &dyn Fn(&str) -> bool) -> bool {
        let any = |holds: &dyn Fn(&Token<'_>) -> bool| tokens.iter().any(holds);
        let is_plural = any(&|token| match token.term {
            Term::Noun => !SINGULAR.contains(&token.word),
            term => matches!(term, Term::Label { head: true, .. }),
        });
        // "Scary Movie", where "a scary movie" is a kind.
        let lacks_article = any(&|token| token.term == Term::Noun && SINGULAR.contains(&token.word))
            && !any(&|token| matches!(token.word, "a" | "an" | "one"));
        // "Love Story", "The Children" and "Old", where "Horror" is how the catalogue writes a genre.
        let is_named = any(&|token| {
            let is_loose = match token.term {
                Term::Label { id, .. } => self.vocabulary.label(id).genre.is_some_and(|at| {
                    !GENRES[at].forms().any(|form| words::key(form).split(' ').next() == Some(token.word))
                }),
                term => matches!(term, Term::Older | Term::Recent | Term::Period(..)) || token.word == "the",
            };
            is_loose && is_capital(token.word)
        });
        // "War (2007)" and "1917".
        let is_dated = tokens.windows(2).any(|pair| {
            pair[0].term.is_label() && is_capital(pair[0].word) && body.contains(&format!("({})", pair[1].word))
        }) && any(&|token| matches!(token.term, Term::Number(_)));
        let is_number = matches!(tokens, [Token { term: Term::Number(_), .. }]);
        lacks_article || is_number || (!is_plural && (is_named || is_dated))
    }

    /// Whether these words are a label's own name, and no looser word for it.
    fn is_own_name(&self, key: &str) -> bool {
        let is_genre = GENRES.iter().flat_map(|genre| genre.forms()).any(|form| words::key(form) == key);
        is_genre || self.vocabulary.spelt(key, None).is_some()
    }
}

fn without_article<'a, 'b>(words: &'a [&'b str]) -> &'a [&'b str] {
    match words {
        ["the" | "a" | "an", rest @ ..] if !rest.is_empty() => rest,
        _ => words,
    }
}
