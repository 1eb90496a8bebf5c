//! Whether an explanation gives the same reason after noise as before it.

use std::collections::HashMap;

use serde_json::json;
use whyso_core::Result;
use whyso_stability::{Purpose, RetellingRow};
use whyso_study::{Item, Passage, Question, Side};

use super::Source;

pub(super) fn same_reason(source: &Source<'_>) -> Result<Vec<Item>> {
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
        let mut item = Item::new(Question::SameReason, &row.user, context, vec![Side::new(&row.narrator, text)]);
        item.verdicts.extend(row.same_reason.map(|same| ("rules".into(), same.into())));
        Some(item.recording(json!({ "user": row.user, "kind": row.trial.kind, "level": row.trial.level })))
    };
    Ok(with(Purpose::Variant).filter_map(item).collect())
}
