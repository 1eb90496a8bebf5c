//! A file as Whyso reads it: its first rows for the window, and all of them for `whyso inspect`.

use std::{
    collections::HashSet,
    io::{self, BufWriter, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use ts_rs::TS;
use whyso_core::{AttributeKind, Catalogue, Interactions, Result, Role, Value};

use crate::{
    Kind, ReadOptions, Report, Shown,
    cells::time_text,
    dialogues::{Spoken, read_spoken},
    front::Table,
    read_comparisons, read_explanations, read_interactions, read_items, read_labels,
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
    let (content, report) = Content::read(path, kind, options, PREVIEW_ROWS)?;
    let shown = |cell: Cell<'_>| match cell {
        Cell::Missing => None,
        Cell::Text(text) => Some(text.into()),
        Cell::Rating(rating) => Some(rating.to_string()),
        Cell::Number(number) => Some(number.to_string()),
        Cell::Time(time) => Some(time_text(time)),
        Cell::Labels(labels) => Some(labels.join(", ")),
    };
    let rows =
        (0..content.len().min(PREVIEW_ROWS)).map(|at| content.row(at).into_iter().map(shown).collect()).collect();
    let rating_range = if let Content::Interactions(data) = &content { rating_range(data) } else { None };
    let facts = content.facts(&report, rating_range).into_iter().map(|(label, value)| Fact { label, value }).collect();
    Ok(Preview { report, fields: content.fields(), rows, facts, rating_range })
}

/// Writes every row as JSON Lines. A closed pipe ends the writing, and is no error.
pub fn inspect(path: &Path, kind: Kind, options: &ReadOptions, out: &mut dyn Write) -> Result<Report> {
    let (content, report) = Content::read(path, kind, options, usize::MAX)?;
    ended_quietly(content.write(&mut BufWriter::with_capacity(1 << 16, out)))?;
    Ok(report)
}

enum Content {
    Interactions(Interactions),
    Items(Catalogue),
    Explanations(Vec<Shown>),
    Dialogues(Vec<Spoken>),
    Table(Vec<String>, Vec<Vec<Option<String>>>),
}

enum Cell<'a> {
    Missing,
    Text(&'a str),
    Rating(f32),
    Number(f64),
    Time(i64),
    Labels(&'a [String]),
}

impl Content {
    /// Of a plain table, only the first `kept` rows are held.
    fn read(path: &Path, kind: Kind, options: &ReadOptions, kept: usize) -> Result<(Self, Report)> {
        match kind {
            Kind::Interactions => {
                read_interactions(path, options).map(|(data, report)| (Self::Interactions(data), report))
            }
            Kind::Items => read_items(path, options).map(|(items, report)| (Self::Items(items), report)),
            Kind::Explanations => {
                read_explanations(path, options).map(|(log, report)| (Self::Explanations(log.rows), report))
            }
            Kind::Labels => {
                let (rows, report) = read_labels(path, options, |item| Ok(item.to_owned()))?;
                let row = |(text, item, yes)| vec![Some(text), Some(if yes { "yes" } else { "no" }.into()), item];
                Ok((Self::of_roles(kind, rows.into_iter().map(row).collect()), report))
            }
            Kind::Comparisons => {
                let (rows, report) = read_comparisons(path, options, |row, changes| {
                    let changes: Vec<String> = changes.iter().map(|(name, value)| format!("{name}={value}")).collect();
                    Ok([row.to_string(), changes.join("; ")])
                })?;
                let row = |(sides, harder): ([[String; 2]; 2], f64)| {
                    sides.into_iter().flatten().chain([harder.to_string()]).map(Some).collect()
                };
                Ok((Self::of_roles(kind, rows.into_iter().map(row).collect()), report))
            }
            Kind::Dialogues => read_spoken(path, options).map(|(spoken, report)| (Self::Dialogues(spoken), report)),
            Kind::Table => {
                let table = Table::open(path, kind, options)?;
                let (names, mut rows, mut marked) = (table.names.clone(), Vec::new(), 0);
                let mut report = table.read(&mut |cells, _| {
                    marked += cells.iter().filter(|cell| !cell.is_empty() && options.is_missing(cell)).count();
                    if rows.len() < kept {
                        rows.push(cells.iter().map(|&cell| (!options.is_missing(cell)).then(|| cell.into())).collect());
                    }
                    Ok(())
                })?;
                report.count(
                    marked,
                    "cell holds",
                    "cells hold",
                    "a mark for a missing value; `missing` lists such marks.",
                );
                Ok((Self::Table(names, rows), report))
            }
        }
    }

    fn of_roles(kind: Kind, rows: Vec<Vec<Option<String>>>) -> Self {
        Self::Table(kind.roles().iter().map(|&role| role.into()).collect(), rows)
    }

    fn fields(&self) -> Vec<String> {
        let roles = |kind: Kind| kind.roles().iter().map(|&role| role.into()).collect();
        match self {
            Self::Interactions(_) => roles(Kind::Interactions),
            Self::Explanations(_) => roles(Kind::Explanations),
            Self::Dialogues(_) => ["dialogue", "turn", "speaker", "text", "label", "titles"].map(String::from).into(),
            Self::Items(items) => {
                let attributes = items.attributes.iter().map(|attribute| attribute.name.as_str());
                ["id", "title"].into_iter().chain(attributes).map(String::from).collect()
            }
            Self::Table(names, _) => names.clone(),
        }
    }

    fn len(&self) -> usize {
        match self {
            Self::Interactions(data) => data.rows.len(),
            Self::Items(items) => items.entries.len(),
            Self::Explanations(shown) => shown.len(),
            Self::Dialogues(spoken) => spoken.len(),
            Self::Table(_, rows) => rows.len(),
        }
    }

    fn row(&self, at: usize) -> Vec<Cell<'_>> {
        fn text(text: &Option<String>) -> Cell<'_> {
            text.as_deref().map_or(Cell::Missing, Cell::Text)
        }
        match self {
            Self::Interactions(data) => {
                let row = &data.rows[at];
                vec![
                    Cell::Text(&data.users[row.user as usize]),
                    Cell::Text(&data.items[row.item as usize]),
                    row.rating.map_or(Cell::Missing, Cell::Rating),
                    row.time.map_or(Cell::Missing, Cell::Time),
                ]
            }
            Self::Items(items) => {
                let entry = &items.entries[at];
                let values = entry.values.iter().map(|value| match value {
                    Value::Missing => Cell::Missing,
                    Value::Labels(labels) => Cell::Labels(labels),
                    Value::Number(number) => Cell::Number(*number),
                });
                [Cell::Text(&entry.id), text(&entry.title)].into_iter().chain(values).collect()
            }
            Self::Explanations(shown) => {
                let Shown { user, item, text: said, time } = &shown[at];
                vec![Cell::Text(user), Cell::Text(item), text(said), time.map_or(Cell::Missing, Cell::Time)]
            }
            Self::Dialogues(spoken) => {
                let Spoken { dialogue, turn, role, said } = &spoken[at];
                vec![
                    Cell::Text(dialogue),
                    Cell::Number(*turn as f64),
                    Cell::Text(if *role == Role::User { "seeker" } else { "recommender" }),
                    Cell::Text(&said.text),
                    text(&said.label),
                    Cell::Labels(&said.titles),
                ]
            }
            Self::Table(_, rows) => rows[at].iter().map(text).collect(),
        }
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let opening =
            |(at, field): (usize, String)| format!("{}{}:", if at == 0 { '{' } else { ',' }, Json::from(field));
        let openings: Vec<String> = self.fields().into_iter().enumerate().map(opening).collect();
        for at in 0..self.len() {
            for (opening, cell) in openings.iter().zip(self.row(at)) {
                out.write_all(opening.as_bytes())?;
                match cell {
                    Cell::Missing => out.write_all(b"null")?,
                    Cell::Text(text) => serde_json::to_writer(&mut *out, text)?,
                    Cell::Rating(rating) => serde_json::to_writer(&mut *out, &rating)?,
                    Cell::Number(number) => write!(out, "{number}")?,
                    Cell::Time(time) => write!(out, "\"{}\"", time_text(time))?,
                    Cell::Labels(labels) => serde_json::to_writer(&mut *out, labels)?,
                }
            }
            out.write_all(b"}\n")?;
        }
        out.flush()
    }

    fn facts(&self, report: &Report, rating_range: Option<(f64, f64)>) -> Vec<(String, String)> {
        let count = |label: &str, count: usize| (label.to_owned(), grouped(count));
        match self {
            Self::Interactions(data) => {
                let mut facts = vec![
                    count("Interactions", data.rows.len()),
                    count("Users", data.users.len()),
                    count("Items", data.items.len()),
                ];
                facts.extend(rating_range.map(|(least, most)| ("Ratings".into(), format!("{least} to {most}"))));
                facts.extend(time_span(data.rows.iter().filter_map(|row| row.time)));
                facts
            }
            Self::Items(items) => {
                let attributes = (0..items.attributes.len()).map(|at| attribute_fact(items, at));
                [count("Items", items.entries.len())].into_iter().chain(attributes).collect()
            }
            Self::Explanations(shown) => {
                let distinct =
                    |part: fn(&Shown) -> Option<&String>| shown.iter().filter_map(part).collect::<HashSet<_>>().len();
                let mut facts = vec![
                    count("Explanations", shown.len()),
                    count("Users", distinct(|shown| Some(&shown.user))),
                    count("Items", distinct(|shown| Some(&shown.item))),
                    count("Different texts", distinct(|shown| shown.text.as_ref())),
                ];
                facts.extend(time_span(shown.iter().filter_map(|shown| shown.time)));
                facts
            }
            Self::Dialogues(spoken) => Spoken::counts(spoken).map(|(label, number)| count(label, number)).into(),
            Self::Table(..) => vec![count("Rows", report.accepted), count("Columns", report.columns.len())],
        }
    }
}

fn time_span(times: impl Iterator<Item = i64> + Clone) -> Option<(String, String)> {
    let day = |time: i64| time_text(time).split('T').next().unwrap_or_default().to_owned();
    Some(("Time span".into(), format!("{} to {}", day(times.clone().min()?), day(times.max()?))))
}

fn rating_range(data: &Interactions) -> Option<(f64, f64)> {
    let ratings = || data.rows.iter().filter_map(|row| row.rating);
    // By way of its digits, so that 0.1 does not become 0.10000000149.
    let widened = |rating: f32| rating.to_string().parse().ok();
    widened(ratings().reduce(f32::min)?).zip(widened(ratings().reduce(f32::max)?))
}

fn attribute_fact(items: &Catalogue, at: usize) -> (String, String) {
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
    (letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect(), value)
}
