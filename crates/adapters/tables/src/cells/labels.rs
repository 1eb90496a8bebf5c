//! Cells that hold one label or several: "Comedy|Drama", "['Comedy', 'Drama']", "Comedy, Drama".

use std::{
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use icu_normalizer::ComposingNormalizerBorrowed;
use regex::Regex;
use serde_json::Value;

use crate::ReadOptions;

/// A Python string, and the key before it if it is a value in a dict.
static PYTHON_STRING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:'([a-z_0-9]+)': *)?(?:'([^']*)'|"([^"]*)"|[0-9]+)"#).expect("the pattern is fixed")
});

/// With one space between words, and accents in one piece with their letters, so that search finds it.
pub(crate) fn tidy(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) && !text.contains("  ") {
        return text.trim().into();
    }
    let words: Vec<&str> = text.split_whitespace().collect();
    ComposingNormalizerBorrowed::new_nfc().normalize(&words.join(" ")).into_owned()
}

/// The labels in each cell of a column. Those that differ only in case take their first spelling.
/// `is_list` says that a comma parts labels, which in "Le Guin, Ursula" it does not.
pub(crate) fn label_column(name: &str, cells: &[&str], is_list: bool, options: &ReadOptions) -> Vec<Vec<String>> {
    let plain = || cells.iter().filter(|cell| !cell.starts_with('['));
    let distinct = |mark: char| plain().flat_map(|cell| cell.split(mark)).map(str::trim).collect::<HashSet<_>>().len();
    let parts = |&mark: &char| {
        plain().any(|cell| cell.contains(mark)) && (mark != ',' || is_list || distinct(mark) < distinct('\0'))
    };
    let mark = ['|', ';', ','].into_iter().find(parts).or(name.ends_with(":token_seq").then_some(' '));
    let mut spellings = HashMap::new();
    let labels_of = |&cell: &&str| {
        let parts =
            listed(cell).unwrap_or_else(|| cell.split(|letter| Some(letter) == mark).map(String::from).collect());
        let mut labels = Vec::new();
        for label in parts.iter().map(|part| tidy(part)) {
            let lower = label.to_lowercase();
            if !options.is_missing(&label) && !matches!(lower.as_str(), "(no genres listed)" | "unknown") {
                let label: &String = spellings.entry(lower).or_insert(label);
                if !labels.contains(label) {
                    labels.push(label.clone());
                }
            }
        }
        labels
    };
    cells.iter().map(labels_of).collect()
}

/// A list as JSON or Python writes it. Of an object in it, only the name counts.
fn listed(cell: &str) -> Option<Vec<String>> {
    fn names(value: &Value) -> Vec<String> {
        match value {
            Value::String(text) => vec![text.clone()],
            Value::Array(values) => values.iter().flat_map(names).collect(),
            Value::Object(fields) => fields.get("name").map(names).unwrap_or_default(),
            Value::Null => Vec::new(),
            other => vec![other.to_string()],
        }
    }
    let inside = cell.strip_prefix('[')?.strip_suffix(']')?;
    if let Ok(list) = serde_json::from_str(cell) {
        return Some(names(&list));
    }
    if !inside.starts_with(['\'', '"', '{', '[']) {
        return Some(inside.split(',').map(String::from).collect());
    }
    let named = PYTHON_STRING.captures_iter(inside).filter(|found| match found.get(1) {
        Some(key) => key.as_str() == "name",
        None => !inside.starts_with('{'),
    });
    Some(named.filter_map(|found| Some(found.get(2).or(found.get(3))?.as_str().into())).collect())
}
