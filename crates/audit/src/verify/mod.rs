//! Checks a project against its own record, offline, and names whatever changed.

mod evidence;
mod files;
mod fingerprint;
mod results;

use std::{collections::HashSet, path::Path};

use whyso_core::{
    ErrorCode, Probe, Progress, Result, Verdict,
    words::{count, some_of},
};
use whyso_project::{Book, InputFile, Plan, RESTORE, Run, Store, lock, plan_changes};

pub use self::fingerprint::read_fingerprint;
use crate::check::{Replay, check_named};

/// A probe that has no name yet.
struct Found(Verdict, String, Option<&'static str>);

fn passed(detail: impl Into<String>) -> Found {
    Found(Verdict::Passed, detail.into(), None)
}

fn skipped(detail: impl Into<String>) -> Found {
    Found(Verdict::Neutral, detail.into(), None)
}

fn failed(detail: impl Into<String>, hint: &'static str) -> Found {
    Found(Verdict::Failed, detail.into(), Some(hint))
}

#[derive(Default)]
struct Probes(Vec<Probe>);

impl Probes {
    /// What can't even be read has failed. Gives whether it did not fail.
    fn add(&mut self, name: impl Into<String>, found: Result<Found>) -> Result<bool> {
        let (verdict, detail, hint) = match found {
            Ok(Found(verdict, detail, hint)) => (verdict, detail, hint.map(Into::into)),
            Err(error) if error.code == ErrorCode::Cancelled => return Err(error),
            Err(error) if matches!(error.code, ErrorCode::NoRuntime | ErrorCode::NeedsConsent) => {
                (Verdict::Neutral, error.message, Some(error.hint))
            }
            Err(error) => (Verdict::Failed, error.message, Some(error.hint)),
        };
        self.0.push(Probe { name: name.into(), verdict, detail, hint });
        Ok(verdict != Verdict::Failed)
    }
}

/// Stored results are checked in every run. Files are checked and models asked for the run that is shown.
pub fn verify(store: Store, held: Option<&str>, progress: &dyn Progress) -> Result<Vec<Probe>> {
    let (store, mut probes) = (store.unguarded().snapshot()?, Probes::default());
    examine(&store, &mut probes, progress)?;
    if let Some(held) = held {
        let is_whole = probes.0.iter().all(|probe| probe.verdict != Verdict::Failed);
        probes.add("Your fingerprint", fingerprint::find(&store, held, is_whole))?;
    }
    Ok(probes.0)
}

fn examine(store: &Store, probes: &mut Probes, progress: &dyn Progress) -> Result<()> {
    progress.step("Checking the record", 0, 0)?;
    let lock_is_whole = probes.add("Locked plan", locked_plan(store))?;
    if lock_is_whole {
        probes.add("Plan file", plan_file(store))?;
    }
    probes.add("Reviews", reviews(store))?;
    let shown = if probes.add("Runs", runs(store))? { store.latest_run()? } else { store.latest_run().unwrap_or(None) };
    evidence::add_to(probes, store)?;

    progress.step("Hashing the inputs", 0, 0)?;
    if lock_is_whole && !store.shows_earlier_run() {
        locked_inputs(store, shown.as_ref(), probes)?;
    }
    let Some(run) = shown else { return Ok(()) };
    let mut at_hand = probes.add("Trained models", files::cache(store))?;
    for (at, file) in run.inputs.iter().enumerate() {
        at_hand &= probes.add(input_name("Input", file), files::input(&run.plan, &run.inputs, at))?;
    }
    let (marks, mut seen) = (store.run_marks()?, HashSet::new());
    let earlier = marks.iter().rev().filter(|mark| mark.intact).map(|mark| store.numbered_run(mark.number));
    for (other, at) in [Ok(store.run()?)].into_iter().chain(earlier).zip(0..) {
        let other = other?;
        for part in other.parts.iter().filter(|part| seen.insert(part.fingerprint.clone())) {
            let check = check_named(&part.check)?;
            let title = check.kind().title;
            let name = if at == 0 { title.into() } else { format!("{title} of run {}", other.id) };
            progress.step(&format!("Recomputing {}", part.check), 0, 0)?;
            probes.add(format!("{name}, observations"), results::observations(store, part))?;
            if part.finished {
                probes.add(format!("{name}, findings"), results::findings(store, &other, part))?;
            }
            if let Some(what) = check.kind().replayed.filter(|_| at == 0) {
                let is_served = run.plan.checks.named(&part.check).is_some_and(|table| !table.model_urls().is_empty());
                let replay = match at_hand {
                    true if is_served => {
                        Ok(Replay::Skipped("the model is behind a URL, and verifying calls no server"))
                    }
                    true => check.replay(store, &run, part, progress),
                    false => Ok(Replay::Skipped("an input or a trained model has changed")),
                };
                probes.add(format!("{name}, {what}"), replayed(what, replay))?;
            }
        }
    }
    Ok(())
}

fn runs(store: &Store) -> Result<Found> {
    store.check_runs()?;
    let Some(run) = store.latest_run()? else { return Ok(skipped("No audit has been run yet.")) };
    let own = store.run_fingerprint(&run)?.map(|own| format!(" Run {} was sealed with fingerprint {own}.", run.id));
    let own = own.unwrap_or_default();
    Ok(passed(format!("Each run's plan, date, lock, inputs, checks and groups are as they were recorded.{own}")))
}

fn input_name(role: &str, file: &InputFile) -> String {
    if file.is_served() { file.name.clone() } else { format!("{role} {}", file.name) }
}

/// The files that the lock fixes and the run, if there is one, has not used.
fn locked_inputs(store: &Store, run: Option<&Run>, probes: &mut Probes) -> Result<()> {
    let Some(last) = lock::entries(store)?.pop() else { return Ok(()) };
    let (plan, locked) = (store.draft()?, &last.entry.terms.inputs);
    for (at, file) in locked
        .iter()
        .enumerate()
        .filter(|(_, file)| run.is_none_or(|run| !run.inputs.iter().any(|used| used.is_same_as(file))))
    {
        probes.add(input_name("Locked input", file), files::input(&plan, locked, at))?;
    }
    Ok(())
}

fn replayed(what: &str, replay: Result<Replay>) -> Result<Found> {
    Ok(match replay {
        Err(error) if error.code == ErrorCode::MissingFile => skipped(format!("Not replayed. {}", error.message)),
        Err(error) => return Err(error),
        Ok(Replay::Skipped(why)) => skipped(format!("Not replayed, since {why}.")),
        Ok(Replay::Done { replayed, failures }) if failures.is_empty() => {
            passed(format!("The model confirms all {} {what}.", count(replayed)))
        }
        Ok(Replay::Done { replayed, failures }) => failed(
            format!("{} of {} do not hold: {}.", count(failures.len()), count(replayed), some_of(&failures, 5)),
            RESTORE,
        ),
    })
}

fn locked_plan(store: &Store) -> Result<Found> {
    store.check_lock()?;
    let Some(last) = lock::entries(store)?.pop() else { return Ok(skipped("The plan is not locked.")) };
    let detail =
        format!("The record is whole up to {}, with fingerprint {}.", lock::entry_name(last.number), last.hash);
    // An earlier run, when that is what was asked for, may answer to an earlier entry.
    let is_explained = store.shows_earlier_run() && lock::behind(store, &store.run()?)?.is_some();
    let unrun = store
        .latest_run()?
        .filter(|_| !is_explained)
        .map(|run| last.entry.terms.changes(&run.plan, &run.inputs))
        .transpose()?;
    let pending = plan_changes(&last.entry.terms.plan()?, &store.draft()?)?;
    let doubt = |what: &str, changes: &[String], hint| {
        Found(Verdict::Warning, format!("{detail} {what}: {}.", some_of(changes, 6)), Some(hint))
    };
    Ok(match unrun.filter(|changes| !changes.is_empty()) {
        Some(changes) => doubt("The findings are of another plan", &changes, "Run the locked plan."),
        None if pending.is_empty() => passed(&detail),
        None => doubt("The plan has been edited since", &pending, "Amend the plan, or undo the edits."),
    })
}

fn plan_file(store: &Store) -> Result<Found> {
    let last = lock::entries(store)?.pop();
    let Some((file, last)) = last.and_then(|last| Some((last.file(store.folder())?, last))) else {
        return Ok(skipped("No file was locked."));
    };
    if !Path::exists(&file) {
        return Ok(skipped(format!("{} is not at hand.", file.display())));
    }
    let changes = plan_changes(&last.entry.terms.plan()?, &Plan::read(&file)?)?;
    Ok(match &changes[..] {
        [] => passed(format!("{} says what was locked.", file.display())),
        _ => failed(
            format!("{} has changed since it was locked: {}.", file.display(), some_of(&changes, 6)),
            "Undo that, or record an amendment with `whyso lock --reason`.",
        ),
    })
}

fn reviews(store: &Store) -> Result<Found> {
    store.check_reviews()?;
    Ok(match store.entries::<serde::de::IgnoredAny>(Book::Reviews)?.pop() {
        Some(last) => passed(format!("The record is whole up to review {}.", count(last.number + 1))),
        None => skipped("Nobody has reviewed a case."),
    })
}
