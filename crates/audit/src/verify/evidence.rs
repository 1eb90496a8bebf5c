//! What results rest on beside their cases: stored calls, people's answers, and judges' calibrations.

use whyso_core::{
    Result, Verdict,
    words::{count, day, some_of},
};
use whyso_project::{Book, Dated, DeletedStudy, Store, Study};

use super::{Found, Probes, passed, skipped};

pub(super) fn add_to(probes: &mut Probes, store: &Store) -> Result<()> {
    probes.add("Calls", calls(store))?;
    probes.add("Studies", studies(store))?;
    for one in store.studies()? {
        probes.add(format!("Study {}", one.name), study(store, &one))?;
    }
    probes.add("Calibrations", calibrations(store)).map(drop)
}

fn calls(store: &Store) -> Result<Found> {
    Ok(match store.check_calls()? {
        0 => skipped("The project holds none."),
        calls => passed(format!("All {} are as they were stored.", count(calls))),
    })
}

fn studies(store: &Store) -> Result<Found> {
    store.check_studies()?;
    let name = |Dated { date, entry, .. }: Dated<DeletedStudy>| {
        format!("{}, on {} (raters who counted: {})", entry.name, day(&date), count(entry.raters))
    };
    let deleted = store.entries::<DeletedStudy>(Book::DeletedStudies)?.into_iter().filter(|one| one.entry.raters > 0);
    Ok(match &deleted.map(name).collect::<Vec<_>>()[..] {
        [] if store.studies()?.is_empty() => skipped("The project has none."),
        [] => passed("None that holds answers has been taken out."),
        names => Found(Verdict::Warning, format!("Deleted with its answers: {}.", some_of(names, 6)), None),
    })
}

fn study(store: &Store, study: &Study) -> Result<Found> {
    let (fingerprint, raters) = (store.answers_fingerprint(study)?, store.raters(study)?);
    let excluded = raters.iter().filter(|rater| rater.excluded.is_some()).count();
    Ok(passed(format!(
        "Its design and answers are as they were stored. Raters: {}; excluded: {}; withdrawn or deleted: {}. Fingerprint {fingerprint}.",
        count(raters.len()),
        count(excluded),
        count(store.removed_raters(study)? as usize)
    )))
}

fn calibrations(store: &Store) -> Result<Found> {
    store.check_calibrations()?;
    Ok(match store.sealed_calibrations()?.is_empty() {
        true => skipped("No judge has been calibrated here."),
        false => passed("Each is as it was stored."),
    })
}
