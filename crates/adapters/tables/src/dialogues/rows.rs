//! Files with a row for each utterance, or for each exchange of a prompt and its response.

use std::collections::HashMap;

use whyso_core::{Dialogue, Result, Role, Utterance};

use super::{Placed, UNORDERED, column, in_order, is_ordered, shown, side, titles};
use crate::{
    ReadOptions, Report,
    cells::{Times, checked_id},
    front::{Table, roles::named},
};

/// What the two sides of an exchange are called, the likeliest first.
pub(super) const PROMPTS: &str =
    "prompt usermessage userinput userprompt userquery usertext question query instruction input request user human";
pub(super) const RESPONSES: &str = "response assistantmessage assistantresponse botresponse botmessage botreply \
    modelresponse airesponse completion answer reply output assistant bot ai gpt";

/// The columns of the prompt and the response, in a file that has both and no speaker.
pub(super) fn exchange_columns(names: &[String], options: &ReadOptions) -> Option<[usize; 2]> {
    let has_speaker = options.columns.contains_key("speaker") || named("speaker", names).is_some();
    Some([column(names, PROMPTS)?, column(names, RESPONSES)?]).filter(|_| !has_speaker)
}

pub(super) fn read(mut table: Table, options: &ReadOptions, aside: &mut usize) -> Result<(Vec<Dialogue>, Report)> {
    let exchange = exchange_columns(&table.names, options);
    let places = match exchange {
        None => table.roles(options)?,
        Some(_) => {
            let place = |role: &&str| table.column(role, options, named(role, &table.names));
            table.origin.kind.roles().iter().map(place).collect::<Result<_>>()?
        }
    };
    let [id_at, speaker_at, text_at, label_at, titles_at, order_at] = places[..] else {
        unreachable!("dialogues have six roles")
    };
    let kind_at =
        column(&table.names, "type messagetype contenttype channel").filter(|at| !places.contains(&Some(*at)));
    let time_at = column(&table.names, "timestamp createdat sentat time datetime").filter(|_| order_at.is_none());
    let origin = table.origin.clone();
    let (mut times, mut rows) = (Times::new(options, &origin)?, Vec::<(String, Vec<Placed>)>::new());
    let mut report = table.read(&mut |cells, line| {
        let id = match id_at {
            Some(at) => checked_id(cells[at], "dialogue", options)?.to_owned(),
            None => line.to_string(),
        };
        let sides = match (exchange, speaker_at.zip(text_at)) {
            (Some([prompt, response]), _) => vec![(Some(Role::User), prompt), (Some(Role::Assistant), response)],
            (None, Some((speaker, text))) => vec![(side(cells[speaker])?, text)],
            (None, None) => unreachable!("the speaker and the text are required"),
        };
        let given = |at| options.given(cells, at);
        let time = given(time_at).and_then(|cell| times.read(cell, rows.len(), line).ok()).map(|time| time as f64);
        let order = given(order_at).and_then(|cell| cell.replace(',', ".").parse().ok()).or(time);
        let is_hidden = exchange.is_none() && given(kind_at).is_some_and(shown::is_hidden_kind);
        let placed = |&(role, at): &(Option<Role>, usize)| {
            let role = role.filter(|_| !is_hidden)?;
            let text = if role == Role::Assistant { shown::reply(cells[at]) } else { cells[at].into() };
            // Beside an exchange, they are the response's.
            let titles_at = titles_at.filter(|_| exchange.is_none() || role == Role::Assistant);
            let said = Utterance {
                text: text.replace("QUOTATION_MARK", "\""),
                label: given(label_at).map(Into::into),
                titles: given(titles_at).map(titles).unwrap_or_default(),
            };
            (!said.text.is_empty()).then_some((order, role, said))
        };
        let said: Vec<Placed> = sides.iter().filter_map(placed).collect();
        *aside += sides.len() - said.len();
        rows.push((id, said));
        Ok(())
    })?;
    for (row, time) in times.finish(&origin, &mut report)? {
        rows[row].1.iter_mut().for_each(|placed| placed.0 = Some(time as f64));
    }
    let (mut places, mut all) = (HashMap::new(), Vec::<(String, Vec<Placed>)>::new());
    for (id, said) in rows {
        let place = *places.entry(id.clone()).or_insert(all.len());
        all.extend((place == all.len()).then(|| (id, Vec::new())));
        all[place].1.extend(said);
    }
    let unordered = all.iter().filter(|(_, utterances)| order_at.is_some() && !is_ordered(utterances)).count();
    report.count(unordered, "dialogue stays", "dialogues stay", UNORDERED);
    if id_at.is_none() {
        report.notes.push("The exchanges have no ids, so each is a dialogue, numbered by its line.".into());
    }
    Ok((all.into_iter().map(|(id, utterances)| in_order(id, utterances)).collect(), report))
}
