//! A column that a person may change, and the values that it may take.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Field, Result, Table};

use crate::bad_plan;

const MOST_STEPS: f64 = 100_000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Any,
    Up,
    Down,
}

/// One entry of `[recourse.features]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Freedom {
    pub direction: Direction,
    /// The range is the table's, unless it is given.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// By default 1/100 of the range, and whole for a column of whole numbers.
    pub step: Option<f64>,
    /// The only values that it may move to. With a direction they are in order, lowest first.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "crate::label::list")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub values: Vec<String>,
    /// Columns that say the same thing in another way, and move with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub linked: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scale {
    Number {
        min: f64,
        max: f64,
        step: f64,
        spread: f64,
    },
    /// Values in order, lowest first.
    Ladder(Vec<f64>),
    Choice(Vec<f64>),
}

/// A column that follows a feature: its commonest value beside each of the feature's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub column: usize,
    values: Vec<(f64, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub column: usize,
    pub scale: Scale,
    pub direction: Direction,
    pub(crate) links: Vec<Link>,
    missing: Vec<f64>,
}

/// The mean and the standard deviation of a column's known values.
pub(crate) fn moments(table: &Table, column: usize) -> (f64, f64) {
    let count = known(table, column).count().max(1) as f64;
    let mean = known(table, column).sum::<f64>() / count;
    (mean, (known(table, column).map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt())
}

pub(crate) fn known(table: &Table, column: usize) -> impl Iterator<Item = f64> + '_ {
    table.rows.iter().map(move |row| row[column]).filter(move |&value| !table.fields[column].is_missing(value))
}

/// Without the dust that sums of decimal steps gather.
pub(crate) fn tidy(value: f64) -> f64 {
    if value.fract() == 0.0 { value + 0.0 } else { format!("{value:.11e}").parse().unwrap_or(value) }
}

impl Feature {
    pub(crate) fn new(table: &Table, column: usize, freedom: &Freedom, linked: &[usize]) -> Result<Self> {
        let field = &table.fields[column];
        let scale = match field.is_category() || !freedom.values.is_empty() {
            true => listed(field, freedom)?,
            false => numeric(table, column, freedom)?,
        };
        // A number that is not on the ladder has no rung, but it still lies above or below each.
        let scale = match scale {
            Scale::Ladder(rungs)
                if !field.is_category() && known(table, column).any(|value| !rungs.contains(&value)) =>
            {
                Scale::Choice(rungs)
            }
            scale => scale,
        };
        let links = linked.iter().map(|&follower| Link::new(table, column, follower)).collect();
        Ok(Self { column, scale, direction: freedom.direction, links, missing: field.missing.clone() })
    }

    /// Its own column, and those that follow it.
    pub fn columns(&self) -> impl Iterator<Item = usize> + '_ {
        [self.column].into_iter().chain(self.links.iter().map(|link| link.column))
    }

    /// The legal values other than `from`, in chains that lead away from it. Numbers move in whole
    /// steps from where the person stands. What is missing stays so, and nothing becomes so.
    pub fn chains(&self, from: f64) -> Vec<Vec<f64>> {
        if from.is_nan() || self.missing.contains(&from) {
            return Vec::new();
        }
        let (up, down): (Vec<f64>, Vec<f64>) = match &self.scale {
            Scale::Choice(values) => {
                return values.iter().filter(|&&to| to != from && self.goes(from, to)).map(|&to| vec![to]).collect();
            }
            Scale::Ladder(values) => match values.iter().position(|&value| value == from) {
                Some(at) => (values[at + 1..].to_vec(), values[..at].iter().rev().copied().collect()),
                None => return Vec::new(),
            },
            &Scale::Number { min, max, step, .. } => {
                let (first, last) = (((min - from) / step - 1e-9).ceil(), ((max - from) / step + 1e-9).floor());
                let (first, last) = (first as i64, last as i64);
                let value = |steps: i64| tidy(from + steps as f64 * step).clamp(min, max);
                let is_known = |value: &f64| !self.missing.contains(value);
                (
                    (first.max(1)..=last).map(value).filter(is_known).collect(),
                    (first..=last.min(-1)).rev().map(value).filter(is_known).collect(),
                )
            }
        };
        let allowed = [(up, Direction::Down), (down, Direction::Up)].into_iter();
        allowed.filter(|(chain, barred)| !chain.is_empty() && self.direction != *barred).map(|pair| pair.0).collect()
    }

    fn goes(&self, from: f64, to: f64) -> bool {
        match self.direction {
            Direction::Any => true,
            Direction::Up => to > from,
            Direction::Down => to < from,
        }
    }

    /// Whether a move keeps to the range and the direction, on the grid of steps or not.
    pub fn allows(&self, from: f64, to: f64) -> bool {
        match self.scale {
            Scale::Number { min, max, .. } => (min..=max).contains(&to) && self.goes(from, to),
            _ => self.chains(from).concat().contains(&to),
        }
    }

    /// Whether a known value can't move because the ordered `values` leave it out.
    pub fn strands(&self, value: f64) -> bool {
        let is_known = !value.is_nan() && !self.missing.contains(&value);
        matches!(&self.scale, Scale::Ladder(rungs) if is_known && !rungs.contains(&value))
    }

    /// Where a value lies, from 0 at the low end to 1 at the high. A choice has no such place.
    pub(crate) fn position(&self, value: f64) -> Option<f64> {
        match &self.scale {
            Scale::Number { min, max, .. } => Some((value - min) / (max - min).max(f64::MIN_POSITIVE)),
            Scale::Ladder(values) => {
                Some(values.iter().position(|&known| known == value)? as f64 / (values.len().max(2) - 1) as f64)
            }
            Scale::Choice(_) => None,
        }
    }

    /// A step over the feature's range, or 1 for a change of category.
    pub(crate) fn distance(&self, from: f64, to: f64) -> f64 {
        match self.scale {
            _ if same(from, to) => 0.0,
            Scale::Number { min, max, .. } if max > min => (to - from).abs() / (max - min),
            _ => 1.0,
        }
    }
}

