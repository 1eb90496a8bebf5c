//! What rests on the answers of a rater who no longer counts.

use std::path::Path;

use whyso_core::{Error, Result};
use whyso_models::Trained;
use whyso_project::{Handout, InputFile, Plan, Store, paths};
use whyso_study::Question;

/// `what` is the table itself, or what was made from it.
fn refusal(Handout { study, table, .. }: &Handout, what: &str, again: &str) -> Error {
    Error::bad_file(
        format!("{what} the answers of a rater who has since been excluded from the study {study}, or deleted."),
        format!("Take the study's `{table}` afresh, under a new name, and {again}."),
    )
}

/// Fails if the file holds answers that no longer count.
pub fn require_counted(store: &Store, file: &Path) -> Result<()> {
    let revoked = store.revoked_handouts()?;
    let sha256 = if revoked.is_empty() { String::new() } else { paths::sha256(file)? };
    let found = revoked.iter().find(|handout| handout.sha256 == sha256);
    found.map_or(Ok(()), |handout| Err(refusal(handout, &format!("{} holds", paths::file_name(file)), "use that")))
}

/// Why the judge in `folder` no longer counts, if it learned from a revoked table.
pub fn revoked_judge(revoked: &[Handout], folder: &Path) -> Option<Error> {
    let trained = Trained::open(folder).ok()??;
    let handout = revoked.iter().find(|handout| trained.cards().any(|card| card.labels_sha256 == handout.sha256))?;
    Some(refusal(handout, &format!("The judge {} learned from", paths::file_name(folder)), "train a judge on that"))
}

/// Each of a plan's inputs that rests on answers that no longer count, with the check that reads it.
pub fn revoked_inputs(store: &Store, plan: &Plan, inputs: &[InputFile]) -> Result<Vec<(&'static str, Error)>> {
    let revoked = store.revoked_handouts()?;
    if revoked.is_empty() {
        return Ok(Vec::new());
    }
    let tables = revoked.iter().filter_map(|handout| {
        let file = inputs.iter().find(|file| file.sha256 == handout.sha256)?;
        let refusal = refusal(handout, &format!("{} holds", file.name), "run the plan with that");
        Some((Question::of_table(&handout.table)?.check, refusal))
    });
    let judges =
        plan.checks.iter().flat_map(|(check, table)| table.judges().into_iter().map(move |judge| (check, judge)));
    let judges = judges.filter_map(|(check, judge)| Some((check, revoked_judge(&revoked, Path::new(&judge))?)));
    Ok(tables.chain(judges).collect())
}
