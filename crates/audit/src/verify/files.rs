//! Input files and trained models, against their hashes.

use std::path::{Path, PathBuf};

use whyso_core::{Result, words::some_of};
use whyso_project::{InputFile, Plan, Store, paths};
use whyso_text::model_files;

use super::{Found, failed, passed, skipped};

/// Where a file may lie.
fn places(plan: &Plan, file: &InputFile) -> Vec<PathBuf> {
    let has_name = |path: &PathBuf| paths::file_name(path) == file.name;
    let named = plan.paths();
    let in_models = named
        .iter()
        .filter(|path| path.is_dir() && file.key != InputFile::OTHER)
        .flat_map(|folder| model_files(folder));
    let alike: Vec<PathBuf> = named.iter().cloned().chain(in_models).filter(has_name).collect();
    if !alike.is_empty() {
        return alike;
    }
    // Such as a model's weights, which lie beside its graph or within its folder.
    let name = paths::file_name(Path::new(&file.name));
    named.iter().flat_map(|path| [path.with_file_name(&name), path.join(&name)]).collect()
}

/// Checks `files[at]`. The rest tell it from files of the same name.
pub(super) fn input(plan: &Plan, files: &[InputFile], at: usize) -> Result<Found> {
    if files[at].is_served() {
        let why =
            if files[at].name.contains("://") { "Verifying calls no server" } else { "What it loads has no hash" };
        return Ok(skipped(format!(
            "{why}, so it may have changed since. Only cases of the model with the recorded answers to fixed probes were stored."
        )));
    }
    let (file, mut places) = (&files[at], places(plan, &files[at]));
    let namesakes = |files: &[InputFile]| files.iter().filter(|other| other.is_namesake_of(file)).count();
    let has_own_place = file.key == InputFile::OTHER && namesakes(files) == places.len();
    if has_own_place {
        places = vec![places.swap_remove(namesakes(&files[..at]))];
    }
    let mut other = None;
    for path in places.iter().filter(|path| path.exists()) {
        match paths::sha256(path)? {
            hash if hash == file.sha256 => return Ok(passed(format!("Its SHA-256 is still {hash}."))),
            hash if !has_own_place && files.iter().any(|known| known.name == file.name && known.sha256 == hash) => {}
            hash => other = other.or(Some((path, hash))),
        }
    }
    Ok(other.map_or_else(
        || skipped("It is not at hand, so it was not checked."),
        |(path, hash)| {
            let detail = format!("{} has changed: its SHA-256 is {hash}, and was {}.", path.display(), file.sha256);
            failed(detail, "Put the earlier file back, or run the plan again.")
        },
    ))
}

/// What is gone from the cache is made again from the inputs, so only what is there can be wrong.
pub(super) fn cache(store: &Store) -> Result<Found> {
    let (mut whole, mut altered) = (0, Vec::new());
    for thing in store.cached()?.into_values() {
        let path = store.folder().join("shelf").join(paths::file_name(Path::new(&thing.sha256)));
        match path.is_file().then(|| paths::sha256(&path)).transpose()? {
            Some(hash) if hash == thing.sha256 => whole += 1,
            Some(_) => altered.push(format!("shelf/{} ({})", thing.sha256, thing.name)),
            None => {}
        }
    }
    Ok(match (whole, &altered[..]) {
        (0, []) => skipped("The project holds none."),
        (_, []) => passed("Each file on the shelf matches its hash."),
        _ => failed(format!("{} changed.", some_of(&altered, 3)), "Delete that, and Whyso makes it again."),
    })
}
