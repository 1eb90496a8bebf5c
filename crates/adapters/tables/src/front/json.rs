//! JSON Lines, or one JSON array, of objects. Numbers keep their spelling, so no id loses a digit.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    fmt,
    sync::LazyLock,
};

use regex::{Captures, Regex};
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::value::RawValue;
use whyso_core::{Result, limits};

use super::{
    lines::{Line, Lines},
    record::{Record, Records, trimmed},
};
use crate::{Kind, Report, report::Origin};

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

/// The most brackets that are open at once, outside strings.
fn depth(text: &str) -> usize {
    let (mut open, mut most, mut in_string, mut bytes) = (0usize, 0, false, text.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => (open, most) = (open + 1, most.max(open + 1)),
            b']' | b'}' if !in_string => open = open.saturating_sub(1),
            _ => {}
        }
    }
    most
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
        let line = line?;
        limits::NESTING.check(depth(&line.text), format_args!("{}, on line {}, nests", origin.name, line.number))?;
        for (key, _) in Object::parse(&line.text).map_or(Vec::new(), |Object(entries)| entries) {
            places.entry(key).or_insert_with_key(|key| {
                names.push(trimmed(key).to_owned());
                names.len() - 1
            });
        }
        limits::COLUMNS.check(names.len(), format_args!("{} has", origin.name))?;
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

/// Whether the file is one object that holds each row under its id, as IARD is.
fn is_keyed(lines: &mut Lines) -> Result<bool> {
    for ahead in 0..100 {
        let Some(line) = lines.peek(ahead)? else { break };
        let text = trimmed(&line.text);
        if !text.is_empty() {
            let holds_objects =
                |Object(entries)| entries.iter().all(|(_, cell): &(String, String)| cell.starts_with('{'));
            return Ok(text == "{" || Object::parse(text).is_some_and(holds_objects));
        }
    }
    Ok(false)
}

/// The text of each object, with the line on which it starts.
fn texts(mut lines: Lines, origin: &Origin, report: &mut Report) -> Result<Texts> {
    let keyed = origin.kind == Kind::Dialogues && is_keyed(&mut lines)?;
    if !keyed && !opening(&mut lines)?.starts_with('[') {
        report.format = "JSON Lines".into();
        let all = std::iter::from_fn(move || lines.pop().transpose());
        return Ok(Box::new(all.filter(|line| !line.as_ref().is_ok_and(|line| trimmed(&line.text).is_empty()))));
    }
    report.format = if keyed { "A JSON object of objects" } else { "A JSON array" }.into();
    let mut whole = String::new();
    while let Some(line) = lines.pop()? {
        whole.extend([line.text.as_str(), "\n"]);
        limits::WHOLE.check(whole.len(), format_args!("{} is one JSON array of", origin.name))?;
    }
    let whole = without_nan(&whole);
    let elements: serde_json::Result<Vec<(Option<String>, &RawValue)>> = match keyed {
        true => serde_json::from_str::<BTreeMap<String, &RawValue>>(&whole)
            .map(|all| all.into_iter().map(|(id, element)| (Some(id), element)).collect()),
        false => serde_json::from_str::<Vec<&RawValue>>(&whole)
            .map(|all| all.into_iter().map(|element| (None, element)).collect()),
    };
    let mut elements = elements.map_err(|cause| origin.damaged(cause))?;
    elements.sort_by_key(|(_, element)| element.get().as_ptr().addr());
    let (mut number, mut counted) = (1, 0);
    let located = |(id, element): (Option<String>, &RawValue)| {
        let start = element.get().as_ptr().addr() - whole.as_ptr().addr();
        number += whole[counted..start].matches('\n').count();
        counted = start;
        let with_id = |(id, rest): (String, &str)| format!("{{\"id\":{},{rest}", serde_json::Value::from(id));
        Ok(Line { number, text: id.zip(element.get().strip_prefix('{')).map_or_else(|| element.get().into(), with_id) })
    };
    Ok(Box::new(elements.into_iter().map(located).collect::<Vec<_>>().into_iter()))
}
