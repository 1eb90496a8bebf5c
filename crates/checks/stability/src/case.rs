//! One case, from what is stored alone.

use whyso_audit::Results;
use whyso_core::{Error, Event, Item, Outcome, Result, Series, words::count};
use whyso_models::HistoryItem;
use whyso_project::Store;
use whyso_report::diff;
use whyso_stability::{Edit, HistoryRow, Mark, OriginalRow, Purpose, RetellingRow, Trial, VariantRow};

use crate::{
    plan::settings,
    requests::{MarkedEvent, Retelling, Retellings, StabilityCase, StabilityTrial, TrialSide},
};

pub(crate) fn case(store: &Store, results: &Results, case: &str) -> Result<StabilityCase> {
    let (part, settings) = (&results.part, settings(&results.plan)?);
    let position = store.position(part, case)?;
    let history = history(store, results, position)?;
    let retellings: Vec<RetellingRow> = store.records(part, RetellingRow::TABLE, position)?;
    let answer = |row: &RetellingRow| Retelling {
        trial: row.trial,
        text: row.written.text.clone(),
        reason: row.written.reason.clone(),
        robustness: row.robustness,
        same_reason: row.same_reason,
        same_prompt: row.same_prompt,
        responded: row.responded,
    };
    let narrators = store.records(part, OriginalRow::TABLE, position)?.into_iter().map(|row: OriginalRow| Retellings {
        answers: retellings.iter().filter(|told| told.narrator == row.narrator).map(answer).collect(),
        unrelated: results
            .value(&Series::about("narrator", &row.narrator).of("unrelated"), position)
            .and_then(Outcome::value)
            .copied(),
        unrelated_text: row.unrelated_text,
        narrator: row.narrator,
    });
    Ok(StabilityCase {
        case: case.into(),
        case_label: results.case_label(),
        target: history.target.map(|id| results.item(&id)),
        reason: history.reason,
        top_k: settings.top_k,
        kinds: settings.kinds.clone(),
        levels: settings.ascending_levels(),
        narrators: narrators.collect(),
    })
}

pub(crate) fn trial(
    store: &Store,
    results: &Results,
    case: &str,
    narrator: &str,
    trial: Trial,
) -> Result<StabilityTrial> {
    let (part, position) = (&results.part, store.position(&results.part, case)?);
    let retellings: Vec<RetellingRow> = store.records(part, RetellingRow::TABLE, position)?;
    let text = |trial: Trial| {
        let row = retellings.iter().find(|row| row.narrator == narrator && row.trial == trial);
        row.map(|row| row.written.text.as_deref()).ok_or_else(|| {
            let message = format!("The latest run has no such trial of \"{narrator}\".");
            Error::not_found(message, "Choose one from the case's grid.")
        })
    };
    let (old_words, new_words) = diff(text(Trial::control(Purpose::Original, trial.repeat))?, text(trial)?);

    let row = history(store, results, position)?;
    let variant =
        store.records(part, VariantRow::TABLE, position)?.into_iter().find(|row: &VariantRow| row.trial == trial);
    // An edit is replayed on places in `ids`, since a stored case knows no model and so no columns.
    let mut ids = row.history.clone();
    let edit = variant.as_ref().and_then(|variant| variant.edit.as_ref()).map(|edit| {
        edit.map(|id| {
            ids.push(id.clone());
            ids.len() as Item - 1
        })
    });
    let events: Vec<Event> =
        (0..).zip(row.ratings).zip(row.times).map(|((item, rating), time)| Event { item, rating, time }).collect();
    let marked = |event: &Event, mark: Option<Mark>, causes: &[String]| {
        let id = &ids[event.item as usize];
        let shown =
            HistoryItem { item: results.item(id), rating: event.rating, time: event.time.map(|time| time as f64) };
        MarkedEvent { event: shown, mark, is_cause: causes.contains(id) }
    };
    let edited = edit.as_ref().map(|edit| edit.apply(&events));
    let fate = |at: usize| edited.as_ref()?.marks[at].filter(|mark| matches!(mark, Mark::Moved | Mark::Replaced));
    let before: Vec<_> = events.iter().enumerate().map(|(at, event)| marked(event, fate(at), &row.causes)).collect();
    let after = match (&variant, &edited) {
        (Some(VariantRow { causes, .. }), Some(edited)) => {
            edited.events.iter().zip(&edited.marks).map(|(event, &mark)| marked(event, mark, causes)).collect()
        }
        (Some(_), None) => Vec::new(),
        (None, _) => before.clone(),
    };
    Ok(StabilityTrial {
        change: variant.as_ref().map_or_else(|| "Nothing was changed.".into(), change),
        rank: variant.map_or(Some(1), |variant| variant.rank),
        before: TrialSide { words: old_words, history: before },
        after: TrialSide { words: new_words, history: after },
    })
}

fn history(store: &Store, results: &Results, position: u32) -> Result<HistoryRow> {
    let row = store.records(&results.part, HistoryRow::TABLE, position)?.pop();
    row.ok_or_else(|| Error::internal("a case has no history"))
}

fn change(variant: &VariantRow) -> String {
    let Some(edit) = &variant.edit else {
        return format!("The change could not be made: {}.", variant.reason.as_deref().unwrap_or_default());
    };
    let (Edit::Insert { places, .. }
    | Edit::Move { places }
    | Edit::Replace { places, .. }
    | Edit::Blank { places, .. }) = edit;
    let what = variant.trial.kind.map_or("The real causes are replaced by unlike items.", |kind| kind.description());
    format!("{what} This changed {} {}.", count(places.len()), if places.len() == 1 { "event" } else { "events" })
}
