//! Replies: which is better, and which strategy one uses. What the person really said takes part as `people`.

use serde::Deserialize;
use serde_json::json;
use whyso_audit::{PoolSource, pairs};
use whyso_core::{Experiment, Message, Result, Role};
use whyso_dialogue::{Alignment, PEOPLE, ReplyRow};
use whyso_study::{Alternative, Definition, Example, Form, Item, LabelRows, LabelTable, Passage, Pool, Question, Side};

pub const BETTER_REPLY: Question = Question(&Definition {
    name: "better_reply",
    check: Alignment::NAME,
    wording: "Which reply is better?",
    text_label: "",
    role: Some("responder"),
    form: |_| Form::Pair { comparative: "better".into(), graded: false },
    example: Example {
        context: &[("Conversation", "Seeker: Could you suggest something funny for tonight?")],
        texts: &["It rained on Tuesday.", "Gladly. Do you prefer slapstick, or something drier?"],
        class: 2,
        why: "B answers what was asked and moves the conversation on. A ignores it.",
    },
    corrects: [&[], &[]],
    table: Some(LabelTable {
        name: "preferences",
        fields: "dialogue turn a b winner rater",
        rows: LabelRows::Answers("winner"),
    }),
});

pub const STRATEGY: Question = Question(&Definition {
    name: "strategy",
    check: Alignment::NAME,
    wording: "Which strategy does this reply use?",
    text_label: "Reply",
    role: Some("responder"),
    form: |alternatives| Form::Choice { alternatives },
    example: Example {
        context: &[],
        texts: &[],
        class: 0,
        why: "Choose the one strategy that describes the main aim of the reply.",
    },
    corrects: [&[], &[]],
    table: None,
});

#[derive(Deserialize)]
struct Taxonomy {
    strategies: Vec<Alternative>,
}

/// Calls `visit` for each turn, with its first row and every reply to it beside the annotator's verdict.
fn each_turn(source: &PoolSource<'_>, mut visit: impl FnMut(&ReplyRow, Vec<(Side, Option<&str>)>)) -> Result<()> {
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

pub(crate) fn better_reply(source: &PoolSource<'_>) -> Result<Vec<Item>> {
    let mut pool = Vec::new();
    each_turn(source, |row, replies| {
        for ((a, _), (b, _)) in pairs(&replies).filter(|((a, _), (b, _))| a.text != b.text) {
            let record = json!({ "dialogue": row.dialogue, "turn": row.turn, "a": a.subject, "b": b.subject });
            pool.push(item(row, BETTER_REPLY, vec![a.clone(), b.clone()]).recording(record));
        }
    })?;
    Ok(pool)
}

pub(crate) fn strategy(source: &PoolSource<'_>) -> Result<Pool> {
    let (Taxonomy { strategies }, mut items) = (source.store.context(source.part)?, Vec::new());
    each_turn(source, |row, replies| {
        for (side, strategy) in replies.into_iter().filter(|_| strategies.len() > 1) {
            let mut item = item(row, STRATEGY, vec![side]);
            let class = strategies.iter().position(|known| Some(known.name.as_str()) == strategy);
            item.verdicts.extend(class.map(|class| ("annotator".into(), class as f64)));
            items.push(item.recording(json!({ "dialogue": row.dialogue, "turn": row.turn })));
        }
    })?;
    Ok(Pool { items, alternatives: strategies })
}
