//! Files with a row for each dialogue, or for each request, whose messages stand in one cell as JSON.

use std::collections::HashMap;

use serde_json::Value;
use whyso_core::{Dialogue, Result, Role, Utterance};

use super::{
    Placed, UNORDERED, column, in_order, is_ordered,
    messages::{Workers, branch, utterances},
    rows::{RESPONSES, exchange_columns},
    shown,
};
use crate::{
    ReadOptions, Report,
    cells::checked_id,
    front::{Table, roles::named},
    report::quoted,
};

/// The later names count only where the rows are no utterances or exchanges, in which they may be ids.
pub(super) fn messages_column(names: &[String], options: &ReadOptions) -> Option<usize> {
    let is_flat = named("speaker", names).is_some() || options.columns.contains_key("speaker");
    let others = "conversation chatmessages mapping contents turns history chathistory chat dialog dialogue";
    column(names, "messages dialogueinfo conversations")
        .or_else(|| column(names, others).filter(|_| !is_flat && exchange_columns(names, options).is_none()))
        .filter(|_| !options.columns.contains_key("text"))
}

/// Whether `longer` says all that `shorter` does, and goes on.
fn continues(longer: &[Placed], shorter: &[Placed]) -> bool {
    longer.len() > shorter.len()
        && !shorter.is_empty()
        && longer.iter().zip(shorter).all(|(a, b)| (a.1, &a.2.text) == (b.1, &b.2.text))
}

pub(super) fn read(
    table: Table,
    at: usize,
    options: &ReadOptions,
    aside: &mut usize,
) -> Result<(Vec<Dialogue>, Report)> {
    let ids = "dialogue dialogueid dialogid conversationid chatid id sessionid threadid uuid";
    let usual = ids.split(' ').find_map(|name| column(&table.names, name).filter(|&id| id != at));
    let id_at = table.column("dialogue", options, usual)?;
    let redial = ["initiatorworkerid", "respondentworkerid", "moviementions"].map(|name| column(&table.names, name));
    let (response_at, last_at) = (column(&table.names, RESPONSES), column(&table.names, "currentnode"));
    let (mut all, mut places) = (Vec::<(String, Vec<Placed>)>::new(), HashMap::<String, usize>::new());
    // A rejected row keeps its number, so that mending it renumbers no other.
    let (by_line, mut rows, mut joined) = (table.is_json_lines(), 0, 0);
    let mut report = table.read(&mut |cells, line| {
        rows += 1;
        let id = match id_at.filter(|&at| !cells[at].is_empty()) {
            Some(at) => checked_id(cells[at], "dialogue", options)?.to_owned(),
            None => (if by_line { line } else { rows }).to_string(),
        };
        let [seeker, recommender, mentions] = redial.map(|at| at.map_or("", |at| cells[at]));
        let workers = Workers { seeker, recommender, mentions: serde_json::from_str(mentions).unwrap_or_default() };
        let cell: Value = serde_json::from_str(cells[at]).unwrap_or_default();
        let messages: Vec<&Value> = match (&cell, last_at) {
            (Value::Array(messages), _) => messages.iter().collect(),
            (Value::Object(tree), Some(last)) => branch(tree, cells[last]),
            (Value::Object(messages), None) => messages.values().collect(),
            _ => return Err("it has no list of messages".into()),
        };
        let read = messages.into_iter().map(|message| utterances(message, &workers));
        let read = read.collect::<Result<Vec<_>, _>>()?.concat();
        let hidden = read.iter().filter(|message| message.is_none()).count();
        let mut placed: Vec<Placed> = read.into_iter().flatten().collect();
        // A logged request ends with the user's message, and has its response beside it.
        let response = response_at.filter(|_| placed.last().is_some_and(|last| last.1 == Role::User));
        let response = response.map(|at| shown::reply(cells[at])).filter(|text| !text.is_empty());
        placed.extend(response.map(|text| (None, Role::Assistant, Utterance { text, ..Utterance::default() })));
        match places.get(&id).map(|&place| &mut all[place].1) {
            None => {
                places.insert(id.clone(), all.len());
                all.push((id, placed));
            }
            Some(earlier) if continues(&placed, earlier) => (*earlier, joined) = (placed, joined + 1),
            Some(earlier) if continues(earlier, &placed) => joined += 1,
            Some(_) => return Err(format!("an earlier dialogue is also called {}", quoted(&id))),
        }
        *aside += hidden;
        Ok(())
    })?;
    let is_unordered = |placed: &[Placed]| !is_ordered(placed) && placed.iter().any(|(order, ..)| order.is_some());
    let unordered = all.iter().filter(|(_, placed)| is_unordered(placed)).count();
    report.count(unordered, "dialogue stays", "dialogues stay", UNORDERED);
    report.count(joined, "row holds", "rows hold", "only the beginning of another row's dialogue.");
    if id_at.is_none() {
        let unit = if by_line { "line" } else { "row" };
        report.notes.push(format!("The dialogues have no ids, so they are numbered from 1, by {unit}."));
    }
    Ok((all.into_iter().map(|(id, placed)| in_order(id, placed)).collect(), report))
}
