//! What all shards need, made by whichever asks first. It lies beside the shards' folders as plain
//! files, which unlike a database are safe on a network disk.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use sha2::{Digest, Sha256};
use whyso_core::{Call, Error, Result};

use super::Card;
use crate::{paths, store::Store};

const FOLDER: &str = ".whyso-shared";

pub(crate) struct Commons(PathBuf);

impl Commons {
    /// `None` unless `project` is a shard with a place beside it that is its owner's own. Without
    /// one a shard makes what it needs itself, from the same inputs and seed.
    pub fn beside(project: &Path) -> Option<Self> {
        Card::read(project).ok()??;
        Self::within(paths::absolute(project).parent()?).filter(|commons| have_one_owner(&commons.0, project))
    }

    /// For the shards whose folders are in `parent`.
    pub fn within(parent: &Path) -> Option<Self> {
        let folder = parent.join(FOLDER);
        fs::create_dir_all(&folder).ok().map(|()| Self(folder))
    }

    /// Like [`Self::keep`], and if the making stops at a cap or a dead server, the next shard to try
    /// finds the calls that were made so far.
    pub fn keep_with_calls(
        &self,
        key: &str,
        store: &Store,
        make: &mut dyn FnMut() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let path = self.0.join(key).with_extension("calls");
        self.keep(key, &mut || {
            let earlier = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
            let mut calls: Vec<Call> = earlier.unwrap_or_default();
            store.add_calls(&calls)?;
            let known = store.last_call()?;
            let made = make();
            if made.is_ok() {
                let _ = fs::remove_file(&path);
            } else {
                calls.extend(store.calls_after(known)?);
                let _ = paths::write_bytes(&path, &serde_json::to_vec(&calls).map_err(Error::internal)?);
            }
            made
        })
    }

    /// The bytes kept under `key`. While one shard makes them, the others wait.
    pub fn keep(&self, key: &str, make: &mut dyn FnMut() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let path = self.0.join(key);
        let failed = |cause: io::Error| Error::writing(&path, &cause);
        // Some network disks have no locks. There the work may be done twice, and the first result stands.
        let turn = File::create(path.with_extension("lock")).map_err(failed)?;
        let _ = turn.lock();
        if let Some(bytes) = intact(&path) {
            return Ok(bytes);
        }
        let _ = fs::remove_file(&path);
        let bytes = make()?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.0).map_err(failed)?;
        draft.write_all(&bytes).and_then(|()| draft.write_all(&Sha256::digest(&bytes))).map_err(failed)?;
        draft.as_file().sync_all().map_err(failed)?;
        match draft.persist_noclobber(&path) {
            Ok(_) => Ok(bytes),
            Err(refused) => intact(&path).ok_or_else(|| failed(refused.error)),
        }
    }
}

/// A file holds the bytes and then their hash.
fn intact(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = fs::read(path).ok()?;
    let hash = bytes.split_off(bytes.len().checked_sub(Sha256::output_size())?);
    (Sha256::digest(&bytes)[..] == hash).then_some(bytes)
}

/// In a folder such as /tmp, someone else could otherwise supply the model that is audited.
#[cfg(unix)]
fn have_one_owner(one: &Path, other: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let owner = |path| fs::symlink_metadata(path).ok().map(|metadata| metadata.uid());
    owner(one).is_some_and(|uid| owner(other) == Some(uid))
}

#[cfg(not(unix))]
fn have_one_owner(_: &Path, _: &Path) -> bool {
    true
}
