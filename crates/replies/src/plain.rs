//! A reply without its markup, and with its JSON as labelled lines.

use serde_json::Value;

use crate::{ANSWERS, MARKS};

pub(crate) fn plain(reply: &str) -> String {
    let text = without_json(reply).unwrap_or_else(|| reply.into());
    let line = |line: &str| {
        let line = if line.trim().starts_with("```") && line.matches("```").count() == 1 { "" } else { line };
        let line = line.replace(['*', '`', '"', '“', '”', '$'], "").replace('’', "'");
        let line = line.trim().trim_start_matches(['#', '>', '•']).trim_matches(['_', ' ', '\'']);
        line.strip_prefix("- ").unwrap_or(line).to_owned() + "\n"
    };
    text.lines().map(line).collect()
}

/// Of an object, only the fields that announce an answer are kept, or else its only one.
fn without_json(reply: &str) -> Option<String> {
    let (before, json) = reply.split_at(reply.find('{')?);
    let mut values = serde_json::Deserializer::from_str(json).into_iter::<Value>();
    let Value::Object(fields) = values.next()?.ok()? else { return None };
    let is_answer = |name: &str| MARKS.iter().chain(&ANSWERS).any(|label| name.to_lowercase().ends_with(label));
    let line = |(name, value): (&String, &Value)| {
        let value = value.as_str().map_or_else(|| value.to_string(), |text| text.replace('\n', " "));
        if is_answer(name) { Some(format!("{name}: {value}\n")) } else { (fields.len() == 1).then_some(value) }
    };
    let lines: String = fields.iter().filter_map(line).collect();
    Some(format!("{before}\n{lines}\n{}", &json[values.byte_offset()..]))
}
