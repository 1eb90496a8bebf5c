//! A hidden folder beside a training's destination, from which the finished result is moved there.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use serde::Serialize;
use whyso_core::{Error, ErrorCode, Result};
use whyso_project::paths;

/// Held until the file is dropped. Some network file systems have no locks, and go without.
pub fn lock(path: &Path, busy: &str) -> Result<File> {
    let file = File::create(path).map_err(|cause| Error::writing(path, &cause))?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Err(Error::new(ErrorCode::Busy, busy, "Wait for it to end, or stop it.")),
        _ => Ok(file),
    }
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    paths::write_bytes(path, &serde_json::to_vec_pretty(value).map_err(Error::internal)?)
}

/// Dropping it clears away all but a finished fine-tuning, which the next try can use.
pub struct Staging {
    folder: PathBuf,
    destination: PathBuf,
    /// The destination's parent, if that was made for it.
    made: Option<PathBuf>,
    lock: Option<File>,
    is_worth_keeping: bool,
}

impl Staging {
    pub fn beside(destination: &Path) -> Result<Self> {
        let destination = paths::absolute(destination);
        let folder = destination.with_file_name(format!(".{}.training", paths::file_name(&destination)));
        let made = destination.parent().filter(|parent| !parent.exists()).map(Into::into);
        paths::make_folder(&folder)?;
        let lock = lock(&folder.join("lock"), &format!("Another job is training into {}.", destination.display()))?;
        let staging = Self { folder, destination, made, lock: Some(lock), is_worth_keeping: false };
        // A replacement that was cut off between its two moves left the earlier model here.
        if !staging.destination.exists() {
            let _ = fs::rename(staging.folder.join("earlier"), &staging.destination);
        }
        let _ = (fs::remove_dir_all(staging.result()), fs::remove_dir_all(staging.folder.join("earlier")));
        paths::make_folder(&staging.result())?;
        Ok(staging)
    }

    /// For what is thrown away.
    pub fn work(&self, name: &str) -> PathBuf {
        self.folder.join("work").join(name)
    }

    /// What will become the destination.
    pub fn result(&self) -> PathBuf {
        self.folder.join("result")
    }

    pub fn keep_on_failure(&mut self, keep: bool) {
        self.is_worth_keeping = keep;
    }

    /// Moves a piece of work into the result.
    pub fn adopt(&self, work: &Path, name: &str) -> Result<()> {
        fs::rename(work, self.result().join(name)).map_err(|cause| Error::writing(&self.result(), &cause))
    }

    pub fn install(mut self) -> Result<PathBuf> {
        let (earlier, destination) = (self.folder.join("earlier"), self.destination.clone());
        if destination.exists() {
            fs::rename(&destination, &earlier).map_err(|cause| Error::writing(&destination, &cause))?;
        }
        let moved = fs::rename(self.result(), &destination);
        self.is_worth_keeping = moved.is_err() && earlier.exists() && fs::rename(&earlier, &destination).is_err();
        moved.map_err(|cause| Error::writing(&destination, &cause)).map(|()| destination)
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        self.lock.take();
        if !self.is_worth_keeping {
            let _ = fs::remove_dir_all(&self.folder);
            let _ = self.made.as_ref().map(fs::remove_dir);
        }
    }
}
