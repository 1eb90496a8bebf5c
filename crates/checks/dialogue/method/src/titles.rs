//! Finds titles in text that does not mark them: those that the corpus names anywhere, words in
//! quotation marks or asterisks, and capitalised words before a year in brackets.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use whyso_core::{Dialogue, Utterance};

use crate::taxonomy::key;

const LONGEST_TITLE: usize = 80;
/// What stands in a title's place for the annotator, which should not learn films by heart.
pub(crate) const STAND_IN: &str = "Moviename";
/// The words that a title leaves in lower case.
const SMALL_WORDS: [&str; 13] = ["a", "an", "and", "at", "for", "from", "in", "of", "on", "the", "to", "with", "&"];

#[derive(Default)]
pub struct Titles {
    /// As the corpus has them, in order.
    pub(crate) all: Vec<String>,
    /// Without their years, under their first words, the longest first.
    by_word: HashMap<String, Vec<String>>,
    /// In lower case, those whose words the corpus never uses but for the title.
    unmistakable: HashMap<String, Vec<(Vec<String>, String)>>,
}

/// Runs of letters and digits. Characters that show as nothing part none.
fn words(text: &str) -> Vec<String> {
    let shown = text.replace(['\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{2060}', '\u{feff}'], "");
    shown.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(Into::into).collect()
}

/// The length of the " (1979)" that `text` begins with, or 0.
fn year(text: &str) -> usize {
    let rest = text.trim_start_matches(' ');
    match rest.as_bytes() {
        [b'(', digits @ ..] if digits.len() > 4 && digits[..4].iter().all(u8::is_ascii_digit) && digits[4] == b')' => {
            text.len() - rest.len() + 6
        }
        _ => 0,
    }
}

fn without_year(title: &str) -> &str {
    title.rfind('(').filter(|&at| year(&title[at..]) > 0).map_or(title, |at| &title[..at]).trim()
}

/// What two spellings of a title have in common.
pub(crate) fn identity(title: &str) -> String {
    let name = without_year(title);
    key(name.strip_prefix("The ").unwrap_or(name)).collect()
}

fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or(text)
}

fn is_capital(word: &str) -> bool {
    word.starts_with(|letter: char| letter.is_uppercase() || letter.is_ascii_digit())
}

/// Without the "1. " of a list.
fn without_number(text: &str) -> &str {
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    rest.strip_prefix(". ").or_else(|| rest.strip_prefix(") ")).filter(|_| rest.len() < text.len()).unwrap_or(text)
}

/// The length of the capitalised words that `text` begins with, if a year follows them.
fn dated(text: &str) -> Option<usize> {
    if !is_capital(text) {
        return None;
    }
    let (end, _) = text.char_indices().take(LONGEST_TITLE).find(|&(_, letter)| letter == '(')?;
    let name = text[..end].trim_end();
    let is_title = !name.contains(['\n', '?', '!', ',']) && !name.starts_with("I ");
    let all_capitals = || name.split_whitespace().all(|word| is_capital(word) || SMALL_WORDS.contains(&word));
    (is_title && year(&text[end..]) > 0 && all_capitals()).then_some(name.len())
}

