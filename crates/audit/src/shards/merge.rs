//! `whyso merge`: all shards of one audit, and no others, become one project.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use whyso_core::{Error, ErrorCode, Progress, Result, Seed, words::count};
use whyso_project::{
    Cached, Card, NewPart, Run, Store, other_model, paths, refuse_shard_folder, require_only_model, two_models,
};

use super::ranges;
use crate::{
    check::{kind, sum_up},
    running::{Audited, audited},
};

struct Given<'a> {
    folder: &'a Path,
    card: Card,
}

fn refusal(message: String, hint: impl Into<String>) -> Error {
    Error::usage(message, hint)
}

/// Needs neither the plan's files nor its models. A merge that was broken off can be run again.
pub fn merge(project: &Path, folders: &[PathBuf], progress: &dyn Progress) -> Result<Audited> {
    let hint = "Name the project first, as in `whyso merge my-audit shards/*`.";
    refuse_shard_folder(project).map_err(|error| Error { hint: hint.into(), ..error })?;
    let shards = whole_set(folders)?;
    let (first, run) = shards[0].open()?;
    require_agreement(project, &shards, &run, progress)?;
    let parts = run.parts.iter().map(|part| {
        let context = first.context_json(part)?;
        Ok(NewPart {
            check: kind(&part.check)?.name,
            fingerprint: part.fingerprint.clone(),
            total: part.total,
            context,
        })
    });
    let parts = parts.collect::<Result<Vec<_>>>()?;

    // All shards have been accepted; only now is the project touched.
    let store = Store::open_or_create(project)?;
    let _lock = store.lock()?;
    let merged = store.begin_run(&run.plan, &run.inputs, &parts)?;
    store.save_draft(&run.plan)?;
    for (done, shard) in (0..).zip(&shards) {
        progress.step("Merging shards", done, shards.len() as u64)?;
        let (theirs, run) = shard.open()?;
        let _lock = theirs.lock()?;
        store.date_from(&merged, &theirs)?;
        store.absorb(&theirs, &merged.parts.iter().zip(&run.parts).collect::<Vec<_>>())?;
    }
    for part in merged.parts.iter().filter(|part| !part.finished) {
        sum_up(&store, part, Seed::new(run.plan.seed), progress)?;
    }
    audited(&store)
}

/// The shards in order, if each is there once, finished, and of the same audit.
fn whole_set(folders: &[PathBuf]) -> Result<Vec<Given<'_>>> {
    let mut shards: BTreeMap<u32, Given<'_>> = BTreeMap::new();
    for folder in folders {
        let shown = folder.display();
        let card = Card::read(folder)?.ok_or_else(|| {
            refusal(format!("{shown} holds no shard."), "Name the folders that `whyso audit --shard I/N` wrote.")
        })?;
        let shard = card.shard;
        if let Some(other) = shards.values().next() {
            let (theirs, beside) = (other.card.shard, other.folder.display());
            if theirs.count != shard.count {
                let message = format!("{shown} is shard {shard}, and {beside} is shard {theirs} of another split.");
                return Err(refusal(message, "Merge only shards that were run with the same N."));
            }
            if other.card.work != card.work {
                let message =
                    format!("{shown} and {beside} are shards of different audits: {}.", difference(folder, other));
                return Err(refusal(message, "Run every shard with the same plan, files and version of Whyso."));
            }
        }
        if !card.finished {
            let message = format!("Shard {shard}, in {shown}, is not finished.");
            return Err(refusal(message, format!("Wait for it, or resume it with `whyso audit --shard {shard}`.")));
        }
        if let Some(twin) = shards.insert(shard.index, Given { folder, card }) {
            let message = format!("Shard {shard} is given twice: as {} and as {shown}.", twin.folder.display());
            return Err(refusal(message, "Name each shard once."));
        }
    }
    let expected = shards.values().next().map_or(1, |given| given.card.shard.count);
    let missing: Vec<u32> = (0..expected).filter(|index| !shards.contains_key(index)).collect();
    if !missing.is_empty() {
        let message = format!("Of {expected} shards, these are missing: {}.", ranges(&missing));
        return Err(refusal(message, "Run them, and name every shard's folder."));
    }
    Ok(shards.into_values().collect())
}

