//! A column that a person may change, and the values that it may take.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Error, Field, Result, Table};

use super::{link::Link, path::Path};

const MOST_STEPS: f64 = 100_000.0;
/// The number of equal stretches in a number's range, in each of which a cost may have a slope of its own.
pub const STRETCHES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Any,
    Up,
    Down,
}

/// One entry of a plan's `features`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct Constraints {
    pub direction: Direction,
    /// The range is the table's, unless it is given.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Without one any value is allowed, or any whole one in a column of whole numbers.
    pub step: Option<f64>,
    /// The only values that it may move to. With a direction they are in order, lowest first.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "super::label::list")]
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    pub column: usize,
    pub scale: Scale,
    pub direction: Direction,
    pub links: Vec<Link>,
    missing: Vec<f64>,
    #[serde(default)]
    between: Between,
    /// How many decimals its column has, where it has no step.
    #[serde(default)]
    decimals: i32,
}

/// What a plan allows between the steps of a number. A step that it does not give is only Whyso's own way to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Between {
    #[default]
    Nothing,
    WholeNumbers,
    AnyNumber,
}

/// The mean and the standard deviation of a column's known values.
pub fn moments(table: &Table, column: usize) -> (f64, f64) {
    let count = known(table, column).count().max(1) as f64;
    let mean = known(table, column).sum::<f64>() / count;
    (mean, (known(table, column).map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt())
}

pub fn known(table: &Table, column: usize) -> impl Iterator<Item = f64> + '_ {
    table.rows.iter().map(move |row| row[column]).filter(move |&value| !table.fields[column].is_missing(value))
}

