//! Input files and trained models, against their hashes.

use std::path::{Path, PathBuf};

use whyso_core::Result;

use super::{Found, failed, passed, skipped};
use crate::{inputs::InputFile, paths, plan::Plan, store::Store, words::some_of};

pub(super) fn input(plan: &Plan, file: &InputFile) -> Result<Found> {
    let named: Vec<PathBuf> = plan.clone().paths_mut().into_iter().map(|path| PathBuf::from(&*path)).collect();
    let mut places: Vec<PathBuf> = named.iter().filter(|path| paths::file_name(path) == file.name).cloned().collect();
    if places.is_empty() {
        // Such as a model's weights, which lie beside its graph or within its folder.
        let name = paths::file_name(Path::new(&file.name));
        places.extend(named.iter().flat_map(|path| [path.with_file_name(&name), path.join(&name)]));
    }
    let mut other = None;
    for path in places.iter().filter(|path| path.exists()) {
        match paths::sha256(path)? {
            hash if hash == file.sha256 => return Ok(passed(format!("Its SHA-256 is still {hash}."))),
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

/// What is gone from the shelf is made again from the inputs, so only what is there can be wrong.
pub(super) fn shelf(store: &Store) -> Result<Found> {
    let (mut whole, mut altered) = (0, Vec::new());
    for thing in store.shelved()?.into_values() {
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
