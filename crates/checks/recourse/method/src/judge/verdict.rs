//! Reading the judge's reply: 1 for A, 0 for B and ½ for equal. What can't be read is unscored, never a tie.

use whyso_core::{Completion, Outcome};
use whyso_replies::{conclusion, opens_with_choice};

const UNREADABLE: &str = "the judge's reply is not A, B or equal";
/// Where the three answers together are less likely than this, the model is not answering the question.
const LEAST_CHANCE: f64 = 0.05;

fn answer(text: &str) -> Option<f64> {
    let text = text.to_lowercase();
    let words: Vec<&str> =
        text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let words = words.strip_prefix(&["person"]).unwrap_or(&words);
    match words {
        ["a"] | ["a", "has", "the" | "a", "harder", "task"] | ["a", "is", "harder"] => Some(1.0),
        ["b"] | ["b", "has", "the" | "a", "harder", "task"] | ["b", "is", "harder"] => Some(0.0),
        ["equal" | "tie" | "same"] | ["both", "are", "equal"] => Some(0.5),
        _ => None,
    }
}

pub(super) fn written(completion: &Completion) -> Outcome<f64> {
    Outcome::from_option(conclusion(&completion.text, answer), UNREADABLE)
}

/// The likeliest answer at the first token, and log P(A) − log P(B).
pub(super) fn likeliest(completion: &Completion) -> Outcome<(f64, f64)> {
    let Some(candidates) = &completion.log_probs else {
        return Outcome::unscored("the server gave no log-probabilities; judge by grade instead");
    };
    let chance = |wanted: f64| -> f64 {
        candidates.iter().filter(|one| answer(&one.token) == Some(wanted)).map(|one| one.log_prob.exp()).sum()
    };
    let [a, b, equal] = [1.0, 0.0, 0.5].map(chance);
    // A word that is not listed is no likelier than the last that is.
    let unlisted = candidates.iter().map(|one| one.log_prob.exp()).fold(1e-3, f64::min).max(1e-12);
    let is_first = opens_with_choice(&completion.text, answer);
    let answer = if equal > a.max(b) { 0.5 } else { f64::from(a > b) };
    let margin = (a.max(unlisted) / b.max(unlisted)).ln();
    Outcome::from_option((a + b + equal >= LEAST_CHANCE && is_first).then_some((answer, margin)), UNREADABLE)
}
