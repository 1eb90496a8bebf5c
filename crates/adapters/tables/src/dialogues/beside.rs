//! The tables that go with dialogues: replies already made, people's preferences, and taxonomies.

use std::{collections::HashSet, path::Path};

use whyso_core::{Result, Utterance};

use super::{shown, titles};
use crate::{
    Kind, ReadOptions, Report,
    cells::{checked_id, key, mend_ids},
    front::Table,
    report::{listed, quoted},
};

/// A column's own name, and the others that it may have.
type Names = &'static [&'static str];

const DIALOGUE: Names = &["dialogue", "dialogue_id", "dialog_id", "conversation_id"];
const TURN: Names = &["turn", "turn_id"];

#[derive(Clone, Debug, PartialEq)]
pub struct MadeReply {
    pub dialogue: String,
    pub turn: usize,
    /// Whose the file says it is.
    pub responder: Option<String>,
    /// Its text is empty where the system gave none.
    pub said: Utterance,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preference {
    pub dialogue: String,
    pub turn: usize,
    pub responders: [String; 2],
    /// Which of the two, or `None` if neither was better.
    pub winner: Option<usize>,
}

/// Shows `visit` each row's cells for `columns`, of which the first `needed` must be there.
fn read<const N: usize>(
    path: &Path,
    options: &ReadOptions,
    (columns, needed): ([Names; N], usize),
    mut visit: impl FnMut([&str; N]) -> Result<(), String>,
) -> Result<Report> {
    let table =
        Table::open(path, Kind::Table, &ReadOptions { header: options.header.or(Some(true)), ..options.clone() })?;
    let mut places = [None; N];
    for (at, names) in columns.iter().enumerate() {
        let usual = names.iter().find_map(|name| table.names.iter().position(|known| key(known) == key(name)));
        places[at] = table.column(names[0], options, usual)?;
        if at < needed && places[at].is_none() {
            return Err(table.origin.fault(
                format_args!("has no column {}; its columns are {}", quoted(names[0]), listed(&table.names)),
                format!("Give it the columns {}.", listed(columns[..needed].iter().map(|names| names[0]))),
            ));
        }
    }
    table.read(&mut |cells, _| visit(places.map(|place| place.map_or("", |place| cells[place]))))
}

fn turn(cell: &str) -> Result<usize, String> {
    let number = cell.replace(',', ".").parse().ok().filter(|number: &f64| *number >= 1.0 && number.fract() == 0.0);
    number
        .map(|number| number as usize)
        .ok_or_else(|| format!("{} is not a turn's number, counted from 1", quoted(cell)))
}

/// Of a file that holds several responders' replies, only those of `responder` are taken.
pub fn read_replies(path: &Path, options: &ReadOptions, responder: &str) -> Result<(Vec<MadeReply>, Report)> {
    let columns: [Names; 6] = [
        DIALOGUE,
        TURN,
        &["text", "reply", "response", "content"],
        &["strategy", "label"],
        &["titles"],
        &["responder"],
    ];
    let (mut rows, mut seen) = (Vec::new(), HashSet::new());
    let mut report = read(path, options, (columns, 3), |[dialogue, number, text, label, named, whose]| {
        let (dialogue, turn) = (checked_id(dialogue, "dialogue", options)?.to_owned(), turn(number)?);
        if !seen.insert((dialogue.clone(), turn, whose.to_owned())) {
            return Err("an earlier row answers the same turn".into());
        }
        let label = (!options.is_missing(label)).then(|| label.into());
        let titles = if options.is_missing(named) { Vec::new() } else { titles(named) };
        let responder = (!whose.is_empty()).then(|| whose.into());
        rows.push(MadeReply { dialogue, turn, responder, said: Utterance { text: shown::reply(text), label, titles } });
        Ok(())
    })?;
    mend_ids(rows.iter_mut().map(|reply| &mut reply.dialogue), "dialogue", &mut report);
    if rows.iter().any(|reply| reply.responder != rows[0].responder) {
        let all = rows.len();
        rows.retain(|reply| reply.responder.as_deref() == Some(responder));
        report.count(all - rows.len(), "reply is", "replies are", "another responder's.");
    }
    Ok((rows, report))
}

pub fn read_preferences(path: &Path, options: &ReadOptions) -> Result<(Vec<Preference>, Report)> {
    let mut rows = Vec::new();
    let mut report =
        read(path, options, ([DIALOGUE, TURN, &["a"], &["b"], &["winner"]], 5), |[dialogue, number, a, b, winner]| {
            if a.is_empty() || b.is_empty() || a == b {
                return Err("it does not name two responders".into());
            }
            let winner = match winner.to_lowercase().as_str() {
                "a" => Some(0),
                "b" => Some(1),
                "same" | "tie" => None,
                _ => return Err(format!("the winner {} is not a, b or same", quoted(winner))),
            };
            let dialogue = checked_id(dialogue, "dialogue", options)?.into();
            rows.push(Preference { dialogue, turn: turn(number)?, responders: [a.into(), b.into()], winner });
            Ok(())
        })?;
    mend_ids(rows.iter_mut().map(|row| &mut row.dialogue), "dialogue", &mut report);
    Ok((rows, report))
}

/// Each strategy's name and description.
pub fn read_taxonomy(path: &Path) -> Result<(Vec<(String, String)>, Report)> {
    let (columns, mut rows): ([Names; 2], Vec<(String, String)>) =
        ([&["name", "strategy"], &["description"]], Vec::new());
    let report = read(path, &ReadOptions::default(), (columns, 1), |[name, description]| {
        if key(name).is_empty() {
            return Err("it has no name".into());
        }
        if rows.iter().any(|(known, _)| key(known) == key(name)) {
            return Err("an earlier strategy has the same name".into());
        }
        rows.push((name.into(), description.into()));
        Ok(())
    })?;
    Ok((rows, report))
}
