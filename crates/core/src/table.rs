//! Tables of people, and the classifiers that decide on them.

use serde::{Deserialize, Serialize};

use crate::Result;

/// One value for each field: a number, or the place of a level. A blank number is NaN.
pub type Profile = Vec<f64>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub fields: Vec<Field>,
    pub rows: Vec<Profile>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// A category's levels, in order of their text. Empty for a column of numbers.
    pub levels: Vec<String>,
    /// The values that stand for "not known". They stay in the rows, since the model was trained on them.
    pub missing: Vec<f64>,
    /// In the file it is a 0/1 column for each level. The levels keep the file's order.
    pub dummies: bool,
    /// The place and name of each of those columns. A last level that has none stands for all being 0.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<(usize, String)>,
}

impl Table {
    pub fn column(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// The column and the level that a dummy's name stands for.
    pub fn dummy(&self, name: &str) -> Option<(usize, usize)> {
        self.fields.iter().enumerate().find_map(|(column, field)| Some((column, field.dummy_level(name)?)))
    }

    /// The names of the file's columns, in its order.
    pub fn header(&self) -> Vec<String> {
        let plain = self.fields.iter().filter(|field| field.columns.is_empty());
        let mut names: Vec<String> = plain.map(|field| field.name.clone()).collect();
        let mut dummies: Vec<_> = self.fields.iter().flat_map(|field| &field.columns).collect();
        dummies.sort();
        dummies.into_iter().for_each(|(place, name)| names.insert(names.len().min(*place), name.clone()));
        names
    }
}

impl Field {
    pub fn is_category(&self) -> bool {
        !self.levels.is_empty()
    }

    pub fn is_missing(&self, value: f64) -> bool {
        value.is_nan() || self.missing.contains(&value)
    }

    /// What the file calls a level's dummy, or else what pandas would.
    pub fn dummy_name(&self, level: usize) -> Option<String> {
        match self.columns.is_empty() {
            true => Some(format!("{}_{}", self.name, self.levels.get(level)?)),
            false => Some(self.columns.get(level)?.1.clone()),
        }
    }

    pub fn dummy_level(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.1 == name).or_else(|| {
            let level = name.strip_prefix(&self.name)?.strip_prefix('_')?;
            self.levels.iter().position(|known| known == level)
        })
    }

    /// A value as a file would have it.
    pub fn text(&self, value: f64) -> String {
        match self.levels.get(value as usize) {
            _ if value.is_nan() => String::new(),
            Some(level) => level.clone(),
            None => value.to_string(),
        }
    }

    pub fn parse(&self, text: &str) -> Option<f64> {
        if self.is_category() {
            self.levels.iter().position(|level| level == text).map(|place| place as f64)
        } else {
            text.parse().ok().filter(|number: &f64| number.is_finite())
        }
    }
}

/// What the spellings of one value have in common, such as " Yes." and "yes", or "1.0" and "True".
pub fn plain_value(text: &str) -> String {
    let text = text.trim().trim_end_matches('.').to_lowercase();
    match (text.parse::<bool>(), text.parse::<f64>()) {
        (Ok(flag), _) => u8::from(flag).to_string(),
        (_, Ok(number)) if number.abs() < 1e15 => (number + 0.0).to_string(),
        _ => text,
    }
}

/// The places of the texts that spell a value: with spaces around it, or if none does so, in any way.
pub fn spellings_of(value: &str, texts: &[String]) -> Vec<usize> {
    let places = |is_alike: &dyn Fn(&str) -> bool| (0..texts.len()).filter(|&at| is_alike(&texts[at])).collect();
    let padded: Vec<usize> = places(&|text| text.trim() == value.trim());
    let plain = plain_value(value);
    if padded.is_empty() { places(&|text| plain_value(text) == plain) } else { padded }
}

/// What a classifier's scores are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    Probabilities,
    /// Such as a decision function or logits: the higher, the likelier.
    Raw,
    /// It gives only a label, which scores 1 and the others 0.
    Labels,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    /// Row by row, a score for each label. NaN for a row that the model cannot take.
    pub scores: Vec<f64>,
    /// For each row, the place of the label that the model gives, if it gives one itself.
    pub decided: Option<Vec<usize>>,
}

/// A model that decides on the rows of one table.
pub trait Classifier: Send + Sync {
    /// The outcomes, as text. There are two or more.
    fn labels(&self) -> &[String];

    /// The table's columns that it reads.
    fn columns(&self) -> Vec<usize>;

    fn answers(&self, rows: &[Profile]) -> Result<Answers>;

    fn scoring(&self) -> Scoring {
        Scoring::Probabilities
    }

    /// How far its arithmetic may leave a probability from the exact one.
    fn rounding(&self) -> f64 {
        0.0
    }
}
