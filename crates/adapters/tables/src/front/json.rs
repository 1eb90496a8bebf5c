//! JSON Lines, or one JSON array, of objects. Numbers keep their spelling, so no id loses a digit.

use std::{borrow::Cow, collections::HashMap, fmt, sync::LazyLock};

use regex::{Captures, Regex};
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::value::RawValue;
use whyso_core::Result;

use super::{
    Record, Records,
    lines::{Line, Lines},
    trimmed,
};
use crate::{Report, report::Origin};

const MOST_KEYS: usize = 10_000;

type Texts = Box<dyn Iterator<Item = Result<Line>>>;

/// An object's keys and values, in order. A list or an object inside it stays JSON text.
struct Object(Vec<(String, String)>);

impl Object {
    fn parse(text: &str) -> Option<Self> {
        let mended = || serde_json::from_str(&without_nan(text.trim_end().trim_end_matches(',')));
        serde_json::from_str(text).or_else(|_| mended()).ok()
    }
}

/// Python writes a missing number as NaN, which JSON does not have.
fn without_nan(text: &str) -> Cow<'_, str> {
    static STRING_OR_NAN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#""(?:[^"\\]|\\.)*"|NaN"#).expect("the pattern is fixed"));
    if !text.contains("NaN") {
        return text.into();
    }
    STRING_OR_NAN
        .replace_all(text, |found: &Captures<'_>| if &found[0] == "NaN" { "null" } else { &found[0] }.to_owned())
}

impl<'de> Deserialize<'de> for Object {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Object {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            let cell = match value.get() {
                "null" => String::new(),
                text if text.starts_with('"') => serde_json::from_str(text).map_err(serde::de::Error::custom)?,
                text => text.into(),
            };
            self.0.push((key, cell));
        }
        Ok(self)
    }
}

/// The first two characters that are not blank.
fn opening(lines: &mut Lines) -> Result<String> {
    let mut start = String::new();
    for ahead in 0..100 {
        let Some(line) = lines.peek(ahead)?.filter(|_| start.len() < 2) else { break };
        start.extend(line.text.chars().filter(|letter| !letter.is_whitespace()).take(2));
    }
    Ok(start)
}

/// Also under a comment or a code fence, where the commas would otherwise pass for separators.
pub(super) fn is_json(lines: &mut Lines) -> Result<bool> {
    let start = opening(lines)?;
    let mut found = ["{\"", "[{", "[]"].iter().any(|mark| start.starts_with(mark));
    for ahead in 1..5 {
        let is_object = |line: &Line| line.text.starts_with("{\"") && Object::parse(&line.text).is_some();
        found |= lines.peek(ahead)?.is_some_and(is_object);
    }
    Ok(found)
}

/// A key may first appear on the last line, so the file is read twice: for its keys, then its rows.
pub(super) fn open(first: Lines, again: Lines, origin: &Origin, report: &mut Report) -> Result<(Vec<String>, Records)> {
    let (mut names, mut places) = (Vec::new(), HashMap::new());
    for line in texts(first, origin, report)? {
        for (key, _) in Object::parse(&line?.text).map_or(Vec::new(), |Object(entries)| entries) {
            places.entry(key).or_insert_with_key(|key| {
                names.push(trimmed(key).to_owned());
                names.len() - 1
            });
        }
        if names.len() > MOST_KEYS {
            return Err(
                origin.fault("has more than 10,000 keys", "Save one object for each row, with columns as keys.")
            );
        }
    }
    if names.is_empty() {
        return Err(origin
            .fault("is JSON, but has no rows", "Save it with one object on each line, or as an array of objects."));
    }
    let width = names.len();
    let record = move |Line { number, text }| match Object::parse(&text) {
        Some(Object(entries)) => {
            let mut cells = vec![String::new(); width];
            for (key, cell) in entries {
                if let Some(&place) = places.get(&key) {
                    cells[place] = cell;
                }
            }
            Record { line: number, cells, fault: None }
        }
        None => Record { line: number, cells: vec![text], fault: Some("it is not a JSON object".into()) },
    };
    Ok((names, Box::new(texts(again, origin, report)?.map(move |line| line.map(&record)))))
}

/// The text of each object, with the line on which it starts.
fn texts(mut lines: Lines, origin: &Origin, report: &mut Report) -> Result<Texts> {
    if !opening(&mut lines)?.starts_with('[') {
        report.format = "JSON Lines".into();
        let all = std::iter::from_fn(move || lines.pop().transpose());
        return Ok(Box::new(all.filter(|line| !line.as_ref().is_ok_and(|line| trimmed(&line.text).is_empty()))));
    }
    report.format = "A JSON array".into();
    let mut whole = String::new();
    while let Some(line) = lines.pop()? {
        whole.extend([line.text.as_str(), "\n"]);
    }
    let whole = without_nan(&whole);
    let elements: Vec<&RawValue> = serde_json::from_str(&whole).map_err(|cause| origin.damaged(cause))?;
    let (mut number, mut counted) = (1, 0);
    let located = |element: &RawValue| {
        let start = element.get().as_ptr().addr() - whole.as_ptr().addr();
        number += whole[counted..start].matches('\n').count();
        counted = start;
        Ok(Line { number, text: element.get().into() })
    };
    Ok(Box::new(elements.into_iter().map(located).collect::<Vec<_>>().into_iter()))
}
