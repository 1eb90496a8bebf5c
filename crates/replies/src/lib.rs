//! Which grade or option a language model's reply gives. Internal to Whyso.
//!
//! Models put reasons around their answer, and the reasons hold numbers, letters and the names of
//! other options. So an option counts only where the reply states it as its answer: after a label
//! such as "Grade:", or by itself at the start or the end. Answers that disagree give none.
//!
//! Each function takes `option`, which says what option a bare phrase is, if any.

mod plain;

use plain::plain;

/// Words that announce an answer. Those of the first kind may also head the mark for one reason.
const MARKS: [&str; 3] = ["grade", "score", "rating"];
const ANSWERS: [&str; 8] = ["answer", "verdict", "choice", "conclusion", "label", "class", "strategy", "option"];
const FINAL: [&str; 2] = ["final", "overall"];
/// Words that can lead up to an answer without changing it, as in "so I would give it a 3".
const FILLERS: &str = "a an are be best choose correct give hence i i'd i'll is it it's my of say so that the therefore \
                       they they're think this thus will would";
/// A remark that begins so is the rest of the answer, as in "2 (out of 10)".
const SCALES: [&str; 2] = ["out of", "of "];

/// The option that the reply gives, before its reasons or after them.
pub fn choice<T: PartialEq>(reply: &str, option: impl Fn(&str) -> Option<T>) -> Option<T> {
    Reader { option, may_open: true }.read(reply)
}

/// As [`choice`], for options such as "A" and "B" that are also what the reasons are about. A reply
/// that merely begins with one has not chosen it.
pub fn conclusion<T: PartialEq>(reply: &str, option: impl Fn(&str) -> Option<T>) -> Option<T> {
    Reader { option, may_open: false }.read(reply)
}

/// Whether the chances of the reply's first token are those of its answer. They are not if that token
/// is a list's number or an article, or if the answer comes later.
pub fn opens_with_choice<T: PartialEq>(reply: &str, option: impl Fn(&str) -> Option<T>) -> bool {
    let first = reply.split(|letter: char| !letter.is_alphanumeric()).find(|word| !word.is_empty());
    first.and_then(&option) == choice(reply, &option)
}

struct Reader<F> {
    option: F,
    may_open: bool,
}

/// One place where the reply answers. `None` is an answer that is none of the options.
struct Statement<T> {
    answer: Option<T>,
    /// It overrules those before it.
    is_final: bool,
}

impl<T: PartialEq, F: Fn(&str) -> Option<T>> Reader<F> {
    fn read(&self, reply: &str) -> Option<T> {
        let text = plain(reply);
        let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let last = lines.len().checked_sub(1)?;
        let mut labelled: Vec<_> = (0..=last).flat_map(|at| self.labelled(&lines[at..])).collect();
        // A label before the last may head prose, as in "Overall: a close fit".
        let ending = labelled.pop();
        labelled.retain(|statement| statement.answer.is_some());
        labelled.extend(ending);
        let decisive = labelled.iter().rposition(|statement| statement.is_final);
        let mut answers: Vec<_> = labelled.drain(decisive.unwrap_or(0)..).map(|statement| statement.answer).collect();
        answers.extend(self.closing(lines[last]).map(Some));
        if decisive.is_none() && self.labelled(&lines[last..]).is_empty() {
            answers.extend(self.opening(&lines).map(Some));
            answers.first()?;
            // These are too weak to be the answer, but not to contradict it.
            let head = split_remark(lines[0]).filter(|_| self.may_open && !opens_list(lines[0])).map(|(head, _)| head);
            let alone = lines.iter().copied().filter(|line| !is_list_marker(line));
            answers.extend(alone.chain(head).filter_map(|text| self.whole(text)).map(Some));
        }
        let answer = answers.pop()?;
        if answers.iter().all(|other| *other == answer) { answer } else { None }
    }

    fn whole(&self, text: &str) -> Option<T> {
        let wraps = |mark: char| mark.is_whitespace() || ".!()[]".contains(mark);
        let bare = text.trim_end_matches(wraps).trim_start_matches(|mark| mark != '.' && wraps(mark));
        Some(bare).filter(|bare| !bare.is_empty() && !bare.ends_with([':', '?'])).and_then(&self.option)
    }

