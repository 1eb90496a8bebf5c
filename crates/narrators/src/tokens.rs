//! Words with their places in a text, spelt one way whatever their case, accents and apostrophes.

use std::ops::Range;

use icu_normalizer::DecomposingNormalizerBorrowed;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub word: String,
    /// In bytes.
    pub span: Range<usize>,
}

/// "&" is the word "and". In scripts without spaces, each sign is a word.
pub fn tokens(text: &str) -> Vec<Token> {
    let (mut all, mut is_open) = (Vec::<Token>::new(), false);
    let is_accent = |letter: char| ('\u{300}'..='\u{36f}').contains(&letter);
    for (at, letter) in text.char_indices() {
        let end = at + letter.len_utf8();
        let stands_alone = matches!(letter, '&' | '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}');
        if !(letter.is_alphanumeric() || stands_alone || is_accent(letter)) {
            is_open &= matches!(letter, '\'' | '’') && text[end..].starts_with(char::is_alphabetic);
            continue;
        }
        if !is_open || stands_alone {
            all.push(Token { word: String::new(), span: at..end });
        }
        let token = all.last_mut().expect("a word is open");
        match letter {
            '&' => token.word += "and",
            _ if letter.is_ascii() => token.word.push(letter.to_ascii_lowercase()),
            _ => token.word.extend(
                DecomposingNormalizerBorrowed::new_nfkd()
                    .normalize_iter(letter.to_lowercase())
                    .filter(|&letter| !is_accent(letter)),
            ),
        }
        (token.span.end, is_open) = (end, !stands_alone);
    }
    all
}
