//! A fingerprint that someone kept apart from the project, against those that the record has.
//!
//! Seals can be made afresh by anyone who can write to the project and knows how. This can't.

use whyso_core::{
    Error, Result, Verdict,
    words::{capital, some_of},
};
use whyso_project::{Store, entry_name, lock};

use super::{Found, failed, passed};

const ASK: &str = "Ask for the project as it was when the fingerprint was taken.";

/// A fingerprint as it may have been pasted: in capitals, or broken over lines.
pub fn read_fingerprint(typed: &str) -> Result<String> {
    let digits: String = typed.split_whitespace().collect::<String>().to_ascii_lowercase();
    if digits.len() != 64 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        let hint = "Give all 64 hexadecimal digits, as locking, a finished audit or the report gave them.";
        return Err(Error::usage(format!("\"{}\" is not a fingerprint.", typed.trim()), hint));
    }
    Ok(digits)
}

fn doubt(detail: String, hint: &'static str) -> Found {
    Found(Verdict::Warning, detail, Some(hint))
}

/// `is_whole` says whether all that the seals stand for has been found to match them.
pub(super) fn find(store: &Store, given: &str, is_whole: bool) -> Result<Found> {
    let finders = [of_lock, of_run, of_study];
    Ok(match finders.iter().find_map(|find| find(store, given).transpose()).transpose()? {
        Some(Found(Verdict::Failed, detail, hint)) => Found(Verdict::Failed, detail, hint),
        Some(found) if is_whole => found,
        Some(_) => failed("The record bears it, but something has changed since, as is named above.", ASK),
        None => failed(
            format!("No lock, amendment, finished run or study of this project has the fingerprint {given}."),
            ASK,
        ),
    })
}

fn of_lock(store: &Store, given: &str) -> Result<Option<Found>> {
    let entries = lock::entries(store)?;
    let Some(at) = entries.iter().position(|entry| entry.hash == given) else { return Ok(None) };
    let detail = format!("It is that of {}, made at {}.", entry_name(at), entries[at].date);
    let run = store.latest_run()?.filter(|run| run.parts.iter().any(|part| part.done > 0));
    if let Some(run) = &run {
        let changes = entries[at..].iter().map(|entry| entry.entry.terms.changes(&run.plan, &run.inputs));
        let changes = changes.collect::<Result<Vec<_>>>()?;
        if changes.iter().all(|changes| !changes.is_empty()) {
            let detail = format!("{detail} Run {} is of another plan: {}.", run.id, some_of(&changes[0], 6));
            return Ok(Some(failed(detail, "Run the locked plan.")));
        }
    }
    let later: Vec<String> = entries[at + 1..].iter().flat_map(|entry| entry.amendment().changes).collect();
    let begun_before = run.filter(|run| lock::began_before(store, run, &entries[at]).unwrap_or(true));
    Ok(Some(match begun_before {
        _ if !later.is_empty() => doubt(
            format!("{detail} The plan has been amended since: {}.", some_of(&later, 6)),
            "`whyso export DIR amendments` gives the reasons.",
        ),
        Some(run) => doubt(
            format!("{detail} Run {} had begun by then.", run.id),
            "Its criteria may have been chosen with the results in view.",
        ),
        None => passed(detail),
    }))
}

fn of_run(store: &Store, given: &str) -> Result<Option<Found>> {
    let shown = store.latest_run()?.map(|run| run.id);
    let mut earlier = None;
    for mark in store.run_marks()? {
        let run = store.numbered_run(mark.number)?;
        let mut what = (store.run_fingerprint(&run)?.as_deref() == Some(given)).then(|| format!("run {}", run.id));
        for part in &run.parts {
            if store.seal(part)?.is_some_and(|seal| seal.fingerprint() == given) {
                what = Some(format!("the {} results of run {}", part.check, run.id));
            }
        }
        match what {
            Some(what) if shown == Some(run.id) => return Ok(Some(passed(format!("It is that of {what}.")))),
            what => earlier = what.or(earlier),
        }
    }
    Ok(earlier.zip(shown).map(|(what, shown)| {
        let detail = format!("{} has it, but the findings that are shown are those of run {shown}.", capital(&what));
        doubt(detail, "Choose that run, with `--run` or in the Runs tab.")
    }))
}

fn of_study(store: &Store, given: &str) -> Result<Option<Found>> {
    let has_it = |study: &_| store.answers_fingerprint(study).is_ok_and(|own| own == given);
    let study = store.studies()?.into_iter().find(has_it);
    Ok(study.map(|study| passed(format!("It is that of the answers in the study {}.", study.name))))
}
