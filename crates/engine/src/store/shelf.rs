//! The project's shelf: what all cases share, in files named by their hash.

use std::path::Path;

use rusqlite::{OptionalExtension, params};
use sha2::{Digest, Sha256};
use whyso_core::{Fingerprint, Result, Shelf, hex};

use super::Store;
use crate::{paths, shards::Commons};

pub(crate) struct ProjectShelf<'a> {
    pub folder: &'a Path,
    /// The fingerprint of the inputs and the seed that these things are made from.
    pub scope: &'a str,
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
            Some(commons) => commons.keep_with_calls(&key, &store, make)?,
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