/// Equal, or both blank.
pub(crate) fn same(first: f64, second: f64) -> bool {
    first == second || (first.is_nan() && second.is_nan())
}

fn listed(field: &Field, freedom: &Freedom) -> Result<Scale> {
    let name = &field.name;
    if freedom.min.or(freedom.max).or(freedom.step).is_some() {
        let message = format!("The feature \"{name}\" is a list of values, so it has no `min`, `max` or `step`.");
        return Err(bad_plan(message, "Take them out, and give the allowed `values`."));
    }
    let parse = |text: &String| {
        field.parse(text).ok_or_else(|| {
            let known = if field.is_category() {
                field.levels[..field.levels.len().min(20)].join(", ")
            } else {
                "numbers".into()
            };
            bad_plan(format!("The column \"{name}\" has no value \"{text}\"."), format!("It holds {known}."))
        })
    };
    let texts = if freedom.values.is_empty() { &field.levels } else { &freedom.values };
    let mut values = Vec::new();
    for text in texts {
        let value = parse(text)?;
        if !field.is_missing(value) && !values.contains(&value) {
            values.push(value);
        }
    }
    match freedom.direction {
        Direction::Any => Ok(Scale::Choice(values)),
        _ if freedom.values.is_empty() => Err(bad_plan(
            format!("The feature \"{name}\" has a direction, but its values are words with no order."),
            "List its `values`, lowest first.",
        )),
        _ => Ok(Scale::Ladder(values)),
    }
}

fn numeric(table: &Table, column: usize, freedom: &Freedom) -> Result<Scale> {
    let name = &table.fields[column].name;
    if known(table, column).next().is_none() {
        return Err(bad_plan(format!("The column \"{name}\" holds no values."), "Take it out of `features`."));
    }
    let min = freedom.min.unwrap_or_else(|| known(table, column).fold(f64::INFINITY, f64::min));
    let max = freedom.max.unwrap_or_else(|| known(table, column).fold(f64::NEG_INFINITY, f64::max));
    if !(min.is_finite() && max.is_finite() && min <= max) {
        let message = format!("The feature \"{name}\" would run from {min} to {max}.");
        return Err(bad_plan(message, "Give it a `min` that is below its `max`."));
    }
    let hundredth = (max - min) / 100.0;
    let is_whole = known(table, column).all(|value| value.fract() == 0.0);
    let step = freedom.step.unwrap_or(if is_whole || min == max { hundredth.round().max(1.0) } else { hundredth });
    if !(step > 0.0 && step.is_finite() && (max - min) / step <= MOST_STEPS) {
        let cure = format!("Give a `step` above 0 that crosses its range in at most {MOST_STEPS} steps.");
        return Err(bad_plan(format!("The feature \"{name}\" has the step {step}."), cure));
    }
    Ok(Scale::Number { min, max, step, spread: moments(table, column).1.max(step) })
}

impl Link {
    fn new(table: &Table, leader: usize, column: usize) -> Self {
        let mut counts = BTreeMap::<(u64, u64), usize>::new();
        let is_known = |row: &&Vec<f64>| [leader, column].iter().all(|&at| !table.fields[at].is_missing(row[at]));
        for row in table.rows.iter().filter(is_known) {
            *counts.entry((row[leader].to_bits(), row[column].to_bits())).or_default() += 1;
        }
        let mut rarest_first: Vec<_> = counts.into_iter().collect();
        rarest_first.sort_by_key(|&(_, count)| count);
        let commonest: BTreeMap<u64, u64> = rarest_first.into_iter().map(|(pair, _)| pair).collect();
        Self { column, values: commonest.into_iter().map(|(a, b)| (f64::from_bits(a), f64::from_bits(b))).collect() }
    }

    /// The follower's value once the leader has moved. A number moves by as much as the commonest
    /// one does, so that it never goes against the change.
    pub fn follow(&self, field: &Field, own: f64, from: f64, to: f64) -> f64 {
        let Some((before, after)) = self.beside(from).zip(self.beside(to)) else { return own };
        if field.is_category() {
            return after;
        }
        if field.is_missing(own) {
            return own;
        }
        let usual = || self.values.iter().map(|pair| pair.1);
        tidy(own + after - before).clamp(usual().fold(own, f64::min), usual().fold(own, f64::max))
    }

    /// A value that the table never holds goes with the nearest that it does.
    fn beside(&self, leader: f64) -> Option<f64> {
        self.values.iter().min_by(|a, b| (a.0 - leader).abs().total_cmp(&(b.0 - leader).abs())).map(|pair| pair.1)
    }
}
