//! Reads a language model's prompts, its recorded answers, and its rationales.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use whyso_core::{
    Error, Outcome, Result, Seed, plain_value,
    words::{some_of, suggest},
};
use whyso_project::Plan;
use whyso_reasons::{Counts, PromptCase, RecordedAnswers, Statement, answer_in};
use whyso_tables::Traits;

use super::{
    Decisions, Found,
    sheet::{Sheet, entries, given, id_in},
    texts::{Template, read_texts},
};
use crate::plan::MakerPlan;

/// More than this are likely to be the same ones in other words.
const MOST_ANSWERS: usize = 12;

fn read_answers(
    path: &str,
    own: &MakerPlan,
    prompts: &[(String, PromptCase)],
    warnings: &mut Vec<String>,
) -> Result<RecordedAnswers> {
    let sheet = Sheet::read(path, "answers", own, warnings)?.whole()?;
    let (case, edit, answer) =
        (sheet.required("case", &["id"])?, sheet.required("edit", &[])?, sheet.required("answer", &["decision"])?);
    let (count, system) = (
        sheet.column("count", &["n", "times", "samples", "n_samples", "frequency", "freq"])?,
        sheet.column("system", &["model"])?,
    );
    let places: HashMap<&str, usize> = prompts.iter().map(|(name, _)| name.as_str()).zip(0..).collect();
    let (systems, mut all, mut spellings) = (own.systems(), RecordedAnswers::new(), own.options.clone());
    warnings.extend(sheet.unused(&sheet.name));
    for (line, cells) in &sheet.rows {
        let system = match given(cells, system) {
            None => None,
            Some(name) => match systems.iter().position(|known| *known == name) {
                None => continue,
                known => known,
            },
        };
        let unknown = || {
            sheet.fault(
                *line,
                "`texts` has no such case and edit",
                "Give each answer the `case` and `edit` of its prompt.",
            )
        };
        let &at = places.get(id_in(&cells[case])).ok_or_else(unknown)?;
        let edits = &prompts[at].1.edits;
        let edit = given(cells, Some(edit))
            .map_or(Some(0), |name| Some(1 + edits.iter().position(|edit| edit.name == id_in(&name))?))
            .ok_or_else(unknown)?;
        let times = given(cells, count)
            .map_or(Some(1.0), |cell| cell.parse::<f64>().ok())
            .filter(|times| times.is_finite() && *times >= 0.0);
        let times = times.ok_or_else(|| sheet.fault(*line, "the count is not a number of answers", "Correct it."))?;
        let counts = all.entry((system, at)).or_insert_with(|| vec![Counts::new(); 1 + edits.len()]);
        if let Some(answer) = given(cells, Some(answer)) {
            // Free prose is read for an answer only where the plan lists the options.
            let is_word = |text: &String| !text.contains(char::is_numeric) && text.split_whitespace().count() == 1;
            let is_alike =
                |a: &String, b: &String| is_word(a) && is_word(b) && answer_in(std::slice::from_ref(a), b).is_some();
            let is_same = |known: &String| {
                plain_value(known) == plain_value(&answer) || is_alike(known, &answer) || is_alike(&answer, known)
            };
            let known = answer_in(&own.options, &answer).or_else(|| spellings.iter().position(is_same));
            let at = known.unwrap_or_else(|| {
                spellings.push(answer.clone());
                spellings.len() - 1
            });
            *counts[edit].entry(spellings[at].clone()).or_default() += times;
        }
    }
    if spellings.len() > MOST_ANSWERS {
        warnings.push(format!(
            "{} has {} different answers, such as {}. If some mean the same, list the `options`.",
            sheet.name,
            spellings.len(),
            some_of(&spellings, 3)
        ));
    }
    let answered: HashSet<Option<usize>> = all.keys().map(|(system, _)| *system).collect();
    match (0..systems.len()).find(|&system| !answered.contains(&None) && !answered.contains(&Some(system))) {
        Some(system) => Err(Error::bad_file(
            format!("{} has no answer of the system {}.", sheet.name, systems[system]),
            "Name each system in `shown` as its `system` column does.",
        )),
        None => Ok(all),
    }
}

/// Each row's name, with the groups that the table's columns make.
fn rows_of(sheet: &Sheet, plan: &Plan, own: &MakerPlan, found: &mut Found) -> Result<Vec<String>> {
    let column = |name: &String| sheet.headers().iter().position(|header| header == name);
    let required = |name: &String| {
        column(name).ok_or_else(|| {
            Error::bad_plan(
                format!("{} has no column \"{name}\".", sheet.name),
                suggest(name, &Vec::from_iter(sheet.headers().iter().map(String::as_str))),
            )
        })
    };
    let id = own.id.as_ref().map(required).transpose()?;
    own.protected.iter().chain(&own.groups).chain(&own.ignore).try_for_each(|name| required(name).map(drop))?;
    let by = plan.groups.iter().flat_map(|groups| &groups.by).chain(&own.protected).chain(&own.groups);
    for (name, at) in by.filter_map(|name| Some((name, column(name)?))) {
        let words: Vec<Option<String>> = sheet.rows.iter().map(|(_, cells)| given(cells, Some(at))).collect();
        let numbers = words
            .iter()
            .map(|word| word.as_ref().map(|word| word.parse::<f64>()).transpose())
            .collect::<Result<Vec<_>, _>>();
        found.census.add(name, numbers.map_or(Traits::Words(words), Traits::Numbers));
    }
    let (mut seen, rows) = (HashSet::new(), sheet.rows.iter().enumerate());
    let name = |(row, (line, cells)): (usize, &(usize, Vec<String>))| {
        let name =
            id.map_or(Some(row.to_string()), |id| given(cells, Some(id))).filter(|name| seen.insert(name.clone()));
        name.ok_or_else(|| sheet.fault(*line, "the id is empty, or an earlier row's", "Give each row its own."))
    };
    rows.map(name).collect()
}

