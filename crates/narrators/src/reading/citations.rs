//! Titles in a sentence, as people write them: with or without their year and quotation marks, and with "The" in
//! front or behind.

use std::{collections::HashMap, ops::Range};

use whyso_core::{Catalogue, Item};

use crate::tokens::{Token, tokens};

/// Words around titles that add nothing to them. None of them denies.
const FRAME: &str = "a about added after also an and another are as based be because been both bought buy by chose chosen customers did \
    earlier enjoy enjoyed enjoying fan fans favorite favorites favourite favourites film films finished for from gave had has have here heres \
    highly history if in including inspired interest into is it its just last like liked liking list listened listeners listening look looked love loved loves \
    loving may might more movie movies next of often on one or ordered other our people pick picked picks played plus previously purchase purchased \
    rated read readers really recent recently recommend recommendation recommended related saw seen shoppers similar since so streamed such suggest suggested \
    taste thanks that the these think this those thought title titles to too try up users view viewed viewers viewing was watch watched watching we week well were what who will \
    with would you youd youll your youre youve";
const ARTICLES: [&str; 16] =
    ["The", "A", "An", "Le", "La", "Les", "L'", "Der", "Die", "Das", "El", "Il", "Los", "Las", "Un", "Une"];
const QUOTES: [char; 11] = ['"', '“', '”', '„', '«', '»', '‘', '’', '\'', '*', '「'];

#[derive(Clone, Copy)]
struct Entry {
    item: Item,
    year: Option<u16>,
    /// It is only the part before or after a colon, which names an item only if the user knows no other by it.
    is_part: bool,
}

pub(crate) struct Titles {
    /// By their words, with spaces between.
    entries: HashMap<String, Vec<Entry>>,
    longest: usize,
}

/// A title's bytes in a text, and the items that it may stand for.
pub type Cited = (Range<usize>, Vec<Item>);

pub(crate) fn is_frame(word: &str) -> bool {
    FRAME.split(' ').any(|own| own == word)
}

fn key(words: &[Token]) -> String {
    Vec::from_iter(words.iter().map(|token| token.word.as_str())).join(" ")
}

/// "Usual Suspects, The" is also "The Usual Suspects" and "Usual Suspects", and the other way round.
fn spellings(name: &str) -> Vec<String> {
    let behind = ARTICLES.iter().find_map(|article| Some((name.strip_suffix(article)?.strip_suffix(", ")?, article)));
    let in_front =
        || ARTICLES[..3].iter().find_map(|article| Some((name.strip_prefix(article)?.strip_prefix(' ')?, article)));
    let Some((bare, article)) = behind.or_else(in_front) else { return vec![name.into()] };
    let space = if article.ends_with('\'') { "" } else { " " };
    vec![format!("{article}{space}{bare}"), format!("{bare} {article}"), bare.into()]
}

impl Titles {
    pub fn new(catalogue: &Catalogue) -> Self {
        let mut entries = HashMap::<String, Vec<Entry>>::new();
        for (entry, item) in catalogue.entries.iter().zip(0..) {
            let title = entry.name();
            let dated = title
                .trim()
                .strip_suffix(')')
                .and_then(|title| title.rsplit_once('('))
                .and_then(|(name, year)| Some((name.trim(), year.parse().ok().filter(|_| year.len() == 4)?)));
            let (whole, year) = dated.map_or((title.trim(), None), |(name, year)| (name, Some(year)));
            // "Seven (a.k.a. Se7en)" has two names.
            let (main, others) = whole.split_once(" (").unwrap_or((whole, ""));
            let mut names: Vec<(String, bool)> = spellings(main)
                .into_iter()
                .flat_map(|name| [(format!("{name} {others}"), false), (name, false)])
                .collect();
            let others = others.split(['(', ')']).map(|name| name.trim().trim_start_matches("a.k.a. "));
            let parts = main.split(':').flat_map(|part| part.split(" - ")).map(str::trim).filter(|part| *part != main);
            let beginnings = main
                .match_indices([':', '-'])
                .filter(|(at, _)| main[at + 1..].starts_with(' '))
                .map(|(at, _)| &main[..at]);
            names.extend(others.chain(parts).chain(beginnings).flat_map(spellings).map(|name| (name, true)));
            for (name, is_part) in names {
                let own = entries.entry(key(&tokens(&name))).or_default();
                if own.last().is_none_or(|last| last.item != item) {
                    own.push(Entry { item, year, is_part });
                }
            }
        }
        Self { longest: entries.keys().map(|key| key.split(' ').count()).max().unwrap_or_default(), entries }
    }

