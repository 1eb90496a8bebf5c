//! Reads people's labels from any table.

use std::path::Path;

use whyso_core::{Error, Progress, Result, Wording};
use whyso_judges::{Labels, Task, parse_item};
use whyso_project::{Plan, paths, rejections};
use whyso_tables::{ReadOptions, read_labels};

/// The plan, if it sets them, gives the words for the items.
pub fn read(path: &Path, options: &ReadOptions, task: Task, plan: &Plan, progress: &dyn Progress) -> Result<Labels> {
    let (file, mut warnings) = (paths::file_name(path), Vec::new());
    let (rows, report) = read_labels(path, options, |cell| {
        parse_item(cell).ok_or_else(|| "its item is not like {year=1994, genres=\"Comedy, Drama\"}".into())
    })?;
    let refuse = |message: String, hint: &str| Err(Error::bad_file(message, hint).with_setting(path, "columns.item"));
    match (task, report.detected.columns.get("item")) {
        (Task::Match, None) => {
            let hint = "Check the task, or set `columns.item` to the column that describes them.";
            return refuse(format!("{file} has no column of items."), hint);
        }
        (Task::Readability, Some(name)) => {
            let message =
                format!("{file} has a column of items, {name}, so its labels seem to be of fit, not readability.");
            return refuse(message, "Choose the task match, or set `columns.item` to nothing.");
        }
        _ => {}
    }
    warnings.extend(rejections(&path.to_string_lossy(), "labels", &report));
    // With grades from 0 to 3, say, the rows that happen to read as yes or no would mislead.
    if 10 * report.rejected > report.rows {
        return Err(Error::bad_file(warnings.concat(), "Correct those rows. docs/judges.md shows the form."));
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
