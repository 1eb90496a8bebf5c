//! What a run tested, and all that it leaves open.

use whyso_core::{
    Result, Verdict,
    words::{count, day, some_of},
};
use whyso_project::{Amendment, CheckPlan, Model, Plan, Run, Store, lock};
use whyso_report::{Badge, Block};

use crate::check::{Results, checks, kind, quote};

pub(super) fn scope(checks: &[&Results]) -> String {
    let tested = |one: &&Results| format!("whether {} ({} cases)", one.kind.question, count(one.cases.len()));
    match checks {
        [] => "No case has been checked yet.".into(),
        _ => format!("Whyso tested {}.", Vec::from_iter(checks.iter().map(tested)).join("; ")),
    }
}

/// The models that Whyso trained in place of a product's own.
pub(crate) fn stand_ins(plan: &Plan) -> Option<String> {
    let is_built_in = plan.recommender.as_ref().is_some_and(|table| matches!(table.named_model(), Model::BuiltIn(_)));
    let mut all: Vec<String> = Vec::new();
    for what in
        is_built_in.then_some("recommender").into_iter().chain(plan.checks.tables().filter_map(CheckPlan::stand_in))
    {
        all.extend(Some(format!("the {what}")).filter(|one| !all.contains(one)));
    }
    (!all.is_empty()).then(|| {
        let kind = if all.len() == 1 { "It is a stand-in" } else { "They are stand-ins" };
        format!("Whyso trained {} itself. {kind}, and no product's own.", some_of(&all, all.len()))
    })
}

/// Whether the criteria were fixed before the results were known.
pub(crate) fn standing(store: &Store, run: &Run) -> Result<Badge> {
    let entries = lock::entries(store)?;
    let Some(entry) = lock::behind(store, run)?.map(|entry| entry.amendment()) else {
        let text = match entries.is_empty() {
            true => {
                "The plan is not locked, so nothing shows that its criteria were fixed before the results were known."
            }
            false => "This run is not of the locked plan, nor of any amendment to it.",
        };
        return Ok(Badge::new(Verdict::Warning, text));
    };
    let marks = store.run_marks()?;
    // Shards hold their results elsewhere until they are merged.
    let had_begun = marks.iter().any(|mark| i64::from(mark.number) == run.id && mark.started < entry.date);
    let (verdict, when) = match entry.after_results {
        true => (Verdict::Warning, "when the project already held results"),
        false if had_begun => (Verdict::Warning, "after the run had begun"),
        false => (Verdict::Passed, "before the project held any result"),
    };
    let what = if entry.number == 0 { "locked".into() } else { format!("set by amendment {}", entry.number) };
    let later = if entry.number + 1 < entries.len() { " It has been amended since." } else { "" };
    Ok(Badge::new(verdict, format!("This run's plan was {what} on {}, {when}.{later}", day(&entry.date))))
}

pub(super) fn late_amendments(store: &Store) -> Result<Vec<Amendment>> {
    let all = lock::entries(store)?.into_iter().map(|entry| entry.amendment());
    Ok(all.filter(|one| one.number > 0 && one.after_results).collect())
}

/// `missed` names the planted faults that were not caught.
pub(super) fn all(store: &Store, run: &Run, done: &[&Results], missed: &[String]) -> Result<Vec<String>> {
    let (plan, mut all) = (&run.plan, Vec::new());
    for part in run.parts.iter().filter(|part| !part.finished) {
        let (title, done, total) = (kind(&part.check)?.title, count(part.done), count(part.total));
        all.push(format!("{title} is not finished: {done} of {total} cases are done."));
    }
    let simulated =
        "This audit's data include simulated people. What it finds of them says nothing of any real person.";
    for Amendment { number, changes, reason, .. } in late_amendments(store)? {
        let (changes, reason) = (some_of(&changes, 4), quote(&reason.unwrap_or_default()));
        all.push(format!("In amendment {number}, made when results were known, {changes}. The reason given: {reason}"));
    }
    all.extend(plan.is_simulated().then(|| simulated.into()));
    all.extend(stand_ins(plan));
    let standing = standing(store, run)?;
    if standing.verdict != Verdict::Passed && !(plan.thresholds.is_empty() && lock::entries(store)?.is_empty()) {
        all.push(standing.text);
    }
    if !missed.is_empty() {
        let missed = some_of(missed, 3);
        all.push(format!("A planted fault was not caught ({missed}), so a real one of its kind could be missed too."));
    }
    let others = checks().map(|check| check.kind()).filter(|kind| plan.checks.named(kind.name).is_none());
    let others = Vec::from_iter(others.map(|kind| format!("whether {}", kind.question)));
    all.extend((!others.is_empty()).then(|| format!("Not tested: {}.", others.join("; "))));
    let judges = done.iter().flat_map(|results| &results.context.judges).map(|(judge, known)| known.note(judge));
    let doubted = judges.filter_map(|note| match note {
        Block::Note { verdict: Verdict::Warning, text } => Some(text),
        _ => None,
    });
    let warnings = done.iter().flat_map(|results| results.warnings.iter().chain(&results.selections)).cloned();
    for text in warnings.chain(doubted) {
        all.extend((!all.contains(&text)).then_some(text));
    }
    Ok(all)
}
