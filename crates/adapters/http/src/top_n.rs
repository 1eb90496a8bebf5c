//! The answer of a recommender that gives only its best few items, as rows of scores.

use std::collections::HashMap;

use ndarray::ArrayViewMut1;
use serde::{Deserialize, Deserializer};
use whyso_core::{Item, Seed, TopN};

/// Spare columns for each place in a list. With room to spare, an id mostly keeps its column from list to list.
const SPARE: usize = 4;

#[derive(Deserialize)]
pub(crate) struct Entry {
    #[serde(deserialize_with = "id")]
    item: String,
    score: Option<f64>,
}

/// Servers send whole numbers as readily as text.
fn id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::String(id) => Ok(id),
        serde_json::Value::Number(id) if !id.is_f64() => Ok(id.to_string()),
        _ => Err(serde::de::Error::custom("an id must be text or a whole number")),
    }
}

/// What is wrong with a list, and a hint.
pub(crate) type Flaw = (String, &'static str);

pub(crate) struct Lists {
    pub top_n: TopN,
    column_of: HashMap<String, Item>,
}

impl Lists {
    /// From some lists that were asked for with `top`. `None` if all are empty. Scores that ever rise
    /// down a list, as distances do, are not what it was ranked by.
    pub fn like(samples: &[Vec<Entry>], top: usize, item_ids: &[String]) -> Option<Self> {
        let length = samples.iter().map(Vec::len).max().filter(|&length| length > 0)?.min(top);
        let longest = samples.iter().filter(|list| list.len() >= length);
        let has_scores = longest.filter_map(|list| scores(list)).any(|scores| scores.first() > scores.last())
            && samples.iter().filter_map(|list| scores(list)).all(|scores| scores.is_sorted_by(|a, b| a >= b));
        Some(Self { top_n: TopN { length, has_scores }, column_of: item_ids.iter().cloned().zip(0..).collect() })
    }

    pub fn spare_columns(&self) -> usize {
        SPARE * self.top_n.length
    }

    /// The list's order is the ranking, so a score that does not fall is put just below the one before.
    pub fn write(&self, list: &[Entry], excluded: &[Item], mut row: ArrayViewMut1<'_, f32>) -> Result<(), Flaw> {
        let list = &list[..list.len().min(self.top_n.length)];
        let scores = scores(list).filter(|_| self.top_n.has_scores);
        let (items, spare) = (row.len() - self.spare_columns(), self.spare_columns());
        let (mut unknown, mut ceiling) = (Vec::new(), f32::INFINITY);
        row.fill(f32::NEG_INFINITY);
        for (at, Entry { item, .. }) in list.iter().enumerate() {
            let score = scores.as_ref().map_or_else(|| -(at as f32 + 1.0).ln(), |scores| scores[at]);
            if !score.is_finite() {
                return Err(("sent a score that is not a finite number".into(), "Leave that item or its score out."));
            }
            let column = match self.column_of.get(item) {
                Some(&column) if row[column as usize].is_infinite() => column as usize,
                None if !unknown.contains(&item) => {
                    unknown.push(item);
                    let first = Seed::new(0).child(item).number() as usize % spare;
                    let mut free = (first..).map(|slot| items + slot % spare).filter(|&slot| row[slot].is_infinite());
                    free.next().expect("there are more spare columns than places")
                }
                _ => return Err((format!("listed the item {item:?} twice"), "List each item once, best first.")),
            };
            ceiling = score.min(ceiling.next_down());
            row[column] = ceiling;
        }
        let listed = excluded.iter().find(|&&item| row[item as usize].is_finite());
        match listed.and_then(|listed| list.iter().find(|entry| self.column_of.get(&entry.item) == Some(listed))) {
            None => Ok(()),
            Some(Entry { item, .. }) => Err((
                format!("listed the item {item:?}, which the request excludes"),
                "Leave out the items in `exclude` before taking the best `top`; see docs/protocols.md.",
            )),
        }
    }
}

/// `None` unless every entry has one.
fn scores(list: &[Entry]) -> Option<Vec<f32>> {
    list.iter().map(|entry| entry.score.map(|score| score as f32)).collect()
}
