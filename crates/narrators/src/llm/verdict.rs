//! Reading a judge's reply. What is in any doubt is unscored, never a low or a middling grade.

use whyso_core::{Completion, Outcome, TokenLogProb};

use super::sentence;

const NO_GRADE: &str = "the judge's reply is not a grade from 0 to 3";
/// Where "yes" and "no" together are less likely than this, the model is not answering the question.
const LEAST_CHANCE: f64 = 0.05;

/// "2", "Grade: 2/3." or `{"grade": 2}` as ⅔; but not "2.5", "2 or 3", "2/10" or "2 genres match".
pub(super) fn grade(completion: &Completion) -> Outcome<f64> {
    let text = sentence::unwrap(&completion.text);
    let line = text.value().and_then(|text| text.lines().next()).unwrap_or_default().to_lowercase();
    let line = line.replace(['*', '"', '`'], "");
    let unlabelled = ["grade", "score", "rating", "answer"].iter().find_map(|label| line.strip_prefix(label));
    let mut rest = unlabelled.unwrap_or(&line).trim_start_matches([':', ' ']).chars();
    let grade = rest.next().and_then(|digit| digit.to_digit(4));
    let rest = rest.as_str().trim_start_matches(".0").trim_start_matches("/3").trim_start_matches(" out of 3").trim();
    let stands_alone = rest
        .strip_prefix(['.', ',', ':', '(', '-', '–', '—'])
        .map_or(rest.is_empty(), |remark| !remark.trim_start().starts_with(|c: char| c.is_ascii_digit()));
    Outcome::from_option(grade.filter(|_| stands_alone).map(|grade| f64::from(grade) / 3.0), NO_GRADE)
}

/// log P(yes) − log P(no) at the first token, over all their spellings.
pub(super) fn margin(completion: &Completion) -> Outcome<f64> {
    let Some(candidates) = &completion.log_probs else {
        return Outcome::unscored("the server gave no log-probabilities; judge by grade instead");
    };
    let chance = |word: &str| -> f64 {
        let spells = |candidate: &&TokenLogProb| {
            candidate.token.trim_matches(|c: char| !c.is_ascii_alphanumeric()).eq_ignore_ascii_case(word)
        };
        candidates.iter().filter(spells).map(|candidate| candidate.log_prob.exp()).sum()
    };
    let (yes, no) = (chance("yes"), chance("no"));
    if yes + no < LEAST_CHANCE {
        return Outcome::unscored("the judge's reply is neither yes nor no");
    }
    // A word that is not listed is no likelier than the last that is, nor than what is left over.
    let chances = candidates.iter().map(|candidate| candidate.log_prob.exp());
    let unlisted = chances.clone().fold(1.0 - chances.sum::<f64>(), f64::min).max(1e-12);
    Outcome::Scored((yes.max(unlisted) / no.max(unlisted)).ln())
}
