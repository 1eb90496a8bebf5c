//! Two texts side by side, word by word.

use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Words {
    pub text: String,
    /// The other text lacks them.
    pub differs: bool,
}

/// Both texts, with the words marked that only one has. A text that stands alone has none marked.
pub fn diff(old: Option<&str>, new: Option<&str>) -> (Vec<Words>, Vec<Words>) {
    let Some((old, new)) = old.zip(new) else {
        let whole =
            |text: Option<&str>| text.map(|text| Words { text: text.into(), differs: false }).into_iter().collect();
        return (whole(old), whole(new));
    };
    let (old, new) = (pieces(old), pieces(new));
    let (mut old_words, mut new_words) = (Vec::new(), Vec::new());
    let (old_keys, new_keys): (Vec<&str>, Vec<&str>) =
        (old.iter().map(|piece| piece.trim()).collect(), new.iter().map(|piece| piece.trim()).collect());
    for step in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        let differs = !matches!(step, DiffOp::Equal { .. });
        for (words, run) in
            [(&mut old_words, old[step.old_range()].concat()), (&mut new_words, new[step.new_range()].concat())]
        {
            let (text, space) = run.split_at(run.trim_end().len());
            let parts = [(text, differs), (space, false)].into_iter().filter(|(text, _)| !text.is_empty());
            words.extend(parts.map(|(text, differs)| Words { text: text.into(), differs }));
        }
    }
    (old_words, new_words)
}

/// Words and marks of punctuation, each with the space that follows it.
fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut start, mut in_word) = (Vec::new(), 0, false);
    for (at, letter) in text.char_indices() {
        let goes_on = letter.is_whitespace() || (in_word && letter.is_alphanumeric());
        if at > 0 && !goes_on {
            pieces.push(&text[start..at]);
            start = at;
        }
        in_word = letter.is_alphanumeric();
    }
    pieces.push(&text[start..]);
    pieces
}
