//! An item as a label file describes it: `{year=1994, genres="Comedy, Romance"}`, or a JSON object.

use serde_json::Value;

/// Lower-case names, each with a value that is not empty.
pub type Fields = Vec<(String, String)>;

/// `None` if the text is in neither form.
pub fn parse_item(text: &str) -> Option<Fields> {
    let mut fields = match serde_json::from_str::<serde_json::Map<String, Value>>(text) {
        Ok(object) => object.into_iter().map(|(name, value)| Some((name, plain(&value)?))).collect(),
        Err(_) => assignments(text.trim().strip_prefix('{')?.strip_suffix('}')?),
    }?;
    fields.retain(|(_, value)| !value.trim().is_empty());
    Some(fields.into_iter().map(|(name, value)| (name.trim().to_lowercase(), value.trim().into())).collect())
}

fn plain(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(String::new()),
        Value::String(text) => Some(text.clone()),
        Value::Array(values) => Some(values.iter().map(plain).collect::<Option<Vec<_>>>()?.join(", ")),
        Value::Object(_) => None,
        other => Some(other.to_string()),
    }
}

fn assignments(mut rest: &str) -> Option<Fields> {
    let mut fields = Fields::new();
    while !rest.trim().is_empty() {
        let (name, after) = rest.split_once('=').filter(|(name, _)| !name.contains([',', '"']))?;
        let (value, after) = match after.trim_start().strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => after.split_once(',').unwrap_or((after, "")),
        };
        fields.push((name.into(), value.into()));
        rest = after.trim_start().trim_start_matches(',');
    }
    Some(fields)
}
