//! The whole conversation around one turn, from what is stored.

use serde::Deserialize;
use whyso_audit::Results;
use whyso_core::{Error, Result};
use whyso_dialogue::{ReplyRow, Strategy, TurnRow, parse_case};
use whyso_project::Store;

use crate::{plan::table, requests::DialogueCase, tags::readable, verdicts};

#[derive(Deserialize)]
struct Taxonomy {
    strategies: Vec<Strategy>,
}

pub(crate) fn case(store: &Store, results: &Results, case: &str) -> Result<DialogueCase> {
    let (table, part) = (table(&results.plan)?, &results.part);
    store.position(part, case)?;
    let (dialogue, turn) = parse_case(case).ok_or_else(|| Error::internal(format!("{case} names no turn")))?;
    let (mut turns, mut replies) = (Vec::new(), Vec::new());
    for own in results.cases.iter().filter(|own| own.source == dialogue) {
        turns.extend(store.records::<TurnRow>(part, TurnRow::TABLE, own.position)?);
        replies.extend(store.records::<ReplyRow>(part, ReplyRow::TABLE, own.position)?);
    }
    let Taxonomy { strategies } = store.context(part)?;
    Ok(DialogueCase {
        dialogue: dialogue.into(),
        turn,
        turns,
        replies,
        responders: table.responders.clone(),
        readable: strategies.iter().map(|one| (one.name.clone(), readable(&one.name))).collect(),
        strategies,
        annotator: verdicts::trust(results, table),
        simulated: table.simulated,
        corrections: table.corrections.clone(),
    })
}