    /// "Grade: 2", with the answer on the same line or the next.
    fn labelled(&self, lines: &[&str]) -> Vec<Statement<T>> {
        let statement = |(at, _): (usize, &str)| {
            let label = clauses(&lines[0][..at]).pop()?.to_lowercase();
            let words: Vec<&str> = label.split([' ', '_']).filter(|word| !word.is_empty()).collect();
            let has = |known: &[&str]| words.iter().any(|word| known.contains(word));
            let is_label = words.iter().all(|word| is_filler(word)) && (has(&MARKS) || has(&ANSWERS) || has(&FINAL));
            let answer = || match lines[0][at + 1..].trim() {
                "" => self.leading(lines.get(1).filter(|line| lines.len() == 2 || !opens_list(line))?),
                rest => self.leading(rest),
            };
            is_label.then(|| Statement { answer: answer(), is_final: has(&ANSWERS) || has(&FINAL) })
        };
        lines[0].match_indices([':', '=']).filter_map(statement).collect()
    }

    /// The option that the reply begins with, unless that is the first number or letter of a list.
    fn opening(&self, lines: &[&str]) -> Option<T> {
        let (first, rest) = lines.split_first().filter(|_| self.may_open)?;
        let answer = match self.whole(first) {
            Some(answer) if !is_list_marker(first) => answer,
            _ if opens_list(first) => return None,
            _ => self.leading(first).filter(|answer| {
                rest.iter().all(|line| {
                    split_remark(line).and_then(|(head, _)| self.whole(head)).is_none_or(|other| other == *answer)
                })
            })?,
        };
        rest.last()
            .is_none_or(|last| !self.ends_with_other(clauses(last).pop().unwrap_or(last), &answer))
            .then_some(answer)
    }

    /// The option that the last sentence is, or leads up to: "3", or "…, so my grade is 3."
    fn closing(&self, line: &str) -> Option<T> {
        let sentence = line.rsplit(". ").next()?;
        self.whole(line)
            .or_else(|| self.whole(sentence))
            .or_else(|| self.announced(sentence.rsplit([',', ';']).next()?))
    }

    /// An option after words that only lead up to it.
    fn announced(&self, mut clause: &str) -> Option<T> {
        loop {
            let (word, rest) = clause.trim_start().split_once(' ')?;
            clause = Some(rest).filter(|_| is_filler(&word.to_lowercase()))?;
            if let Some(answer) = self.whole(clause) {
                return Some(answer);
            }
        }
    }

    /// An option by itself, or followed by a remark that names no other: "2 (mostly)".
    fn leading(&self, text: &str) -> Option<T> {
        self.whole(text).or_else(|| {
            let (head, remark) = split_remark(text)?;
            let answer = self.whole(head).or_else(|| self.announced(head))?;
            let goes_on = remark.starts_with(|letter: char| letter.is_ascii_digit())
                || SCALES.iter().any(|start| remark.starts_with(start));
            (!goes_on && !clauses(remark).iter().any(|clause| self.ends_with_other(clause, &answer))).then_some(answer)
        })
    }

    fn ends_with_other(&self, clause: &str, answer: &T) -> bool {
        let starts = clause.rmatch_indices(' ').map(|(at, _)| at).take(8).chain([0]);
        starts.filter_map(|at| self.whole(&clause[at..])).last().is_some_and(|other| other != *answer)
    }
}

fn is_filler(word: &str) -> bool {
    FILLERS.split_whitespace().chain(MARKS).chain(ANSWERS).chain(FINAL).any(|filler| filler == word)
}

/// "1." or "A)", as the first entry of a list is marked.
fn opens_list(line: &str) -> bool {
    let rest = line.trim_start_matches(['(', '[']).strip_prefix(['1', 'A', 'a']);
    rest.is_some_and(|rest| rest.trim_start().starts_with(['.', ')', ']', ':', '-', '–', '—']))
}

fn is_list_marker(line: &str) -> bool {
    opens_list(line) && line.chars().filter(|letter| letter.is_alphanumeric()).count() == 1
}

/// What comes before the first mark of punctuation, and what after. A mark within a word or a number is none.
fn split_remark(text: &str) -> Option<(&str, &str)> {
    let (at, mark) = text.char_indices().find(|&(at, mark)| match mark {
        '.' | ',' | ':' | ';' | '!' | ')' | '-' => text[at + 1..].chars().next().is_none_or(char::is_whitespace),
        '(' => at > 0,
        _ => matches!(mark, '–' | '—'),
    })?;
    Some((text[..at].trim(), text[at + mark.len_utf8()..].trim()))
}

fn clauses(mut text: &str) -> Vec<&str> {
    let mut all = Vec::new();
    while let Some((clause, rest)) = split_remark(text) {
        all.push(clause);
        text = rest;
    }
    all.push(text.trim());
    all.retain(|clause| !clause.is_empty());
    all
}
