//! Reads a classifier, its table, and what the people whom it refused were told.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use whyso_core::{Error, Outcome, Result, Table, words::count};
use whyso_models::{ClassifierKeys, OpenedClassifier, columns};
use whyso_project::{Plan, warn_of_rejections};
use whyso_reasons::{Dictionary, Reason, Refusals, Statement, read_advice};
use whyso_tabular::{Constraints, Direction, Precedents, Rules, Space, column_named};

use super::{
    Decisions, Found,
    cases::Cases,
    sheet::{Sheet, entries, given},
};
use crate::plan::MakerPlan;

/// What else a dictionary may call its `column`.
pub(super) const DICTIONARY_COLUMNS: [&str; 6] = ["columns", "feature", "features", "variable", "field", "factor"];

/// The reasons of the dictionary, and one for each other column that the model reads.
fn reasons(plan: &MakerPlan, table: &Table, read: &[usize], warnings: &mut Vec<String>) -> Result<Vec<Reason>> {
    let mut listed: Vec<Reason> = Vec::new();
    if let Some(path) = &plan.dictionary {
        let sheet = Sheet::read(path, "dictionary", plan, warnings)?.whole()?;
        let (code, wording) = (
            sheet.column("code", &["reason_code", "id"])?,
            sheet.column("wording", &["text", "description", "reason", "statement"])?,
        );
        let column = sheet.required("column", &DICTIONARY_COLUMNS)?;
        for (line, cells) in &sheet.rows {
            let (code, wording) = (given(cells, code), given(cells, wording));
            let names = if table.column(cells[column].trim()).is_some() {
                vec![cells[column].trim().into()]
            } else {
                entries(&cells[column])
            };
            if names.is_empty() || code.as_ref().or(wording.as_ref()).is_none() {
                return Err(sheet.fault(
                    *line,
                    "a reason needs a column, and a code or a wording",
                    "Fill the row in, or delete it.",
                ));
            }
            let is_same = |reason: &Reason| {
                code.as_ref().map_or(wording.as_ref().is_some_and(|own| reason.wordings.contains(own)), |code| {
                    reason.codes.contains(code)
                })
            };
            let at = listed.iter().position(is_same).unwrap_or_else(|| {
                listed.push(Reason { codes: code.into_iter().collect(), ..Reason::default() });
                listed.len() - 1
            });
            listed[at].wordings.extend(wording);
            listed[at]
                .columns
                .extend(names.iter().map(|name| column_named(table, "dictionary", name)).collect::<Result<Vec<_>>>()?);
        }
    }
    let unlisted = read.iter().filter(|column| listed.iter().all(|reason| !reason.columns.contains(column)));
    let unlisted: Vec<Reason> = unlisted.map(|&column| Reason { columns: vec![column], ..Reason::default() }).collect();
    let linked = plan.linked.iter().map(|names| columns(table, "linked", names)).collect::<Result<Vec<_>>>()?;
    // Reasons that undo the same columns are one factor.
    let mut all: Vec<Reason> = Vec::new();
    for mut reason in listed.into_iter().chain(unlisted) {
        for _ in &linked {
            let joined: Vec<usize> = linked
                .iter()
                .filter(|set| set.iter().any(|column| reason.columns.contains(column)))
                .flatten()
                .copied()
                .collect();
            reason.columns.extend(joined);
        }
        reason.columns.sort_unstable();
        reason.columns.dedup();
        reason.key = Vec::from_iter(reason.columns.iter().map(|&column| table.fields[column].name.as_str())).join("+");
        match all.iter_mut().find(|known| known.columns == reason.columns) {
            Some(known) => {
                known.codes.extend(reason.codes);
                known.wordings.extend(reason.wordings);
            }
            None => all.push(reason),
        }
    }
    Ok(all)
}

pub(super) fn id_column(sheet: &Sheet, plan: &MakerPlan) -> Result<usize> {
    match sheet.column("id", &Vec::from_iter(plan.id.as_deref().into_iter().chain(["row", "case"])))? {
        Some(id) => Ok(id),
        None => match sheet.others(|name| name.ends_with("id") && !name.contains("reason"))[..] {
            [id] => Ok(id),
            _ => Err(sheet.lacks("`id`", "id")),
        },
    }
}

