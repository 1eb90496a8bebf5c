//! Finds known wordings in a letter or in prose, by rules.

use std::{collections::HashMap, ops::Range};

use whyso_core::Outcome;
use whyso_narrators::{Token, tokens};

use super::{Factor, Mark, Reading};

/// Words that may stand around a wording, and add no reason to it.
const FILLERS: &str = "a also an and are as at because by code due factor factors finally first following for have in is key lastly \
    main of or our principal reason reasons s second the there third to was were you your";
/// Phrases after which a list of reasons begins.
const OPENERS: [&str; 6] = ["because", "due to", "reasons", "reason", "factors", "owing to"];
/// Phrases by which a sentence says that something was no reason.
const DENIALS: &str = "not because|not due|not a reason|not a factor|not the reason|not among|no part|no role|no bearing|no effect|no impact|\
    no influence|not affect|not consider|not considered|not influence|not matter|not play|not count|not used|not relevant|not based|didnt affect|didnt matter|didnt play|\
    doesnt matter|doesnt affect|wasnt a|isnt a|regardless|irrespective|whatever|equally|disregarded|ignored|irrelevant|despite|although|even though|rather than|instead of|nothing to do|neither";
const NEGATIONS: &str =
    "no not never nor none isnt wasnt arent werent doesnt didnt dont cant cannot wont without unlike except";
const DENIED: &str = "the letter may say that something was no reason";
/// What leads up to a list of reasons has a word that begins so. "Your strengths:" leads up to something else.
const LEAD_INS: &str =
    "reason because due owing factor why ground cause declin refus reject deni advers against problem issue";
/// In prose, a clause that gives a reason or passes a judgement has one of these.
const CUES: &str = "because due since as given based owing reason reasons factor factors weighs weighed decisive therefore so why considering \
    too low high lower higher insufficient sufficient enough below above exceeds meets strong weak poor good";
/// The notice of a person's rights lists what may not be a reason.
const RIGHTS: [&str; 4] = ["prohibits", "discriminating", "discriminate", "discrimination"];

pub struct Wordings {
    /// By their words. `None` is a wording that several factors share.
    phrases: HashMap<Vec<String>, Option<usize>>,
    longest: usize,
}

/// The words between two marks of punctuation, or a list's "and".
struct Clause {
    words: Range<usize>,
    found: Vec<(Range<usize>, Option<usize>)>,
    /// How many sentences came before.
    sentence: usize,
    follows_colon: bool,
    is_bullet: bool,
}

fn holds(words: &[Token], phrases: impl IntoIterator<Item = &'static str>) -> bool {
    let text = format!(" {} ", Vec::from_iter(words.iter().map(|token| token.word.as_str())).join(" "));
    phrases.into_iter().any(|phrase| text.contains(&format!(" {phrase} ")))
}

