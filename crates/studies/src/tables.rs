//! A study's tables. Only `raters` holds ids from outside.

use std::{io::Write, path::Path};

use serde_json::{Map, Value, json};
use whyso_audit::{Exported, StudyRecord};
use whyso_core::{Error, ErrorCode, Result, words::suggest};
use whyso_project::{Guard, Rater, Store};
use whyso_study::{Design, Item, LabelTable, Question, label_rows};
use whyso_tables::{Format, write_rows};

use crate::{handouts, organising::status, views::RaterStatus};

/// Each with its fields.
const OWN: [(&str, &str); 5] = [
    ("answers", "rater item question answer counted step purpose passed flipped milliseconds model reason"),
    ("items", "item question wording context text_a text_b answers subject_a subject_b source verdicts"),
    (
        "raters",
        "rater status pay excluded outside_id prolific_study prolific_session answers checks_passed checks_failed seconds",
    ),
    ("findings", "question metric subject judge estimate low high baseline scored unscored reason"),
    (
        "versus",
        "model question item answer people samples people_count samples_count difference low high p p_exact p_adjusted agrees",
    ),
];

pub(super) fn names(design: &Design) -> Vec<&'static str> {
    let labels = design.settings.questions.iter().filter_map(|question| question.table);
    OWN.iter().map(|table| table.0).chain(labels.map(|table| table.name)).collect()
}

pub fn export_study(project: &Path, name: &str, table: &str, format: Format, out: &mut dyn Write) -> Result<Exported> {
    let record = StudyRecord::load(&Store::open(project)?.snapshot()?, name)?;
    if Question::of_table(table).is_none() {
        return write(&record, table, format, out);
    }
    let mut bytes = Vec::new();
    let exported = write(&record, table, format, &mut bytes)?;
    // Nobody can be excluded in a project that can't be written to.
    handouts::note(&Store::open(project)?, &record, table, &bytes)
        .or_else(|error| if error.code == ErrorCode::Storage { Ok(()) } else { Err(error) })?;
    whyso_tables::ended_quietly(out.write_all(&bytes)).map(|()| exported)
}

pub(super) fn write(record: &StudyRecord, table: &str, format: Format, out: &mut dyn Write) -> Result<Exported> {
    let known = names(&record.design);
    if !known.contains(&table) {
        return Err(Error::usage(format!("The study has no table \"{table}\"."), suggest(table, &known)));
    }
    let (fields, mut rows): (_, Vec<Map<String, Value>>) = match Question::of_table(table)
        .and_then(|question| Some((question, question.table?)))
    {
        Some((question, LabelTable { fields, .. })) => {
            (fields.split(' ').collect(), label_rows(&record.design, question, &record.ratings(Rater::counts)))
        }
        None => {
            let objects = own_rows(record, table).into_iter().filter_map(|row| row.as_object().cloned());
            (
                OWN.iter().find(|known| known.0 == table).map_or_else(Vec::new, |known| known.1.split(' ').collect()),
                objects.collect(),
            )
        }
    };
    let mut warnings = Vec::new();
    if record.study.simulated {
        rows.iter_mut().for_each(|row| drop(row.insert("simulated".into(), true.into())));
        warnings.push("This study's raters are simulated.".into());
    }
    let exported = Exported { rows: rows.len(), warnings };
    write_rows(&fields, rows, format, out).map(|()| exported)
}

/// Writes a table to `path`, whole or not at all.
pub fn export_study_to_file(project: &Path, name: &str, table: &str, format: Format, path: &Path) -> Result<Exported> {
    Guard::of(&Store::open(project)?)?.write(path, |out| export_study(project, name, table, format, out))
}

fn own_rows(record: &StudyRecord, table: &str) -> Vec<Value> {
    let design = &record.design;
    match table {
        "answers" => answers(record),
        "items" => design.items.iter().map(|item| item_row(design, item)).collect(),
        "raters" => record
            .raters
            .iter()
            .filter(|(rater, _)| rater.model.is_none())
            .map(|(rater, _)| rater_row(design, rater))
            .collect(),
        "findings" => record.analyse().findings.iter().map(|finding| json!(finding)).collect(),
        _ => record.analyse().versus.iter().map(|item| json!(item)).collect(),
    }
}

fn answers(record: &StudyRecord) -> Vec<Value> {
    let mut rows = Vec::new();
    for (rater, answers) in &record.raters {
        for answer in answers {
            let item = &record.design.items[answer.item as usize];
            let purpose = if answer.is_rating() {
                "rating"
            } else if answer.practice {
                "practice"
            } else {
                "attention"
            };
            rows.push(json!({
                "rater": rater.name, "item": answer.is_rating().then_some(&item.id), "question": item.question,
                "answer": answer.answer.value(), "counted": rater.counts() && answer.is_rating(), "step": answer.step,
                "purpose": purpose, "passed": answer.passed, "flipped": answer.flipped, "milliseconds": answer.millis,
                "model": rater.model, "reason": answer.answer.reason(),
            }));
        }
    }
    rows
}

fn item_row(design: &Design, item: &Item) -> Value {
    let context: Vec<String> =
        item.context.iter().map(|passage| format!("{}: {}", passage.label, passage.text)).collect();
    let [a, b] = [0, 1].map(|side| item.sides.get(side));
    json!({
        "item": item.id, "question": item.question, "wording": item.question.wording, "context": context.join("\n\n"),
        "text_a": a.map(|side| &side.text), "text_b": b.map(|side| &side.text), "answers": design.form(item.question).answers(),
        "subject_a": a.map(|side| &side.subject), "subject_b": b.map(|side| &side.subject), "source": item.source,
        "verdicts": item.verdicts,
    })
}

/// `pay` follows the work done, whatever is made of the answers.
fn rater_row(design: &Design, rater: &Rater) -> Value {
    let status = status(rater, design);
    json!({
        "rater": rater.name, "status": status, "pay": status == RaterStatus::Finished, "excluded": rater.excluded,
        "outside_id": rater.outside_id, "prolific_study": rater.outside_study, "prolific_session": rater.outside_session,
        "answers": rater.answers, "checks_passed": rater.checks_passed, "checks_failed": rater.checks_failed,
        "seconds": rater.slot.map(|_| rater.seconds),
    })
}
