//! All that may change, all that a cost may depend on, and the words for both.

mod changes;
mod feature;
pub mod label;
mod limits;
mod link;
mod path;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use whyso_core::{Error, Field, Profile, Result, Table};

pub use self::changes::FOLDS;
pub use self::changes::{Change, Comparisons, questions};
pub use self::feature::{Constraints, Direction, Feature, STRETCHES, Scale};
pub use self::feature::{moments, same, sorted, tidy};
pub use self::limits::{Limit, Limits};
pub(crate) use self::path::Path;

/// A column with more levels than this is a name or an id, and says nothing of effort.
const MOST_LEVELS: usize = 60;

/// What a plan says of a table's columns.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub features: BTreeMap<String, Constraints>,
    pub most_changes: Option<usize>,
    pub limits: Vec<Limit>,
    pub protected: Vec<String>,
    pub names: BTreeMap<String, String>,
    /// By column, the plain words for each code.
    pub meanings: BTreeMap<String, BTreeMap<String, String>>,
}

/// A column on which the cost of a change may depend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Covariate {
    pub column: usize,
    pub mean: f64,
    pub deviation: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Space {
    pub fields: Vec<Field>,
    /// In the table's order. A *target* is one value for each of these.
    pub features: Vec<Feature>,
    #[serde(default)]
    pub limits: Limits,
    pub protected: Vec<usize>,
    /// The columns that the classifier reads, or that may change.
    pub shown: Vec<usize>,
    pub context: Vec<Covariate>,
    names: Vec<String>,
    meanings: Vec<BTreeMap<String, String>>,
}

/// The column that `key` of a plan names. A dummy stands for its whole group.
pub fn column_named(table: &Table, key: &str, name: &str) -> Result<usize> {
    table.column(name).or_else(|| Some(table.dummy(name).filter(|at| table.fields[at.0].dummies)?.0)).ok_or_else(|| {
        let names: Vec<&str> = table.fields.iter().take(40).map(|field| field.name.as_str()).collect();
        let hint = format!("Its columns are: {}.", names.join(", "));
        Error::bad_plan(format!("`{key}` names \"{name}\", which is not a column of the table."), hint)
    })
}

impl Space {
    /// `read` are the columns that the classifier reads.
    pub fn new(table: &Table, read: &[usize], rules: &Rules) -> Result<Self> {
        let columns = |key: &str, names: &[String]| -> Result<Vec<usize>> {
            names.iter().map(|name| column_named(table, key, name)).collect()
        };
        let protected = columns("protected", &rules.protected)?;
        let (mut by_column, mut dummies) = (BTreeMap::<usize, Constraints>::new(), BTreeMap::<usize, Vec<_>>::new());
        for (name, constraints) in &rules.features {
            let column = column_named(table, "features", name)?;
            match table.dummy(name).filter(|_| table.column(name).is_none()) {
                Some((_, level)) => dummies.entry(column).or_default().push((level, constraints.direction)),
                None => drop(by_column.insert(column, constraints.clone())),
            }
        }
        dummies.retain(|column, _| !by_column.contains_key(column));
        by_column.extend(dummies.keys().map(|&column| (column, Constraints::default())));
        let (mut features, mut followers) = (Vec::new(), Vec::new());
        for (&column, constraints) in &by_column {
            let linked = columns("linked", &constraints.linked)?;
            let name = |column: &usize| &table.fields[*column].name;
            if let Some(name) = linked.iter().chain([&column]).find(|at| protected.contains(at)).map(name) {
                let message = format!("\"{name}\" is protected, so no one can be asked to change it.");
                return Err(Error::bad_plan(message, "Take it out of `features`, or out of `protected`."));
            }
            if let Some(name) = linked.iter().find(|at| by_column.contains_key(at) || followers.contains(*at)).map(name)
            {
                let message = format!("\"{name}\" is linked to a feature, and would also move in another way.");
                return Err(Error::bad_plan(message, "Name it once: as a feature, or in one feature's `linked`."));
            }
            let mut feature = Feature::new(table, column, constraints, &linked)?;
            dummies.get(&column).into_iter().for_each(|free| feature.keep_to(&table.fields[column], free));
            features.push(feature);
            followers.extend(linked);
        }
        let is_shown = |column: &usize| read.contains(column) || by_column.contains_key(column);
        let shown: Vec<usize> = (0..table.fields.len()).filter(is_shown).collect();
        let tells = |column: &&usize| {
            let field = &table.fields[**column];
            !protected.contains(column) && !followers.contains(column) && field.levels.len() <= MOST_LEVELS
        };
        let covariate = |&column: &usize| {
            let (mean, deviation) = moments(table, column);
            Covariate { column, mean, deviation }
        };
        let context = shown.iter().filter(tells).map(covariate).collect();
        for (key, name) in
            rules.names.keys().map(|name| ("names", name)).chain(rules.meanings.keys().map(|name| ("meanings", name)))
        {
            column_named(table, key, name)?;
        }
        let plain = |field: &Field| {
            rules.names.get(&field.name).cloned().unwrap_or_else(|| field.name.replace(['_', '-'], " "))
        };
        let meanings = |field: &Field| rules.meanings.get(&field.name).cloned().unwrap_or_default();
        Ok(Self {
            fields: table.fields.clone(),
            names: table.fields.iter().map(plain).collect(),
            meanings: table.fields.iter().map(meanings).collect(),
            features,
            limits: Limits::new(table, rules.most_changes, &rules.limits)?,
            protected,
            shown,
            context,
        })
    }

