//! Conversations: a row for each utterance, as in INSPIRED, for each exchange, or for each dialogue,
//! as in chat logs, ReDial and IARD.

mod beside;
mod messages;
mod nested;
mod rows;
mod shown;

use std::path::Path;

use whyso_core::{Dialogue, Result, Role, Utterance};

pub use self::beside::{MadeReply, Preference, read_preferences, read_replies, read_taxonomy};
use crate::{
    Kind, ReadOptions, Report,
    cells::{key, mend_ids},
    front::Table,
    report::quoted,
};

/// How the note ends that counts the dialogues whose order could not be read.
pub const UNORDERED: &str = "in file order, since an utterance's `order` is missing or is no number.";

/// Dialogues and their utterances come in file order, unless a column gives the utterances' order or time.
pub fn read_dialogues(path: &Path, options: &ReadOptions) -> Result<(Vec<Dialogue>, Report)> {
    let table = Table::open(path, Kind::Dialogues, options)?;
    let mut aside = 0;
    let (mut dialogues, mut report) = match nested::messages_column(&table.names, options) {
        Some(column) => nested::read(table, column, options, &mut aside)?,
        None => rows::read(table, options, &mut aside)?,
    };
    report.count(
        aside,
        "message of a system or a tool, or that showed no text, was",
        "messages of a system or a tool, or that showed no text, were",
        "left out.",
    );
    mend_ids(dialogues.iter_mut().map(|dialogue| &mut dialogue.id), "dialogue", &mut report);
    let silent = dialogues.iter().filter(|dialogue| dialogue.said().next().is_none()).count();
    report.count(silent, "dialogue has", "dialogues have", "no recommender turn.");
    Ok((dialogues, report))
}

/// An utterance with its place in the order, if the file gives one.
type Placed = (Option<f64>, Role, Utterance);

/// The first column, if any, that has one of these names.
fn column(names: &[String], wanted: &str) -> Option<usize> {
    wanted.split(' ').find_map(|wanted| names.iter().position(|name| key(name) == wanted))
}

fn is_ordered(utterances: &[Placed]) -> bool {
    utterances.iter().all(|(order, ..)| order.is_some())
}

fn in_order(id: String, mut utterances: Vec<Placed>) -> Dialogue {
    if is_ordered(&utterances) {
        utterances.sort_by(|a, b| a.0.unwrap_or_default().total_cmp(&b.0.unwrap_or_default()));
    }
    let mut dialogue = Dialogue { id, turns: Vec::new() };
    for (_, role, mut utterance) in utterances {
        // Only the recommender has strategies. IARD's labels of the other side are intents.
        utterance.label = utterance.label.filter(|_| role == Role::Assistant);
        dialogue.push(role, utterance);
    }
    dialogue
}

/// `None` for one who is neither side.
fn side(speaker: &str) -> Result<Option<Role>, String> {
    match key(speaker).as_str() {
        "recommender" | "assistant" | "agent" | "bot" | "gpt" | "ai" | "model" | "chatbot" | "respondent" => {
            Ok(Some(Role::Assistant))
        }
        "seeker" | "user" | "customer" | "human" | "initiator" => Ok(Some(Role::User)),
        "system" | "developer" | "ipython" | "observation" => Ok(None),
        other if shown::is_hidden_kind(other) => Ok(None),
        "" => Err("it has no speaker".into()),
        _ => Err(format!("the speaker {} is not recommender, assistant, seeker or user", quoted(speaker))),
    }
}

/// A JSON list, or titles with semicolons between them.
fn titles(cell: &str) -> Vec<String> {
    let listed: Vec<String> = serde_json::from_str(cell).unwrap_or_else(|_| cell.split(';').map(Into::into).collect());
    listed.iter().map(|title| tidy(title)).filter(|title| !title.is_empty()).collect()
}

/// With single spaces between its words.
fn tidy(title: &str) -> String {
    title.split_whitespace().collect::<Vec<_>>().join(" ")
}
