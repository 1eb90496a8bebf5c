//! Answers that were gathered elsewhere, to the study's exported items.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use serde_json::{Map, Value};
use whyso_core::{Error, Outcome, Result};
use whyso_project::{Answer, By, Rater, Store, paths};
use whyso_study::{CANNOT_TELL, Design, Form};
use whyso_tables::{Kind, ReadOptions};

use crate::{
    handouts::following,
    making::{pseudonym, secret},
    organising::require_real,
};

const NEEDED: [&str; 3] = ["rater", "item", "answer"];
const UNCOUNTED: &str = "not counted in the imported file";

/// Gives the number of answers. All are taken or none, and taking a file twice changes nothing.
pub fn import(store: &Store, name: &str, path: &Path) -> Result<usize> {
    let study = store.study(name)?;
    require_real(&study)?;
    let raters = read(&store.design(&study)?, path)?;
    let add = || {
        let mut is_of_use = false;
        for (id, answers) in &raters {
            let known = store.rater(&study, By::OutsideId, id)?;
            // An exclusion follows the other copy of the study, unless the organiser made it here.
            if let Some(rater) = known.as_ref().filter(|rater| rater.slot.is_none()) {
                is_of_use = true;
                if rater.excluded.as_deref().is_none_or(|reason| reason == UNCOUNTED) {
                    store.exclude(rater, answers.is_empty().then_some(UNCOUNTED))?;
                }
            }
            if answers.is_empty() {
                continue;
            }
            is_of_use = true;
            if store.rater(&study, By::Name, id)?.is_some() || known.as_ref().is_some_and(|rater| rater.slot.is_some())
            {
                let message = format!("\"{id}\" is one of this study's own raters, whose answers it has already.");
                return Err(Error::bad_file(message, "Take those rows out of the file."));
            }
            let new = || {
                let name = pseudonym(&secret::<16>()?);
                store.add_rater(
                    &study,
                    Rater { name, outside_id: Some(id.clone()), finished: true, ..Rater::default() },
                    None,
                )
            };
            store.put_answers(&known.map_or_else(new, Ok)?, &answers.values().cloned().collect::<Vec<_>>())?;
        }
        if !is_of_use {
            let message = format!("{} holds no answers that count.", paths::file_name(path));
            return Err(Error::bad_file(message, "Choose another file."));
        }
        Ok(())
    };
    store.atomically(|| store.require_study(&study).and_then(|()| following(store, &study, false, add)))?;
    Ok(raters.values().map(BTreeMap::len).sum())
}

/// Each rater's answers, by item. One whose rows are all uncounted has none.
fn read(design: &Design, path: &Path) -> Result<BTreeMap<String, BTreeMap<usize, Answer>>> {
    let (file, mut lines) = (paths::file_name(path), Vec::new());
    let fault = |what: String, hint: &str| Error::bad_file(format!("{file} {what}."), hint);
    let report = whyso_tables::inspect(path, Kind::Table, &ReadOptions::default(), &mut lines)
        .map_err(Error::without_settings)?;
    if let Some(rejected) = report.rejections.first() {
        let why = rejected.reason.trim_end_matches('.');
        return Err(fault(
            format!("can't be read at line {}: {why}", rejected.line),
            "Correct it. Nothing was imported.",
        ));
    }
    let column = |name: &str| {
        report.columns.iter().map(|column| &column.name).find(|known| known.trim().eq_ignore_ascii_case(name))
    };
    if let Some(missing) = NEEDED.iter().find(|name| column(name).is_none()) {
        return Err(fault(format!("has no column \"{missing}\""), "Answers need the columns rater, item and answer."));
    }
    let places: HashMap<&str, usize> = design.items.iter().map(|item| item.id.as_str()).zip(0..).collect();
    let mut raters = BTreeMap::<String, BTreeMap<usize, Answer>>::new();
    for (row, number) in serde_json::Deserializer::from_slice(&lines).into_iter::<Map<String, Value>>().zip(1..) {
        let row = row.map_err(Error::internal)?;
        let cell = |name: &str| column(name).and_then(|name| row.get(name)?.as_str()).unwrap_or_default().trim();
        // So that another copy of the study's `answers` can be imported as it is.
        if flag(cell("counted")) == Some(false) {
            raters.entry(cell("rater").into()).or_default();
            continue;
        }
        let bad = |what: String, hint: &str| {
            fault(format!("has {what} in row {number}"), &format!("{hint} Nothing was imported."))
        };
        let [rater, id, given] = NEEDED.map(cell);
        if rater.is_empty() {
            return Err(bad("no rater".into(), "Name one in every row."));
        }
        let unknown = || {
            bad(
                format!("the unknown item \"{id}\""),
                "Use the ids of this study's exported items. Another study's items are other texts.",
            )
        };
        let item = *places.get(id.to_lowercase().as_str()).ok_or_else(unknown)?;
        let form = design.form(design.items[item].question);
        let answer = spelt(form, given).ok_or_else(|| {
            let hint = format!("For {id} it is one of: {}, {CANNOT_TELL}.", form.answers().join(", "));
            bad(format!("the answer \"{given}\""), &hint)
        })?;
        let answer = Answer::of(item, flag(cell("flipped")), Outcome::Scored(answer.into()));
        if raters
            .entry(rater.into())
            .or_default()
            .insert(item, answer.clone())
            .is_some_and(|first| first.answer != answer.answer)
        {
            return Err(bad(format!("a second, different answer of \"{rater}\" to {id}"), "Keep one of them."));
        }
    }
    Ok(raters)
}

fn flag(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "1" | "1.0" | "true" | "yes" | "y" => Some(true),
        "0" | "0.0" | "false" | "no" | "n" => Some(false),
        _ => None,
    }
}

/// The answer that a cell means, however a spreadsheet has spelt it.
fn spelt<'a>(form: &'a Form, cell: &str) -> Option<&'a str> {
    let key = |text: &str| text.to_lowercase().trim_end_matches(".0").replace(|c: char| " _'’".contains(c), "");
    let wanted = match (form, key(cell).as_str()) {
        (_, "canttell") => key(CANNOT_TELL),
        (Form::Pair { .. }, "tie" | "equal" | "aboutthesame") => "same".into(),
        (Form::YesNo, other) => flag(cell).map_or(other, |yes| if yes { "yes" } else { "no" }).into(),
        (_, other) => other.into(),
    };
    form.answers().into_iter().chain([CANNOT_TELL]).find(|known| key(known) == wanted)
}
