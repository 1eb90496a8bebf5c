//! Finding the explanation in what a model wrote: JSON, JSON in a fence, or plain text.

use serde_json::Value;
use whyso_core::Outcome;

use crate::words::one_line;

/// A sentence of more than the 8 words asked for is graded down, not thrown away, which would
/// flatter the narrator. Only past this is it no longer a sentence of that kind at all.
const MOST_WORDS: usize = 30;
const LEAD_IN: &str = "because you ";
const NO_SENTENCE: &str = "the reply is not one short sentence";

/// The reply without its fence and, if it is JSON, the one value that it wraps.
fn unwrap(reply: &str) -> Outcome<String> {
    let inner = match reply.split("```").nth(1) {
        Some(fenced) => fenced.trim_start_matches("json").trim_start_matches("JSON").trim_start_matches("text\n"),
        None => reply,
    };
    let inner = inner.trim();
    // A model may put a few words before its JSON, or after.
    let json = inner.find('{').or(inner.starts_with('[').then_some(0)).map(|start| &inner[start..]);
    let Some(json) = json else { return Outcome::Scored(inner.into()) };
    match serde_json::Deserializer::from_str(json).into_iter::<Value>().next() {
        Some(Ok(value)) => Outcome::from_option(sole_value(&value), "the reply's JSON holds no one answer"),
        _ => Outcome::unscored("the reply is broken JSON"),
    }
}

fn sole_value(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().into()),
        Value::Array(values) if values.len() == 1 => sole_value(&values[0]),
        Value::Object(fields) => {
            let usual = ["explanation", "sentence", "text", "answer"];
            let only = fields.values().next().filter(|_| fields.len() == 1);
            sole_value(usual.iter().find_map(|name| fields.get(*name)).or(only)?)
        }
        _ => None,
    }
}

/// The whole sentence "Because you `verb` …", whether or not the model repeated its beginning.
pub(super) fn completion(reply: &str, verb: &str) -> Outcome<String> {
    unwrap(reply).and_then(|text| {
        let lines: Vec<&str> = text.lines().map(bare).filter(|line| !line.is_empty()).collect();
        let mut whole = lines.iter().filter_map(|line| Some(&line[line.to_ascii_lowercase().find(LEAD_IN)?..]));
        let line = match (whole.next(), &lines[..]) {
            (Some(line), _) | (None, &[line]) => one_line(line),
            _ => return Outcome::unscored(NO_SENTENCE),
        };
        // With a space after it, a line that stops at the verb is read like any other.
        let line = line + " ";
        let (verb, rest) = match (after_verb(&line, verb), strip(&line, LEAD_IN)) {
            (Some(rest), _) => (verb, rest),
            (None, Some(with_own_verb)) => with_own_verb.split_once(' ').unwrap_or_default(),
            (None, None) => (verb, line.as_str()),
        };
        let (rest, words) = (bare(rest), rest.split_whitespace().count());
        let speaks_of_itself =
            ["i ", "i'm ", "i’m ", "sorry", "as an ai"].iter().any(|start| strip(rest, start).is_some());
        if !rest.contains(char::is_alphanumeric) || words > MOST_WORDS || speaks_of_itself || rest.ends_with([':', '?'])
        {
            return Outcome::unscored(NO_SENTENCE);
        }
        Outcome::Scored(format!("Because you {verb} {rest}"))
    })
}

/// Free text, as the narrator of RobustExplain (2026) writes.
pub(super) fn passage(reply: &str) -> Outcome<String> {
    unwrap(reply).and_then(|text| {
        Outcome::from_option(text.contains(char::is_alphanumeric).then_some(text), "the reply holds no words")
    })
}

/// What a narrative says after "Because you `verb`", or all of it if it begins otherwise.
pub fn description(text: &str, verb: &str) -> String {
    let line = one_line(text) + " ";
    let rest = strip(&line, LEAD_IN).map(|rest| after_verb(rest, verb).or(rest.split_once(' ').map(|(_, rest)| rest)));
    rest.flatten().unwrap_or(&line).trim().trim_end_matches('.').into()
}

fn after_verb<'a>(line: &'a str, verb: &str) -> Option<&'a str> {
    [LEAD_IN, "you ", ""].iter().find_map(|start| strip(line, &format!("{start}{verb} ")))
}

fn strip<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.split_at_checked(start.len()).filter(|(head, _)| head.eq_ignore_ascii_case(start)).map(|(_, rest)| rest)
}

/// Without the quotation marks, emphasis and full stops around it.
fn bare(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || "\"“”*`.…".contains(c))
}
