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
    /// In the file it is a 0/1 column for each level, called `name_level`. The levels keep the file's order.
    pub dummies: bool,
}

impl Table {
    pub fn column(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// The column and the level that a dummy's name stands for.
    pub fn dummy(&self, name: &str) -> Option<(usize, usize)> {
        self.fields.iter().enumerate().find_map(|(column, field)| {
            let level = name.strip_prefix(&field.name)?.strip_prefix('_')?;
            Some((column, field.levels.iter().position(|known| known == level)?))
        })
    }
}

impl Field {
    pub fn is_category(&self) -> bool {
        !self.levels.is_empty()
    }

    pub fn is_missing(&self, value: f64) -> bool {
        value.is_nan() || self.missing.contains(&value)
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

/// A model that decides on the rows of one table.
pub trait Classifier: Send + Sync {
    /// The outcomes, as text. There are two or more.
    fn labels(&self) -> &[String];

    /// The table's columns that it reads.
    fn columns(&self) -> Vec<usize>;

    /// Row by row, the probability of each label. NaN for a row that it cannot take.
    fn probabilities(&self, rows: &[Profile]) -> Result<Vec<f64>>;
}