impl Wordings {
    pub fn new<'a>(phrases: impl IntoIterator<Item = (&'a str, usize)>) -> Self {
        let mut known = HashMap::new();
        for (phrase, factor) in phrases {
            let words: Vec<String> = tokens(phrase).into_iter().map(|token| token.word).collect();
            known
                .entry(words)
                .and_modify(|own: &mut Option<usize>| *own = own.filter(|&own| own == factor))
                .or_insert(Some(factor));
        }
        Self { longest: known.keys().map(Vec::len).max().unwrap_or_default(), phrases: known }
    }

    /// No clause ends inside a wording.
    fn clauses(&self, text: &str, words: &[Token]) -> Vec<Clause> {
        let plain: Vec<String> = words.iter().map(|token| token.word.clone()).collect();
        let (mut clauses, mut at, mut sentence) = (Vec::<Clause>::new(), 0, 0);
        let mut is_in_list = false;
        while at < words.len() {
            let gap = &text[at.checked_sub(1).map_or(0, |last| words[last].span.end)..words[at].span.start];
            let is_numbered = |at: usize| {
                plain[at].len() < 3
                    && plain[at].parse::<u8>().is_ok()
                    && text[words[at].span.end..].starts_with(['.', ')'])
            };
            let follows_number = at > 0 && is_numbered(at - 1);
            let is_bullet = follows_number
                || gap.contains('•')
                || ((at == 0 || gap.contains('\n'))
                    && gap.rsplit('\n').next().is_some_and(|start| start.contains(['-', '*', '–'])));
            let ends_list = is_in_list && gap.contains('\n') && !is_bullet && !is_numbered(at);
            is_in_list = (is_in_list || is_bullet) && !ends_list;
            let ends_sentence = ends_list
                || !follows_number
                    && ([". ", ".\n", "!", "?", "。"].iter().any(|end| gap.contains(end))
                        || gap.matches('\n').count() > 1);
            sentence += usize::from(ends_sentence);
            if at == 0
                || ends_sentence
                || is_bullet
                || gap.contains([';', ':', '\n', '|', '/', '、'])
                || gap.contains(", ")
                || ["and", "but"].contains(&plain[at].as_str())
            {
                clauses.push(Clause {
                    words: at..at,
                    found: Vec::new(),
                    sentence,
                    follows_colon: gap.contains(':'),
                    is_bullet,
                });
            }
            let ends = (at + 1..=words.len().min(at + self.longest)).rev();
            let found = ends.into_iter().find_map(|end| Some((at..end, *self.phrases.get(&plain[at..end])?)));
            at = found.as_ref().map_or(at + 1, |(span, _)| span.end);
            let clause = clauses.last_mut().expect("the first word begins one");
            clause.words.end = at;
            clause.found.extend(found);
        }
        clauses
    }

    /// A letter lists its reasons. One entry that is not known could be the main one, so then none is read.
    pub fn in_letter(&self, text: &str, factors: &[Factor]) -> Outcome<Reading> {
        let words = tokens(text);
        let mut clauses = self.clauses(text, &words);
        let rest = |clause: &Clause| {
            Vec::from_iter(
                clause
                    .words
                    .clone()
                    .filter(|at| clause.found.iter().all(|(span, _)| !span.contains(at)))
                    .map(|at| words[at].clone()),
            )
        };
        let says_more = |clause: &Clause| {
            rest(clause).iter().any(|token| {
                token.word.parse::<f64>().is_err() && !FILLERS.split(' ').any(|filler| filler == token.word)
            })
        };
        for clause in &mut clauses {
            // "Age" is a reason, and "the age of your accounts" another.
            let ends_opener = |span: &Range<usize>| {
                span.end == clause.words.end
                    && holds(&words[span.start.saturating_sub(3).max(clause.words.start)..span.start], OPENERS)
            };
            let is_loose = |span: &Range<usize>| {
                span.len() < 2 && !words[span.start].word.contains(char::is_numeric) && !ends_opener(span)
            };
            if says_more(clause) {
                clause.found.retain(|(span, _)| !is_loose(span));
            }
        }
        let has_bullets = clauses.iter().any(|clause| clause.is_bullet && !clause.found.is_empty());
        let mut found = Vec::new();
        for sentence in clauses.chunk_by(|a, b| a.sentence == b.sentence) {
            let (around, names) = (
                Vec::from_iter(sentence.iter().flat_map(rest)),
                sentence.iter().any(|clause| !clause.found.is_empty()),
            );
            if holds(&around, RIGHTS) {
                continue;
            }
            if names && holds(&around, DENIALS.split('|')) {
                return Outcome::unscored(DENIED);
            }
            let first = sentence.iter().position(|clause| !clause.found.is_empty()).unwrap_or_default();
            let lead_in = Vec::from_iter(sentence[..first].iter().flat_map(rest));
            let announces = |token: &Token| LEAD_INS.split(' ').any(|stem| token.word.starts_with(stem));
            if sentence[..=first].iter().skip(1).any(|clause| clause.follows_colon) && !lead_in.iter().any(announces) {
                return Outcome::unscored("the letter does not say that what it lists are reasons");
            }
            // Before its list of reasons a sentence says that there is no loan. Within the list, a denial may be of a reason.
            let opening = sentence.iter().rposition(|clause| clause.follows_colon).map(|at| sentence[at].words.start);
            let opening = around.iter().rposition(|token| {
                ["because", "due", "owing"].contains(&token.word.as_str())
                    || opening.is_some_and(|at| token.span.start < words[at].span.start)
            });
            if names && holds(&around[opening.map_or(0, |at| at + 1)..], NEGATIONS.split(' ')) {
                return Outcome::unscored(DENIED);
            }
            let mut is_listing = false;
            for (at, clause) in sentence.iter().enumerate() {
                let own = rest(clause);
                let leads_in = sentence.get(at + 1).is_some_and(|next| next.follows_colon);
                let gives_reason = holds(&own, ["because", "due to", "owing to"]);
                is_listing |= names && (clause.follows_colon || !clause.found.is_empty() || gives_reason);
                let is_entry = is_listing
                    || (has_bullets && clause.is_bullet)
                    || gives_reason
                    || (!names && holds(&own, ["also", "another", "addition", "additionally"]) && holds(&own, OPENERS));
                if is_entry && !leads_in && clause.found.is_empty() && says_more(clause) {
                    return Outcome::unscored("the letter has a reason that the dictionary lacks");
                }
                found.extend(clause.found.iter().cloned());
            }
        }
        reading(found, &words, factors, "the letter has no wording of the dictionary")
    }

    /// A factor is named where it is mentioned, unless that clause says that it did not count.
    pub fn in_prose(&self, text: &str, factors: &[Factor]) -> Outcome<Reading> {
        let words = tokens(text);
        let clauses = self.clauses(text, &words);
        let is_denied = |clause: &Clause| {
            holds(
                &words[clause.words.clone()],
                DENIALS.split('|').filter(|denial| !["despite", "although", "even though"].contains(denial)),
            )
        };
        // "Sex and age are irrelevant" denies both.
        let spans = clauses.chunk_by(|a, b| a.sentence == b.sentence && words[b.words.start].word == "and");
        let spans: Vec<&[Clause]> = spans.filter(|joined| !joined.iter().any(is_denied)).collect();
        let found = |is_wanted: &dyn Fn(&[Clause]) -> bool| {
            Vec::from_iter(
                spans
                    .iter()
                    .filter(|joined| is_wanted(joined))
                    .flat_map(|joined| *joined)
                    .flat_map(|clause| clause.found.clone()),
            )
        };
        let cued =
            found(&|joined| joined.iter().any(|clause| holds(&words[clause.words.clone()], CUES.split_whitespace())));
        reading(found(&|_| true), &words, factors, "the text gives no factor as a reason by its name").map(|reading| {
            let mentioned = reading
                .named
                .iter()
                .filter(|&&at| cued.iter().all(|(_, factor)| *factor != Some(at)))
                .copied()
                .collect();
            Reading { mentioned, ..reading }
        })
    }
}

fn reading(
    found: Vec<(Range<usize>, Option<usize>)>,
    words: &[Token],
    factors: &[Factor],
    if_none: &str,
) -> Outcome<Reading> {
    let mut reading = Reading::default();
    for (span, factor) in found {
        let Some(factor) = factor else { return Outcome::unscored("a wording in it stands for several factors") };
        reading.named.push(factor);
        reading.marks.push(Mark {
            start: words[span.start].span.start,
            end: words[span.end - 1].span.end,
            factor: Some(factors[factor].key.clone()),
        });
    }
    Outcome::from_option((!reading.named.is_empty()).then_some(reading), if_none)
}
