//! Text cut into words, alike for the sentences that are read and the labels that are looked for.

use itertools::Itertools;

/// Lower case, without apostrophes, and with one kind of quotation mark and of dash.
pub(crate) fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\'' | '’' | '‘' => {}
            '“' | '”' => folded.push('"'),
            '–' | '—' | '−' | '‑' => folded.push('-'),
            _ if letter.is_ascii() => folded.push(letter.to_ascii_lowercase()),
            _ => folded.extend(letter.to_lowercase()),
        }
    }
    folded
}

/// The words of folded text. Signs that bear meaning become words, as a hyphen between two numbers
/// becomes "to". A whole quotation, with its opening mark, is one word.
pub(crate) fn split(folded: &str) -> Vec<&str> {
    let mut words: Vec<&str> = Vec::with_capacity(12);
    let mut at = 0;
    while let Some(letter) = folded[at..].chars().next() {
        let rest = &folded[at..];
        let mut length = letter.len_utf8();
        let after_number = words.last().is_some_and(|word| starts_with_digit(word.trim_start_matches('-')));
        match letter {
            '"' => {
                if let Some(end) = rest[1..].find('"') {
                    words.push(&rest[..=end]);
                    length = end + 2;
                }
            }
            ',' | ';' => words.push(","),
            '/' => words.push("/"),
            '≠' | '¬' => words.push("not"),
            '!' if rest[1..].starts_with('=') => words.push("not"),
            '&' => words.push("and"),
            '<' | '≤' if letter == '≤' || rest[1..].starts_with('=') => words.extend(["at", "most"]),
            '>' | '≥' if letter == '≥' || rest[1..].starts_with('=') => words.extend(["at", "least"]),
            '<' => words.push("under"),
            '>' => words.push("over"),
            '+' if after_number => words.push("onwards"),
            '$' | '€' | '£' | '¥' => words.push("$"),
            '-' if after_number && starts_with_digit(rest[1..].trim_start_matches([' ', '$', '€', '£', '¥'])) => {
                words.push("to")
            }
            '-' if starts_with_digit(&rest[1..]) && !folded[..at].ends_with(char::is_alphanumeric) => {
                length += word_length(&rest[1..]);
                words.push(&rest[..length]);
            }
            _ if letter.is_alphanumeric() => {
                length = word_length(rest);
                words.push(&rest[..length]);
            }
            // A sign such as "❌" or "👎" can turn the meaning round as a word can.
            '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}' => words.push(&rest[..length]),
            _ => {}
        }
        at += length;
    }
    words
}

/// The words of `text`, as one string.
pub(crate) fn key(text: &str) -> String {
    split(&fold(text).replace('"', " ")).join(" ")
}

/// With single spaces, so that no value can pass for a further line of a prompt.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().join(" ")
}

/// Words as a reader counts them: "sci-fi" is one.
pub(crate) fn count(text: &str) -> usize {
    text.split_whitespace().filter(|word| word.chars().any(char::is_alphanumeric)).count()
}

pub(crate) fn plural(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if word.ends_with(['s', 'x']) || word.ends_with("ch") || word.ends_with("sh") => format!("{word}es"),
        _ => format!("{word}s"),
    }
}

pub(crate) fn singular(word: &str) -> Option<String> {
    let stem = word.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with(['s', 'u', 'i']))?;
    Some(stem.strip_suffix("ie").map_or_else(|| stem.to_owned(), |stem| format!("{stem}y")))
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_digit())
}

/// Keeps "4.5" and "1,200" whole, but not "1994,1995".
fn word_length(text: &str) -> usize {
    let end = text.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(text.len());
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let goes_on = digits(text) == end
        && match text.as_bytes().get(end) {
            Some(b'.') => digits(&text[end + 1..]) > 0,
            Some(b',') => end <= 3 && digits(&text[end + 1..]) == 3,
            _ => false,
        };
    if goes_on { end + 1 + word_length(&text[end + 1..]) } else { end }
}
