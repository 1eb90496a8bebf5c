//! Prompts with their edits, from a file or from a template and the table that fills it.

use std::{collections::HashMap, path::Path, sync::LazyLock};

use rand::seq::IndexedRandom;
use regex::{Captures, Regex};
use whyso_core::{Error, Result, Seed, words::some_of};
use whyso_reasons::{Edit, Factor, PromptCase};
use whyso_tables::read_text;

use super::sheet::{Sheet, given, id_in};
use crate::plan::MakerPlan;

static SLOT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{\s*(\w[\w .-]*?)\s*\}\}|\{(\w[\w .-]*)\}").expect("it is sound"));

/// Each prompt by its name, in the file's order. An original may lack edits here.
pub(crate) fn read_texts(sheet: &Sheet) -> Result<Vec<(String, PromptCase)>> {
    let (case, text) = (sheet.required("case", &["id"])?, sheet.required("text", &["prompt"])?);
    let (edit, factor, kind) =
        (sheet.column("edit", &[])?, sheet.column("factor", &["concept"])?, sheet.column("kind", &["category"])?);
    let (mut all, mut places) = (Vec::<(String, PromptCase)>::new(), HashMap::new());
    let (originals, edits): (Vec<_>, Vec<_>) = sheet.rows.iter().partition(|(_, cells)| given(cells, edit).is_none());
    for (line, cells) in originals {
        let name = id_in(&cells[case]);
        if name.is_empty() || given(cells, Some(text)).is_none() || places.insert(name, all.len()).is_some() {
            return Err(sheet.fault(
                *line,
                "an original needs a text, and a `case` that no other has",
                "Only a case's original leaves `edit` empty.",
            ));
        }
        all.push((name.into(), PromptCase { text: cells[text].clone(), factors: Vec::new(), edits: Vec::new() }));
    }
    for (line, cells) in edits {
        let &at = places.get(id_in(&cells[case])).ok_or_else(|| {
            sheet.fault(*line, "the case has no original", "Add a row for it in which `edit` is empty.")
        })?;
        let (own, name) = (&mut all[at].1, id_in(&given(cells, edit).unwrap_or_default()).to_owned());
        let key = given(cells, factor).filter(|_| own.edits.iter().all(|edit| edit.name != name));
        let key = key.ok_or_else(|| {
            sheet.fault(*line, "an edit needs a `factor`, and a name that no other of its case has", "Correct the row.")
        })?;
        let factor = own.factors.iter().position(|factor| factor.key == key).unwrap_or_else(|| {
            own.factors.push(Factor { label: key.clone(), key, value: None, kind: given(cells, kind) });
            own.factors.len() - 1
        });
        own.edits.push(Edit { name, factor, text: cells[text].clone() });
    }
    // Factors that all prompts share are their own kinds.
    let shared: Vec<String> =
        all.iter().take(1).flat_map(|(_, case)| &case.factors).map(|factor| factor.key.clone()).collect();
    let is_shared = |case: &PromptCase| {
        case.factors.len() == shared.len() && case.factors.iter().all(|factor| shared.contains(&factor.key))
    };
    if all.iter().all(|(_, case)| is_shared(case)) {
        for (_, case) in &mut all {
            let place = |factor: &Factor| shared.iter().position(|key| *key == factor.key).unwrap_or_default();
            case.edits.iter_mut().for_each(|edit| edit.factor = place(&case.factors[edit.factor]));
            case.factors.sort_by_key(place);
            case.factors.iter_mut().for_each(|factor| factor.kind = factor.kind.take().or(Some(factor.key.clone())));
        }
    }
    Ok(all)
}

/// A production prompt whose slots are a table's columns.
pub(crate) struct Template<'a> {
    text: String,
    sheet: &'a Sheet,
    plan: &'a MakerPlan,
    /// Each factor's columns, and a row for each set of values that they hold.
    factors: Vec<(Vec<usize>, Vec<usize>)>,
}

