//! Texts as sentences and terms, and the measures of wording that alignment is set beside.

use std::collections::HashSet;

use whyso_core::Outcome;
use whyso_learn::{TfIdf, bleu::smoothed_bleu};

const SHORT_FORMS: [&str; 6] = ["Mr.", "Mrs.", "Ms.", "Dr.", "St.", "vs."];
/// What may stand around a sentence.
const WRAPPING: [char; 10] = ['"', '“', '”', '\'', '‘', '’', '(', ')', '*', '_'];

/// A mark inside wrapping may be a title's own, as in `"Mamma Mia!" is fun`, so there the next word decides.
fn ends_sentence(word: &str, next: Option<&str>) -> bool {
    let bare = word.trim_matches(WRAPPING);
    let goes_on = word.ends_with(WRAPPING)
        && next.is_some_and(|next| next.starts_with(|first: char| first.is_lowercase() || first == '('));
    bare.ends_with(['.', '!', '?']) && bare.len() != 2 && !SHORT_FORMS.contains(&bare) && !goes_on
}

/// Splits at line breaks, and at spaces after a sentence's last mark. There is always one at least.
pub(crate) fn sentences(text: &str) -> Vec<String> {
    let mut all = Vec::new();
    for line in text.lines() {
        let (mut words, mut rest) = (Vec::new(), line.split_whitespace().peekable());
        while let Some(word) = rest.next() {
            words.push(word);
            if ends_sentence(word, rest.peek().copied()) {
                all.push(std::mem::take(&mut words).join(" "));
            }
        }
        all.push(words.join(" "));
    }
    all.retain(|sentence| sentence.contains(char::is_alphanumeric));
    if all.is_empty() { vec![text.into()] } else { all }
}

/// Lower-case words and marks, and each two that stand together. The text's start counts as a mark.
pub(crate) fn terms(text: &str) -> Vec<String> {
    let (mut tokens, mut in_word) = (vec![String::from("^")], false);
    for letter in text.chars().flat_map(char::to_lowercase) {
        match tokens.last_mut().filter(|_| in_word && letter.is_alphanumeric()) {
            Some(word) => word.push(letter),
            None if letter.is_whitespace() => {}
            None => tokens.push(if letter == '’' { '\'' } else { letter }.into()),
        }
        in_word = letter.is_alphanumeric();
    }
    tokens.windows(2).map(|two| two.join(" ")).chain(tokens[1..].iter().cloned()).collect()
}

pub(crate) fn bleu(reference: &str, text: &str) -> f64 {
    smoothed_bleu(&TfIdf::words(reference), &TfIdf::words(text))
}

/// Distinct-n (Li and others 2016): the share of the texts' runs of `order` words that differ.
pub(crate) fn distinct<'a>(texts: impl IntoIterator<Item = &'a str>, order: usize) -> Outcome<f64> {
    let words: Vec<Vec<String>> = texts.into_iter().map(TfIdf::words).collect();
    let runs: Vec<&[String]> = words.iter().flat_map(|words| words.windows(order)).collect();
    let different = runs.iter().collect::<HashSet<_>>().len();
    Outcome::from_option((!runs.is_empty()).then(|| different as f64 / runs.len() as f64), "there are too few words")
}
