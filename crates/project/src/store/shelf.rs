//! The project's shelf: what all cases share, in files named by their hash.

use std::{collections::BTreeMap, fs, path::Path};

use rusqlite::params;
use sha2::{Digest, Sha256};
use whyso_core::{Fingerprint, Progress, Result, Shelf, hex};

use super::{Store, altered, shared_cache::Commons, tallies::seal_of};
use crate::{inputs::Served, paths};

pub struct ProjectShelf<'a> {
    pub folder: &'a Path,
    /// The fingerprint of the inputs and the seed that these things are made from.
    pub scope: &'a str,
    pub served: Option<Served<'a>>,
    pub progress: &'a dyn Progress,
}

impl Shelf for ProjectShelf<'_> {
    fn keep(&self, name: &str, make: &mut dyn FnMut() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let (store, shelf) = (Store::open(self.folder)?, self.folder.join("shelf"));
        let scope = self.served.iter().map(Served::fingerprint).fold(Fingerprint::new("shelf"), Fingerprint::with);
        let key = scope.with(self.scope).with(name).finish();
        let make = &mut || {
            let bytes = make()?;
            self.served.map_or(Ok(()), |served| served.confirm()).map(|()| bytes)
        };
        let kept = store.shelved()?.remove(&key);
        // A file that is gone or altered is made again, from the same inputs and seed.
        if let Some(bytes) = kept.and_then(|thing| store.shelved_bytes(&thing.sha256)) {
            return Ok(bytes);
        }
        let bytes = match Commons::beside(self.folder) {
            Some(commons) => commons.keep_with_calls(&key, &store, self.progress, make)?,
            None => make()?,
        };
        if store.is_read_only()? {
            return Ok(bytes);
        }
        let hash = hex(&Sha256::digest(&bytes));
        paths::make_folder(&shelf)?;
        paths::write_bytes(&shelf.join(&hash), &bytes)?;
        let values = params![key, name, hash, seal(&key, name, &hash)];
        store.write(|db| db.execute("INSERT OR REPLACE INTO shelf VALUES (?1, ?2, ?3, ?4)", values))?;
        Ok(bytes)
    }
}

fn seal(key: &str, name: &str, sha256: &str) -> String {
    seal_of("shelved", &[key, name, sha256])
}

/// A thing on the shelf.
#[derive(PartialEq, Eq)]
pub struct Shelved {
    pub name: String,
    pub sha256: String,
}

impl Store {
    /// `None` if it is gone or altered. It is then made again when it is needed.
    pub fn shelved_bytes(&self, sha256: &str) -> Option<Vec<u8>> {
        let bytes = fs::read(self.folder.join("shelf").join(Path::new(sha256).file_name()?)).ok()?;
        (hex(&Sha256::digest(&bytes)) == sha256).then_some(bytes)
    }

    /// Each thing's key, name, hash and seal.
    fn shelf_rows(&self) -> Result<Vec<(String, String, String, String)>> {
        self.sql(|db| {
            db.prepare("SELECT key, name, sha256, seal FROM shelf")?.query_map([], |row| row.try_into())?.collect()
        })
    }

    /// By key. Fails if one thing was put in another's place.
    pub fn shelved(&self) -> Result<BTreeMap<String, Shelved>> {
        let thing = |(key, name, sha256, sealed): (String, String, String, String)| match seal(&key, &name, &sha256)
            == sealed
        {
            true => Ok((key, Shelved { name, sha256 })),
            false => Err(altered(&format!("The shelf's entry for \"{name}\" was changed"))),
        };
        self.shelf_rows()?.into_iter().map(thing).collect()
    }

    pub(super) fn adopt_shelf(&self) -> Result<()> {
        self.shelf_rows()?.into_iter().try_for_each(|(key, name, sha256, _)| {
            let values = params![key, seal(&key, &name, &sha256)];
            self.sql(|db| db.execute("UPDATE shelf SET seal = ?2 WHERE key = ?1", values).map(drop))
        })
    }
}