impl Titles {
    pub fn named_in<'a>(dialogues: impl Iterator<Item = &'a Dialogue>) -> Self {
        let said: Vec<_> = dialogues.flat_map(|dialogue| &dialogue.turns).flat_map(|turn| &turn.utterances).collect();
        let all: BTreeSet<&String> = said.iter().flat_map(|said| &said.titles).collect();
        let mut by_word = HashMap::<String, Vec<String>>::new();
        for name in all.iter().map(|title| without_year(title)).filter(|name| !first_word(name).is_empty()) {
            by_word.entry(first_word(name).into()).or_default().push(name.into());
        }
        by_word.values_mut().for_each(|names| names.sort_by_key(|name| usize::MAX - name.len()));
        let mut titles = Self { all: all.into_iter().cloned().collect(), ..Self::default() };
        for name in by_word.values().flatten().filter(|name| name.len() > 3) {
            let lower = words(&name.to_lowercase());
            if let Some(first) = lower.first() {
                titles.unmistakable.entry(first.clone()).or_default().push((lower, name.clone()));
            }
        }
        for names in titles.unmistakable.values_mut() {
            names.sort_by(|a, b| (b.0.len(), &b.1).cmp(&(a.0.len(), &a.1)));
        }
        let mut ordinary = BTreeSet::new();
        for Utterance { text, titles: marked, .. } in said {
            let is_unmarked = |name: &String| !marked.iter().any(|own| identity(own) == identity(name));
            ordinary.extend(titles.in_any_case(text).into_iter().filter(is_unmarked));
        }
        titles.unmistakable.values_mut().for_each(|names| names.retain(|(_, name)| !ordinary.contains(name)));
        Self { by_word, ..titles }
    }

    fn in_any_case(&self, text: &str) -> Vec<String> {
        let (all, mut found, mut at) = (words(&text.to_lowercase()), Vec::new(), 0);
        while at < all.len() {
            let title =
                self.unmistakable.get(&all[at]).into_iter().flatten().find(|(own, _)| all[at..].starts_with(own));
            found.extend(title.map(|(_, name)| name.clone()));
            at += title.map_or(1, |(own, _)| own.len());
        }
        found
    }

    /// For a responder, who could otherwise hide a title by how it is written.
    pub(crate) fn find_however_written(&self, text: &str) -> Vec<String> {
        let plain = self.find(text);
        let rest = self.rewritten(text, |_| "|".into());
        [plain, self.in_any_case(&rest)].concat()
    }

    /// A title of one word, such as "It" or "Up", counts only with its year or inside a sentence.
    fn known(&self, text: &str, opens_sentence: bool) -> Option<usize> {
        let stands = |name: &&String| {
            text.strip_prefix(name.as_str()).is_some_and(|rest| {
                let is_sure = name.contains(' ') || year(rest) > 0 || (!opens_sentence && name.len() > 3);
                is_sure && !rest.starts_with(char::is_alphanumeric)
            })
        };
        self.by_word.get(first_word(text))?.iter().find(stands).map(String::len)
    }

    /// The length of the words in quotation marks or asterisks that `text` begins with, if they look like a title.
    /// One word alone, as in `**Comedy**`, must be a known title or have its year.
    fn enclosed(&self, text: &str) -> Option<usize> {
        let (open, close) = [("**", "**"), ("*", "*"), ("\"", "\""), ("“", "”")]
            .into_iter()
            .find(|(open, _)| text.starts_with(open))?;
        let (inside, after) = text[open.len()..].split_once(close)?;
        if inside.len() > LONGEST_TITLE || inside.contains('\n') || inside.ends_with([':', ' ']) {
            return None;
        }
        let whole = without_number(inside).trim_end_matches(['.', ',']);
        let name = without_year(whole);
        let words = || name.split(' ');
        let mostly_capitals =
            words().filter(|word| is_capital(word) || SMALL_WORDS.contains(word)).count() * 2 > words().count();
        let is_known = || {
            let names = self.by_word.get(first_word(name));
            names.is_some_and(|names| names.iter().any(|known| key(known).eq(key(name))))
        };
        let is_sure =
            words().filter(|word| is_capital(word)).count() > 1 || name != whole || year(after) > 0 || is_known();
        (is_capital(name) && mostly_capitals && is_sure).then_some(text.len() - after.len())
    }

    fn spans(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        for (at, letter) in text.char_indices() {
            let (before, rest) = text.split_at(at);
            if letter == ' '
                || before.ends_with(char::is_alphanumeric)
                || spans.last().is_some_and(|last| last.end > at)
            {
                continue;
            }
            let last = before.trim_end_matches(' ');
            let opens = last.is_empty() || last.ends_with(['.', '!', '?', '\n']);
            // In "Try Alien (1979)" the first word has its capital only from the sentence.
            let guessed =
                || dated(rest).filter(|&length| !opens || !self.holds_known(&rest[..length + year(&rest[length..])]));
            if let Some(length) = self.enclosed(rest).or_else(|| self.known(rest, opens).max(guessed())) {
                spans.push(at..at + length + year(&rest[length..]));
            }
        }
        spans
    }

    fn holds_known(&self, words: &str) -> bool {
        words.match_indices(' ').any(|(at, _)| self.known(&words[at + 1..], false).is_some())
    }

    pub fn find(&self, text: &str) -> Vec<String> {
        let bare = |span: Range<usize>| {
            let title = text[span].replace(['"', '“', '”', '*'], "");
            without_number(&title).trim_end_matches(['.', ',']).to_owned()
        };
        self.spans(text).into_iter().map(bare).collect()
    }

    fn rewritten(&self, text: &str, rewrite: impl Fn(&str) -> String) -> String {
        let mut rewritten = text.to_owned();
        for span in self.spans(text).into_iter().rev() {
            rewritten.replace_range(span.clone(), &rewrite(&text[span]));
        }
        rewritten
    }

    pub(crate) fn masked(&self, text: &str) -> String {
        self.rewritten(text, |_| STAND_IN.into())
    }

    /// With no mark inside a title that would end a sentence.
    pub(crate) fn unbroken(&self, text: &str) -> String {
        let breaks = |title: &str| [". ", "! ", "? "].iter().any(|mark| title.contains(mark));
        self.rewritten(text, |title| match breaks(title) {
            true => format!("\"{}\"", title.replace(['.', '!', '?', '"', '“', '”', '*'], "")),
            false => title.into(),
        })
    }
}
