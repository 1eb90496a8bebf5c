//! Findings that belong to no one case, such as a learner's accuracy. One case carries them, as an
//! observation for each number, so that summing up stays a matter of observations alone.

use crate::{Extreme, Finding, Observations, Observed, Outcome, Range, Series, Summary};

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
        if summary.not_applicable > 0 {
            put("not_applicable", Outcome::Scored(summary.not_applicable as f64));
        }
        if let Some(Range { unscored, least, most }) = summary.range {
            put("unscored_share", Outcome::Scored(unscored));
            for (end, extreme) in [("least", least), ("most", most)] {
                let Some(Extreme { estimate, low, high }) = extreme else { continue };
                for (part, value) in [("", Some(estimate)), ("_low", low), ("_high", high)] {
                    value.into_iter().for_each(|value| put(&format!("{end}{part}"), Outcome::Scored(value)));
                }
            }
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
        let extreme = |end: &str| {
            let [low, high] = ["low", "high"].map(|part| number(&format!("{end}_{part}")));
            Some(Extreme { estimate: number(end)?, low, high })
        };
        let summary = Summary {
            estimate: number("estimate"),
            low: number("low"),
            high: number("high"),
            baseline: number("baseline"),
            scored: number("scored")? as usize,
            unscored: number("unscored")? as usize,
            reason: part("reason").and_then(Outcome::reason).map(Into::into),
            not_applicable: number("not_applicable").unwrap_or_default() as usize,
            range: number("unscored_share").map(|unscored| Range {
                unscored,
                least: extreme("least"),
                most: extreme("most"),
            }),
        };
        Some(Finding { series, summary })
    }
}