    /// The titles that leave the fewest words unexplained, and of those the fewest and the best known to the user.
    /// `is_label` says whether some words are a value of an attribute, as "War" is.
    pub fn find(&self, text: &str, has_met: &dyn Fn(Item) -> bool, is_label: &dyn Fn(&str) -> bool) -> Vec<Cited> {
        let words = tokens(text);
        // For each word, the least cost of all from there on, and the title that begins there with the word after it.
        let mut best: Vec<(i64, Option<(Cited, usize)>)> = vec![(0, None); words.len() + 1];
        for start in (0..words.len()).rev() {
            best[start] = (best[start + 1].0 + if is_frame(&words[start].word) { 4 } else { 100 }, None);
            for end in start + 1..=words.len().min(start + self.longest) {
                let Some((cited, after)) = self.title_at(text, &words, start..end, has_met, is_label) else { continue };
                let cost = best[after].0 + if cited.1.iter().any(|&item| has_met(item)) { 1 } else { 3 };
                if cost <= best[start].0 {
                    best[start] = (cost, Some((cited, after)));
                }
            }
        }
        let (mut at, mut found) = (0, Vec::new());
        while at < words.len() {
            at = best[at].1.take().map_or(at + 1, |(cited, after)| {
                found.push(cited);
                after
            });
        }
        found
    }

    fn title_at(
        &self,
        text: &str,
        words: &[Token],
        span: Range<usize>,
        has_met: &dyn Fn(Item) -> bool,
        is_label: &dyn Fn(&str) -> bool,
    ) -> Option<(Cited, usize)> {
        let (own, name) = (&words[span.clone()], key(&words[span.clone()]));
        let mut entries = self.entries.get(&name)?.clone();
        let (mut start, mut end, mut after) = (own[0].span.start, own[own.len() - 1].span.end, span.end);
        let is_quoted = text[..start].ends_with(QUOTES)
            && text[end..]
                .trim_start_matches(['.', ',', '!', '?', ')'])
                .starts_with(|mark| QUOTES.contains(&mark) || mark == '」');
        let year =
            words.get(after).filter(|token| token.word.len() == 4).and_then(|token| token.word.parse::<u16>().ok());
        let is_dated = year.is_some() && entries.iter().any(|entry| entry.year == year);
        if is_dated {
            entries.retain(|entry| entry.year == year);
            (end, after) = (words[after].span.end, after + 1);
        }
        start -= usize::from(
            text[..start].ends_with('(')
                && text[start..end].matches(')').count() > text[start..end].matches('(').count(),
        );
        end += usize::from(
            text[end..].starts_with(')')
                && text[start..end].matches('(').count() > text[start..end].matches(')').count(),
        );

        // Of remakes, the one that the user knows is meant.
        let met = |is_part: bool| {
            Vec::from_iter(
                entries.iter().filter(|entry| entry.is_part == is_part && has_met(entry.item)).map(|entry| entry.item),
            )
        };
        let (items, is_met) = match (met(false), met(true)) {
            (whole, _) if !whole.is_empty() => (whole, true),
            (_, parts) if parts.len() == 1 => (parts, true),
            (_, parts) if parts.is_empty() => {
                (entries.iter().filter(|entry| !entry.is_part || is_dated).map(|entry| entry.item).collect(), false)
            }
            _ => return None,
        };
        let opens_sentence = span.start == 0 || text[..start].trim_end().ends_with(['.', '!', '?']);
        let is_capital = !text[start..].starts_with(char::is_lowercase)
            && (!opens_sentence || own.len() > 1 && text[own[1].span.start..end].contains(char::is_uppercase));
        let is_title = match () {
            _ if is_quoted || is_dated => true,
            // "It" and "Us", but not the "You" of a headline.
            _ if own.iter().all(|token| is_frame(&token.word)) => {
                is_met
                    && is_capital
                    && text.split(' ').any(|word| word.starts_with(char::is_lowercase) && is_frame(word))
            }
            _ if is_label(&name) => is_met && is_capital,
            _ => is_met || is_capital,
        };
        (is_title && !items.is_empty()).then_some(((start..end, items), after))
    }
}
