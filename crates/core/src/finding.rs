//! Findings: what a series comes to over its cases, and what it could come to given the unscored ones.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Series;

/// An estimate with its 95% interval. Without a scored case there is none, and `reason` says why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub series: Series,
    pub summary: Summary,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Summary {
    pub estimate: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub baseline: Option<f64>,
    pub scored: usize,
    pub unscored: usize,
    /// The commonest reason among the unscored, or else among the cases to which it does not apply.
    pub reason: Option<String>,
    #[serde(default)]
    pub not_applicable: usize,
    /// Null where all was scored.
    #[serde(default)]
    pub range: Option<Range>,
}

/// Where a figure would lie had everything been scored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Range {
    /// The share that is unscored, counting parts of cases.
    pub unscored: f64,
    /// With all that is unscored at its least, and at its most. Null where the metric has no such end.
    pub least: Option<Extreme>,
    pub most: Option<Extreme>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Extreme {
    pub estimate: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Least,
    Most,
}

impl Extreme {
    pub fn of(summary: &Summary) -> Option<Self> {
        Some(Self { estimate: summary.estimate?, low: summary.low, high: summary.high })
    }
}

impl Summary {
    /// The figure with all that is unscored at one end of what it could be, and so counted as scored.
    /// It is infinite where there is no such end. Whatever judges a subject goes by this.
    pub fn at(&self, end: End) -> Self {
        let Some(range) = self.range else { return self.clone() };
        let endless = |far: f64| Extreme { estimate: far, low: Some(far), high: Some(far) };
        let Extreme { estimate, low, high } = match end {
            End::Least => range.least.unwrap_or(endless(f64::NEG_INFINITY)),
            End::Most => range.most.unwrap_or(endless(f64::INFINITY)),
        };
        let scored = self.scored + self.unscored;
        Self { estimate: Some(estimate), low, high, scored, unscored: 0, range: None, ..self.clone() }
    }

    /// Whether the whole interval lies above `value`, with all that is unscored at its least.
    pub fn is_above(&self, value: f64) -> bool {
        self.at(End::Least).low.is_some_and(|low| low > value)
    }

    /// Whether the whole interval lies below `value`, with all that is unscored at its most.
    pub fn is_below(&self, value: f64) -> bool {
        self.at(End::Most).high.is_some_and(|high| high < value)
    }
}
