//! Reading a judge's reply. What is in any doubt is unscored, never a low or a middling grade.

use whyso_core::{Completion, Outcome};
use whyso_replies::{choice, opens_with_choice};

const NO_GRADE: &str = "the judge's reply is not a grade from 0 to 3";
/// Where "yes" and "no" together are less likely than this, the model is not answering the question.
const LEAST_CHANCE: f64 = 0.05;
/// What the prompts call each grade.
const MEANINGS: [&[&str]; 4] = [&["not at all"], &["slightly", "hardly"], &["mostly"], &["fully"]];

/// "2", "2/3" or "2 - mostly"; but not "2.5" or "2/10".
fn digit(text: &str) -> Option<u32> {
    let grade = text.chars().next()?.to_digit(4)?;
    let rest = text[1..].trim_start_matches(".0").to_lowercase();
    let rest = rest.trim_start_matches([' ', '-', '–', '—', ':', '=', '(', '.']);
    (["", "/3", "/ 3", "out of 3"].contains(&rest) || MEANINGS[grade as usize].contains(&rest)).then_some(grade)
}

pub(super) fn grade(completion: &Completion) -> Outcome<f64> {
    Outcome::from_option(choice(&completion.text, digit).map(|grade| f64::from(grade) / 3.0), NO_GRADE)
}

fn yes_or_no(word: &str) -> Option<bool> {
    let word = word.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    [true, false].into_iter().find(|&is_yes| word.eq_ignore_ascii_case(if is_yes { "yes" } else { "no" }))
}

/// log P(yes) − log P(no) at the first token, over all their spellings.
pub(super) fn margin(completion: &Completion) -> Outcome<f64> {
    let Some(candidates) = &completion.log_probs else {
        return Outcome::unscored("the server gave no log-probabilities; judge by grade instead");
    };
    let chance = |answer: bool| -> f64 {
        candidates.iter().filter(|one| yes_or_no(&one.token) == Some(answer)).map(|one| one.log_prob.exp()).sum()
    };
    let (yes, no) = (chance(true), chance(false));
    if yes + no < LEAST_CHANCE || !opens_with_choice(&completion.text, yes_or_no) {
        return Outcome::unscored("the judge's reply is neither yes nor no");
    }
    // A word that is not listed is no likelier than the last that is, nor than what is left over.
    let chances = candidates.iter().map(|candidate| candidate.log_prob.exp());
    let unlisted = chances.clone().fold(1.0 - chances.sum::<f64>(), f64::min).max(1e-12);
    Outcome::Scored((yes.max(unlisted) / no.max(unlisted)).ln())
}
