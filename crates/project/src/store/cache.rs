//! The project's cache: what all cases share, in files named by their hash.

use std::{collections::BTreeMap, fs, path::Path};

use rusqlite::params;
use sha2::{Digest, Sha256};
use whyso_core::{Cache, Fingerprint, Progress, Result, hex};

use super::{Store, altered, shared_cache::SharedCache, tallies::seal_of};
use crate::{inputs::Served, paths};

pub struct ProjectCache<'a> {
    pub folder: &'a Path,
    /// The fingerprint of the inputs and the seed that these things are made from.
    pub scope: &'a str,
    pub served: Option<Served<'a>>,
    pub progress: &'a dyn Progress,
}

impl Cache for ProjectCache<'_> {
    fn keep(&self, name: &str, make: &mut dyn FnMut() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let (store, cache) = (Store::open(self.folder)?, self.folder.join("shelf"));
        let scope = self.served.iter().map(Served::fingerprint).fold(Fingerprint::new("shelf"), Fingerprint::with);
        let key = scope.with(self.scope).with(name).finish();
        let make = &mut || {
            let bytes = make()?;
            self.served.map_or(Ok(()), |served| served.confirm()).map(|()| bytes)
        };
        let kept = store.cached()?.remove(&key);
        // A file that is gone or altered is made again, from the same inputs and seed.
        if let Some(bytes) = kept.and_then(|thing| store.cached_bytes(&thing.sha256)) {
            return Ok(bytes);
        }
        let bytes = match SharedCache::beside(self.folder) {
            Some(shared_cache) => shared_cache.keep_with_calls(&key, &store, self.progress, make)?,
            None => make()?,
        };
        if store.is_read_only()? {
            return Ok(bytes);
        }
        let hash = hex(&Sha256::digest(&bytes));
        paths::make_folder(&cache)?;
        paths::write_bytes(&cache.join(&hash), &bytes)?;
        let values = params![key, name, hash, seal(&key, name, &hash)];
        store.write(|db| db.execute("INSERT OR REPLACE INTO shelf VALUES (?1, ?2, ?3, ?4)", values))?;
        Ok(bytes)
    }
}

fn seal(key: &str, name: &str, sha256: &str) -> String {
    seal_of("shelved", &[key, name, sha256])
}

/// A thing on the cache.
#[derive(PartialEq, Eq)]
pub struct Cached {
    pub name: String,
    pub sha256: String,
}

impl Store {
    /// `None` if it is gone or altered. It is then made again when it is needed.
    pub fn cached_bytes(&self, sha256: &str) -> Option<Vec<u8>> {
        let bytes = fs::read(self.folder.join("shelf").join(Path::new(sha256).file_name()?)).ok()?;
        (hex(&Sha256::digest(&bytes)) == sha256).then_some(bytes)
    }

    /// Each thing's key, name, hash and seal.
    fn cache_rows(&self) -> Result<Vec<(String, String, String, String)>> {
        self.sql(|db| {
            db.prepare("SELECT key, name, sha256, seal FROM shelf")?.query_map([], |row| row.try_into())?.collect()
        })
    }

    /// By key. Fails if one thing was put in another's place.
    pub fn cached(&self) -> Result<BTreeMap<String, Cached>> {
        let thing = |(key, name, sha256, sealed): (String, String, String, String)| match seal(&key, &name, &sha256)
            == sealed
        {
            true => Ok((key, Cached { name, sha256 })),
            false => Err(altered(&format!("The shelf's entry for \"{name}\" was changed"))),
        };
        self.cache_rows()?.into_iter().map(thing).collect()
    }

    pub(super) fn adopt_cache(&self) -> Result<()> {
        self.cache_rows()?.into_iter().try_for_each(|(key, name, sha256, _)| {
            let values = params![key, seal(&key, &name, &sha256)];
            self.sql(|db| db.execute("UPDATE shelf SET seal = ?2 WHERE key = ?1", values).map(drop))
        })
    }
}
