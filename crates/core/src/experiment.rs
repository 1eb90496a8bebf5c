//! The contract between a check's method and the runner. The method computes; the runner alone stores,
//! resumes, shards and reports progress.

use serde::Serialize;
use ts_rs::TS;

use crate::{Cache, Finding, Observation, Observations, Outcome, Progress, Result, Seed, Series};

pub trait Experiment: Sync {
    /// The name of its table in a plan.
    const NAME: &'static str;

    /// What its metrics mean, in the order in which they are shown.
    const METRICS: &'static [Metric];

    /// What all cases share.
    type Shared: Sync;

    /// Makes what all cases share. Whatever is costly goes through `cache`, and so is made once.
    fn prepare(&self, cache: &dyn Cache, seed: Seed, progress: &dyn Progress) -> Result<Self::Shared>;

    /// The ids of the cases, in a fixed order.
    fn cases(&self) -> Vec<String>;

    /// Observes one case. The result depends on nothing but `shared`, `case` and `seed`.
    /// An `Err` stops the run, so trouble with one case alone is an unscored observation.
    fn observe(&self, shared: &Self::Shared, case: &str, seed: Seed) -> Result<Observed>;

    /// Sums up stored observations. It takes no `self`: findings can be recomputed without models.
    fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding>;
}

/// All that one case yields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observed {
    /// A few words by which a person knows the case, such as the recommended film.
    pub title: String,
    /// The person, text or dialogue that it comes from. Cases of one source are not independent.
    pub source: String,
    pub observations: Vec<Observation>,
    pub records: Vec<Record>,
}

impl Observed {
    pub fn observe(&mut self, conditions: &Series, metric: &str, value: Outcome<f64>) {
        let value = value.and_then(|value| {
            Outcome::from_option(value.is_finite().then_some(value), "the value is not a finite number")
        });
        self.observations.push((conditions.of(metric), value));
    }

    pub fn record(&mut self, table: &'static str, row: &impl Serialize) {
        self.records.push(Record { table, json: serde_json::to_string(row).expect("rows are plain data") });
    }
}

/// A row of one of the check's own tables, such as `removals`. Where it has a `text` field, that
/// is shown and searched in the list of cases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub table: &'static str,
    pub json: String,
}

/// What a metric means, in words for someone who has not read the paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Metric {
    pub name: &'static str,
    pub label: &'static str,
    /// One plain sentence.
    pub meaning: &'static str,
    /// What the baseline is, in a few words.
    pub baseline: Option<&'static str>,
    pub unit: Unit,
    pub better: Better,
}

impl Metric {
    /// To be followed by [`Self::means`].
    pub const fn new(name: &'static str, label: &'static str, unit: Unit, better: Better) -> Self {
        Self { name, label, meaning: "", baseline: None, unit, better }
    }

    pub const fn means(self, meaning: &'static str) -> Self {
        Self { meaning, ..self }
    }

    pub const fn against(self, baseline: &'static str) -> Self {
        Self { baseline: Some(baseline), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// Yes (1) or no (0) in a case, and a percentage over many.
    Rate,
    /// A fraction, shown as a percentage.
    Share,
    Count,
    Score,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Better {
    Higher,
    Lower,
    Neither,
}

/// Declares an enum that a plan chooses from, with `ALL`, and each variant's `name` and `description`.
#[macro_export]
macro_rules! choices {
    ($(#[$meta:meta])* pub enum $choice:ident { $($variant:ident = $name:literal: $description:literal,)+ }) => {
        $(#[$meta])*
        pub enum $choice {
            $($variant,)+
        }

        impl $choice {
            pub const ALL: [Self; [$($name),+].len()] = [$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            pub fn description(self) -> &'static str {
                [$($description),+][self as usize]
            }
        }
    };
}

/// Gives each type of row the name of its table, as `TABLE`.
#[macro_export]
macro_rules! tables {
    ($($row:ident: $table:literal,)+) => {
        $(impl $row {
            pub const TABLE: &str = $table;
        })+
    };
}
