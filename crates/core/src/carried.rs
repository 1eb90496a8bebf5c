//! Findings that belong to no one case, such as a learner's accuracy. One case carries them, as an
//! observation for each number, so that summing up stays a matter of observations alone.

use crate::{Finding, Observations, Observed, Outcome, Series, Summary};

impl Observed {
    pub fn carry(&mut self, series: &Series, summary: &Summary) {
        let mut put = |part: &str, value| self.observe(series, &format!("{}.{part}", series.metric), value);
        put(
            "estimate",
            Outcome::from_option(summary.estimate, summary.reason.as_deref().unwrap_or("there is nothing to score")),
        );
        put("scored", Outcome::Scored(summary.scored as f64));
        put("unscored", Outcome::Scored(summary.unscored as f64));
        for (part, value) in [("low", summary.low), ("high", summary.high), ("baseline", summary.baseline)] {
            value.into_iter().for_each(|value| put(part, Outcome::Scored(value)));
        }
        summary.reason.iter().for_each(|reason| put("reason", Outcome::unscored(reason)));
    }
}

impl Observations {
    /// The finding whose estimate `series` carries, if it carries one.
    pub fn carried(&self, series: &Series) -> Option<Finding> {
        let series = series.of(series.metric.strip_suffix(".estimate")?);
        let part = |part: &str| Some(&self.get(&series.of(&format!("{}.{part}", series.metric)))?.first()?.1);
        let number = |name: &str| part(name)?.value().copied();
        let summary = Summary {
            estimate: number("estimate"),
            low: number("low"),
            high: number("high"),
            baseline: number("baseline"),
            scored: number("scored")? as usize,
            unscored: number("unscored")? as usize,
            reason: part("reason").and_then(Outcome::reason).map(Into::into),
        };
        Some(Finding { series, summary })
    }
}
