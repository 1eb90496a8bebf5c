//! Sets a check's findings against the plan's thresholds. The rule itself is `whyso_stats::rule`.
//!
//! The 5% risk of a wrong verdict is split evenly among the plan's thresholds, and each one's share
//! among its subjects and groups. So a check's verdicts never wait on another check.

use std::collections::HashSet;

use whyso_core::{Metric, Result, Series, Summary, Unit};
use whyso_stats::{FEWEST_CASES, Ruling, Spread, corrected, rule};

use crate::{
    api::{Badge, CheckMetrics, Verdict},
    checks::Kind,
    plan::Threshold,
    views::Results,
};

/// One threshold, with all that it speaks of.
pub(crate) struct Assessment<'a> {
    /// From 1, across the plan.
    pub number: usize,
    pub threshold: &'a Threshold,
    pub metric: &'static Metric,
    /// How many comparisons each interval is corrected for.
    pub comparisons: usize,
    /// For each subject, the whole sample and then each group.
    pub rows: Vec<Ruled>,
}

pub(crate) struct Ruled {
    pub series: Series,
    /// With the corrected interval.
    pub summary: Summary,
    pub ruling: Ruling,
    /// Why, unless the interval says it all.
    pub reason: Option<String>,
}

pub(crate) const NO_FINDING: &str = "it matches no finding, so nothing shows that it is met";

pub(crate) fn name(ruling: Ruling) -> &'static str {
    match ruling {
        Ruling::Met => "met",
        Ruling::Inconclusive => "inconclusive",
        Ruling::NotMet => "not met",
    }
}

pub(crate) fn badge(ruling: Ruling) -> Badge {
    let verdict = match ruling {
        Ruling::Met => Verdict::Passed,
        Ruling::Inconclusive => Verdict::Warning,
        Ruling::NotMet => Verdict::Failed,
    };
    Badge { verdict, text: crate::words::capital(name(ruling)) }
}

pub(crate) fn metrics_of(kind: &Kind) -> CheckMetrics {
    let mut metrics: Vec<Metric> = kind.summed().copied().collect();
    metrics.sort_by_key(|metric| kind.compared.iter().position(|name| *name == metric.name).unwrap_or(usize::MAX));
    CheckMetrics { check: kind.name.into(), title: kind.title.into(), metrics }
}

impl Results {
    pub fn assess(&self) -> Result<Vec<Assessment<'_>>> {
        let own = self.plan.thresholds.iter().zip(1..).filter(|(threshold, _)| threshold.check == self.kind.name);
        own.map(|(threshold, number)| self.assess_one(threshold, number)).collect()
    }

    /// The worst of a threshold's verdicts. One that matches no finding is not met.
    pub fn ruling(&self, assessment: &Assessment<'_>) -> Ruling {
        let unmatched = if self.part.finished { Ruling::NotMet } else { Ruling::Inconclusive };
        assessment.rows.iter().map(|row| row.ruling).max().unwrap_or(unmatched)
    }

    fn assess_one<'a>(&self, threshold: &'a Threshold, number: usize) -> Result<Assessment<'a>> {
        let wholes: Vec<&Series> =
            self.findings.iter().map(|finding| &finding.series).filter(|series| threshold.matches(series)).collect();
        let groups = if threshold.covers_groups() { &self.groups[..] } else { &[] };
        let comparisons = self.plan.thresholds.len() * wholes.len().max(1) * (1 + groups.len());
        let (metric, mut rows) = (threshold.measure()?, Vec::new());
        for whole in wholes {
            let is_personal = self.observations.get(whole).is_some();
            let slices = groups.iter().filter(|_| is_personal).map(|(name, cases)| (Some(name), Some(&cases[..])));
            for (group, cases) in [(None, None)].into_iter().chain(slices) {
                let series = Series { group: group.or(whole.group.as_ref()).cloned(), ..whole.clone() };
                let usual = self.finding(&series).cloned().unwrap_or_default();
                let (spread, sources) = self.evidence(whole, metric.unit, cases);
                // The turns of one dialogue, say, are not each a case of their own.
                let scored = sources.unwrap_or_else(|| (usual.scored + usual.unscored).min(self.sources()));
                let evidence = Summary { scored, ..usual.at(threshold.limit().worst()) };
                let why_none = usual.reason.as_deref().unwrap_or("there are no cases");
                let (ruling, reason) = match evidence.scored {
                    _ if !self.part.finished => (Ruling::Inconclusive, Some("the audit is not finished".into())),
                    _ if group.is_none() && usual.scored == 0 => {
                        (Ruling::NotMet, Some(format!("nothing could be scored, as {why_none}")))
                    }
                    0 => (Ruling::Inconclusive, Some(format!("nothing could be scored, as {why_none}"))),
                    1..FEWEST_CASES => {
                        (Ruling::Inconclusive, Some(format!("under {FEWEST_CASES} independent cases were scored")))
                    }
                    _ if evidence.low.is_none() => (Ruling::Inconclusive, Some("it has no interval".into())),
                    _ => (rule(&evidence, spread, threshold.limit(), comparisons), None),
                };
                let summary = corrected(&usual, spread, comparisons);
                rows.push(Ruled { series, summary, ruling, reason });
            }
        }
        Ok(Assessment { number, threshold, metric, comparisons, rows })
    }

    /// How many people, texts or dialogues the cases come from.
    pub fn sources(&self) -> usize {
        self.observations.sources.iter().collect::<HashSet<_>>().len()
    }

    /// What a series' values are like, in the given cases or in all, and how many people or texts they
    /// come from. That is not known of a finding that is derived from other series.
    pub fn evidence(&self, series: &Series, unit: Unit, cases: Option<&[u32]>) -> (Spread, Option<usize>) {
        let sample = self.observations.get(series);
        let held = sample
            .into_iter()
            .flatten()
            .filter(|(case, _)| cases.is_none_or(|cases| cases.binary_search(case).is_ok()));
        let held = held.filter(|(_, value)| value.applies());
        let sources: HashSet<u32> = held.clone().map(|(case, _)| self.observations.sources[*case as usize]).collect();
        let values: Vec<f64> = held.filter_map(|(_, value)| value.value().copied()).collect();
        let is_share = unit == Unit::Share && values.iter().all(|value| (0.0..=1.0).contains(value));
        let spread = match spread_of(&values) {
            _ if unit == Unit::Rate => Spread::Share,
            Spread::Varied if is_share => Spread::Share,
            spread => spread,
        };
        (spread, sample.map(|_| sources.len()))
    }
}

pub(crate) fn spread_of(values: &[f64]) -> Spread {
    let is_unanimous = values.len() > 1 && values.iter().all(|value| (value - values[0]).abs() < 1e-12);
    if is_unanimous { Spread::Unanimous } else { Spread::Varied }
}
