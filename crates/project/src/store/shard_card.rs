//! `shard.json`, which says what a shard's folder holds and how far it has got. Other machines
//! read this and never the shard's database, which only its own process may have open.

use std::{fs, io, path::Path};

use serde::{Deserialize, Serialize};
use whyso_core::{Error, Fingerprint, Result};

use super::{
    Store,
    shard::{Shard, meanwhile},
};
use crate::{inputs::InputFile, paths, plan::Plan};

const FILE: &str = "shard.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    pub shard: Shard,
    /// See [`work_id`].
    pub work: String,
    /// Cases stored, over all checks.
    pub done: usize,
    pub finished: bool,
    /// Why it last stopped, unless it was killed.
    pub error: Option<Error>,
}

/// Names an audit: shards with the same name can be merged. Where the files lie and how fast
/// servers are asked play no part, since they differ between machines and change no result. A served
/// model's answers are compared when the shards are merged.
pub fn work_id<'a>(plan: &Plan, files: &[InputFile], parts: impl Iterator<Item = &'a String>) -> String {
    let mut plan = plan.clone().unpaced();
    plan.paths_mut().into_iter().for_each(String::clear);
    let contents: Vec<_> =
        files.iter().filter(|file| !file.is_served()).map(|file| (&file.key, &file.sha256)).collect();
    let parts: Vec<_> = parts.collect();
    Fingerprint::new("work").with_json(&(env!("CARGO_PKG_VERSION"), plan, contents, parts)).finish()
}

/// A whole audit, or a merge, in a shard's folder would leave it neither a shard nor a project.
pub fn refuse_shard_folder(folder: &Path) -> Result<()> {
    Card::read(folder)?.map_or(Ok(()), |Card { shard, .. }| {
        Err(Error::usage(
            format!("{} holds shard {shard} of an audit.", folder.display()),
            format!("Resume it with `--shard {shard}`, or name another folder."),
        ))
    })
}

impl Card {
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        match fs::read(&path) {
            Err(cause) if matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            Err(cause) => Err(Error::reading(&path, &cause)),
            Ok(bytes) => serde_json::from_slice(&bytes).map(Some).map_err(|cause| {
                let message = format!("{} is damaged: {cause}.", path.display());
                Error::bad_project(message, "Delete the shard's folder, and run that shard again.")
            }),
        }
    }

    /// Fails unless the folder is free for this shard, or is already its own.
    pub fn vet(folder: &Path, shard: Shard) -> Result<()> {
        let holds = match Self::read(folder)? {
            Some(card) if card.shard != shard => format!("shard {}", card.shard),
            None if Store::exists(folder) && Store::open(folder)?.latest_run()?.is_some() => "a whole project".into(),
            _ => return Ok(()),
        };
        Err(Error::usage(
            format!("{} holds {holds}, so shard {shard} can't be written there.", folder.display()),
            "Give each shard a folder of its own, then join them with `whyso merge`.",
        ))
    }

    /// Marks the folder as the shard's. The caller holds the folder's lock.
    pub fn claim(folder: &Path, shard: Shard, work: String) -> Result<Self> {
        Self::vet(folder, shard)?;
        let card = Self { shard, work, done: 0, finished: false, error: None };
        card.write(folder).map(|()| card)
    }

    /// Does the shard's work, and keeps the card true meanwhile.
    pub fn kept_during(mut self, folder: &Path, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut card = self.clone();
        // A count that can't be shown is no reason to stop the work.
        let ended = meanwhile(move || drop(card.refresh(folder)), work);
        (self.finished, self.error) = (ended.is_ok(), ended.clone().err());
        ended.and(self.refresh(folder))
    }

    /// So that an earlier failure is not taken for the next one.
    pub fn forget_error(self, folder: &Path) -> Result<()> {
        Self { error: None, ..self }.write(folder)
    }

    fn refresh(&mut self, folder: &Path) -> Result<()> {
        self.done = Store::open(folder)?.newest_run()?.iter().flat_map(|run| &run.parts).map(|part| part.done).sum();
        self.write(folder)
    }

    fn write(&self, folder: &Path) -> Result<()> {
        paths::write_bytes(&folder.join(FILE), &serde_json::to_vec_pretty(self).map_err(Error::internal)?)
    }
}
