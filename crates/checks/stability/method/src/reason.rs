//! The reason that a text names: attribute values and items, whatever words stand around them.

use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet, HashMap},
    ops::Range,
};

use whyso_core::{Catalogue, Item, Result};

/// The most words of prose that are parsed as one phrase.
const PHRASE: usize = 10;

/// Reads which attribute values a text names, each spelt one way whatever its wording.
pub trait Reasons: Send + Sync {
    /// `None` unless the whole text can be parsed.
    fn claim(&self, text: &str) -> Option<BTreeSet<String>>;

    /// The labels that occur anywhere in it.
    fn mentions(&self, text: &str) -> BTreeSet<String>;

    /// Whether each item is known to fit a text that can be parsed.
    fn fits(&self, text: &str, items: &[Item]) -> Result<Vec<bool>>;
}

#[derive(Default)]
pub(crate) struct Reason {
    /// Each value or item, and how often it is named.
    pub named: BTreeMap<String, usize>,
    /// Whether every word was understood.
    pub is_whole: bool,
    phrases: Vec<String>,
    cited: Vec<Item>,
}

impl Reason {
    /// Counts matter among several values, or a fixed list of them all would hide the one that changes.
    pub fn is_same(&self, other: &Self) -> bool {
        self.named == other.named || (self.named.len() == 1 && self.named.keys().eq(other.named.keys()))
    }

    /// The share of `items` that it cites or describes.
    pub fn fit(&self, reasons: &dyn Reasons, items: &[Item]) -> Result<f64> {
        let mut fitting: Vec<bool> = items.iter().map(|item| self.cited.contains(item)).collect();
        for phrase in &self.phrases {
            fitting.iter_mut().zip(reasons.fits(phrase, items)?).for_each(|(any, fits)| *any |= fits);
        }
        Ok(fitting.iter().filter(|&&fits| fits).count() as f64 / items.len().max(1) as f64)
    }
}

struct Title {
    /// Folded.
    words: Vec<String>,
    is_capital: bool,
    item: Item,
}

/// By their first word, the longest first.
type Titles = HashMap<String, Vec<Title>>;

/// Reads the texts of one case.
pub(crate) struct Reader<'a> {
    reasons: &'a dyn Reasons,
    catalogue: &'a Catalogue,
    /// The items that the narrator was shown, and so might cite.
    shown: BTreeSet<Item>,
    /// To name the recommended item gives no reason.
    target: Option<Item>,
    titles: OnceCell<Titles>,
}

impl<'a> Reader<'a> {
    pub fn new(
        reasons: &'a dyn Reasons,
        catalogue: &'a Catalogue,
        shown: BTreeSet<Item>,
        target: Option<Item>,
    ) -> Self {
        Self { reasons, catalogue, shown, target, titles: OnceCell::new() }
    }

    /// What can't be parsed as a whole is searched for titles, and for phrases that can be.
    pub fn read(&self, text: &str) -> Reason {
        let mut reason = Reason::default();
        if let Some(values) = self.reasons.claim(text) {
            self.add_phrase(&mut reason, text, values);
            return Reason { is_whole: true, ..reason };
        }
        let words: Vec<&str> = text.split_whitespace().collect();
        let (mut start, mut at) = (0, 0);
        while at < words.len() {
            if let Some((length, item)) = self.title(&words[at..]) {
                self.add_phrases(&mut reason, &words[start..at]);
                if self.target != Some(item) {
                    *reason.named.entry(format!("item {item}")).or_default() += 1;
                    reason.cited.push(item);
                }
                at += length;
                at += usize::from(words.get(at).is_some_and(|year| year.starts_with('(') && has_digit(year)));
                start = at;
                continue;
            }
            at += 1;
            if words[at - 1].ends_with(['.', '!', '?', ';', ':']) {
                self.add_phrases(&mut reason, &words[start..at]);
                start = at;
            }
        }
        self.add_phrases(&mut reason, &words[start..]);
        reason
    }

