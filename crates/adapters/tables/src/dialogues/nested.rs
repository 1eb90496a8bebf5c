//! Files with a row for each dialogue, whose messages stand in one cell as JSON.

use std::{collections::HashSet, sync::LazyLock};

use regex::{Captures, Regex};
use serde_json::Value;
use whyso_core::{Dialogue, Result, Role, Utterance};

use super::{Placed, UNORDERED, in_order, is_ordered, side, tidy, titles};
use crate::{
    ReadOptions, Report,
    cells::checked_id,
    front::Table,
    report::quoted,
    roles::{chosen, key},
};

/// The first column, if any, that has one of these names.
fn column(names: &[String], wanted: &str) -> Option<usize> {
    wanted.split(' ').find_map(|wanted| names.iter().position(|name| key(name) == wanted))
}

pub(super) fn messages_column(names: &[String]) -> Option<usize> {
    column(names, "messages dialogueinfo conversations")
}

/// What a row of ReDial says beside its messages.
struct Workers<'a> {
    seeker: &'a str,
    recommender: &'a str,
    /// Titles by id. Where there are none it is an empty list.
    mentions: Value,
}

pub(super) fn read(
    table: Table,
    at: usize,
    options: &ReadOptions,
    aside: &mut usize,
) -> Result<(Vec<Dialogue>, Report)> {
    let id_at = match options.columns.get("dialogue") {
        Some(name) if name.is_empty() => None,
        Some(name) => Some(chosen("dialogue", name, &table.names, &table.origin)?),
        None => column(&table.names, "dialogue dialogueid dialogid conversationid chatid id sessionid threadid"),
    };
    let redial = ["initiatorworkerid", "respondentworkerid", "moviementions"].map(|name| column(&table.names, name));
    let (mut dialogues, mut seen) = (Vec::new(), HashSet::new());
    // A rejected row keeps its number, so that mending it renumbers no other.
    let (by_line, mut rows, mut unordered) = (table.is_json_lines(), 0, 0);
    let mut report = table.read(&mut |cells, line| {
        rows += 1;
        let id = match id_at.filter(|&at| !cells[at].is_empty()) {
            Some(at) => checked_id(cells[at], "dialogue", options)?.to_owned(),
            None => (if by_line { line } else { rows }).to_string(),
        };
        let [seeker, recommender, mentions] = redial.map(|at| at.map_or("", |at| cells[at]));
        let workers = Workers { seeker, recommender, mentions: serde_json::from_str(mentions).unwrap_or_default() };
        let messages: Vec<Value> = match serde_json::from_str(cells[at]) {
            Ok(Value::Array(messages)) => messages,
            Ok(Value::Object(messages)) => messages.into_values().collect(),
            _ => return Err("it has no list of messages".into()),
        };
        let read = messages.iter().map(|message| utterance(message, &workers)).collect::<Result<Vec<_>, _>>()?;
        if !seen.insert(id.clone()) {
            return Err(format!("an earlier dialogue is also called {}", quoted(&id)));
        }
        *aside += read.iter().filter(|message| message.is_none()).count();
        let placed: Vec<Placed> = read.into_iter().flatten().collect();
        unordered += usize::from(!is_ordered(&placed) && placed.iter().any(|(order, ..)| order.is_some()));
        dialogues.push(in_order(id, placed));
        Ok(())
    })?;
    report.count(unordered, "dialogue stays", "dialogues stay", UNORDERED);
    if id_at.is_none() {
        let unit = if by_line { "line" } else { "row" };
        report.notes.push(format!("The dialogues have no ids, so they are numbered from 1, by {unit}."));
    }
    Ok((dialogues, report))
}

/// The first of these fields that a message has.
fn field<'a>(message: &'a Value, names: &[&str]) -> &'a Value {
    names.iter().map(|name| &message[name]).find(|value| !value.is_null()).unwrap_or(&Value::Null)
}

fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().into(),
        other => other.to_string(),
    }
}

/// `None` for a message that is neither side's, or has no text.
fn utterance(message: &Value, workers: &Workers<'_>) -> Result<Option<Placed>, String> {
    let role = match plain(&message["senderWorkerId"]) {
        sender if sender.is_empty() => side(&plain(field(message, &["role", "speaker", "from"])))?,
        sender if sender == workers.recommender => Some(Role::Assistant),
        sender if sender == workers.seeker => Some(Role::User),
        sender => return Err(format!("the worker {} is neither its initiator nor its respondent", quoted(&sender))),
    };
    let text = match field(message, &["content", "text", "utterance_text", "value"]) {
        Value::Array(parts) => parts.iter().filter_map(|part| part["text"].as_str()).collect::<Vec<_>>().join("\n"),
        text => plain(text),
    };
    let label = match field(message, &["strategy", "label", "sub-intent/action"]) {
        Value::Array(labels) => labels.first().map(plain).unwrap_or_default(),
        label => plain(label),
    };
    let (text, mut named) = with_titles(&text, &workers.mentions);
    named.extend(titles(&plain(&message["titles"])));
    let utterance = Utterance { text, label: (!label.is_empty()).then_some(label), titles: named };
    let order = message["utterance_pos"].as_f64();
    Ok(role.filter(|_| !utterance.text.is_empty()).map(|role| (order, role, utterance)))
}

/// Writes out ReDial's `@191911` and IARD's `@191911 <Man on Wire (2008)>`, and lists the titles.
fn with_titles(text: &str, mentions: &Value) -> (String, Vec<String>) {
    static MENTION: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"@(\d+)(?: <([^<>]+)>)?").expect("the pattern is fixed"));
    let mut named = Vec::new();
    let written = MENTION.replace_all(text, |found: &Captures<'_>| {
        let title = found.get(2).map(|title| title.as_str()).or_else(|| mentions[&found[1]].as_str()).map(tidy);
        named.extend(title.clone());
        title.unwrap_or_else(|| found[0].into())
    });
    (written.trim().into(), named)
}
