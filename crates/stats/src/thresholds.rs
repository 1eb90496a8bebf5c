//! Whether a finding meets a limit, when many are judged at once, and how many cases that takes.
//!
//! Each 95% interval is widened until all of them together hold 95% of the time (Bonferroni). A limit
//! is met if the whole widened interval lies on its right side, and not met if all of it lies beyond.
//! Both go by the figure with all that is unscored at its worst, so silence never betters a verdict.

use whyso_core::{End, Summary, Unit};

use crate::{CONFIDENCE, bootstrap::widened, normal_quantile};

/// An interval from fewer cases than this is too rough to rest a verdict on.
pub const FEWEST_CASES: usize = 10;

/// How often a sample of the advised size should reach a verdict.
const POWER: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    AtLeast(f64),
    AtMost(f64),
}

impl Limit {
    pub fn value(self) -> f64 {
        let (Self::AtLeast(value) | Self::AtMost(value)) = self;
        value
    }

    /// The end at which an unscored case does most harm.
    pub fn worst(self) -> End {
        match self {
            Self::AtLeast(_) => End::Least,
            Self::AtMost(_) => End::Most,
        }
    }

    pub fn admits(self, value: f64) -> bool {
        match self {
            Self::AtLeast(least) => value >= least,
            Self::AtMost(most) => value <= most,
        }
    }
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ruling {
    Met,
    Inconclusive,
    NotMet,
}

/// What the values behind an interval are like, which decides how fast it grows with its confidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    Varied,
    /// Shares from 0 to 1, whose variance depends on their mean.
    Share,
    /// All the same, so that the interval stands for cases not seen.
    Unanimous,
}

impl Spread {
    /// Of the scored values of a metric in this unit.
    pub fn of(values: &[f64], unit: Unit) -> Self {
        match unit {
            Unit::Rate => Self::Share,
            _ if values.len() > 1 && values.iter().all(|value| (value - values[0]).abs() < 1e-12) => Self::Unanimous,
            Unit::Share if values.iter().all(|value| (0.0..=1.0).contains(value)) => Self::Share,
            _ => Self::Varied,
        }
    }
}

/// The normal quantile of a two-sided interval that is one among `comparisons`.
fn reach(comparisons: usize) -> f64 {
    normal_quantile(1.0 - (1.0 - CONFIDENCE) / (2 * comparisons.max(1)) as f64)
}

/// `summary` with its interval widened to be one among `comparisons`.
pub fn corrected(summary: &Summary, spread: Spread, comparisons: usize) -> Summary {
    let Some(estimate) = summary.estimate.filter(|estimate| estimate.is_finite()) else { return summary.clone() };
    let (usual, wanted, cases) = (reach(1), reach(comparisons), summary.scored.max(2) as f64);
    let end = |end: f64| match spread {
        Spread::Unanimous => estimate + (end - estimate) * (wanted / usual).powi(2),
        Spread::Share if 0.0 < end && end < 1.0 && end != estimate && (0.0..=1.0).contains(&estimate) => {
            // Wilson's interval, for the number of trials at which its 95% end is this one.
            let pull = (wanted / usual).powi(2) * (end - estimate).powi(2) / (end * (1.0 - end));
            let half = (pull * estimate * (1.0 - estimate) + pull * pull / 4.0).sqrt();
            (estimate + pull / 2.0 + half.copysign(end - estimate)) / (1.0 + pull)
        }
        Spread::Share if end == 0.0 || end == 1.0 => end,
        _ => estimate + (end - estimate) * widened(wanted, cases) / widened(usual, cases),
    };
    Summary { low: summary.low.map(end), high: summary.high.map(end), ..summary.clone() }
}

/// The verdict on one of `comparisons` findings, given with its usual 95% interval.
pub fn rule(summary: &Summary, spread: Spread, limit: Limit, comparisons: usize) -> Ruling {
    let Summary { low: Some(low), high: Some(high), scored: FEWEST_CASES.., .. } =
        corrected(&summary.at(limit.worst()), spread, comparisons)
    else {
        return Ruling::Inconclusive;
    };
    match (limit.admits(low), limit.admits(high)) {
        _ if low == high && low.is_finite() => Ruling::Inconclusive,
        (true, true) => Ruling::Met,
        (false, false) => Ruling::NotMet,
        _ => Ruling::Inconclusive,
    }
}

/// How many cases reach a verdict four times in five, if the truth lies `margin` from the limit and
/// single cases have this standard deviation.
pub fn cases_needed(deviation: f64, margin: f64, comparisons: usize) -> usize {
    ((margin_reached(deviation, 1, comparisons) / margin).powi(2).ceil() as usize).max(FEWEST_CASES)
}

/// The reverse: how far from the limit the truth must lie for this many cases.
pub fn margin_reached(deviation: f64, cases: usize, comparisons: usize) -> f64 {
    (reach(comparisons) + normal_quantile(POWER)) * deviation / (cases as f64).sqrt()
}

/// The standard deviation of single cases that an interval implies.
pub fn deviation(summary: &Summary) -> Option<f64> {
    Some((summary.high? - summary.low?) / (2.0 * reach(1)) * (summary.scored as f64).sqrt())
}
