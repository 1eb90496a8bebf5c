//! The id map: line n names the model's column n.

use std::{collections::HashMap, fs, path::Path};

use whyso_core::{Error, ErrorCode, Result};

pub fn read(path: &Path) -> Result<Vec<String>> {
    let bytes = fs::read(path).map_err(|cause| Error::reading(path, &cause))?;
    let bad = |what: String, cure: &str| {
        Error::new(ErrorCode::BadFile, format!("The id map {} {what}.", path.display()), cure)
    };
    let text = decode(&bytes).ok_or_else(|| bad("is not text".into(), "Save it as UTF-8, with one item id a line."))?;
    let ids: Vec<&str> = text.trim_start_matches('\u{feff}').trim_end().lines().map(str::trim).collect();
    if ids.is_empty() {
        return Err(bad("is empty".into(), "Write one item id a line, in the order of the model's columns."));
    }
    let mut lines = HashMap::with_capacity(ids.len());
    for (line, &id) in (1..).zip(&ids) {
        if id.is_empty() {
            return Err(bad(
                format!("has nothing on line {line}"),
                "Give every column an id, or remove the line. Name a padding column [PAD].",
            ));
        }
        if let Some(first) = lines.insert(id, line) {
            return Err(bad(
                format!("has {id:?} on both line {first} and line {line}"),
                "Write it again from the model's own list of items, each id once.",
            ));
        }
    }
    Ok(ids.into_iter().map(str::to_owned).collect())
}

/// The column that is named as padding, if one is.
pub(crate) fn padding(ids: &[String]) -> Option<usize> {
    ids.iter()
        .position(|id| ["[pad]", "<pad>", "[padding]", "<padding>"].iter().any(|name| id.eq_ignore_ascii_case(name)))
}

/// UTF-8, or the UTF-16 that Windows shells write.
fn decode(bytes: &[u8]) -> Option<String> {
    let wide = |unit: fn([u8; 2]) -> u16| {
        char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)).map(Result::ok).collect()
    };
    match bytes {
        [0xff, 0xfe, ..] => wide(u16::from_le_bytes),
        [0xfe, 0xff, ..] => wide(u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).ok().filter(|text| !text.contains('\0')),
    }
}
