//! Sets a check's findings against the plan's thresholds. The rule itself is `whyso_stats::rule`.
//!
//! The 5% risk of a wrong verdict is split evenly among the plan's thresholds, and each one's share
//! among its subjects and groups. So a check's verdicts never wait on another check.

mod flags;
mod misspelt;
mod page;
pub mod sample_size;

use std::collections::HashSet;

use serde::Serialize;
use ts_rs::TS;
use whyso_core::{End, Metric, Result, Series, Summary, Unit, Verdict};
use whyso_project::Threshold;
use whyso_report::Badge;
use whyso_stats::{FEWEST_CASES, Limit, Ruling, Spread, corrected, rule};

pub use self::page::{Gate, tally};
use crate::{
    check::{Kind, Population, Results},
    ratings::Correction,
};

#[derive(Clone, Debug, Serialize, TS)]
pub struct CheckMetrics {
    pub check: String,
    pub title: String,
    /// The most telling first.
    pub metrics: Vec<Metric>,
}

/// One threshold, with all that it speaks of.
pub struct Assessment<'a> {
    /// From 1, across the plan.
    pub number: usize,
    pub threshold: &'a Threshold,
    pub metric: &'static Metric,
    /// How many comparisons each interval is corrected for.
    pub comparisons: usize,
    /// For each subject: the whole sample, each group, and each group's gap.
    pub rows: Vec<Ruled<'a>>,
    /// Why it is weak evidence, a sentence for each cause.
    pub flags: Vec<String>,
}

pub struct Ruled<'a> {
    pub series: Series,
    /// The figure is the group's less that of the rest.
    pub is_gap: bool,
    /// With widened intervals.
    pub summary: Summary,
    /// The same, with all that is unscored at its worst: what the verdict rests on.
    pub worst: Summary,
    pub ruling: Ruling,
    /// Why, unless the interval says it all.
    pub reason: Option<String>,
    /// The study by which the figure was corrected, or the verdict withheld.
    pub correction: Option<&'a Correction>,
}

/// A figure, and what the rule must know of the cases behind it.
#[derive(Clone)]
struct Evidence {
    summary: Summary,
    spread: Spread,
    /// How many people, texts or dialogues it rests on.
    sources: usize,
}

pub const NO_FINDING: &str = "it matches no finding, so nothing shows that it is met";
pub const OLDER_RULE: &str = "This verdict was given by an older rule, which left unscored cases out and heeded neither protected columns nor studies. Run the plan again for one by today's.";

pub fn ruling_name(ruling: Ruling) -> &'static str {
    match ruling {
        Ruling::Met => "met",
        Ruling::Inconclusive => "inconclusive",
        Ruling::NotMet => "not met",
    }
}

pub fn ruling_badge(ruling: Ruling) -> Badge {
    let verdict = match ruling {
        Ruling::Met => Verdict::Passed,
        Ruling::Inconclusive => Verdict::Warning,
        Ruling::NotMet => Verdict::Failed,
    };
    Badge::new(verdict, whyso_core::words::capital(ruling_name(ruling)))
}

pub fn metrics_of(kind: &Kind) -> CheckMetrics {
    let mut metrics: Vec<Metric> = kind.summed().copied().collect();
    metrics.sort_by_key(|metric| kind.compared.iter().position(|name| *name == metric.name).unwrap_or(usize::MAX));
    CheckMetrics { check: kind.name.into(), title: kind.title.into(), metrics }
}

