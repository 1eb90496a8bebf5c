//! `whyso audit --slurm`: submits the shards that are missing and the merge, and follows them.

use std::{
    fs,
    path::Path,
    thread::sleep,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use whyso_core::{Error, ErrorCode, Progress, Result, words::count};
use whyso_project::{Card, Plan, SharedCache, Store, paths, refuse_shard_folder};

use super::{ranges, sbatch::Cluster};
use crate::running::{Audited, Survey, audit, audited, survey};

const USUAL_SHARDS: u32 = 4;

/// A controller serves a whole cluster, so it is asked ever less often, down to this.
const SLOWEST_POLL: Duration = Duration::from_secs(15);

/// How many times in a row the controller may fail to answer.
const PATIENCE: u32 = 8;

/// What was last submitted, kept in `shards/submitted.json`.
#[derive(PartialEq, Serialize, Deserialize)]
struct Submission {
    work: String,
    shards: u32,
}

impl Submission {
    fn cards(&self, cluster: &Cluster<'_>) -> Vec<Option<Card>> {
        let read = |index: u32| Card::read(&cluster.folder.join(index.to_string())).ok().flatten();
        (0..self.shards).map(|index| read(index).filter(|card| card.work == self.work)).collect()
    }

    fn missing(&self, cluster: &Cluster<'_>) -> Vec<u32> {
        let unfinished = |card: &Option<Card>| !card.as_ref().is_some_and(|card| card.finished);
        (0..).zip(self.cards(cluster)).filter(|(_, card)| unfinished(card)).map(|(index, _)| index).collect()
    }
}

/// `plan` has absolute paths, and `options` go to `sbatch`.
pub fn on_slurm(
    project: &Path,
    plan: &Plan,
    shards: Option<u32>,
    options: &[String],
    job: &dyn Progress,
) -> Result<Audited> {
    refuse_shard_folder(project)?;
    let cluster = Cluster::of(project, options)?;
    let queued = !cluster.queue()?.is_empty;
    let Survey { work, parts } = survey(plan, (!queued).then_some(project), job)?;
    let record = cluster.folder.join("submitted.json");
    let earlier: Option<Submission> = fs::read(&record).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let shards = shards.or(earlier.as_ref().map(|earlier| earlier.shards)).unwrap_or(USUAL_SHARDS);
    let wanted = Submission { work, shards };

    if queued {
        if earlier.is_some_and(|earlier| earlier != wanted) {
            return Err(Error::new(
                ErrorCode::Busy,
                "Slurm is still working on this project, with another plan, other files or another number of shards.",
                format!("Wait for it to end, or stop it with `{}`.", cluster.cancel_command()),
            ));
        }
        job.note("Following the jobs that were submitted earlier.");
    } else {
        let store = Store::exists(project).then(|| Store::open(project)).transpose()?;
        let run = store.as_ref().map(Store::latest_run).transpose()?.flatten();
        let begun = run.iter().flat_map(|run| &run.parts).filter(|part| part.finished || part.done > 0);
        let kept: Vec<_> = begun.filter(|part| parts.iter().any(|new| new.fingerprint == part.fingerprint)).collect();
        if kept.len() == parts.len() && kept.iter().all(|part| part.finished) {
            return audit(project, plan, job);
        }
        for part in kept {
            job.note(&format!(
                "The project keeps its {} cases, though shards that lack them work on them again.",
                part.check
            ));
        }
        let begun = (0..).map(|index: u32| cluster.folder.join(index.to_string())).take(shards as usize);
        if let Some(other) =
            begun.filter_map(|folder| Card::read(&folder).ok()?).find(|card| card.shard.count != shards)
        {
            return Err(Error::usage(
                format!("This project's audit was split in {}, and not in {shards}.", other.shard.count),
                format!("Leave out `--shards`, or delete {} to begin again.", cluster.folder.display()),
            ));
        }
        paths::make_folder(&cluster.folder)?;
        paths::write_bytes(&record, &serde_json::to_vec(&wanted).map_err(Error::internal)?)?;
        store.map(|store| share(&store, &cluster, job)).transpose()?;
        submit(&cluster, plan, &wanted, job)?;
    }
    follow(&cluster, &wanted, parts.iter().map(|part| part.total).sum(), job)?;
    if !is_merged(project, &wanted)? {
        return Err(shortfall(&cluster, &wanted));
    }
    audited(&Store::open(project)?)
}

/// The shards then use the very models and replies that the project's earlier runs did.
fn share(store: &Store, cluster: &Cluster<'_>, job: &dyn Progress) -> Result<()> {
    let Some(shared_cache) = SharedCache::within(&cluster.folder) else { return Ok(()) };
    for (key, thing) in store.cached()?.into_iter().filter(|(key, _)| key.bytes().all(|byte| byte.is_ascii_hexdigit()))
    {
        if let Some(mut bytes) = store.cached_bytes(&thing.sha256) {
            shared_cache.keep(&key, job, &mut || Ok(std::mem::take(&mut bytes)))?;
        }
    }
    shared_cache.offer_calls(store)
}

fn submit(cluster: &Cluster<'_>, plan: &Plan, wanted: &Submission, job: &dyn Progress) -> Result<()> {
    // Tasks may wait for days, and must not see the edits that the user's file gets meanwhile.
    let copy = cluster.folder.join("plan.toml");
    paths::write_bytes(&copy, plan.to_toml()?.as_bytes())?;
    let missing = wanted.missing(cluster);
    for folder in missing.iter().map(|index| cluster.folder.join(index.to_string())) {
        Card::read(&folder).ok().flatten().map(|card| card.forget_error(&folder)).transpose()?;
    }
    let array = (!missing.is_empty()).then(|| cluster.submit_shards(&copy, &missing, wanted.shards)).transpose()?;
    if let Some(id) = &array {
        job.note(&format!("Submitted {} of {} as job {id}.", named(&missing), wanted.shards));
    }
    job.note(&format!("Submitted the merge as job {}.", cluster.submit_merge(wanted.shards, array.as_deref())?));
    Ok(())
}

/// Returns once Slurm has no job of this project.
fn follow(cluster: &Cluster<'_>, wanted: &Submission, cases: usize, job: &dyn Progress) -> Result<()> {
    let (mut pause, mut failures) = (Duration::from_millis(250), 0);
    loop {
        match cluster.queue() {
            Ok(queue) if queue.is_empty => return Ok(()),
            Ok(queue) if queue.merging => job.report("Merging on Slurm", 0, 0),
            Ok(queue) => {
                let done: usize = wanted.cards(cluster).iter().flatten().map(|card| card.done).sum();
                let why = queue.reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
                let stage =
                    format!("On Slurm, {} running and {} waiting{why}", count(queue.running), count(queue.waiting));
                job.report(&stage, done as u64, cases as u64);
                failures = 0;
            }
            Err(error) if failures == PATIENCE => return Err(error),
            Err(_) => failures += 1,
        }
        let until = Instant::now() + pause;
        while Instant::now() < until {
            if job.is_cancelled() {
                return Err(Error::new(
                    ErrorCode::Paused,
                    "Whyso has stopped watching, and the jobs go on.",
                    format!("The same command follows them again, and `{}` stops them.", cluster.cancel_command()),
                ));
            }
            sleep(Duration::from_millis(50));
        }
        pause = pause.mul_f32(1.2).min(SLOWEST_POLL);
    }
}

/// Only while no job can have the project's database open.
fn is_merged(project: &Path, wanted: &Submission) -> Result<bool> {
    let run = Store::exists(project).then(|| Store::open(project)?.newest_run()).transpose()?.flatten();
    Ok(run.is_some_and(|run| run.parts.iter().all(|part| part.finished) && run.work_id() == wanted.work))
}

/// Why the jobs ended without a merged project.
fn shortfall(cluster: &Cluster<'_>, wanted: &Submission) -> Error {
    let missing = wanted.missing(cluster);
    let Some(&first) = missing.first() else {
        let log = cluster.log("merge");
        let message = format!("Every shard is done, but the merge is not. Its log ends: {}.", ending(&log));
        return Error::new(
            ErrorCode::Paused,
            message,
            format!("See {}. The same command merges again.", log.display()),
        );
    };
    let log = cluster.log(&first.to_string());
    let error = wanted.cards(cluster).swap_remove(first as usize).and_then(|card| card.error);
    let (code, why) = match error.filter(|error| error.code != ErrorCode::Cancelled) {
        Some(error) => (error.code, format!("Shard {first} says: {error}")),
        None => (ErrorCode::Paused, format!("The log of shard {first} ends: {}.", ending(&log))),
    };
    Error::new(
        code,
        format!("Slurm ended without finishing {}. {why}", named(&missing)),
        format!("See {}. The same command submits only what is missing.", log.display()),
    )
}

/// A log's last three lines: Whyso's message and hint, and before them any word of Slurm's own.
fn ending(log: &Path) -> String {
    let text = String::from_utf8_lossy(&fs::read(log).unwrap_or_default()).into_owned();
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(3)..];
    let from = last.iter().position(|line| line.contains("error:") || line.starts_with("paused:")).unwrap_or(0);
    if last.is_empty() { "it gave no reason".into() } else { last[from..].join(" ").trim_end_matches('.').into() }
}

fn named(shards: &[u32]) -> String {
    format!("{} {}", if shards.len() == 1 { "shard" } else { "shards" }, ranges(shards))
}
