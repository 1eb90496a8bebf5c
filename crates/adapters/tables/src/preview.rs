//! A file as Whyso reads it: its first rows for the window, and all of them for `whyso inspect`.

use std::{
    collections::HashSet,
    hash::Hash,
    io::{self, BufWriter, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use whyso_core::{AttributeKind, Catalogue, Dialogue, Entry, Interaction, Interactions, Result, Role, Value};

use crate::{
    Compared, Explanations, Kind, ReadOptions, Report, Shown,
    cells::time_text,
    front::Table,
    read_comparisons, read_dialogues, read_explanations, read_interactions, read_items, read_labels,
    report::{counted, grouped},
    write::ended_quietly,
};

const PREVIEW_ROWS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Preview {
    pub report: Report,
    pub fields: Vec<String>,
    /// The first 20, with one cell for each field.
    pub rows: Vec<Vec<Option<String>>>,
    pub facts: Vec<Fact>,
    /// The least and the greatest rating, if there are any.
    pub rating_range: Option<(f64, f64)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Fact {
    pub label: String,
    pub value: String,
}

/// The names of a file's columns, whether or not their roles can be told.
pub fn columns(path: &Path, options: &ReadOptions) -> Result<Vec<String>> {
    columns_of(path, Kind::Table, options)
}

/// As [`columns`], but where an archive or a workbook holds several tables, for the one of that kind.
pub fn columns_of(path: &Path, kind: Kind, options: &ReadOptions) -> Result<Vec<String>> {
    Ok(Table::open(path, kind, options)?.names)
}

/// Reads the whole file, so that the counts are true.
pub fn preview(path: &Path, kind: Kind, options: &ReadOptions) -> Result<Preview> {
    let (preview, rows) = read(path, kind, options, PREVIEW_ROWS)?;
    let shown = |cell| match cell {
        Cell::Missing => None,
        Cell::Text(text) => Some(text),
        Cell::Rating(rating) => Some(rating.to_string()),
        Cell::Number(number) => Some(number.to_string()),
        Cell::Labels(labels) => Some(labels.join(", ")),
    };
    Ok(Preview { rows: rows.take(PREVIEW_ROWS).map(|row| row.into_iter().map(shown).collect()).collect(), ..preview })
}

/// Writes every row as JSON Lines. A closed pipe ends the writing, and is no error.
pub fn inspect(path: &Path, kind: Kind, options: &ReadOptions, out: &mut dyn Write) -> Result<Report> {
    let (Preview { report, fields, .. }, rows) = read(path, kind, options, usize::MAX)?;
    ended_quietly(write(&fields, rows, &mut BufWriter::with_capacity(1 << 16, out)))?;
    Ok(report)
}

enum Cell {
    Missing,
    Text(String),
    Rating(f32),
    Number(f64),
    Labels(Vec<String>),
}

type Rows = Box<dyn Iterator<Item = Vec<Cell>>>;

fn text(text: Option<String>) -> Cell {
    text.map_or(Cell::Missing, Cell::Text)
}

fn count(label: &str, count: usize) -> Fact {
    Fact { label: label.into(), value: grouped(count) }
}

fn distinct<T: Eq + Hash>(label: &str, values: impl Iterator<Item = T>) -> Fact {
    count(label, values.collect::<HashSet<_>>().len())
}

/// A preview without its rows, and the rows. Of a plain table, only the first `kept` are held.
fn read(path: &Path, kind: Kind, options: &ReadOptions, kept: usize) -> Result<(Preview, Rows)> {
    let mut fields: Vec<String> = kind.roles().iter().map(|&role| role.into()).collect();
    let (mut facts, mut rating_range) = (Vec::new(), None);
    let (report, rows): (Report, Rows) = match kind {
        Kind::Interactions => {
            let (Interactions { users, items, rows }, report) = read_interactions(path, options)?;
            rating_range = range(rows.iter().filter_map(|row| row.rating));
            facts = vec![count("Interactions", rows.len()), count("Users", users.len()), count("Items", items.len())];
            facts.extend(
                rating_range.map(|(least, most)| Fact { label: "Ratings".into(), value: format!("{least} to {most}") }),
            );
            facts.extend(time_span(rows.iter().filter_map(|row| row.time)));
            let row = move |row: Interaction| {
                let [user, item] =
                    [&users[row.user as usize], &items[row.item as usize]].map(|id| Cell::Text(id.clone()));
                vec![user, item, row.rating.map_or(Cell::Missing, Cell::Rating), text(row.time.map(time_text))]
            };
            (report, Box::new(rows.into_iter().map(row)))
        }
        Kind::Items => {
            let (items, report) = read_items(path, options)?;
            fields.splice(2.., items.attributes.iter().map(|attribute| attribute.name.clone()));
            facts.push(count("Items", items.entries.len()));
            facts.extend((0..items.attributes.len()).map(|at| attribute_fact(&items, at)));
            let cell = |value| match value {
                Value::Missing => Cell::Missing,
                Value::Labels(labels) => Cell::Labels(labels),
                Value::Number(number) => Cell::Number(number),
            };
            let row = move |Entry { id, title, values }| {
                [Cell::Text(id), text(title)].into_iter().chain(values.into_iter().map(cell)).collect()
            };
            (report, Box::new(items.entries.into_iter().map(row)))
        }
        Kind::Explanations => {
            let (Explanations { rows, .. }, report) = read_explanations(path, options)?;
            facts = vec![
                count("Explanations", rows.len()),
                distinct("Users", rows.iter().map(|row| &row.user)),
                distinct("Items", rows.iter().map(|row| &row.item)),
                distinct("Different texts", rows.iter().filter_map(|row| row.text.as_ref())),
            ];
            facts.extend(time_span(rows.iter().filter_map(|row| row.time)));
            let row = |row: Shown| [Some(row.user), Some(row.item), row.text, row.time.map(time_text)].map(text).into();
            (report, Box::new(rows.into_iter().map(row)))
        }
        Kind::Labels => {
            let (rows, report) = read_labels(path, options, |item| Ok(item.to_owned()))?;
            let row =
                |(said, item, yes)| [Some(said), Some(if yes { "yes" } else { "no" }.into()), item].map(text).into();
            (report, Box::new(rows.into_iter().map(row)))
        }
        Kind::Comparisons => {
            let (rows, report) = read_comparisons(path, options, |row, changes| {
                let changes: Vec<String> = changes.iter().map(|(name, value)| format!("{name}={value}")).collect();
                Ok([row.to_string(), changes.join("; ")])
            })?;
            let row = |(sides, harder): Compared<[String; 2]>| {
                sides.into_iter().flatten().chain([harder.to_string()]).map(Cell::Text).collect()
            };
            (report, Box::new(rows.into_iter().map(row)))
        }
        Kind::Dialogues => {
            let (dialogues, report) = read_dialogues(path, options)?;
            fields = ["dialogue", "turn", "speaker", "text", "label", "titles"].map(String::from).into();
            let labels = || dialogues.iter().flat_map(Dialogue::said).filter_map(|said| said.label.as_ref());
            facts = vec![
                count("Dialogues", dialogues.iter().filter(|dialogue| !dialogue.turns.is_empty()).count()),
                count("Recommender's turns", dialogues.iter().map(|dialogue| dialogue.places().len()).sum()),
                count("Labelled utterances", labels().count()),
                distinct("Different labels", labels()),
            ];
            (report, Box::new(dialogues.into_iter().flat_map(utterances)))
        }
        Kind::Table => {
            let (table, mut rows, mut marked) = (Table::open(path, kind, options)?, Vec::new(), 0);
            fields.clone_from(&table.names);
            let mut report = table.read(&mut |cells, _| {
                marked += cells.iter().filter(|cell| !cell.is_empty() && options.is_missing(cell)).count();
                if rows.len() < kept {
                    rows.push(
                        cells.iter().map(|&cell| text((!options.is_missing(cell)).then(|| cell.into()))).collect(),
                    );
                }
                Ok(())
            })?;
            report.count(marked, "cell holds", "cells hold", "a mark for a missing value; `missing` lists such marks.");
            (report, Box::new(rows.into_iter()))
        }
    };
    if facts.is_empty() {
        facts = vec![count("Rows", report.accepted), count("Columns", report.columns.len())];
    }
    Ok((Preview { report, fields, rows: Vec::new(), facts, rating_range }, rows))
}

/// What the seeker says has the number of the turn that answers it.
fn utterances(Dialogue { id, turns }: Dialogue) -> Vec<Vec<Cell>> {
    let (mut rows, mut number) = (Vec::new(), 1.0);
    for turn in turns {
        let speaker = if turn.role == Role::User { "seeker" } else { "recommender" };
        for said in turn.utterances {
            let place = [Cell::Text(id.clone()), Cell::Number(number), Cell::Text(speaker.into())];
            rows.push(
                place.into_iter().chain([Cell::Text(said.text), text(said.label), Cell::Labels(said.titles)]).collect(),
            );
        }
        number += f64::from(turn.role == Role::Assistant);
    }
    rows
}

fn write(fields: &[String], rows: Rows, out: &mut impl Write) -> io::Result<()> {
    let opening = |(at, field): (usize, &String)| format!("{}{}:", if at == 0 { '{' } else { ',' }, json!(field));
    let openings: Vec<String> = fields.iter().enumerate().map(opening).collect();
    for row in rows {
        for (opening, cell) in openings.iter().zip(row) {
            out.write_all(opening.as_bytes())?;
            match cell {
                Cell::Missing => out.write_all(b"null")?,
                Cell::Text(text) => serde_json::to_writer(&mut *out, &text)?,
                Cell::Rating(rating) => serde_json::to_writer(&mut *out, &rating)?,
                Cell::Number(number) => write!(out, "{number}")?,
                Cell::Labels(labels) => serde_json::to_writer(&mut *out, &labels)?,
            }
        }
        out.write_all(b"}\n")?;
    }
    out.flush()
}

fn time_span(times: impl Iterator<Item = i64> + Clone) -> Option<Fact> {
    let day = |time: i64| time_text(time).split('T').next().unwrap_or_default().to_owned();
    Some(Fact { label: "Time span".into(), value: format!("{} to {}", day(times.clone().min()?), day(times.max()?)) })
}

fn range(ratings: impl Iterator<Item = f32> + Clone) -> Option<(f64, f64)> {
    // By way of its digits, so that 0.1 does not become 0.10000000149.
    let widened = |rating: f32| rating.to_string().parse().ok();
    widened(ratings.clone().reduce(f32::min)?).zip(widened(ratings.reduce(f32::max)?))
}

fn attribute_fact(items: &Catalogue, at: usize) -> Fact {
    let (mut labels, mut least, mut most) = (HashSet::new(), f64::INFINITY, f64::NEG_INFINITY);
    for entry in &items.entries {
        match &entry.values[at] {
            Value::Missing => {}
            Value::Labels(own) => labels.extend(own),
            Value::Number(number) => (least, most) = (least.min(*number), most.max(*number)),
        }
    }
    let attribute = &items.attributes[at];
    let value = match attribute.kind {
        AttributeKind::Labels => counted(labels.len(), "label", "labels"),
        AttributeKind::Year | AttributeKind::Number => format!("{least} to {most}"),
    };
    let mut letters = attribute.name.chars();
    Fact { label: letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect(), value }
}
