//! How well the files and the model fit together, in sentences.

use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{
    Attribute, Catalogue, Coverage, Error, Histories,
    words::{count, percent},
};
use whyso_project::{Model, RecommenderPlan, paths};

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct DataSummary {
    /// What the model is, in a sentence.
    pub model: String,
    pub coverage: Coverage,
    /// The model's items that have attributes for a narrator to speak of.
    pub described_items: usize,
    pub attributes: Vec<Attribute>,
    /// The users that the plan would audit.
    pub cases: usize,
    pub median_history: usize,
    /// The coverage, in plain sentences.
    pub notes: Vec<String>,
    /// Signs that files do not belong together.
    pub warnings: Vec<String>,
}

pub(super) fn nothing_covered(
    table: &RecommenderPlan,
    data: &whyso_core::Interactions,
    coverage: &Coverage,
    ids: &[String],
) -> Error {
    let file = paths::file_name(Path::new(&table.interactions));
    let (message, hint): (String, String) = match (
        table.min_rating,
        data.rows.iter().filter_map(|row| row.rating).reduce(f32::max),
    ) {
        _ if data.rows.is_empty() => {
            (format!("{file} holds no interactions."), "Choose a file with a row for each rating or click.".into())
        }
        (Some(_), None) => (
            format!("`min_rating` is set, but {file} has no ratings."),
            "Remove `min_rating`, so that every row counts.".into(),
        ),
        (Some(least), Some(highest)) if coverage.liked_rows == 0 => (
            format!("No row of {file} is rated {least} or more; the highest rating is {highest}."),
            "Lower `min_rating`.".into(),
        ),
        _ if ids.is_empty() => {
            (format!("No item in {file} is liked by {} users.", table.min_item_users), "Lower `min_item_users`.".into())
        }
        _ => (
            format!(
                "The model knows none of the items in {file}: its ids look like \"{}\", and the file's like \"{}\".",
                ids[0], data.items[0]
            ),
            "Set `item_ids` to the id map that was saved with the model. Ids are compared as text.".into(),
        ),
    };
    Error::bad_plan(message, hint)
}

pub(super) fn summarise(
    table: &RecommenderPlan,
    model: String,
    coverage: Coverage,
    catalogue: &Catalogue,
    histories: &Histories,
    cases: usize,
    mut warnings: Vec<String>,
) -> DataSummary {
    let covered = coverage.covered_rows as f64 / coverage.liked_rows as f64;
    let rows = table.min_rating.map_or_else(|| "interactions".into(), |least| format!("ratings of {least} and up"));
    let mut notes = vec![
        format!(
            "The model covers {} of the {} {rows}, and {} of their {} items.",
            percent(covered),
            count(coverage.liked_rows),
            count(coverage.covered_items),
            count(coverage.liked_items)
        ),
        format!(
            "{} of {} users are left with a history, and the plan audits {}.",
            count(coverage.covered_users),
            count(coverage.users),
            count(cases)
        ),
    ];
    // Without an id map, nothing tells which items a server knows.
    if matches!(table.named_model(), Model::None | Model::Url(_)) && table.item_ids.is_none() {
        notes[0] = format!("There are {} {rows}.", count(coverage.liked_rows));
    }
    if covered < 0.5 && table.item_ids.is_some() {
        warnings.push(
            "The model knows less than half of the data. Check that the id map and the interactions belong together."
                .into(),
        );
    }
    let described_items = catalogue.entries.iter().filter(|entry| entry.has_attributes()).count();
    if table.items.is_none() {
        warnings.push("The plan names no `items` file, so items show by id and no sentence can describe them.".into());
    } else if 2 * described_items < coverage.model_items {
        warnings.push(format!(
            "Only {} of the model's {} items have attributes. Check that the items file uses the same ids.",
            count(described_items),
            count(coverage.model_items)
        ));
    }
    let mut lengths: Vec<usize> =
        histories.all().iter().map(|history| history.events.len()).filter(|&length| length > 0).collect();
    lengths.sort_unstable();
    DataSummary {
        model,
        coverage,
        described_items,
        attributes: catalogue.attributes.clone(),
        cases,
        median_history: lengths[lengths.len() / 2],
        notes,
        warnings,
    }
}