fn difference(folder: &Path, other: &Given<'_>) -> String {
    let inputs = |folder: &Path| Some(Store::open(folder).ok()?.newest_run().ok()??.inputs);
    let differing = inputs(folder).zip(inputs(other.folder)).and_then(|(ours, theirs)| {
        ours.into_iter().find(|file| theirs.iter().all(|its| its.sha256 != file.sha256 && !its.is_same_as(file)))
    });
    differing.map_or("their plans or versions differ".into(), |file| match file.is_served() {
        true => "the model behind their URL has changed".into(),
        false => format!("they read different {}", file.name),
    })
}

/// Fails if a shard was altered, lacks a case, or worked with another model than the rest or the project.
fn require_agreement(project: &Path, shards: &[Given<'_>], first: &Run, progress: &dyn Progress) -> Result<()> {
    let mut stored = vec![0; first.parts.len()];
    let own = Store::exists(project).then(|| Store::open(project)).transpose()?;
    own.iter().try_for_each(|own| require_only_model(own, &first.inputs))?;
    let mut answering = own.as_ref().map(Store::answering_models).transpose()?.unwrap_or_default();
    let own = own.as_ref().map(Store::cached).transpose()?;
    let mut cached: BTreeMap<String, (Cached, &Path)> =
        own.into_iter().flatten().map(|(key, thing)| (key, (thing, project))).collect();
    for (done, shard) in (0..).zip(shards) {
        progress.step("Checking shards", done, shards.len() as u64)?;
        let (store, run) = shard.open()?;
        require_whole(&store, &run).map_err(|error| shard.blamed(error))?;
        if let Some(file) = other_model(&run.inputs, &first.inputs) {
            let [one, other] = [shards[0].folder, shard.folder].map(Path::display);
            let message =
                format!("{} has changed: it gave {one} and {other} other scores for fixed probes.", file.name);
            let hint = "Delete the shards of the model that you don't mean to audit, and run them again.";
            return Err(Error::bad_model(message, hint));
        }
        for (asked, model) in store.answering_models()? {
            if let Some(first) = answering.insert(asked.clone(), model.clone()).filter(|first| *first != model) {
                return Err(shard.blamed(two_models(&asked, &first, &model)));
            }
        }
        stored.iter_mut().zip(&run.parts).for_each(|(sum, part)| *sum += part.done);
        for (key, thing) in store.cached()? {
            if let Some((_, other)) = cached.get(&key).filter(|(known, _)| *known != thing) {
                return Err(refusal(
                    format!(
                        "{} and {} each made their own \"{}\", and the two differ.",
                        other.display(),
                        shard.folder.display(),
                        thing.name
                    ),
                    if *other == project {
                        "Merge into a new project's folder."
                    } else {
                        "Delete those two folders, and run the shards again side by side, where they share what is made."
                    },
                ));
            }
            cached.insert(key, (thing, shard.folder));
        }
    }
    first.parts.iter().zip(stored).find(|(part, stored)| part.total != *stored).map_or(Ok(()), |(part, stored)| {
        let message = format!("The shards hold {} of {}'s {} cases.", count(stored), part.check, count(part.total));
        Err(Error::bad_project(message, "Run each shard again, which adds what it lacks."))
    })
}

fn require_whole(store: &Store, run: &Run) -> Result<()> {
    run.parts.iter().try_for_each(|part| store.require_sealed(part).and_then(|()| part.require_resumable()))?;
    store.check_calls().map(drop)
}

impl Given<'_> {
    fn blamed(&self, error: Error) -> Error {
        let message =
            format!("Shard {}, in {}, can't be merged. {}", self.card.shard, self.folder.display(), error.message);
        match error.code {
            ErrorCode::BadProject | ErrorCode::BadModel => {
                Error::new(error.code, message, "Delete that shard's folder, and run the shard again.")
            }
            _ => error,
        }
    }

    fn open(&self) -> Result<(Store, Run)> {
        let store = Store::open(self.folder)?;
        let run = store.newest_run()?.filter(|run| run.work_id() == self.card.work).ok_or_else(|| {
            let message = format!(
                "The shard in {} is of another version, or was changed.",
                paths::absolute(self.folder).display()
            );
            Error::bad_project(message, "Merge with the Whyso that ran it, or run that shard again.")
        })?;
        Ok((store, run))
    }
}