/// A column's known values, least first.
pub fn sorted(table: &Table, column: usize) -> Vec<f64> {
    let mut values: Vec<f64> = known(table, column).collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The range of a column's values, without the few that lie further from the rest than the rest is wide.
/// One stray row would otherwise let everyone be advised to go that far, and make it look cheap.
fn usual_range(table: &Table, column: usize) -> (f64, f64) {
    const FEWEST_VALUES: usize = 10;
    let values = sorted(table, column);
    let few = (values.len() / 1000).max(2).min((values.len() - 1) / 2);
    let middle = &values[few..values.len() - few];
    let (mut least, mut most) = (middle[0], middle[middle.len() - 1]);
    let reach = if middle.chunk_by(|a, b| a == b).count() < FEWEST_VALUES { f64::INFINITY } else { most - least };
    values[..few].iter().rev().for_each(|&value| least = if least - value <= reach { value } else { least });
    values[values.len() - few..].iter().for_each(|&value| most = if value - most <= reach { value } else { most });
    (least, most)
}

fn is_whole(table: &Table, column: usize) -> bool {
    known(table, column).all(|value| value.fract() == 0.0)
}

/// As many as its values and the ends of its range need, or for those that were never rounded, enough for 7 digits.
fn decimals(table: &Table, column: usize, ends: [f64; 2]) -> i32 {
    let digits = ends[0].abs().max(ends[1].abs()).max(1e-200).log10().floor() as i32 + 1;
    let suffice = |decimals: &i32| {
        let scale = 10_f64.powi(*decimals);
        known(table, column).chain(ends).all(|value| (value * scale).round() / scale == value)
    };
    (1..=10 - digits).find(suffice).unwrap_or((7 - digits).max(1))
}

/// Without the dust that sums of decimal steps gather.
pub fn tidy(value: f64) -> f64 {
    if value.fract() == 0.0 { value + 0.0 } else { format!("{value:.11e}").parse().unwrap_or(value) }
}

impl Feature {
    pub fn new(table: &Table, column: usize, constraints: &Constraints, linked: &[usize]) -> Result<Self> {
        let field = &table.fields[column];
        let is_listed = field.is_category() || !constraints.values.is_empty();
        let scale = if is_listed { listed(field, constraints)? } else { numeric(table, column, constraints)? };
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
        let between = match scale {
            Scale::Number { .. } if constraints.step.is_none() && is_whole(table, column) => Between::WholeNumbers,
            Scale::Number { .. } if constraints.step.is_none() => Between::AnyNumber,
            _ => Between::Nothing,
        };
        let decimals = match (between, &scale) {
            (Between::AnyNumber, &Scale::Number { min, max, .. }) => decimals(table, column, [min, max]),
            _ => 0,
        };
        let (direction, missing) = (constraints.direction, field.missing.clone());
        Ok(Self { column, scale, direction, links, missing, between, decimals })
    }

    /// Keeps someone with this value where they are, as a missing value does.
    pub(crate) fn hold(&mut self, value: f64) {
        self.missing.push(value);
    }

    /// Keeps a category of dummies to moves that change only those of the `free` levels, each in its direction.
    pub fn keep_to(&mut self, field: &Field, free: &[(usize, Direction)]) {
        let may = |level: usize, barred: Direction| {
            field.dummy_name(level).is_none()
                || free.iter().any(|&(own, direction)| own == level && direction != barred)
        };
        if let Scale::Choice(values) = &mut self.scale {
            values.retain(|&level| may(level as usize, Direction::Down));
        }
        // Like a value that is missing, these never move.
        self.missing
            .extend((0..field.levels.len()).filter(|&level| !may(level, Direction::Up)).map(|level| level as f64));
    }

    /// Its own column, and those that follow it.
    pub fn columns(&self) -> impl Iterator<Item = usize> + '_ {
        [self.column].into_iter().chain(self.links.iter().map(|link| link.column))
    }

    /// Legal values other than `from`, in chains that lead away from it. Numbers move in whole
    /// steps from where the person stands. What is missing stays so, and nothing becomes so.
    pub fn chains(&self, from: f64) -> Vec<Vec<f64>> {
        self.chains_by(from, None)
    }

    /// The same, with every whole number in place of a default step.
    pub fn whole_chains(&self, from: f64) -> Vec<Vec<f64>> {
        self.chains_by(from, (self.between == Between::WholeNumbers).then_some(1.0))
    }

    fn chains_by(&self, from: f64, own_step: Option<f64>) -> Vec<Vec<f64>> {
        if self.is_missing(from) {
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
                let (step, (min, max)) = (own_step.unwrap_or(step), self.reach(min, max));
                let (below, above) = ((min - from) / step, (max - from) / step);
                let (first, last) = match self.between {
                    Between::Nothing => ((below - 1e-9).ceil(), (above + 1e-9).floor()),
                    _ if min > max => return Vec::new(),
                    // A last, shorter step reaches each end of the range.
                    _ => ((below + 1e-9).floor(), (above - 1e-9).ceil()),
                };
                let (first, last) = (first as i64, last as i64);
                let value = |steps: i64| tidy(from + steps as f64 * step).clamp(min, max);
                let is_known = |value: &f64| !self.missing.contains(value);
                let (up, down) = (first.max(1)..=last, (first..=last.min(-1)).rev());
                (up.map(value).filter(is_known).collect(), down.map(value).filter(is_known).collect())
            }
        };
        let allowed = [(up, Direction::Down), (down, Direction::Up)].into_iter();
        allowed.filter(|(chain, barred)| !chain.is_empty() && self.direction != *barred).map(|pair| pair.0).collect()
    }

    /// Every value other than `from` that it may take and its column could hold, and perhaps some that are missing.
    pub(crate) fn paths(&self, from: f64) -> Vec<Path> {
        match self.scale {
            _ if self.is_missing(from) => Vec::new(),
            Scale::Number { .. } if self.between == Between::Nothing => {
                self.chains(from).into_iter().map(Path::Listed).collect()
            }
            Scale::Number { min, max, .. } => {
                let ways = [1.0, -1.0].into_iter().filter(|way| self.goes(0.0, *way));
                ways.filter_map(|way| Path::decimal(from, way, [min, max], self.decimals)).collect()
            }
            _ => self.chains(from).concat().into_iter().map(|value| Path::Listed(vec![value])).collect(),
        }
    }

    /// The cuts that set its missing values apart, and those at which a linked column changes.
    pub(crate) fn cuts(&self) -> impl Iterator<Item = f64> + '_ {
        self.missing.iter().flat_map(|code| [code.next_down(), *code]).chain(self.links.iter().flat_map(Link::cuts))
    }

    /// Where the stretches of its range meet.
    pub(crate) fn knots(&self) -> Vec<f64> {
        let Scale::Number { min, max, .. } = self.scale else { return Vec::new() };
        (1..STRETCHES).map(|at| min + (max - min) * at as f64 / STRETCHES as f64).collect()
    }

    /// Legal values beyond `to` that are rounder than it, the roundest first.
    pub(crate) fn rounder(&self, from: f64, to: f64) -> Vec<f64> {
        if !matches!(self.scale, Scale::Number { .. }) || to == 0.0 {
            return Vec::new();
        }
        let (way, digits) = ((to - from).signum(), to.abs().log10().floor() as i32);
        let units = (digits - 8..=digits + 1).rev().flat_map(|power| [1.0, 0.5].map(|unit| unit * 10_f64.powi(power)));
        let values = units.map(|unit| tidy(way * (way * to / unit - 1e-9).ceil() * unit));
        let mut values: Vec<f64> = values.take_while(|&value| value != to).collect();
        values.dedup();
        values.retain(|&value| (value - to) * way > 0.0 && self.permits(from, value));
        values
    }

    pub(crate) fn is_missing(&self, value: f64) -> bool {
        value.is_nan() || self.missing.contains(&value)
    }

    /// The least and the greatest value that it may take within a range.
    fn reach(&self, min: f64, max: f64) -> (f64, f64) {
        if self.between == Between::WholeNumbers { (min.ceil(), max.floor()) } else { (min, max) }
    }

    /// Whether its default step passes over values that the plan allows.
    pub fn is_coarse(&self) -> bool {
        let is_wide = matches!(self.scale, Scale::Number { step, .. } if step > 1.0);
        self.between == Between::AnyNumber || (self.between == Between::WholeNumbers && is_wide)
    }

    /// How many values other than `from` the plan allows, if those are more than its chains hold. Infinite for any number.
    pub fn count_between(&self, from: f64) -> Option<f64> {
        let Scale::Number { min, max, .. } = self.scale else { return None };
        let (min, max) = self.reach(min, max);
        let low = if self.direction == Direction::Up { min.max(from) } else { min };
        let high = if self.direction == Direction::Down { max.min(from) } else { max };
        (self.is_coarse() && !self.is_missing(from) && low < high).then(|| match self.between {
            Between::AnyNumber => f64::INFINITY,
            _ => high - low + f64::from(!(low..=high).contains(&from)),
        })
    }

    /// A round value strictly between two, where the plan allows values between its steps.
    pub fn halfway(&self, first: f64, second: f64) -> Option<f64> {
        let unit = match (self.between, &self.scale) {
            (Between::WholeNumbers, _) => 1.0,
            (Between::AnyNumber, Scale::Number { step, .. }) => 10_f64.powf((step / 100.0).log10().floor()),
            _ => return None,
        };
        let middle = tidy(((first + second) / 2.0 / unit).round() * unit);
        (first.min(second) < middle && middle < first.max(second)).then_some(middle)
    }

    /// Whether the plan allows this very move.
    pub fn permits(&self, from: f64, to: f64) -> bool {
        match self.between {
            Between::Nothing => self.chains(from).concat().contains(&to),
            Between::WholeNumbers if to.fract() != 0.0 => false,
            _ => !self.is_missing(from) && !self.is_missing(to) && self.allows(from, to),
        }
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
        matches!(&self.scale, Scale::Ladder(rungs) if !self.is_missing(value) && !rungs.contains(&value))
    }

    /// The ends of its range, in the order in which a person would pass them. None for a choice.
    pub fn ends(&self) -> Option<(f64, f64)> {
        let (low, high) = match &self.scale {
            Scale::Number { min, max, .. } => (*min, *max),
            Scale::Ladder(values) => (*values.first()?, *values.last()?),
            Scale::Choice(_) => return None,
        };
        Some(if self.direction == Direction::Down { (high, low) } else { (low, high) })
    }

    /// Where a value lies, from 0 at the low end to 1 at the high. A choice has no such place.
    pub fn position(&self, value: f64) -> Option<f64> {
        match &self.scale {
            Scale::Number { min, max, .. } => Some((value - min) / (max - min).max(f64::MIN_POSITIVE)),
            Scale::Ladder(values) => {
                Some(values.iter().position(|&known| known == value)? as f64 / (values.len().max(2) - 1) as f64)
            }
            Scale::Choice(_) => None,
        }
    }

    /// A step over the feature's range, or 1 for a change of category.
    pub fn distance(&self, from: f64, to: f64) -> f64 {
        match self.scale {
            _ if same(from, to) => 0.0,
            Scale::Number { min, max, .. } if max > min => (to - from).abs() / (max - min),
            _ => 1.0,
        }
    }
}

