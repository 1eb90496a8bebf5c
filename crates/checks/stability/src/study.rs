//! Whether an explanation gives the same reason after noise as before it.

use std::collections::{BTreeMap, HashMap};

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
    let mut by_narrator = BTreeMap::<(String, String), Vec<Item>>::new();
    for item in with(Purpose::Variant).filter_map(item) {
        by_narrator.entry((item.source.clone(), item.sides[0].subject.clone())).or_default().push(item);
    }
    Ok(by_narrator.into_values().flat_map(worth_asking).collect())
}

/// Of one narrator's pairs for one user, those whose texts differ. The judged ones carry the share that does not.
fn worth_asking(pairs: Vec<Item>) -> Vec<Item> {
    let is_judged = |item: &Item| !item.verdicts.is_empty();
    let judged = pairs.iter().filter(|item| is_judged(item)).count();
    let (mut alike, mut asked): (Vec<Item>, Vec<Item>) =
        pairs.into_iter().partition(|item| item.context[0].text.trim() == item.sides[0].text.trim());
    alike.retain(is_judged);
    let settled = alike.len() as f64 / judged.max(1) as f64;
    asked.extend(alike.pop().filter(|_| settled == 1.0));
    asked.iter_mut().filter(|item| is_judged(item)).for_each(|item| item.settled = settled);
    asked
}
