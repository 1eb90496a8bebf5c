//! Runs any [`Experiment`]: spreads its unfinished cases over threads, stores each as it ends, and sums
//! up what is stored. An interrupted run and an unbroken one end with the same results.

use std::{
    collections::HashMap,
    sync::{
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

use whyso_core::{Cache, Error, ErrorCode, Experiment, Progress, Result, Seed, guarded};
use whyso_project::{Part, Served, Shard, Store};

use super::kind;

pub struct Runner<'a> {
    pub store: &'a Store,
    pub part: &'a Part,
    pub cache: &'a dyn Cache,
    /// The plan's seed.
    pub seed: Seed,
    /// How many cases may be under way at once.
    pub workers: usize,
    /// A shard observes its own cases, and leaves the summing up to the merge.
    pub shard: Option<Shard>,
    /// The recommender behind a URL that this check asks, if any.
    pub served: Option<Served<'a>>,
    pub progress: &'a dyn Progress,
}

/// The seed of a check's intervals.
pub fn summary_seed(plan_seed: Seed, check: &str) -> Seed {
    plan_seed.child(check).child("summarise")
}

/// The seed of what a check's cases share.
pub fn prepare_seed(plan_seed: Seed, check: &str) -> Seed {
    plan_seed.child(check).child("prepare")
}

/// Finishes a part whose cases are all stored.
pub fn sum_up(store: &Store, part: &Part, plan_seed: Seed, progress: &dyn Progress) -> Result<()> {
    progress.report("Summing up", 0, 0);
    let (_, observations) = store.observations(part)?;
    store.finish(part, &(kind(&part.check)?.summarise)(&observations, summary_seed(plan_seed, &part.check)))
}

impl Runner<'_> {
    pub fn run<C: Experiment>(&self, check: &C) -> Result<()> {
        let (cases, finished) = (check.cases(), self.store.finished_positions(self.part)?);
        let pending: Vec<(u32, &str)> = (0..)
            .zip(cases.iter().map(String::as_str))
            .filter(|(position, case)| !finished.contains(position) && self.shard.is_none_or(|shard| shard.holds(case)))
            .collect();
        if !pending.is_empty() {
            let shared = check.prepare(self.cache, prepare_seed(self.seed, C::NAME), self.progress)?;
            self.observe(check, &shared, &pending, finished.len())?;
        }
        self.shard.map_or_else(|| sum_up(self.store, self.part, self.seed, self.progress), |_| Ok(()))
    }

    fn observe<C: Experiment>(
        &self,
        check: &C,
        shared: &C::Shared,
        pending: &[(u32, &str)],
        mut done: usize,
    ) -> Result<()> {
        let (seed, progress) = (self.seed.child(C::NAME).child("observe"), self.progress);
        let (next, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
        let stage = format!("Checking {}", C::NAME);
        let total = done + pending.len();
        progress.step(&stage, done as u64, total as u64)?;
        thread::scope(|scope| {
            let (sender, ended) = mpsc::sync_channel(4 * self.workers);
            for _ in 0..self.workers.min(pending.len()) {
                let (sender, next, stop) = (sender.clone(), &next, &stop);
                scope.spawn(move || {
                    while !stop.load(Ordering::Relaxed) && !progress.is_cancelled() {
                        let Some(&(position, case)) = pending.get(next.fetch_add(1, Ordering::Relaxed)) else { break };
                        let observed = guarded(|| check.observe(shared, case, seed.child(case)))
                            .map_err(|error| naming(case, error));
                        stop.fetch_or(observed.is_err(), Ordering::Relaxed);
                        if sender.send(observed.map(|observed| (position, case, observed))).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);

            // After a failure the cases still under way are awaited and saved.
            let (mut failure, mut known) = (None, HashMap::new());
            while let Ok(first) = ended.recv() {
                let mut batch = Vec::new();
                for case in [first].into_iter().chain(ended.try_iter().take(256)) {
                    match case {
                        Ok(case) => batch.push(case),
                        Err(error) => failure = failure.or(Some(error)),
                    }
                }
                self.served.filter(|_| !batch.is_empty()).map(|served| served.confirm()).transpose()?;
                self.store.save_cases(self.part, &batch, &mut known)?;
                done += batch.len();
                progress.report(&stage, done as u64, total as u64);
            }
            failure.or_else(|| (done < total).then(Error::cancelled)).map_or(Ok(()), Err)
        })
    }
}

/// A server may fail for one user alone, who can be left out only if the error says who it is.
fn naming(case: &str, error: Error) -> Error {
    match error.code {
        ErrorCode::Cancelled => error,
        _ => Error { message: format!("{} This was at case {case}.", error.message), ..error },
    }
}
