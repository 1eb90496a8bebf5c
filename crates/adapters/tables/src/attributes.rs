//! Which of a catalogue's columns say something that several items share, and so can explain.

use std::collections::HashSet;

use whyso_core::{Attribute, AttributeKind, Result, Value};

use crate::{
    ReadOptions, Report,
    cells::{key, label_column, looks_like_number, looks_like_time, number_column, tidy, untyped},
    report::{Origin, counted, grouped, quoted},
    wording::is_film_genre,
};

/// An attribute, with its value for each item.
pub(crate) type Found = (Attribute, Vec<Value>);

#[derive(Clone, Copy)]
pub(crate) struct Roles {
    pub year: Option<usize>,
    pub genres: Option<usize>,
}

/// Genres come first, then the year, then the rest in the file's order.
pub(crate) fn find(
    columns: &[Vec<String>],
    lines: &[usize],
    titles: &[Option<String>],
    roles: Roles,
    options: &ReadOptions,
    origin: &Origin,
    report: &mut Report,
) -> Result<Vec<Found>> {
    let cells = |at: usize| -> Vec<&str> {
        columns[at].iter().map(|cell| if options.is_missing(cell) { "" } else { cell.as_str() }).collect()
    };
    let names: Vec<String> = report.columns.iter().map(|column| column.name.clone()).collect();
    let free: Vec<usize> = (0..names.len()).filter(|&at| report.columns[at].role.is_none()).collect();
    let is_flag = |&at: &usize| {
        let cells = cells(at);
        !is_identifier(&names[at])
            && cells.iter().all(|cell| flag(cell).is_some())
            && cells.iter().any(|cell| !cell.is_empty())
    };
    let (flags, others): (Vec<usize>, Vec<usize>) = free.into_iter().partition(is_flag);

    let mut found = Vec::new();
    if let Some(at) = roles.genres {
        let name = if key(&names[at]).starts_with("categor") { spoken(&names[at]) } else { "genres".into() };
        found.push(labelled(name, label_column(&names[at], &cells(at), true, options)));
    }
    if !flags.is_empty() {
        let are_genres = flags.iter().any(|&at| key(&names[at]).starts_with("genre") || is_film_genre(&names[at]));
        let name = if are_genres && roles.genres.is_none() { "genres" } else { "features" };
        let labels: Vec<(usize, String)> = flags.iter().map(|&at| (at, flag_label(&names[at]))).collect();
        let raised = |row: usize| {
            let set = labels.iter().filter(|(at, label)| flag(&columns[*at][row]) == Some(true) && label != "unknown");
            set.map(|(_, label)| label.clone()).collect()
        };
        found.push(labelled(name.into(), (0..lines.len()).map(raised).collect()));
        let read_as = format!("read as {name}.");
        report.count(flags.len(), "column of yes and no was", "columns of yes and no were", &read_as);
        for &at in &flags {
            report.columns[at].role = Some(if name == "genres" { name } else { "attribute" }.into());
        }
    }
    if options.columns.get("year").is_none_or(|choice| !choice.is_empty()) {
        found.push(years(roles.year.map(cells).as_deref(), titles, report));
    }
    for at in others {
        let (name, cells) = (&names[at], cells(at));
        let attribute = match sort(name, &cells, options) {
            Sort::Labels(labels) => labelled(spoken(name), labels),
            Sort::Numbers => numbered(name, &cells, lines, options, origin, report)?,
            Sort::LeftOut(why) => {
                report.notes.push(format!("The column {} was left out, because {why}.", quoted(name)));
                continue;
            }
        };
        report.columns[at].role = Some("attribute".into());
        found.push(attribute);
    }
    found.retain(|(_, values)| values.iter().any(|value| *value != Value::Missing));
    let mut taken: HashSet<String> = ["id".into(), "title".into()].into();
    for (attribute, values) in &mut found {
        while !taken.insert(attribute.name.clone()) {
            attribute.name.insert_str(0, "other ");
        }
        let missing = values.iter().filter(|value| **value == Value::Missing).count();
        report.count(missing, "item has", "items have", &format!("no {}.", attribute.name));
    }
    if found.is_empty() {
        report.notes.push("No column gives an attribute, so an explanation can only name items.".into());
    }
    Ok(found)
}