/// Each row's id and what it said, and whether there is a column of advice.
fn notices(sheet: &Sheet, plan: &MakerPlan, dictionary: &Dictionary) -> Result<(Vec<(String, Statement)>, bool)> {
    let id = id_column(sheet, plan)?;
    let listed = sheet.column("reasons", &["cited", "codes", "reason_codes", "reason", "reason_code"])?;
    let (text, advice) = (
        sheet.column("text", &["letter", "explanation", "notice", "message"])?,
        sheet.column("advice", &["recourse"])?,
    );
    let advice = advice.or_else(|| sheet.others(|name| name.contains("advice")).pop());
    let numbered = sheet.others(|name| {
        name.contains("reason") || name.strip_prefix("code").is_some_and(|number| number.parse::<u8>().is_ok())
    });
    if numbered.is_empty() && listed.or(text).or(advice).is_none() {
        return Err(sheet.lacks("`reason_1`, `reasons` or `text`", "reasons"));
    }
    let notice = |(_, cells): &(usize, Vec<String>)| {
        let listed =
            given(cells, listed).map(|cell| if dictionary.find(&cell).is_some() { vec![cell] } else { entries(&cell) });
        let cited: Vec<String> =
            numbered.iter().filter_map(|&at| given(cells, Some(at))).chain(listed.into_iter().flatten()).collect();
        // Words that are no entry of the dictionary are read as a letter is.
        let is_prose = cited.iter().any(|cited| cited.contains(' ') && dictionary.find(cited).is_none());
        let (text, cited) = match given(cells, text) {
            None if is_prose => (Some(cited.join("; ")), None),
            text => (text, Some(cited).filter(|cited| !cited.is_empty())),
        };
        (cells[id].trim().to_owned(), Statement { text, cited, advice: given(cells, advice), calls: Vec::new() })
    };
    let mut notices: Vec<(String, Statement)> = sheet.rows.iter().map(notice).collect();
    // A database gives each reason a row.
    if text.is_none()
        && numbered.len() + listed.iter().count() == 1
        && notices.iter().all(|(_, said)| said.cited.as_ref().is_none_or(|cited| cited.len() == 1))
    {
        let mut joined = BTreeMap::<String, Statement>::new();
        for (id, said) in notices {
            let own = joined.entry(id).or_default();
            let cited = said.cited.into_iter().flatten().chain(said.text);
            own.cited = Some(Vec::from_iter(own.cited.take().into_iter().flatten().chain(cited)))
                .filter(|cited| !cited.is_empty());
            own.advice = own.advice.take().or(said.advice);
        }
        notices = joined.into_iter().collect();
    }
    Ok((notices, advice.is_some()))
}

/// The columns that advice moves, each in the ways that it does.
fn advised(cases: &Cases, table: &Table, space: &Space) -> BTreeMap<String, Constraints> {
    let mut features = BTreeMap::<String, Constraints>::new();
    for (person, case) in cases.all.iter().filter_map(|case| Some((&table.rows[*case.place.value()?], case))) {
        let advice = case
            .statements
            .iter()
            .filter_map(|(_, said)| read_advice(said.advice.as_ref()?, table, space, person).value().cloned());
        for (column, value) in advice.flatten().filter(|&(column, value)| value != person[column]) {
            let field = &table.fields[column];
            let direction = if field.is_category() {
                Direction::Any
            } else if value > person[column] {
                Direction::Up
            } else {
                Direction::Down
            };
            let own = features
                .entry(field.name.clone())
                .or_insert_with(|| Constraints { direction, ..Constraints::default() });
            own.direction = if own.direction == direction { direction } else { Direction::Any };
        }
    }
    features
}