/// Equal, or both blank.
pub fn same(first: f64, second: f64) -> bool {
    first == second || (first.is_nan() && second.is_nan())
}

fn listed(field: &Field, constraints: &Constraints) -> Result<Scale> {
    let name = &field.name;
    if constraints.min.or(constraints.max).or(constraints.step).is_some() {
        let message = format!("The feature \"{name}\" is a list of values, so it has no `min`, `max` or `step`.");
        return Err(Error::bad_plan(message, "Take them out, and give the allowed `values`."));
    }
    let parse = |text: &String| {
        field.parse(text).ok_or_else(|| {
            let levels = &field.levels[..field.levels.len().min(20)];
            let known = if field.is_category() { levels.join(", ") } else { "numbers".into() };
            Error::bad_plan(format!("The column \"{name}\" has no value \"{text}\"."), format!("It holds {known}."))
        })
    };
    let texts = if constraints.values.is_empty() { &field.levels } else { &constraints.values };
    let mut values = Vec::new();
    for text in texts {
        let value = parse(text)?;
        if !field.is_missing(value) && !values.contains(&value) {
            values.push(value);
        }
    }
    match constraints.direction {
        Direction::Any => Ok(Scale::Choice(values)),
        _ if constraints.values.is_empty() => Err(Error::bad_plan(
            format!("The feature \"{name}\" has a direction, but its values are words with no order."),
            "List its `values`, lowest first.",
        )),
        _ => Ok(Scale::Ladder(values)),
    }
}

