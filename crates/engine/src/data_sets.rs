//! The data sets that can be fetched or simulated: those of ratings, and each check's own.

use std::path::PathBuf;

use whyso_audit::{Check, DataFiles, DataSet, checks};
use whyso_core::{Error, Progress, Result, words::suggest};
use whyso_http::DATA_SETS;
use whyso_project::{Guard, paths};

pub(crate) fn list() -> Vec<DataSet> {
    let mut all: Vec<DataSet> = DATA_SETS.iter().map(DataSet::of).chain(checks().flat_map(Check::data_sets)).collect();
    all.sort_by_key(|set| set.simulated);
    all
}

pub(crate) fn require_known(name: &str) -> Result<()> {
    let all = list();
    let names: Vec<&str> = all.iter().map(|set| set.name.as_str()).collect();
    let unknown = || Error::usage(format!("There is no data set called \"{name}\"."), suggest(name, &names));
    if names.contains(&name) { Ok(()) } else { Err(unknown()) }
}

pub(crate) fn get(name: &str, folder: Option<PathBuf>, progress: &dyn Progress) -> Result<DataFiles> {
    let folder = paths::absolute(&folder.unwrap_or_else(|| paths::home().join("data")));
    Guard::default().allow(&folder)?;
    if let Some(source) = DATA_SETS.iter().find(|source| source.name == name) {
        return DataFiles::fetch(source, &folder, progress);
    }
    let check = checks().find(|check| check.data_sets().iter().any(|set| set.name == name));
    check.ok_or_else(|| Error::internal("a data set has no check"))?.get_data_set(name, &folder, progress)
}