pub(super) fn read(plan: &Plan, own: &MakerPlan, found: &mut Found) -> Result<Decisions> {
    let keys = own.classifier();
    let (table, mut ids, report) = keys.read_table()?;
    warn_of_rejections(&keys.table, "table", &report, &mut found.warnings)?;
    let keys = ClassifierKeys {
        ignore: keys.ignore.iter().filter(|&name| keys.id.as_ref() != Some(name)).cloned().collect(),
        ..keys
    };
    let model = OpenedClassifier::open(&keys, &table, &mut found.files)?;
    let (classifier, rulings, passed) = keys.decide(&table, &ids, &model)?;
    found.warnings.extend(passed.warnings);
    found.notes.extend([report.notes, vec![model.description], passed.notes].concat());
    found.no_verdict = passed.no_verdict;
    let (donors, refused): (Vec<usize>, Vec<usize>) = (0..rulings.len()).partition(|&row| rulings[row].accepted);
    if donors.is_empty() || refused.is_empty() {
        let whom = if donors.is_empty() { "nobody" } else { "everybody" };
        return Err(Error::bad_plan(
            format!("The model accepts {whom} in the table, so no reason can be undone."),
            "Give a table with people of both kinds, and check `wanted` and `threshold`.",
        ));
    }
    found.notes.push(format!("It refuses {} of the {} rows.", count(refused.len()), count(table.rows.len())));
    if ids.is_empty() {
        ids = (0..table.rows.len()).map(|row| row.to_string()).collect();
    }

    let read = model.classifier.columns();
    let mut rules = Rules {
        features: own.features.clone(),
        protected: own.protected.clone(),
        names: own.names.clone(),
        meanings: own.meanings.clone(),
        ..Rules::default()
    };
    let mut space = Space::new(&table, &read, &rules)?;
    let dictionary = Dictionary::new(reasons(own, &table, &read, &mut found.warnings)?, &space);
    for &row in &refused {
        found.cases.entry(&ids[row], &ids[row], || {
            Outcome::from_option(
                (!rulings[row].chance.is_nan()).then_some(row),
                "the model gives no answer for this person",
            )
        });
    }
    let rows: HashMap<&str, usize> = ids.iter().map(String::as_str).zip(0..).collect();
    for (system, (name, path)) in own.shown.iter().enumerate() {
        let sheet = Sheet::read(path, name, own, &mut found.warnings)?;
        let (notices, advises) = notices(&sheet, own, &dictionary)?;
        let row_of = |id: &str| rows.get(id).or_else(|| rows.get(id.strip_suffix(".0")?)).copied();
        if !notices.iter().any(|(id, _)| row_of(id).is_some()) {
            let hint = format!(
                "Set `id` to the table's column of them. Ids are compared as text, and the table's look like \"{}\".",
                ids[0]
            );
            return Err(Error::bad_file(format!("None of the ids in {} is in the table.", sheet.name), hint));
        }
        let codes = notices.iter().flat_map(|(_, said)| said.cited.iter().flatten());
        if let Some(first) = codes.clone().next().filter(|_| codes.clone().all(|code| dictionary.find(code).is_none()))
        {
            return Err(Error::bad_plan(
                format!("No code in {} is known, such as \"{first}\".", sheet.name),
                "Give the `dictionary` that has them, with the columns code, wording and column.",
            ));
        }
        found.warnings.extend(sheet.unused("the explanations"));
        for (id, statement) in notices {
            let unknown = statement.cited.iter().flatten().filter(|cited| dictionary.find(cited).is_none());
            unknown.for_each(|code| found.cases.blame(system, "a code is not in the dictionary", code));
            match row_of(&id).map(|row| (&ids[row], rulings[row].accepted)) {
                None => found.cases.stray(
                    if id.is_empty() { "no id" } else { &id },
                    &id,
                    system,
                    statement,
                    "the id is not in the table",
                ),
                Some((id, true)) => {
                    found.cases.stray(id, id, system, statement, "the model did not refuse this person")
                }
                Some((id, false)) => found.cases.add_once(id, system, statement),
            }
        }
        found.cases.unread(system, name, &sheet.unread);
        found.advises[system] = advises;
    }
    if rules.features.is_empty() && found.advises.contains(&true) {
        rules.features = advised(&found.cases, &table, &space);
        space = Space::new(&table, &read, &rules)?;
    }

    let by = plan.groups.iter().flat_map(|groups| &groups.by).chain(&own.protected).chain(&own.groups);
    columns(&table, "groups", &own.groups)?;
    found.census.eligible = rulings.iter().map(|ruling| !ruling.accepted).collect();
    found.census.add_columns(&table, &space, by, plan.groups.as_ref());
    found.census.ids = ids;
    let (kinds, precedents) = (
        dictionary.reasons.iter().map(|reason| reason.key.clone()).collect(),
        Precedents::borderline(&table, &rulings),
    );
    Ok(Decisions::Refusals(Arc::new(Refusals {
        table,
        space,
        classifier,
        rulings,
        donors,
        dictionary,
        kinds,
        precedents,
        budget: own.budget,
    })))
}