fn numeric(table: &Table, column: usize, constraints: &Constraints) -> Result<Scale> {
    let name = &table.fields[column].name;
    if known(table, column).next().is_none() {
        return Err(Error::bad_plan(format!("The column \"{name}\" holds no values."), "Take it out of `features`."));
    }
    let (least, most) = usual_range(table, column);
    let (min, max) = (constraints.min.unwrap_or(least), constraints.max.unwrap_or(most));
    if !(min.is_finite() && max.is_finite() && min <= max) {
        let message = format!("The feature \"{name}\" would run from {min} to {max}.");
        return Err(Error::bad_plan(message, "Give it a `min` that is below its `max`."));
    }
    let hundredth = (max - min) / 100.0;
    let is_rounded = is_whole(table, column) || min == max;
    let step = constraints.step.unwrap_or(if is_rounded { hundredth.round().max(1.0) } else { hundredth });
    if !(step > 0.0 && step.is_finite() && (max - min) / step <= MOST_STEPS) {
        let hint = format!("Give a `step` above 0 that crosses its range in at most {MOST_STEPS} steps.");
        return Err(Error::bad_plan(format!("The feature \"{name}\" has the step {step}."), hint));
    }
    Ok(Scale::Number { min, max, step, spread: moments(table, column).1.max(step) })
}
