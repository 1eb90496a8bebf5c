//! Items and their attributes: what a narrator may say about them, and what the window shows.

use std::{collections::HashMap, ops::Index};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Item;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    pub attributes: Vec<Attribute>,
    pub entries: Vec<Entry>,
    pub wording: Wording,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Attribute {
    pub name: String,
    pub kind: AttributeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AttributeKind {
    /// One or more words from a vocabulary: genres, a brand, a category.
    Labels,
    Year,
    Number,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: String,
    /// As the file gives it, such as "Alien (1979)".
    pub title: Option<String>,
    /// One for each of the catalogue's attributes.
    pub values: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Missing,
    Labels(Vec<String>),
    Number(f64),
}

/// The words of "Because you *watched* comedy *films*".
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Wording {
    /// In the past tense.
    pub verb: String,
    /// In the plural.
    pub noun: String,
}

impl Default for Wording {
    fn default() -> Self {
        Self { verb: "liked".into(), noun: "items".into() }
    }
}

impl Catalogue {
    /// The attribute that holds an item's categories: labels called genre or category, else the first labels.
    pub fn category(&self) -> Option<usize> {
        let labels = || (0..self.attributes.len()).filter(|&at| self.attributes[at].kind == AttributeKind::Labels);
        let is_named = |&at: &usize| {
            let name = self.attributes[at].name.to_lowercase();
            name.contains("genre") || name.contains("categor")
        };
        labels().find(is_named).or_else(|| labels().next())
    }

    /// The catalogue in a model's column order, so that an [`Item`] indexes it. An id that the
    /// catalogue lacks gets an entry with every attribute missing.
    pub fn aligned(&self, ids: &[String]) -> Self {
        let by_id: HashMap<&str, &Entry> = self.entries.iter().map(|entry| (entry.id.as_str(), entry)).collect();
        let blank =
            |id: &String| Entry { id: id.clone(), title: None, values: vec![Value::Missing; self.attributes.len()] };
        let entries = ids.iter().map(|id| by_id.get(id.as_str()).map_or_else(|| blank(id), |&entry| entry.clone()));
        Self { attributes: self.attributes.clone(), entries: entries.collect(), wording: self.wording.clone() }
    }
}

impl Index<Item> for Catalogue {
    type Output = Entry;

    fn index(&self, item: Item) -> &Entry {
        &self.entries[item as usize]
    }
}

impl Entry {
    /// The title, or the id where there is none.
    pub fn name(&self) -> String {
        self.title.clone().unwrap_or_else(|| format!("Item {}", self.id))
    }

    pub fn has_attributes(&self) -> bool {
        self.values.iter().any(|value| *value != Value::Missing)
    }
}
