//! For the form: which of a lender's files is which, and the keys that those files settle.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Error, Result, words::some_of};
use whyso_models::{SuggestedKeys, is_classifier, named_protected, suggest_keys};
use whyso_project::paths;
use whyso_tables::{ReadOptions, columns};

use super::{
    refusals::{DICTIONARY_COLUMNS, id_column},
    sheet::{Sheet, id_in, squeezed},
};
use crate::plan::MakerPlan;

/// A file with more columns than this is a table of people, whatever they are called.
const WIDEST_SHOWN: usize = 12;

#[derive(Default, Serialize, TS)]
pub(crate) struct SortedFiles {
    table: Option<PathBuf>,
    model: Option<PathBuf>,
    dictionary: Option<PathBuf>,
    shown: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Model,
    Dictionary,
    Shown,
    Table,
}

fn role(path: &Path) -> Result<Role> {
    if is_classifier(path) {
        return Ok(Role::Model);
    }
    let names = columns(path, &ReadOptions { header: Some(true), ..ReadOptions::default() })?;
    let names: Vec<String> = names.iter().map(|name| squeezed(name)).collect();
    let has = |any: &[&str]| names.len() <= WIDEST_SHOWN && names.iter().any(|name| any.contains(&name.as_str()));
    let is_reason = |name: &String| {
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        ["reason", "reasons", "reasoncode", "reasoncodes", "codes", "cited"].contains(&stem) || name == "code1"
    };
    let says = names.len() <= WIDEST_SHOWN && names.iter().any(is_reason);
    Ok(match () {
        () if (has(&["column"]) || has(&DICTIONARY_COLUMNS)) && (says || has(&["code", "wording"])) => Role::Dictionary,
        () if says || has(&["text", "letter", "explanation", "notice", "message"]) => Role::Shown,
        () => Role::Table,
    })
}

pub(crate) fn sort(files: Vec<PathBuf>) -> Result<SortedFiles> {
    let mut sorted = SortedFiles::default();
    for path in files {
        let (place, what) = match role(&path)? {
            Role::Model => (&mut sorted.model, "a model"),
            Role::Dictionary => (&mut sorted.dictionary, "a dictionary of reasons"),
            Role::Table => (&mut sorted.table, "a table of people"),
            Role::Shown => {
                sorted.shown.push(path);
                continue;
            }
        };
        if let Some(other) = place.replace(path.clone()) {
            let [other, own] = [other, path].map(|path| paths::file_name(&path));
            let hint = "Leave one of them out, or choose each file in its own field.";
            return Err(Error::usage(format!("Both {other} and {own} look like {what}."), hint));
        }
    }
    Ok(sorted)
}

/// The one file beside `shown` that is named as a dictionary and has the columns of one.
fn dictionary_beside(shown: &Path) -> Option<PathBuf> {
    let files = fs::read_dir(shown.parent()?).ok()?.flatten().map(|entry| entry.path());
    let is_named = |path: &PathBuf| {
        ["dictionary", "codes", "glossary"].iter().any(|word| paths::file_name(path).to_lowercase().contains(word))
    };
    let mut found = files.filter(is_named).filter(|path| role(path).is_ok_and(|role| role == Role::Dictionary));
    found.next().filter(|_| found.next().is_none())
}

pub(crate) fn suggest(plan: &MakerPlan) -> Result<SuggestedKeys> {
    let mut refused = HashSet::new();
    // A file that can't be read yet settles nothing, and the preflight says why.
    for sheet in plan.shown.iter().filter_map(|(name, path)| Sheet::read(path, name, plan, &mut Vec::new()).ok()) {
        if let Ok(id) = id_column(&sheet, plan) {
            refused.extend(sheet.rows.iter().map(|(_, cells)| id_in(&cells[id]).to_owned()));
        }
    }
    let keys = plan.classifier();
    let mut found = suggest_keys(&keys, &refused)?;
    if plan.protected.is_empty() {
        found.protected = named_protected(&columns(Path::new(&keys.table), &keys.read)?);
        let names: Vec<String> = found.protected.iter().map(|name| format!("\"{name}\"")).collect();
        found.notes.extend((!names.is_empty()).then(|| format!("Findings are also given by {}.", some_of(&names, 8))));
    }
    let mut shown = plan.shown.values().filter(|_| plan.dictionary.is_none());
    if let Some(path) = shown.find_map(|path| dictionary_beside(Path::new(path))) {
        found.notes.push(format!("The dictionary is {}, which lies beside the reasons.", paths::file_name(&path)));
        found.dictionary = Some(path.to_string_lossy().into_owned());
    }
    Ok(found)
}
