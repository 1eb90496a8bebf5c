//! Reads people's labels from any table.

use std::path::Path;

use serde_json::{Map, Value};
use whyso_core::{Error, ErrorCode, Progress, Result, Wording};
use whyso_judges::{Labels, Task, parse_item};
use whyso_tables::{Kind, ReadOptions};

use crate::{inputs::warn_of_rejections, paths, plan::Plan, words::count};

const TEXT: &[&str] = &["text", "explanation_text", "explanation", "sentence", "narrative"];
const ITEM: &[&str] = &["item", "interaction_description", "item_description", "attributes"];
const LABEL: &[&str] = &["label", "score", "overall", "answer", "match", "fit", "readability", "readable"];

/// The plan, if it sets them, gives the words for the items.
pub(crate) fn read(path: &Path, task: Task, plan: &Plan, progress: &dyn Progress) -> Result<Labels> {
    let (file, mut lines, mut warnings) = (paths::file_name(path), Vec::new(), Vec::new());
    let report = whyso_tables::inspect(path, Kind::Table, &ReadOptions::default(), &mut lines)?;
    warn_of_rejections(&path.to_string_lossy(), "table", &report, &mut warnings);
    let names: Vec<&str> = report.columns.iter().map(|column| column.name.as_str()).collect();
    let find = |known: &[&str]| {
        known
            .iter()
            .find_map(|known| names.iter().find(|name| name.to_lowercase().replace(' ', "_") == *known).copied())
    };
    let column = |known: &[&str], what: &str| {
        find(known).ok_or_else(|| {
            let message = format!("{file} has no column of {what}; its columns are {}.", names.join(", "));
            let cure = format!("Check the task, or give that column one of these names: {}.", known.join(", "));
            Error::new(ErrorCode::BadFile, message, cure)
        })
    };
    let (text, label) = (column(TEXT, "sentences")?, column(LABEL, "people's answers")?);
    let item = (task == Task::Match).then(|| column(ITEM, "items")).transpose()?;
    if let (Task::Readability, Some(name)) = (task, find(ITEM)) {
        let message =
            format!("{file} has a column of items, {name}, so its labels seem to be of fit, not readability.");
        return Err(Error::new(ErrorCode::BadFile, message, "Choose the task match, or take that column out."));
    }

    let (mut rows, mut faults) = (Vec::new(), Vec::new());
    for (row, number) in serde_json::Deserializer::from_slice(&lines).into_iter::<Map<String, Value>>().zip(1..) {
        let row = row.map_err(Error::internal)?;
        let cell = |name: &str| row.get(name).and_then(Value::as_str).unwrap_or_default();
        match (cell(text), item.map(|item| parse_item(cell(item))), answer(cell(label))) {
            ("", ..) => faults.push((number, "it has no sentence")),
            (_, Some(None), _) => faults.push((number, "its item is not like {year=1994, genres=\"Comedy, Drama\"}")),
            (.., None) => faults.push((number, "its answer is not 1 or 0, yes or no")),
            (text, item, Some(yes)) => rows.push((text.to_owned(), item.flatten(), yes)),
        }
    }
    if let Some((number, why)) = faults.first() {
        let (bad, all) = (count(faults.len()), count(report.accepted));
        let message = format!("{bad} of the {all} rows of {file} cannot be used, first row {number}: {why}.");
        // With grades from 0 to 3, say, the rows that happen to read as yes or no would mislead.
        if 10 * faults.len() > report.accepted {
            return Err(Error::new(ErrorCode::BadFile, message, "Correct those rows. docs/judges.md shows the form."));
        }
        warnings.push(message);
    }
    warnings.iter().for_each(|warning| progress.note(warning));

    let of_films =
        rows.iter().flat_map(|(_, item, _)| item.iter().flatten()).any(|(name, _)| name.starts_with("genre"));
    let usual = if of_films { Wording { verb: "watched".into(), noun: "films".into() } } else { Wording::default() };
    let table = plan.recommender.as_ref();
    let wording = Wording {
        verb: table.and_then(|table| table.verb.clone()).unwrap_or(usual.verb),
        noun: table.and_then(|table| table.noun.clone()).unwrap_or(usual.noun),
    };
    Ok(Labels::new(task, rows, wording))
}

fn answer(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "1" | "1.0" | "yes" | "y" | "true" => Some(true),
        "0" | "0.0" | "no" | "n" | "false" => Some(false),
        _ => None,
    }
}
