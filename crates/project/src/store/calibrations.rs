//! The hashes of the calibrations that are kept as files in a project.

use std::{collections::BTreeMap, fs, path::Path};

use rusqlite::params;
use whyso_core::{Error, Result, words::some_of};

use super::{
    Store, altered,
    tallies::{CALIBRATIONS, seal_of},
};
use crate::paths;

/// By the file's name.
type Hashes = BTreeMap<String, String>;

fn seal(file: (&String, &String)) -> String {
    seal_of("calibration", &file)
}

impl Store {
    pub const CALIBRATIONS: &str = "calibrations";
    const CALIBRATE_AGAIN: &str =
        "Put the earlier file back, or calibrate that judge again. Delete any file that was added by hand.";

    fn calibration_files(&self) -> Result<Hashes> {
        let inside = fs::read_dir(self.folder.join(Self::CALIBRATIONS)).into_iter().flatten().flatten();
        let files = inside.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|end| end == "json"));
        files.map(|path| Ok((paths::file_name(&path), paths::sha256(&path)?))).collect()
    }

    pub fn sealed_calibrations(&self) -> Result<Hashes> {
        self.sql(|db| {
            db.prepare("SELECT name, sha256 FROM calibrations")?.query_map([], |row| row.try_into())?.collect()
        })
    }

    /// Writes a file of the folder of calibrations.
    pub fn keep_calibration(&self, path: &Path, json: &[u8]) -> Result<()> {
        self.atomically(|| {
            paths::make_folder(&self.folder.join(Self::CALIBRATIONS))?;
            paths::write_bytes(path, json)?;
            let (name, sha256) = (paths::file_name(path), paths::sha256(path)?);
            let old = self.sealed_calibrations()?.get_key_value(&name).map(seal).unwrap_or_default();
            self.sql(|db| {
                db.execute("REPLACE INTO calibrations VALUES (?1, ?2)", params![name, sha256])?;
                CALIBRATIONS.exchange(db, &old, &seal((&name, &sha256)))
            })
        })
    }

    pub(super) fn adopt_calibrations(&self) -> Result<()> {
        let files = self.calibration_files()?;
        self.sql(|db| {
            files.iter().try_for_each(|file| db.execute("INSERT INTO calibrations VALUES (?1, ?2)", file).map(drop))?;
            CALIBRATIONS.open(db, files.iter().map(seal))
        })
    }

    /// Fails if a calibration was changed, removed or added by anything but Whyso.
    pub fn check_calibrations(&self) -> Result<()> {
        self.at_once(|| {
            let (sealed, files) = (self.sealed_calibrations()?, self.calibration_files()?);
            if !self.sql(|db| CALIBRATIONS.matches(db, sealed.iter().map(seal)))? {
                return Err(altered("The list of calibrations was changed"));
            }
            let changed = sealed.iter().filter_map(|(name, hash)| match files.get(name) {
                Some(now) => (now != hash).then(|| format!("calibrations/{name} was changed")),
                None => Some(format!("calibrations/{name} is gone")),
            });
            let added = files.keys().filter(|name| !sealed.contains_key(*name));
            let changes: Vec<String> =
                changed.chain(added.map(|name| format!("calibrations/{name} was added"))).collect();
            match &changes[..] {
                [] => Ok(()),
                _ => Err(Error { hint: Self::CALIBRATE_AGAIN.into(), ..altered(&some_of(&changes, 4)) }),
            }
        })
    }

    pub fn require_calibrations(&self) -> Result<()> {
        if self.is_guarded { self.check_calibrations() } else { Ok(()) }
    }
}