impl Evidence {
    fn rule<'a>(&self, series: &Series, limit: Limit, comparisons: usize) -> Ruled<'a> {
        let Self { summary, spread, sources } = self;
        // The turns of one dialogue, say, are not each a case of their own.
        let [plain, worst] =
            [summary.clone(), summary.at(limit.worst())].map(|one| Summary { scored: *sources, ..one });
        let ruling = rule(&worst, *spread, limit, comparisons);
        let nothing = || {
            Some(format!("nothing could be scored, as {}", summary.reason.as_deref().unwrap_or("there are no cases")))
        };
        let (ruling, reason) = match *sources {
            _ if summary.scored == 0 && series.group.is_none() => (Ruling::NotMet, nothing()),
            _ if summary.scored == 0 => (ruling.max(Ruling::Inconclusive), nothing()),
            ..FEWEST_CASES => {
                (Ruling::Inconclusive, Some(format!("under {FEWEST_CASES} independent cases were scored")))
            }
            _ if worst.low.is_none() => (Ruling::Inconclusive, Some("it has no interval".into())),
            _ if ruling > rule(&Summary { range: None, ..plain.clone() }, *spread, limit, comparisons) => {
                (ruling, Some("what is unscored counts against it".into()))
            }
            _ => (ruling, None),
        };
        let [summary, worst] =
            [plain, worst].map(|one| Summary { scored: summary.scored, ..corrected(&one, *spread, comparisons) });
        Ruled { series: series.clone(), is_gap: false, summary, worst, ruling, reason, correction: None }
    }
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

    fn assess_one<'a>(&'a self, threshold: &'a Threshold, number: usize) -> Result<Assessment<'a>> {
        let wholes: Vec<&Series> =
            self.findings.iter().map(|finding| &finding.series).filter(|series| threshold.matches(series)).collect();
        let comparisons = threshold.comparisons(self.plan.thresholds.len(), wholes.len(), self.groups.len());
        let (metric, mut rows) = (threshold.measure()?, Vec::new());
        for whole in wholes {
            let of = |group: &String| Series { group: Some(group.clone()), ..whole.clone() };
            // A figure such as a learner's accuracy belongs to no case, and so to no group.
            let is_personal = self.observations.get(whole).is_some()
                || (!self.is_of_older_rule && self.groups.iter().any(|(name, _)| self.finding(&of(name)).is_some()));
            let groups = || self.groups.iter().filter(|(_, cases)| self.is_about(whole, cases));
            if let Some(limit) = threshold.limit() {
                rows.push(self.rule_level(whole, self.evidence(whole, whole, metric.unit, None), limit, comparisons));
                for (name, cases) in groups().filter(|_| is_personal && threshold.covers_groups()) {
                    let evidence = self.evidence(whole, &of(name), metric.unit, Some(cases));
                    rows.push(self.rule_level(&of(name), evidence, limit, comparisons));
                }
            }
            if let Some(most) = threshold.gap_at_most {
                let gaps = groups().map(|(name, cases)| self.rule_gap(whole, &of(name), cases, most, comparisons));
                rows.extend(gaps);
            }
        }
        rows.iter_mut().for_each(|row| self.withhold(row));
        let mut flags = flags::of(&self.plan, threshold, &self.findings)?;
        flags.extend_from_slice(&self.selections);
        flags.extend(self.is_of_older_rule.then(|| OLDER_RULE.into()));
        Ok(Assessment { number, threshold, metric, comparisons, rows, flags })
    }

    /// Of a mixed population, a group may be wholly of cases that a subject has nothing to do with.
    fn is_about(&self, series: &Series, group: &[u32]) -> bool {
        let is_own = |own: &Series| own.subject == series.subject && own.group.is_none();
        let mut cases = self.observations.series.iter().filter(|(own, _)| is_own(own)).flat_map(|(_, sample)| sample);
        !matches!(self.kind.population, Population::Mixed(_))
            || group.is_empty()
            || cases.any(|(case, _)| group.binary_search(case).is_ok())
    }