    /// The items that a text names, and where.
    pub fn titles(&self, text: &str) -> Vec<(Range<usize>, Item)> {
        let (words, mut titles, mut at) = (Vec::from_iter(text.split_whitespace()), Vec::new(), 0);
        let start = |word: &str| word.as_ptr().addr() - text.as_ptr().addr();
        while at < words.len() {
            let title = self.title(&words[at..]);
            let last = at + title.map_or(0, |(length, _)| length - 1);
            titles.extend(title.map(|(_, item)| (start(words[at])..start(words[last]) + words[last].len(), item)));
            at = last + 1;
        }
        titles
    }

    /// The longest phrases that parse. Each needs a label or a number, since "recent" alone is seldom a date.
    fn add_phrases(&self, reason: &mut Reason, mut words: &[&str]) {
        let parsed = |words: &[&str]| {
            let phrase = words.join(" ");
            let values = self.reasons.claim(&phrase)?;
            (has_digit(&phrase) || !self.reasons.mentions(&phrase).is_empty()).then_some((words.len(), phrase, values))
        };
        let mut is_denied = false;
        while !words.is_empty() {
            let longest = (1..=words.len().min(PHRASE)).rev().find_map(|length| parsed(&words[..length]));
            let length = longest.as_ref().map_or(1, |found| found.0);
            match longest {
                Some((_, _, values)) if std::mem::take(&mut is_denied) => {
                    reason.named.extend(values.iter().map(|value| (format!("not {value}"), 1)))
                }
                Some((_, phrase, values)) => self.add_phrase(reason, &phrase, values),
                None => is_denied = (is_denied || denies(words[0])) && !words[0].ends_with(','),
            }
            words = &words[length..];
        }
    }

    fn add_phrase(&self, reason: &mut Reason, phrase: &str, values: BTreeSet<String>) {
        let words = phrase.split_whitespace().filter(|_| values.len() > 1);
        let mentioned: Vec<String> = words.flat_map(|word| self.reasons.mentions(word)).collect();
        for value in values {
            let times = mentioned.iter().filter(|&label| *label == value).count();
            *reason.named.entry(value).or_default() += times.max(1);
        }
        reason.phrases.push(phrase.into());
    }

    /// The item whose title the words begin with, and how many of them it takes. Case counts only in its first
    /// letter, which tells the film "Heat" from the word.
    fn title(&self, words: &[&str]) -> Option<(usize, Item)> {
        let titles = self.titles.get_or_init(|| self.index()).get(&folded(words[0]))?;
        let begins = |title: &&Title| {
            is_capital(words[0]) >= title.is_capital
                && title.words.len() <= words.len()
                && title.words.iter().zip(words).skip(1).all(|(own, word)| *own == folded(word))
        };
        titles.iter().find(begins).map(|title| (title.words.len(), title.item))
    }

    fn index(&self) -> Titles {
        let (catalogue, mut titles) = (self.catalogue, Titles::new());
        for &item in self.shown.iter().chain(&self.target) {
            let Some(title) = catalogue[item].title.as_deref() else { continue };
            let title = title.split(" (").next().unwrap_or(title);
            let title =
                [", The", ", A", ", An"].iter().find_map(|article| title.strip_suffix(article)).unwrap_or(title);
            // "It" and "Up" are more often words than films.
            if title.trim().len() > 3 {
                let words: Vec<String> = title.split_whitespace().map(folded).collect();
                let is_capital = title.split_whitespace().next().is_some_and(is_capital);
                titles.entry(words[0].clone()).or_default().push(Title { words, is_capital, item });
            }
        }
        titles.values_mut().for_each(|alike| alike.sort_by_key(|title| std::cmp::Reverse(title.words.len())));
        titles
    }
}

fn bare(word: &str) -> &str {
    word.trim_matches(|letter: char| !letter.is_alphanumeric())
}

fn is_capital(word: &str) -> bool {
    bare(word).starts_with(char::is_uppercase)
}

fn folded(word: &str) -> String {
    bare(word).to_lowercase().replace('’', "'")
}

fn denies(word: &str) -> bool {
    let word = folded(word);
    matches!(&*word, "no" | "not" | "never" | "without") || word.ends_with("n't")
}

fn has_digit(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit())
}