    /// The target that changes nothing.
    pub fn start(&self, person: &[f64]) -> Vec<f64> {
        self.features.iter().map(|feature| person[feature.column]).collect()
    }

    /// The person after the change, with linked columns moved along.
    pub fn apply(&self, person: &[f64], target: &[f64]) -> Profile {
        let mut changed = person.to_vec();
        self.moves(person, target).for_each(|(feature, to)| self.make(&mut changed, feature, to));
        changed
    }

    /// Makes one move.
    pub(crate) fn make(&self, row: &mut [f64], feature: &Feature, to: f64) {
        let from = std::mem::replace(&mut row[feature.column], to);
        for link in &feature.links {
            row[link.column] = link.follow(&self.fields[link.column], row[link.column], from, to);
        }
    }

    /// Each feature that a target changes, with its new value.
    pub fn moves<'a>(&'a self, person: &'a [f64], target: &'a [f64]) -> impl Iterator<Item = (&'a Feature, f64)> {
        self.features.iter().zip(target.iter().copied()).filter(|(feature, to)| !same(person[feature.column], *to))
    }

    /// The `l1` cost.
    pub fn distance(&self, person: &[f64], target: &[f64]) -> f64 {
        self.moves(person, target).fold(0.0, |sum, (feature, to)| sum + feature.distance(person[feature.column], to))
    }

    pub fn is_legal(&self, person: &[f64], target: &[f64]) -> bool {
        self.moves(person, target).all(|(feature, to)| feature.permits(person[feature.column], to))
            && self.is_within_limits(person, target)
    }

    pub(crate) fn is_within_limits(&self, person: &[f64], target: &[f64]) -> bool {
        let holds = |(terms, least): (&[(usize, f64)], f64)| {
            let changed = self.apply(person, target);
            terms.iter().map(|&(column, weight)| weight * changed[column]).sum::<f64>() >= least
        };
        self.limits.most_changes.is_none_or(|most| self.moves(person, target).count() <= most)
            && self.limits.binding(&self.fields, person).all(holds)
    }

    /// The file's own columns that differ after the change, with their new values.
    pub fn changes(&self, person: &[f64], target: &[f64]) -> Map<String, Value> {
        let mut changes = Map::new();
        for ((field, &from), to) in self.fields.iter().zip(person).zip(self.apply(person, target)) {
            match to {
                _ if same(from, to) => {}
                _ if field.dummies => changes.extend(
                    [(from, 0), (to, 1)]
                        .into_iter()
                        .filter_map(|(level, on)| Some((field.dummy_name(level as usize)?, json!(on)))),
                ),
                _ if field.is_category() => drop(changes.insert(field.name.clone(), field.text(to).into())),
                _ if to.fract() == 0.0 && to.abs() < 1e15 => drop(changes.insert(field.name.clone(), json!(to as i64))),
                _ => drop(changes.insert(field.name.clone(), json!(to))),
            }
        }
        changes
    }

    /// The target that these (column, new value) pairs describe. The error says what is wrong with one.
    pub fn target(&self, person: &[f64], changes: &[(String, String)]) -> Result<Vec<f64>, String> {
        let mut target = self.start(person);
        for (name, text) in changes {
            let sets = |at: usize, feature: &Feature| {
                let field = &self.fields[feature.column];
                match field.dummy_level(name).filter(|_| field.dummies) {
                    Some(level) if text == "1" => Some(Ok(Some(level as f64))),
                    // With no other turned on, this leaves the level that has no dummy.
                    Some(level) => {
                        let is_left = target[at] == level as f64 && field.levels.len() == field.columns.len() + 1;
                        Some(Ok(is_left.then_some(field.columns.len() as f64)))
                    }
                    None if field.name == *name => {
                        Some(field.parse(text).map(Some).ok_or_else(|| format!("\"{text}\" is no value of \"{name}\"")))
                    }
                    None => None,
                }
            };
            let follows = || {
                self.features.iter().flat_map(|feature| &feature.links).any(|link| {
                    let field = &self.fields[link.column];
                    field.name == *name || (field.dummies && field.dummy_level(name).is_some())
                })
            };
            let set = self.features.iter().enumerate().find_map(|(at, feature)| Some((at, sets(at, feature)?)));
            match set {
                Some((at, value)) => target[at] = value?.unwrap_or(target[at]),
                None if follows() => {}
                None => return Err(format!("\"{name}\" is not among the features that may change")),
            }
        }
        Ok(target)
    }

    pub fn name(&self, column: usize) -> &str {
        &self.names[column]
    }

    /// A value in plain words.
    pub fn words(&self, column: usize, value: f64) -> String {
        let field = &self.fields[column];
        let text = field.text(value);
        match self.meanings[column].get(&text) {
            Some(meaning) => meaning.clone(),
            None if field.is_missing(value) => "not known".into(),
            None if field.is_category() || value.abs() < 1000.0 => text,
            None => grouped(value),
        }
    }

    /// One phrase for each change, such as "raise weekly hours from 40 to 45".
    pub fn steps(&self, person: &[f64], target: &[f64]) -> Vec<String> {
        self.steps_within(person, target, target)
    }

    /// The same where each number may go on as far as its end, such as "lower card use from 58 to 40 or less".
    pub fn steps_within(&self, person: &[f64], target: &[f64], ends: &[f64]) -> Vec<String> {
        let step = |((feature, &to), &end): ((&Feature, &f64), &f64)| {
            let (column, from) = (feature.column, person[feature.column]);
            let verb = match feature.scale {
                _ if same(from, to) => return None,
                Scale::Number { .. } if !self.meanings[column].is_empty() => "change",
                Scale::Number { .. } if to > from => "raise",
                Scale::Number { .. } => "lower",
                _ => "change",
            };
            let words = |value: f64| self.words(column, value);
            let goal = match end == to {
                true => words(to),
                false if feature.paths(from).iter().any(|path| path.last() == end) => {
                    format!("{} or {}", words(to), if to > from { "more" } else { "less" })
                }
                false => format!("between {} and {}", words(to.min(end)), words(to.max(end))),
            };
            Some(format!("{verb} {} from {} to {goal}", self.name(column), words(from)))
        };
        self.features.iter().zip(target).zip(ends).filter_map(step).collect()
    }

    /// The person, for a judge: no protected column is in it.
    pub fn profile(&self, person: &[f64]) -> String {
        let fact = |known: &Covariate| {
            format!("{}: {}", self.name(known.column), self.words(known.column, person[known.column]))
        };
        self.context.iter().map(fact).collect::<Vec<_>>().join("; ")
    }
}

pub fn grouped(value: f64) -> String {
    let text = value.abs().to_string();
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}{}{fraction}", if value < 0.0 { "-" } else { "" }, groups.join(","))
}