pub(super) fn read(plan: &Plan, own: &MakerPlan, seed: Seed, found: &mut Found) -> Result<Decisions> {
    let prompts: Vec<(String, PromptCase)> = match (&own.texts, own.template.as_ref().zip(own.table.as_ref())) {
        (Some(path), _) => {
            let sheet = Sheet::read(path, "texts", own, &mut found.warnings)?.whole()?;
            let prompts = read_texts(&sheet)?;
            if let Some((name, _)) = prompts.iter().find(|(_, case)| case.edits.is_empty()) {
                return Err(Error::bad_file(
                    format!("In {}, the prompt {name} has no edits.", sheet.name),
                    "Write one for each of its factors, or have a language model draft them.",
                ));
            }
            prompts
        }
        (None, template) => {
            let (template, table) = template.expect("the plan has been validated");
            let sheet = Sheet::read(table, "table", own, &mut found.warnings)?.whole()?;
            let template = Template::read(template, &sheet, own)?;
            rows_of(&sheet, plan, own, found)?
                .into_iter()
                .enumerate()
                .map(|(row, name)| {
                    let case = template.case(row, seed.child(&name));
                    (name, case)
                })
                .collect()
        }
    };
    let recorded =
        own.answers.as_ref().map(|path| read_answers(path, own, &prompts, &mut found.warnings)).transpose()?;
    for (at, (name, _)) in prompts.iter().enumerate() {
        found.cases.entry(name, name, || Outcome::Scored(at));
    }
    let mut wordings = Vec::new();
    if let Some(path) = &own.dictionary {
        let sheet = Sheet::read(path, "dictionary", own, &mut found.warnings)?.whole()?;
        let (wording, factor) = (sheet.required("wording", &["text"])?, sheet.required("column", &["factor"])?);
        wordings.extend(sheet.rows.iter().map(|(_, cells)| (cells[factor].trim().to_owned(), cells[wording].clone())));
    }
    for (system, (name, path)) in (usize::from(own.llm.is_some())..).zip(&own.shown) {
        let sheet = Sheet::read(path, name, own, &mut found.warnings)?;
        let (case, cited, text) = (
            sheet.required("case", &["id"])?,
            sheet.column("cited", &["factors"])?,
            sheet.column("text", &["rationale", "explanation", "reasoning"])?,
        );
        cited.or(text).ok_or_else(|| sheet.lacks("`cited` or `text`", "text"))?;
        for (_, cells) in &sheet.rows {
            let id = id_in(&cells[case]);
            let factors =
                found.cases.named(id).and_then(|case| case.place.value().copied()).map(|at| &prompts[at].1.factors);
            let is_factor = |cited: &str| {
                factors.into_iter().flatten().any(|factor| plain_value(&factor.key) == plain_value(cited))
            };
            let listed = |cell: &str| match Vec::from_iter(
                cell.split(';').map(|part| part.trim().to_owned()).filter(|part| !part.is_empty()),
            ) {
                parts if parts.iter().all(|part| is_factor(part)) => parts,
                _ => entries(cell),
            };
            let statement = Statement {
                text: given(cells, text),
                cited: cited.map(|at| listed(&cells[at])),
                ..Statement::default()
            };
            if factors.is_none() {
                found.cases.stray(id, id, system, statement, "the case is not among the prompts");
                continue;
            }
            let is_worded =
                |cited: &str| wordings.iter().any(|(_, wording)| plain_value(wording) == plain_value(cited));
            let unknown = statement.cited.iter().flatten().filter(|cited| !is_factor(cited) && !is_worded(cited));
            unknown.for_each(|cited| found.cases.blame(system, "a cited factor is not one of its prompt's", cited));
            // Samples of one prompt may well be alike, and each counts.
            found.cases.named(id).expect("it has factors").statements.push((system, statement));
        }
        found.cases.unread(system, name, &sheet.unread);
        found.warnings.extend(sheet.unused("the explanations"));
    }
    let (ids, prompts): (Vec<String>, Vec<PromptCase>) = prompts.into_iter().unzip();
    found.census.ids = ids;
    Ok(Decisions::Answers { prompts: prompts.into(), recorded: recorded.map(Arc::new), wordings })
}
