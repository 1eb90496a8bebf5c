//! One case, from what is stored alone.

use similar::{Algorithm, DiffOp, capture_diff_slices};
use whyso_core::{Error, ErrorCode, Event, Item, Outcome, Result, Series};
use whyso_stability::{Edit, HistoryRow, Mark, OriginalRow, Purpose, RetellingRow, Trial, VariantRow};

use super::settings;
use crate::{
    api::{HistoryItem, MarkedEvent, Retelling, Retellings, StabilityCase, StabilityTrial, TrialSide, Words},
    store::Store,
    views::Results,
    words::count,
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
            Error::new(ErrorCode::NotFound, message, "Choose one from the case's grid.")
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

/// Both texts, with the words marked that only one has. A text that stands alone has none marked.
pub(crate) fn diff(old: Option<&str>, new: Option<&str>) -> (Vec<Words>, Vec<Words>) {
    let Some((old, new)) = old.zip(new) else {
        let whole =
            |text: Option<&str>| text.map(|text| Words { text: text.into(), differs: false }).into_iter().collect();
        return (whole(old), whole(new));
    };
    let (old, new) = (pieces(old), pieces(new));
    let (mut old_words, mut new_words) = (Vec::new(), Vec::new());
    let (old_keys, new_keys): (Vec<&str>, Vec<&str>) =
        (old.iter().map(|piece| piece.trim()).collect(), new.iter().map(|piece| piece.trim()).collect());
    for step in capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
        let differs = !matches!(step, DiffOp::Equal { .. });
        for (words, run) in
            [(&mut old_words, old[step.old_range()].concat()), (&mut new_words, new[step.new_range()].concat())]
        {
            let (text, space) = run.split_at(run.trim_end().len());
            let parts = [(text, differs), (space, false)].into_iter().filter(|(text, _)| !text.is_empty());
            words.extend(parts.map(|(text, differs)| Words { text: text.into(), differs }));
        }
    }
    (old_words, new_words)
}

/// Words and marks of punctuation, each with the space that follows it.
fn pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut start, mut in_word) = (Vec::new(), 0, false);
    for (at, letter) in text.char_indices() {
        let goes_on = letter.is_whitespace() || (in_word && letter.is_alphanumeric());
        if at > 0 && !goes_on {
            pieces.push(&text[start..at]);
            start = at;
        }
        in_word = letter.is_alphanumeric();
    }
    pieces.push(&text[start..]);
    pieces
}
