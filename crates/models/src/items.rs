//! Items as screens show them, and the films of the sample.

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{Catalogue, Error, Item, Result};
use whyso_project::paths;
use whyso_tables::{ReadOptions, read_items};

#[derive(Clone, Debug, Serialize, TS)]
pub struct ItemView {
    pub id: String,
    pub title: String,
    /// Its attributes in a few words.
    pub details: String,
}

impl ItemView {
    pub fn of(catalogue: &Catalogue, item: Item) -> Self {
        let entry = &catalogue[item];
        Self { id: entry.id.clone(), title: entry.name(), details: whyso_narrators::describe(catalogue, item) }
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct HistoryItem {
    pub item: ItemView,
    pub rating: Option<f32>,
    /// Milliseconds since 1970, UTC.
    pub time: Option<f64>,
}

pub const FILMS: &str = include_str!("../../../assets/sample/films.csv");

/// The sample's catalogue, for the words that films are described by.
pub fn films() -> Result<whyso_core::Catalogue> {
    let folder = tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))?;
    let path = folder.path().join("films.csv");
    paths::write_bytes(&path, FILMS.as_bytes())?;
    Ok(read_items(&path, &ReadOptions::default())?.0)
}
