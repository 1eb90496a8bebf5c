//! Each threshold with its limit, and the one value that decides it.

use whyso_core::{
    Better, Result, Verdict,
    words::{capital, estimate, figure, gap, lack},
};
use whyso_project::{Plan, Threshold};
use whyso_report::{Criterion, Opinion, Role};
use whyso_stats::{Limit, Ruling};

use super::{gravest, rank};
use crate::{
    check::Results,
    verdicts::{Assessment, NO_FINDING, Ruled, ruling_badge},
};

/// A check's results and thresholds, and the subjects that speak of an audited system.
pub(super) type Judged<'a> = (&'a Results, Vec<Assessment<'a>>, Vec<String>);

/// Of the rows with the worst verdict, the one that lies furthest on the wrong side.
fn deciding<'a, 'b>(one: &Assessment<'_>, rows: impl Iterator<Item = &'b Ruled<'a>>) -> Option<&'b Ruled<'a>> {
    let shortfall = |row: &Ruled| match (row.worst.estimate, one.threshold.limit()) {
        (None, _) => f64::INFINITY,
        (Some(gap), _) if row.is_gap => gap.abs() - one.threshold.gap_at_most.unwrap_or_default(),
        (Some(value), Some(Limit::AtLeast(limit))) => limit - value,
        (Some(value), limit) => value - limit.map_or(0.0, Limit::value),
    };
    // Where a subject fails as a whole, its groups need no naming.
    let is_whole = |row: &Ruled| row.ruling != Ruling::Met && one.threshold.matches(&row.series);
    // Of two groups, each has the other's gap, and it is the one behind that a reader wants.
    let is_behind =
        |row: &Ruled| !row.is_gap || (row.summary.estimate < Some(0.0)) == (one.metric.better != Better::Lower);
    let key = |row: &Ruled| (row.ruling, is_whole(row), is_behind(row), row.summary.scored > 0);
    rows.max_by(|a, b| key(a).cmp(&key(b)).then(shortfall(a).total_cmp(&shortfall(b))))
}

fn value(one: &Assessment<'_>, row: &Ruled<'_>) -> String {
    let unit = one.metric.unit;
    let shown = match row.summary.estimate {
        None => return lack(&row.summary).into(),
        Some(_) if row.is_gap => gap(&row.summary, unit),
        Some(_) => estimate(&row.summary, unit),
    };
    let worst = row.worst.estimate.filter(|worst| row.summary.range.is_some() && worst.is_finite());
    shown + &worst.map(|worst| format!(", or {} at worst", figure(worst, unit))).unwrap_or_default()
}

/// "the group “sex: female”", or nothing for a whole sample.
fn group(one: &Assessment<'_>, row: &Ruled<'_>) -> Option<String> {
    let name = row.series.group.as_ref().filter(|_| !one.threshold.matches(&row.series))?;
    Some(format!("the group “{name}”{}", if row.is_gap { " less the rest" } else { "" }))
}

fn unjudged(threshold: &Threshold, number: usize, ruling: Ruling, remark: String) -> Result<(Ruling, Criterion)> {
    let metric = threshold.measure()?;
    let named = Vec::from_iter(threshold.conditions.values().map(|value| format!("“{value}”")));
    let conditions = if named.is_empty() { String::new() } else { format!(", with {}", named.join(" and ")) };
    let criterion = Criterion {
        number,
        check: threshold.check.clone(),
        name: metric.label.to_owned()
            + &threshold.subject.as_ref().map(|name| format!(", for “{name}”")).unwrap_or_default()
            + &conditions,
        meaning: metric.meaning.into(),
        limit: threshold.limits()?,
        value: "no value".into(),
        remark,
        badge: ruling_badge(ruling),
        is_met: ruling == Ruling::Met,
        cases: None,
    };
    Ok((ruling, criterion))
}

/// Those that an audited system decides come first.
pub(super) fn all(plan: &Plan, checks: &[Judged<'_>]) -> Result<Vec<(Ruling, Criterion)>> {
    let has_audited = checks.iter().any(|(.., audited)| !audited.is_empty());
    let criterion = |(threshold, number): (&Threshold, usize)| {
        let found = checks
            .iter()
            .find_map(|(results, all, audited)| Some((results, all.iter().find(|one| one.number == number)?, audited)));
        let Some((results, one, audited)) = found else {
            return unjudged(threshold, number, Ruling::Inconclusive, "So far, the check has no case yet.".into());
        };
        let (ruling, blank) = unjudged(threshold, number, results.ruling(one), capital(NO_FINDING) + ".")?;
        let own = one.rows.iter().filter(|row| row.ruling == ruling && audited.contains(&row.series.subject));
        let own = deciding(one, own);
        let Some(row) = own.or_else(|| deciding(one, one.rows.iter())) else { return Ok((ruling, blank)) };
        let is_alone = one.rows.iter().all(|other| other.series.subject == row.series.subject);
        let whose: Vec<String> =
            (!is_alone).then(|| results.label(&row.series.subject)).into_iter().chain(group(one, row)).collect();
        let is_aside = has_audited && own.is_none();
        let remarks = [
            (!whose.is_empty()).then(|| format!("The worst is that of {}.", whose.join(", in "))),
            row.reason.as_ref().map(|why| capital(why) + "."),
            (row.reason.is_none() && ruling == Ruling::Inconclusive).then(|| "More cases would settle it.".into()),
            is_aside.then(|| "No audited system decides this: it is about one that Whyso made.".into()),
            (ruling == Ruling::Met && !one.flags.is_empty()).then(|| format!("Weak evidence. {}", one.flags[0])),
        ];
        let mut criterion = Criterion {
            value: value(one, row),
            remark: Vec::from_iter(remarks.into_iter().flatten()).join(" "),
            cases: Some(results.cases_of(&row.series)),
            ..blank
        };
        if is_aside {
            criterion.badge.verdict = Verdict::Neutral;
        }
        Ok((ruling, criterion))
    };
    let mut all: Vec<(Ruling, Criterion)> = plan.thresholds.iter().zip(1..).map(criterion).collect::<Result<_>>()?;
    all.sort_by_key(|(_, one)| one.badge.verdict == Verdict::Neutral);
    Ok(all)
}

impl Results {
    /// No system looks better than its criteria allow.
    pub(super) fn add_criteria(&self, opinion: &mut Opinion, assessments: &[Assessment<'_>]) {
        for one in assessments.iter().filter(|_| opinion.role == Role::Audited) {
            let own = one.rows.iter().filter(|row| opinion.subjects.contains(&row.series.subject));
            let Some(row) = deciding(one, own).filter(|row| row.ruling != Ruling::Met) else { continue };
            let verdict = ruling_badge(row.ruling).verdict;
            if rank(verdict) < rank(gravest(&opinion.statements)) {
                let title = match verdict {
                    Verdict::Failed => format!("Misses criterion {}", one.number),
                    _ => format!("Not shown to meet criterion {}", one.number),
                };
                let whom = group(one, row).map(|group| format!(" for {group}")).unwrap_or_default();
                let (label, limit) = (one.metric.label, one.threshold.limits().unwrap_or_default());
                let text = format!("“{label}” is {}{whom}, and must be {limit}.", value(one, row));
                opinion.statements.push(self.statement(verdict, &row.series, &title, text));
            }
        }
    }
}
