//! Whether an annotator has anything to go by. A classifier names some strategy for any text, most
//! often the commonest, so gibberish would match the people as often as that strategy does.

use std::collections::{BTreeSet, HashSet};

use whyso_core::{Dialogue, Utterance};
use whyso_learn::TfIdf;

use crate::titles::{STAND_IN, identity};

/// An unknown sentence of so few words, such as "Absolutely!", is passed over.
const INTERJECTION: usize = 2;
/// A sentence with fewer pairs of words than this may well have none that is known.
const FEW_PAIRS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    Firm,
    Interjection,
    Lacking,
}

impl Evidence {
    fn of(is_firm: bool, words: usize) -> Self {
        match words {
            1.. if is_firm => Self::Firm,
            0..=INTERJECTION => Self::Interjection,
            _ => Self::Lacking,
        }
    }

    /// For a classifier of words, which must know half of a text's words and an eighth of its pairs of them.
    pub fn in_vocabulary(vocabulary: &TfIdf, terms: &[String]) -> Self {
        let count = |length: usize| {
            let own = terms.iter().filter(|term| term.split(' ').count() == length && term.split(' ').all(is_word));
            let known = own.clone().filter(|&term| !vocabulary.row(std::slice::from_ref(term)).is_empty());
            (known.count(), own.count())
        };
        let ((known_words, words), (known_pairs, pairs)) = (count(1), count(2));
        Self::of(2 * known_words >= words && (pairs < FEW_PAIRS || 8 * known_pairs >= pairs), words)
    }
}

fn is_word(token: &str) -> bool {
    token.contains(char::is_alphabetic)
}

/// In a script that is written without spaces, each letter counts as a word.
fn words(text: &str) -> Vec<String> {
    let is_unspaced = |letter: char| matches!(letter, '\u{e00}'..='\u{109f}' | '\u{2e80}'..='\u{9fff}');
    let split = |word: String| match word.contains(is_unspaced) {
        true => word.chars().map(String::from).collect(),
        false => vec![word],
    };
    TfIdf::words(text).into_iter().flat_map(split).filter(|word| is_word(word)).collect()
}

/// Every word that either side uses in the dialogues.
pub(crate) struct Lexicon(HashSet<String>);

impl Lexicon {
    pub fn of<'a>(dialogues: impl Iterator<Item = &'a Dialogue>) -> Self {
        let said = dialogues.flat_map(|dialogue| &dialogue.turns).flat_map(|turn| &turn.utterances);
        Self(said.flat_map(|said| words(&said.text)).chain(words(STAND_IN)).collect())
    }

    /// A pretrained model knows more words than the dialogues hold, so a quarter of a text's are enough.
    pub fn evidence(&self, masked: &str) -> Evidence {
        let words = words(masked);
        Evidence::of(4 * words.iter().filter(|&word| self.0.contains(word)).count() >= words.len(), words.len())
    }

    /// Whether a dialogue's replies are all the same, or so few that each serves more than twice.
    /// Order, marks, numbers and unknown words make no reply differ from another.
    pub fn are_stock<'a>(&self, replies: impl Iterator<Item = &'a Utterance>) -> bool {
        let wording = |said: &Utterance| -> BTreeSet<String> {
            let known = words(&said.text).into_iter().filter(|word| self.0.contains(word));
            known.chain(said.titles.iter().map(|title| identity(title))).collect()
        };
        let all: Vec<_> = replies.map(wording).collect();
        let different = BTreeSet::from_iter(&all).len();
        all.len() > 1 && (different == 1 || 2 * different < all.len())
    }
}
