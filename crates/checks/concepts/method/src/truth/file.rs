//! A world as a file. Its keys are part of Whyso's public interface.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, Result};

use crate::graph::refuse;

/// The published worlds, by name.
pub const BUILT_IN_WORLDS: [(&str, &str); 3] = [
    ("cv", include_str!("../../../../../../assets/worlds/cv.toml")),
    ("violence", include_str!("../../../../../../assets/worlds/violence.toml")),
    ("disease", include_str!("../../../../../../assets/worlds/disease.toml")),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct WorldFile {
    pub title: String,
    /// What kind of text a language model is to write.
    pub genre: String,
    /// What a language model is asked, as the explained model.
    pub question: String,
    pub outcome: String,
    pub personas: Vec<String>,
    pub openings: Vec<String>,
    pub closings: Vec<String>,
    pub concept: Vec<ConceptFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct ConceptFile {
    pub name: String,
    /// In order. The first counts as 0.
    pub values: Vec<String>,
    /// How common each value is where the weights add nothing.
    pub shares: Vec<f64>,
    /// Where each value but the first begins, in place of rounding.
    pub cuts: Vec<f64>,
    pub intercept: f64,
    /// A standard deviation.
    pub noise: Option<f64>,
    /// By a parent's name, for each step of it, or by "parent=value".
    pub weights: BTreeMap<String, f64>,
    pub phrases: BTreeMap<String, Vec<String>>,
}

impl WorldFile {
    pub fn built_in(name: &str) -> Option<Self> {
        let (_, text) = BUILT_IN_WORLDS.iter().find(|(known, _)| *known == name)?;
        Some(Self::parse(text).expect("the built-in worlds are sound"))
    }

    pub fn parse(text: &str) -> Result<Self> {
        toml::from_str(text).map_err(|cause| {
            let line =
                cause.span().and_then(|span| text.get(..span.start)).map_or(1, |before| before.split('\n').count());
            let message = format!("Line {line} is not part of a world: {}.", cause.message().trim_end());
            refuse(message, "Correct that line. docs/concepts.md lists each key with an example.")
        })
    }

    /// Without the keys that say nothing.
    pub fn to_toml(&self) -> Result<String> {
        let mut table = toml::Table::try_from(self).map_err(Error::internal)?;
        let blank = toml::Table::try_from(ConceptFile::default()).map_err(Error::internal)?;
        for concept in table.get_mut("concept").and_then(toml::Value::as_array_mut).into_iter().flatten() {
            concept.as_table_mut().into_iter().for_each(|keys| keys.retain(|key, value| blank.get(key) != Some(value)));
        }
        table.retain(|_, value| value.as_str() != Some("") && value.as_array().is_none_or(|list| !list.is_empty()));
        toml::to_string_pretty(&table).map_err(Error::internal)
    }
}
