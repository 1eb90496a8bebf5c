//! The words, arrows and marks of DAGitty's and Graphviz's languages.

use whyso_core::{Error, Result};

use crate::graph::refuse;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Word(String),
    /// A name even if it spells a keyword.
    Quoted(String),
    Arrow(String),
    Mark(char),
}

impl Token {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Word(name) | Self::Quoted(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_keyword(&self, keywords: &[&str]) -> bool {
        matches!(self, Self::Word(word) if keywords.contains(&word.to_lowercase().as_str()))
    }
}

pub(super) fn malformed(what: &str) -> Error {
    refuse(format!("The graph can't be read: {what}."), "Write it as in `dag { a -> b }` or `digraph { a -> b }`.")
}

/// The length of the quotation that `text` begins with.
fn quotation(text: &str) -> Option<usize> {
    let mut letters = text.char_indices().skip(1);
    loop {
        match letters.next()? {
            (at, '"') => return Some(at + 1),
            (_, '\\') => _ = letters.next(),
            _ => {}
        }
    }
}

/// The text of the HTML label that `text` begins with, and the label's length.
fn html(text: &str) -> Option<(String, usize)> {
    let (mut open, mut shown) = (0, String::new());
    for (at, letter) in text.char_indices() {
        match letter {
            '<' => {
                open += 1;
                shown.extend(text.get(at..at + 3).filter(|tag| tag.eq_ignore_ascii_case("<br")).map(|_| '\n'));
            }
            '>' if open == 1 => return Some((shown.replace("&amp;", "&").replace("&nbsp;", " "), at + 1)),
            '>' => open -= 1,
            _ if open == 1 => shown.push(letter),
            _ => {}
        }
    }
    None
}

pub(super) fn tokens(mut text: &str) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    let is_arrow = |letter: char| "<->@".contains(letter);
    let is_word = |letter: char| letter.is_alphanumeric() || "_.".contains(letter);
    while let Some(first) = text.chars().next() {
        let run = |from: usize, holds: &dyn Fn(char) -> bool| {
            text[from..].find(|letter| !holds(letter)).map_or(text.len(), |length| from + length)
        };
        let is_value = tokens.last() == Some(&Token::Mark('='));
        let length = match first {
            '#' | '/' if first == '#' || text.starts_with("//") => run(0, &|letter| letter != '\n'),
            '/' if text.starts_with("/*") => text.find("*/").ok_or_else(|| malformed("a comment never ends"))? + 2,
            '"' => {
                let length = quotation(text).ok_or_else(|| malformed("a quotation never ends"))?;
                let inside = text[1..length - 1].replace("\\\"", "\"").replace("\\\r\n", "").replace("\\\n", "");
                if let [.., Token::Quoted(before), Token::Mark('+')] = &mut tokens[..] {
                    before.push_str(&inside);
                    tokens.pop();
                } else {
                    tokens.push(Token::Quoted(inside));
                }
                length
            }
            '<' if is_value => {
                let (shown, length) = html(text).ok_or_else(|| malformed("a label in < and > never ends"))?;
                tokens.push(Token::Quoted(shown));
                length
            }
            _ if is_word(first) || (is_value && first == '-') => {
                let length = run(first.len_utf8(), &is_word);
                tokens.push(Token::Word(text[..length].into()));
                length
            }
            _ if is_arrow(first) => {
                tokens.push(Token::Arrow(text[..run(0, &is_arrow)].into()));
                run(0, &is_arrow)
            }
            _ => {
                tokens.extend((!first.is_whitespace() && first != '\u{feff}').then_some(Token::Mark(first)));
                first.len_utf8()
            }
        };
        text = &text[length..];
    }
    Ok(tokens)
}
