//! Files that are text and no table: plans, prompts, worlds and id maps.

use std::{
    fs::{self, File},
    path::Path,
};

use whyso_core::{
    Error, Result,
    limits::{self, Limit},
};

use super::lines::Lines;
use crate::{Kind, ReadOptions, report::Origin};

/// A small file's text, in whichever encoding an editor saved it, with `\n` after each line.
pub fn read_text(path: &Path) -> Result<String> {
    read_within(path, limits::TEXT)
}

pub(crate) fn read_within(path: &Path, limit: Limit) -> Result<String> {
    let origin = Origin::new(path, Kind::Table);
    let unreadable = |cause| Error::reading(path, &cause);
    let about = fs::metadata(path).map_err(unreadable)?;
    if !about.is_file() {
        return Err(origin.fault("is a folder, a pipe or a device, not a file", "Name a file."));
    }
    limit.check(about.len(), format_args!("{} holds", origin.name))?;
    let file = File::open(path).map_err(unreadable)?;
    let whole = || -> Result<String> {
        let (mut lines, mut text) = (Lines::new(Box::new(file), &ReadOptions::default(), &origin)?, String::new());
        while let Some(line) = lines.pop()? {
            text.extend([line.text.as_str(), "\n"]);
        }
        Ok(text)
    };
    let is_document = |text: &String| text.starts_with("{\\rtf") || text.starts_with("PK\u{3}\u{4}");
    whole().ok().filter(|text| !is_document(text)).ok_or_else(|| {
        let cause = "is not plain text, or is UTF-16 without a byte-order mark";
        origin.fault(cause, "Save it as plain text in UTF-8.")
    })
}
