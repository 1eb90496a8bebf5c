//! Replies: which is better, and which strategy one uses. What the person really said takes part as `people`.

use serde::Deserialize;
use serde_json::json;
use whyso_core::{Message, Result, Role};
use whyso_dialogue::{PEOPLE, ReplyRow};
use whyso_study::{Alternative, Item, Passage, Pool, Question, Side};

use super::{Source, pairs};

#[derive(Deserialize)]
struct Taxonomy {
    strategies: Vec<Alternative>,
}

/// Calls `visit` for each turn, with its first row and every reply to it beside the annotator's verdict.
fn each_turn(source: &Source<'_>, mut visit: impl FnMut(&ReplyRow, Vec<(Side, Option<&str>)>)) -> Result<()> {
    for turn in source.rows::<ReplyRow>(ReplyRow::TABLE)?.chunk_by(|a, b| a.0 == b.0) {
        let written = turn.iter().filter_map(|(_, row)| {
            Some((Side::new(&row.responder, row.text.as_ref()?), row.strategy.as_deref().filter(|_| !row.corrected)))
        });
        visit(&turn[0].1, written.chain([(Side::new(PEOPLE, &turn[0].1.human_text), None)]).collect());
    }
    Ok(())
}

fn item(row: &ReplyRow, question: Question, sides: Vec<Side>) -> Item {
    let line = |message: &Message| match message.role {
        Role::User => Some(format!("Seeker: {}", message.content.replace('\n', " "))),
        Role::Assistant => Some(format!("Recommender: {}", message.content.replace('\n', " "))),
        Role::System => None,
    };
    let lines: Vec<String> = row.context.iter().filter_map(line).collect();
    let so_far = if lines.is_empty() { "(Nothing has been said yet.)".into() } else { lines.join("\n") };
    // Only people's turns come in several lines, which would give them away.
    let sides = sides.into_iter().map(|side| Side { text: side.text.replace('\n', " "), ..side }).collect();
    Item::new(question, &row.dialogue, vec![Passage::new("Conversation", so_far)], sides)
}

pub(super) fn better_reply(source: &Source<'_>) -> Result<Vec<Item>> {
    let mut pool = Vec::new();
    each_turn(source, |row, replies| {
        for ((a, _), (b, _)) in pairs(&replies).filter(|((a, _), (b, _))| a.text != b.text) {
            let record = json!({ "dialogue": row.dialogue, "turn": row.turn, "a": a.subject, "b": b.subject });
            pool.push(item(row, Question::BetterReply, vec![a.clone(), b.clone()]).recording(record));
        }
    })?;
    Ok(pool)
}

pub(super) fn strategy(source: &Source<'_>) -> Result<Pool> {
    let (Taxonomy { strategies }, mut items) = (source.store.context(source.part)?, Vec::new());
    each_turn(source, |row, replies| {
        for (side, strategy) in replies.into_iter().filter(|_| strategies.len() > 1) {
            let mut item = item(row, Question::Strategy, vec![side]);
            let class = strategies.iter().position(|known| Some(known.name.as_str()) == strategy);
            item.verdicts.extend(class.map(|class| ("annotator".into(), class as f64)));
            items.push(item.recording(json!({ "dialogue": row.dialogue, "turn": row.turn })));
        }
    })?;
    Ok(Pool { items, alternatives: strategies })
}