enum Sort {
    Labels(Vec<Vec<String>>),
    Numbers,
    LeftOut(&'static str),
}

fn sort(name: &str, cells: &[&str], options: &ReadOptions) -> Sort {
    let filled: Vec<&str> = cells.iter().copied().filter(|cell| !cell.is_empty()).collect();
    let mostly =
        |holds: &dyn Fn(&str) -> bool| filled.iter().filter(|cell| holds(cell)).count() * 10 >= filled.len() * 7;
    let is_link = |cell: &str| {
        cell.contains("://")
            || cell.starts_with("www.")
            || [".jpg", ".jpeg", ".png", ".webp"].iter().any(|end| cell.ends_with(end))
    };
    let counts_from =
        |first: usize| cells.len() > 2 && cells.iter().zip(first..).all(|(cell, row)| cell.parse() == Ok(row));
    if filled.is_empty() {
        return Sort::LeftOut("it is empty");
    } else if is_identifier(name) || counts_from(0) || counts_from(1) {
        return Sort::LeftOut("it holds ids");
    } else if cells.len() > 2 && cells.iter().all(|cell| *cell == cells[0]) {
        return Sort::LeftOut("it is the same for every item");
    } else if mostly(&looks_like_number) {
        return Sort::Numbers;
    } else if mostly(&looks_like_time) {
        return Sort::LeftOut("it holds dates");
    } else if mostly(&is_link) {
        return Sort::LeftOut("it holds links");
    } else if mostly(&|cell| cell.starts_with('{')) {
        return Sort::LeftOut("it holds nested records");
    }
    let labels = label_column(name, cells, false, options);
    let all: Vec<&String> = labels.iter().flatten().collect();
    let words: usize = all.iter().map(|label| label.split(' ').count()).sum();
    let letters: usize = all.iter().map(|label| label.chars().count()).sum();
    let is_prose = ["description", "overview", "summary", "plot", "synopsis", "tagline", "notes", "comment"];
    if words > all.len() * 4 || letters > all.len() * 40 || is_prose.contains(&key(name).as_str()) {
        Sort::LeftOut("it holds free text")
    } else if all.iter().collect::<HashSet<_>>().len() * 10 > all.len() * 8 {
        Sort::LeftOut("nearly every item has a value of its own")
    } else {
        Sort::Labels(labels)
    }
}

fn is_identifier(name: &str) -> bool {
    let (name, key) = (untyped(name), key(name));
    name.ends_with("Id")
        || name.ends_with("ID") && name.chars().any(char::is_lowercase)
        || matches!(spoken(name).rsplit(' ').next(), Some("id" | "index"))
        || ["unnamed", "indexlevel", "isbn", "imdbid", "tmdbid"].iter().any(|start| key.starts_with(start))
        || matches!(key.as_str(), "ean" | "upc" | "gtin" | "sku" | "asin" | "column1" | "level0")
}

/// "list_price" as "list price".
fn spoken(name: &str) -> String {
    tidy(&untyped(name).replace('_', " ")).to_lowercase()
}

fn flag(cell: &str) -> Option<bool> {
    let among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    among(&["1", "1.0", "true", "yes"]).then_some(true).or(among(&["0", "0.0", "false", "no", ""]).then_some(false))
}

fn flag_label(name: &str) -> String {
    let name = untyped(name);
    let bare = ["genres_", "genre_", "is_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    if bare == "(no genres listed)" { "unknown".into() } else { tidy(&bare.replace('_', " ")) }
}

fn labelled(name: String, labels: Vec<Vec<String>>) -> Found {
    let value = |labels: Vec<String>| if labels.is_empty() { Value::Missing } else { Value::Labels(labels) };
    (Attribute { name, kind: AttributeKind::Labels }, labels.into_iter().map(value).collect())
}

fn numbered(
    name: &str,
    cells: &[&str],
    lines: &[usize],
    options: &ReadOptions,
    origin: &Origin,
    report: &mut Report,
) -> Result<Found> {
    let numbers = number_column(name, cells.iter().copied().zip(lines.iter().copied()), options, origin, report)?;
    let values: Vec<Value> = numbers.into_iter().map(|number| number.map_or(Value::Missing, Value::Number)).collect();
    let unread = (0..cells.len()).filter(|&row| values[row] == Value::Missing && !cells[row].is_empty());
    note_unread(&unread.map(|row| cells[row]).collect::<Vec<_>>(), &format!("a number in {}", quoted(name)), report);
    let is_year = |value: &Value| !matches!(value, Value::Number(number) if !(1000.0..2200.0).contains(number));
    let kind = if key(name).contains("year") && values.iter().all(is_year) {
        AttributeKind::Year
    } else {
        AttributeKind::Number
    };
    Ok((Attribute { name: spoken(name), kind }, values))
}

fn note_unread(cells: &[&str], wanted: &str, report: &mut Report) {
    if let Some(first) = cells.first() {
        let count = counted(cells.len(), "cell", "cells");
        report.notes.push(format!(
            "{count} that should hold {wanted} did not, such as {}, and counted as missing.",
            quoted(first)
        ));
    }
}

/// From the year column, and from the title where that gives none.
fn years(cells: Option<&[&str]>, titles: &[Option<String>], report: &mut Report) -> Found {
    let (mut from_titles, mut unread) = (0, Vec::new());
    let year_of = |(row, title): (usize, &Option<String>)| {
        let cell = cells.map_or("", |cells| cells[row]);
        let stated = year_in(cell);
        unread.extend((stated.is_none() && !cell.is_empty()).then_some(cell));
        let year = stated.or_else(|| year_in_title(title.as_deref()?).inspect(|_| from_titles += 1));
        year.map_or(Value::Missing, Value::Number)
    };
    let values = titles.iter().enumerate().map(year_of).collect();
    if from_titles > 0 {
        report.notes.push(format!("The year was taken from the title for {} of the items.", grouped(from_titles)));
    }
    note_unread(&unread, "a year", report);
    (Attribute { name: "year".into(), kind: AttributeKind::Year }, values)
}

/// The first year in 1995, 1995.0, 1,995, 19951122, 01-Jan-1995 or 2006–2007.
fn year_in(cell: &str) -> Option<f64> {
    let cell = if cell.len() == 5 { cell.replace([',', '.', ' '], "") } else { cell.into() };
    let mut runs = cell.split(|letter: char| !letter.is_ascii_digit()).filter(|run| matches!(run.len(), 4 | 8));
    runs.next()?[..4].parse().ok().filter(|year| (1000.0..2200.0).contains(year))
}

/// "Alien (1979)", "Fawlty Towers (1975–1979)" and "Lassie (1994) (V)", but not "2001: A Space Odyssey".
fn year_in_title(title: &str) -> Option<f64> {
    title.rsplit('(').take(title.matches('(').count()).find_map(|rest| {
        let (year, after) = rest.split_at_checked(4)?;
        let year: u16 = year.parse().ok().filter(|_| after.starts_with([')', '-', '–', '/']))?;
        (1400..2200).contains(&year).then_some(f64::from(year))
    })
}
