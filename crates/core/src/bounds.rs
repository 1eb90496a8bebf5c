//! What one case's value could have been, had all of it been scored.
//!
//! A case's value is often a mean over parts, such as items or variants. Were the unscored parts just
//! left out, a subject could drop its worst ones and keep the case.

use std::collections::BTreeMap;

use crate::{Observations, Observed, Outcome, Series};

/// A metric `m` keeps its bounds as the observations `m_least`, `m_most` and `m_unscored`.
const SUFFIXES: [&str; 3] = ["least", "most", "unscored"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub least: f64,
    pub most: f64,
    /// The share of the case that is unscored: 1 for all of it.
    pub unscored: f64,
}

/// A case's value, with its bounds.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounded {
    pub value: Outcome<f64>,
    pub bounds: Bounds,
}

impl Bounded {
    /// A value that, if it is unscored, lies within `least..=most`.
    pub fn new(value: Outcome<f64>, least: f64, most: f64) -> Self {
        let bounds = match value {
            Outcome::Scored(value) => Bounds { least: value, most: value, unscored: 0.0 },
            _ => Bounds { least, most, unscored: 1.0 },
        };
        Self { value, bounds }
    }

    /// The mean of the scored parts, or else their commonest reason. Parts that don't apply are left
    /// out, and with no parts at all the mean does not apply, for the reason `if_none`.
    pub fn mean(parts: impl IntoIterator<Item = Self>, if_none: &str) -> Self {
        let (mut sum, mut scored, mut applying) = (0.0, 0.0, 0.0);
        let mut bounds = Bounds { least: 0.0, most: 0.0, unscored: 0.0 };
        let mut reasons = BTreeMap::<(bool, String), usize>::new();
        for Self { value, bounds: own } in parts {
            let applies = value.applies();
            if applies {
                applying += 1.0;
                bounds.least += own.least;
                bounds.most += own.most;
                bounds.unscored += own.unscored;
            }
            match value {
                Outcome::Scored(value) => (sum, scored) = (sum + value, scored + 1.0),
                Outcome::Unscored(why) | Outcome::NotApplicable(why) => {
                    *reasons.entry((applies, why)).or_default() += 1
                }
            }
        }
        let value = match reasons.into_iter().max_by_key(|&((applies, _), count)| (applies, count)) {
            _ if scored > 0.0 => Outcome::Scored(sum / scored),
            Some(((true, reason), _)) => Outcome::Unscored(reason),
            Some(((false, reason), _)) => Outcome::NotApplicable(reason),
            None => Outcome::not_applicable(if_none),
        };
        let [least, most, unscored] =
            [bounds.least, bounds.most, bounds.unscored].map(|sum| sum / f64::max(applying, 1.0));
        Self { value, bounds: Bounds { least, most, unscored } }
    }

    pub fn less(&self, other: &Self) -> Self {
        let (own, theirs) = (self.bounds, other.bounds);
        Self {
            value: self.value.as_ref().zip(other.value.as_ref()).map(|(own, theirs)| own - theirs),
            bounds: Bounds {
                least: own.least - theirs.most,
                most: own.most - theirs.least,
                unscored: own.unscored.max(theirs.unscored),
            },
        }
    }
}

impl Observed {
    /// Observes the value, and its bounds too unless all of it was scored.
    pub fn observe_bounded(&mut self, conditions: &Series, metric: &str, Bounded { value, bounds }: Bounded) {
        let is_open = value.applies() && bounds.unscored > 0.0;
        self.observe(conditions, metric, value);
        for (suffix, end) in SUFFIXES.into_iter().zip([bounds.least, bounds.most, bounds.unscored]) {
            if is_open && end.is_finite() {
                self.observe(conditions, &format!("{metric}_{suffix}"), Outcome::Scored(end));
            }
        }
    }
}

impl Observations {
    /// The bounds of those of a series' cases that have their own. An end that is not known is infinite.
    pub fn bounds(&self, series: &Series) -> BTreeMap<u32, Bounds> {
        let [least, most, unscored] = SUFFIXES.map(|suffix| {
            let sample = self.get(&series.of(&format!("{}_{suffix}", series.metric))).into_iter().flatten();
            sample.filter_map(|(case, end)| Some((*case, *end.value()?))).collect::<BTreeMap<u32, f64>>()
        });
        let of_case = |(case, unscored): (u32, f64)| {
            let least = least.get(&case).copied().unwrap_or(f64::NEG_INFINITY);
            (case, Bounds { least, most: most.get(&case).copied().unwrap_or(f64::INFINITY), unscored })
        };
        unscored.into_iter().map(of_case).collect()
    }
}