    /// Where studies have corrected the figure, the verdict is the worst that any of them gives.
    fn rule_level(&self, series: &Series, judged: Evidence, limit: Limit, comparisons: usize) -> Ruled<'_> {
        let studies = self.corrections.iter().filter(|one| one.corrects(series) && judged.summary.scored > 0);
        let by_people = studies.filter(|one| one.fingerprint.is_some()).map(|correction| {
            let summary = correction.apply(&judged.summary, series.group.is_some());
            let evidence = Evidence { summary, spread: Spread::Share, sources: judged.sources.min(correction.rated()) };
            Ruled { correction: Some(correction), ..evidence.rule(series, limit, comparisons) }
        });
        by_people.max_by_key(|row| row.ruling).unwrap_or_else(|| judged.rule(series, limit, comparisons))
    }

    /// The group may lie too far below the rest, or too far above.
    fn rule_gap(&self, whole: &Series, series: &Series, cases: &[u32], most: f64, comparisons: usize) -> Ruled<'_> {
        let sources = |cases: &[u32]| self.evidence(whole, series, Unit::Score, Some(cases)).sources;
        let lacking =
            || Summary { reason: Some("the group, or the rest, has no such figure".into()), ..Summary::default() };
        let evidence = Evidence {
            summary: self.gap(series).cloned().unwrap_or_else(lacking),
            spread: Spread::Varied,
            sources: sources(cases).min(sources(&self.rest(cases))),
        };
        let sides = [Limit::AtLeast(-most), Limit::AtMost(most)].map(|limit| evidence.rule(series, limit, comparisons));
        let size = |row: &Ruled| (row.ruling, row.worst.estimate.unwrap_or_default().abs());
        let [below, above] = sides;
        Ruled { is_gap: true, ..if size(&below) > size(&above) { below } else { above } }
    }

    /// Takes back a verdict that the audit can't stand behind.
    fn withhold<'a>(&'a self, row: &mut Ruled<'a>) {
        if !self.part.finished {
            (row.ruling, row.reason) = (Ruling::Inconclusive, Some("the audit is not finished".into()));
        } else if self.is_revoked {
            (row.ruling, row.reason) = (Ruling::Inconclusive, Some("it rests on an excluded rater".into()));
        }
        if row.ruling != Ruling::Met {
            return;
        }
        let bearing = || self.corrections.iter().filter(|one| one.bears_on(&row.series));
        let doubt = match (bearing().find(|one| one.fingerprint.is_none()), bearing().find(|one| one.refutes_judge())) {
            (Some(altered), _) => Some((altered, "has been altered since its answers were sealed")),
            (None, Some(refuting)) if row.correction.is_none() => {
                Some((refuting, "found that the judge on whom this figure rests says yes too often"))
            }
            _ => None,
        };
        if let Some((correction, what)) = doubt {
            row.correction = Some(correction);
            (row.ruling, row.reason) = (Ruling::Inconclusive, Some(format!("the study {} {what}", correction.study)));
        } else if self.no_verdict.is_some() {
            (row.ruling, row.reason) = (Ruling::Inconclusive, self.no_verdict.clone());
        }
    }

    /// How many people, texts or dialogues the cases come from.
    pub fn sources(&self) -> usize {
        self.observations.sources.iter().collect::<HashSet<_>>().len()
    }

    /// The finding of `series`, which is `whole` in the given cases or in all.
    fn evidence(&self, whole: &Series, series: &Series, unit: Unit, cases: Option<&[u32]>) -> Evidence {
        let summary = self.finding(series).cloned().unwrap_or_default();
        let is_held = |case: &u32| cases.is_none_or(|cases| cases.binary_search(case).is_ok());
        let distinct = |cases: &mut dyn Iterator<Item = u32>| {
            cases.filter(is_held).map(|case| self.observations.sources[case as usize]).collect::<HashSet<_>>().len()
        };
        let sources = match self.observations.get(whole) {
            Some(sample) => {
                let counted = sample
                    .iter()
                    .filter(|(_, value)| value.value().is_some() || (value.applies() && !self.is_of_older_rule));
                distinct(&mut counted.map(|(case, _)| *case))
            }
            // It is derived from other series.
            None => summary.at(End::Least).scored.min(distinct(&mut (0..self.cases.len() as u32))),
        };
        Evidence { summary, spread: self.spread(whole, unit, cases), sources }
    }

    /// What a series' values are like, in the given cases or in all.
    pub fn spread(&self, series: &Series, unit: Unit, cases: Option<&[u32]>) -> Spread {
        let sample = self.observations.get(series).into_iter().flatten();
        let held = sample.filter(|(case, _)| cases.is_none_or(|cases| cases.binary_search(case).is_ok()));
        let values: Vec<f64> = held.filter_map(|(_, value)| value.value().copied()).collect();
        Spread::of(&values, unit)
    }
}
