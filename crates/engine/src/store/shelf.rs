//! The project's shelf: what all cases share, in files named by their hash.

use std::{collections::BTreeMap, fs, path::Path};

use rusqlite::{OptionalExtension, params};
use sha2::{Digest, Sha256};
use whyso_core::{Fingerprint, Progress, Result, Shelf, hex};

use super::Store;
use crate::{paths, shards::Commons};

pub(crate) struct ProjectShelf<'a> {
    pub folder: &'a Path,
    /// The fingerprint of the inputs and the seed that these things are made from.
    pub scope: &'a str,
    pub progress: &'a dyn Progress,
}

impl Shelf for ProjectShelf<'_> {
    fn keep(&self, name: &str, make: &mut dyn FnMut() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let (store, shelf) = (Store::open(self.folder)?, self.folder.join("shelf"));
        let key = Fingerprint::new("shelf").with(self.scope).with(name).finish();
        let kept: Option<String> = store
            .sql(|db| db.query_row("SELECT sha256 FROM shelf WHERE key = ?1", [&key], |row| row.get(0)).optional())?;
        // A file that is gone or altered is made again, from the same inputs and seed.
        if let Some(bytes) = kept.and_then(|hash| store.shelved_bytes(&hash)) {
            return Ok(bytes);
        }
        let bytes = match Commons::beside(self.folder) {
            Some(commons) => commons.keep_with_calls(&key, &store, self.progress, make)?,
            None => make()?,
        };
        if store.sql(|db| db.is_readonly("main"))? {
            return Ok(bytes);
        }
        let hash = hex(&Sha256::digest(&bytes));
        paths::make_folder(&shelf)?;
        paths::write_bytes(&shelf.join(&hash), &bytes)?;
        store.write(|db| db.execute("INSERT OR REPLACE INTO shelf VALUES (?1, ?2, ?3)", params![key, name, hash]))?;
        Ok(bytes)
    }
}

/// A thing on the shelf.
#[derive(PartialEq, Eq)]
pub(crate) struct Shelved {
    pub name: String,
    pub sha256: String,
}

impl Store {
    /// `None` if it is gone or altered. It is then made again when it is needed.
    pub fn shelved_bytes(&self, sha256: &str) -> Option<Vec<u8>> {
        let bytes = fs::read(self.folder.join("shelf").join(Path::new(sha256).file_name()?)).ok()?;
        (hex(&Sha256::digest(&bytes)) == sha256).then_some(bytes)
    }

    /// By key.
    pub fn shelved(&self) -> Result<BTreeMap<String, Shelved>> {
        self.sql(|db| {
            let mut query = db.prepare("SELECT key, name, sha256 FROM shelf")?;
            query.query_map([], |row| Ok((row.get(0)?, Shelved { name: row.get(1)?, sha256: row.get(2)? })))?.collect()
        })
    }
}
