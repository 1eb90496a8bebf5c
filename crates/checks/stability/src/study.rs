//! Whether an explanation gives the same reason after noise as before it.

use std::collections::HashMap;

use serde_json::json;
use whyso_audit::PoolSource;
use whyso_core::{Experiment, Result};
use whyso_stability::{Purpose, RetellingRow, Stability};
use whyso_study::{Definition, Example, Form, Item, Passage, Question, Side};

pub const SAME_REASON: Question = Question(&Definition {
    name: "same_reason",
    check: Stability::NAME,
    wording: "Do these two give the same reason?",
    text_label: "Second sentence",
    role: Some("narrator"),
    form: |_| Form::YesNo,
    example: Example {
        context: &[("First sentence", "Because you liked funny stories")],
        texts: &["Because you often choose comedies"],
        class: 0,
        why: "The words differ, but both name a taste for comedy.",
    },
    corrects: [&["same_reason"], &["drop", "responsiveness", "responsiveness_gain"]],
    table: None,
});

pub(crate) fn same_reason(source: &PoolSource<'_>) -> Result<Vec<Item>> {
    let rows: Vec<(u32, RetellingRow)> = source.rows(RetellingRow::TABLE)?;
    let with = |purpose: Purpose| {
        let own = rows.iter().filter(move |(_, row)| row.trial.purpose == purpose);
        own.filter_map(|(position, row)| {
            Some(((*position, &row.narrator, row.trial.repeat), (row, row.written.text.as_ref()?)))
        })
    };
    let originals: HashMap<_, _> = with(Purpose::Original).collect();
    let item = |(key, (row, text)): (_, (&RetellingRow, &String))| {
        let context = vec![Passage::new("First sentence", originals.get(&key)?.1)];
        let mut item = Item::new(SAME_REASON, &row.user, context, vec![Side::new(&row.narrator, text)]);
        item.verdicts.extend(row.same_reason.map(|same| ("rules".into(), same.into())));
        Some(item.recording(json!({ "user": row.user, "kind": row.trial.kind, "level": row.trial.level })))
    };
    Ok(with(Purpose::Variant).filter_map(item).collect())
}
