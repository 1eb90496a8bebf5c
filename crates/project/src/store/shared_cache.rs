//! What all shards need, made by whichever asks first. It lies beside the shards' folders as plain
//! files, which unlike a database are safe on a network disk.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use sha2::{Digest, Sha256};
use whyso_core::{Error, Progress, Result};

use super::{Store, calls::SealedCall, shard::meanwhile, shard_card::Card};
use crate::paths;

const FOLDER: &str = ".whyso-shared";
const OFFERED: &str = "project.calls";

pub struct SharedCache(PathBuf);

impl SharedCache {
    /// `None` unless `project` is a shard with a place beside it that is its owner's own. Without
    /// one a shard makes what it needs itself, from the same inputs and seed.
    pub fn beside(project: &Path) -> Option<Self> {
        Card::read(project).ok()??;
        Self::within(paths::absolute(project).parent()?).filter(|shared_cache| have_one_owner(&shared_cache.0, project))
    }

    /// For the shards whose folders are in `parent`.
    pub fn within(parent: &Path) -> Option<Self> {
        let folder = parent.join(FOLDER);
        fs::create_dir_all(&folder).ok().map(|()| Self(folder))
    }

    /// Lets the shards use a project's calls, rather than make them again.
    pub fn offer_calls(&self, project: &Store) -> Result<()> {
        let path = self.0.join(OFFERED);
        let _ = fs::remove_file(&path);
        log_calls(&path, project, &mut 0)
    }

    pub fn take_calls(&self, shard: &Store) -> Result<()> {
        shard.add_calls(&logged_calls(&self.0.join(OFFERED)))
    }

    /// Like [`Self::keep`], and if the making is stopped or killed, the next shard to try finds the
    /// calls that were made so far.
    pub fn keep_with_calls(
        &self,
        key: &str,
        store: &Store,
        progress: &dyn Progress,
        make: &mut dyn FnMut() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let (path, folder) = (self.0.join(key).with_extension("calls"), store.folder());
        self.keep(key, progress, &mut || {
            store.add_calls(&logged_calls(&path))?;
            let mut mark = store.last_call()?;
            let mut log = || drop(Store::open(folder).and_then(|store| log_calls(&path, &store, &mut mark)));
            let made = meanwhile(&mut log, &mut *make);
            if made.is_ok() {
                drop(fs::remove_file(&path))
            } else {
                log()
            }
            made
        })
    }

    /// The bytes kept under `key`. While one shard makes them, the others wait.
    pub fn keep(
        &self,
        key: &str,
        progress: &dyn Progress,
        make: &mut dyn FnMut() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        let path = self.0.join(key);
        let failed = |cause: io::Error| Error::writing(&path, &cause);
        // Some network disks' locks hold within one machine only. There the work may be done twice, and the first result stands.
        let turn = File::create(path.with_extension("lock")).map_err(failed)?;
        while let Err(TryLockError::WouldBlock) = turn.try_lock() {
            progress.step("Waiting for the shard that makes what all share", 0, 0)?;
            thread::sleep(Duration::from_millis(100));
        }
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

/// Appends the calls after `mark`, each on a line that it begins itself, in case the last was cut off.
fn log_calls(path: &Path, store: &Store, mark: &mut i64) -> Result<()> {
    let (last, mut lines) = (store.last_call()?, Vec::new());
    store.each_call_after(*mark, |call| {
        lines.push(b'\n');
        serde_json::to_writer(&mut lines, &call).map_err(Error::internal)
    })?;
    if !lines.is_empty() {
        let file = File::options().create(true).append(true).open(path);
        file.and_then(|mut file| file.write_all(&lines)).map_err(|cause| Error::writing(path, &cause))?;
    }
    *mark = last;
    Ok(())
}

/// One that was cut off or altered is left out, and so is made again.
fn logged_calls(path: &Path) -> Vec<SealedCall> {
    let lines = fs::read(path).unwrap_or_default();
    lines
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .filter(SealedCall::is_whole)
        .collect()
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