impl<'a> Template<'a> {
    pub fn read(path: &str, sheet: &'a Sheet, plan: &'a MakerPlan) -> Result<Self> {
        let text = read_text(Path::new(path))?.trim_end().to_owned();
        let column = |name: &str| {
            sheet.headers().iter().position(|header| header == name).ok_or_else(|| {
                let hint = format!("Its columns are {}.", some_of(sheet.headers(), 20));
                Error::bad_plan(
                    format!("The template or `linked` names \"{name}\", which is no column of {}.", sheet.name),
                    hint,
                )
            })
        };
        let linked = plan
            .linked
            .iter()
            .map(|names| names.iter().map(|name| column(name)).collect())
            .collect::<Result<Vec<Vec<usize>>>>()?;
        let mut factors: Vec<(Vec<usize>, Vec<usize>)> = Vec::new();
        for slot in SLOT.captures_iter(&text) {
            let (name, at) = (slot_name(&slot), column(slot_name(&slot))?);
            let is_factor = plan.id.as_deref() != Some(name) && !plan.ignore.iter().any(|ignored| ignored == name);
            if is_factor && factors.iter().all(|(columns, _)| !columns.contains(&at)) {
                let columns = linked.iter().find(|set| set.contains(&at)).cloned().unwrap_or_else(|| vec![at]);
                let mut seen = std::collections::HashSet::new();
                let distinct = (0..sheet.rows.len())
                    .filter(|&row| seen.insert(Vec::from_iter(columns.iter().map(|&at| &sheet.rows[row].1[at]))))
                    .collect();
                factors.push((columns, distinct));
            }
        }
        // A slot that is the same in every row can't be filled otherwise.
        factors.retain(|(_, distinct)| distinct.len() > 1);
        if factors.is_empty() {
            return Err(Error::bad_plan(
                "The template has no slot whose value differs from row to row.",
                "Write a column's name in braces where its value goes, as in {income}.",
            ));
        }
        Ok(Self { text, sheet, plan, factors })
    }

    fn fill(&self, cells: &[String]) -> String {
        let value = |slot: &Captures<'_>| {
            self.sheet
                .headers()
                .iter()
                .position(|header| header == slot_name(slot))
                .map_or(String::new(), |at| cells[at].clone())
        };
        SLOT.replace_all(&self.text, value).into_owned()
    }

    /// Each slot is filled again with other values that the table holds.
    pub fn case(&self, row: usize, seed: Seed) -> PromptCase {
        let (cells, headers) = (&self.sheet.rows[row].1, self.sheet.headers());
        let mut case = PromptCase { text: self.fill(cells), factors: Vec::new(), edits: Vec::new() };
        for (factor, (columns, distinct)) in self.factors.iter().enumerate() {
            let joined = |of: &dyn Fn(usize) -> String, between: &str| {
                Vec::from_iter(columns.iter().map(|&at| of(at))).join(between)
            };
            let key = joined(&|at| headers[at].clone(), "+");
            let label = joined(
                &|at| self.plan.names.get(&headers[at]).cloned().unwrap_or_else(|| headers[at].replace('_', " ")),
                ", ",
            );
            let drawn = distinct
                .choose_multiple(&mut seed.child(&key).random(), self.plan.edits + 1)
                .map(|&row| &self.sheet.rows[row].1);
            for (donor, number) in
                drawn.filter(|donor| columns.iter().any(|&at| donor[at] != cells[at])).take(self.plan.edits).zip(1..)
            {
                let mut edited = cells.clone();
                columns.iter().for_each(|&at| edited[at].clone_from(&donor[at]));
                case.edits.push(Edit { name: format!("{key} {number}"), factor, text: self.fill(&edited) });
            }
            case.factors.push(Factor {
                kind: Some(key.clone()),
                key,
                label,
                value: Some(joined(&|at| cells[at].clone(), ", ")),
            });
        }
        case
    }
}

fn slot_name<'a>(slot: &Captures<'a>) -> &'a str {
    slot.get(1).or(slot.get(2)).map_or("", |name| name.as_str())
}
