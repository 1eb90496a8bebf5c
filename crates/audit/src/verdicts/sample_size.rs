//! Whether a plan's sample is large enough for its thresholds.

use std::path::Path;

use whyso_core::{
    Finding, Probe, Progress, Result, Unit, Verdict,
    words::{count, figure},
};
use whyso_project::{Plan, Store, Threshold};
use whyso_stats::{FEWEST_CASES, Limit, cases_needed, deviation, margin_reached};

use super::{flags, misspelt};
use crate::check::{Loaded, Results, Setting, groups};

/// What is known of one check's sample.
struct Sample<'a> {
    cases: usize,
    /// How many people, texts or dialogues those come from.
    sources: usize,
    groups: Vec<(&'a str, usize)>,
    /// Findings from which the spread of single cases can be told.
    pilot: &'a [Finding],
}

/// The project's latest run, if it has one, serves as a pilot.
pub fn before_running(
    plan: &Plan,
    loaded: &Loaded,
    store: Option<&Store>,
    progress: &dyn Progress,
) -> Result<Vec<Probe>> {
    let groups = groups::gather(plan, loaded, progress)?;
    let setting = Setting::new(plan, &loaded.inputs, store.map_or(Path::new(""), Store::folder), progress)?;
    let run = store.map(Store::latest_run).transpose()?.flatten();
    let mut probes = Vec::new();
    for (kind, work) in &loaded.works {
        let part = store.zip(run.as_ref().and_then(|run| run.part(kind.name).ok()));
        let pilot = part.map(|(store, part)| store.findings(part)).transpose()?.flatten().unwrap_or_default();
        let groups = groups[kind.name].iter().map(|group| (group.name.as_str(), group.sources.len())).collect();
        let cases = work.part(&setting)?.total;
        let sources = work.sources().unwrap_or(cases);
        probes.extend(advise(plan, kind.name, &Sample { cases, sources, groups, pilot: &pilot })?);
    }
    Ok(probes)
}

pub fn after_running(results: &Results) -> Result<Vec<Probe>> {
    let groups = results.groups.iter().map(|(name, cases)| (name.as_str(), cases.len())).collect();
    let cases = results.part.total;
    let sources = if results.part.finished { results.sources() } else { cases };
    advise(&results.plan, results.kind.name, &Sample { cases, sources, groups, pilot: &results.findings })
}

fn advise(plan: &Plan, check: &str, sample: &Sample<'_>) -> Result<Vec<Probe>> {
    let own = plan.thresholds.iter().filter(|threshold| threshold.check == check);
    let groups: Vec<&str> = sample.groups.iter().map(|(name, _)| *name).collect();
    let probe = |threshold: &Threshold| {
        let mut probe = advice(threshold, plan.thresholds.len(), sample)?;
        for flag in flags::of(plan, threshold, sample.pilot)? {
            (probe.verdict, probe.detail) = (Verdict::Warning, format!("{} {flag}", probe.detail));
        }
        Ok(match misspelt::doubt(plan, threshold, &groups, sample.pilot) {
            Some((doubt, hint)) => {
                let detail = format!("{} {doubt}", probe.detail);
                Probe { verdict: Verdict::Warning, detail, hint: Some(hint), ..probe }
            }
            None => probe,
        })
    };
    own.map(probe).collect()
}

fn advice(threshold: &Threshold, thresholds: usize, sample: &Sample<'_>) -> Result<Probe> {
    if sample.sources < FEWEST_CASES.min(sample.cases) {
        let (cases, sources) = (count(sample.cases), sample.sources);
        return Ok(Probe {
            name: threshold.phrase()?,
            verdict: Verdict::Warning,
            detail: format!("Of {cases} cases only {sources} are independent, which is too few for any verdict."),
            hint: Some(format!("Audit at least {FEWEST_CASES} dialogues, texts or people.")),
        });
    }
    let (unit, is_gap) = (threshold.measure()?.unit, threshold.gap_at_most.is_some());
    // A gap says nothing of where the rate lies.
    let limit = threshold.limit().filter(|_| !is_gap).map_or(0.5, Limit::value);
    let pilot: Vec<&Finding> = sample.pilot.iter().filter(|finding| threshold.matches(&finding.series)).collect();
    let groups = if threshold.covers_groups() || is_gap { &sample.groups[..] } else { &[] };
    let comparisons = threshold.comparisons(thresholds, pilot.len(), groups.len());
    let seen =
        pilot.iter().filter_map(|finding| deviation(&finding.summary)).reduce(f64::max).filter(|&seen| seen > 0.0);
    let (spread, basis) = match (unit, seen) {
        (Unit::Rate, _) => {
            // Of the rates within the margin of the limit, the one nearest to a half varies most.
            let margin = threshold.margin.unwrap_or(0.05);
            let rate = 0.5_f64.clamp(limit - margin, limit + margin);
            (Some((rate * (1.0 - rate)).sqrt()), "")
        }
        (_, Some(seen)) => (Some(seen), " This goes by the spread in the latest run."),
        (Unit::Share, None) => (Some(0.5), " This takes the widest spread that a share can have."),
        (_, None) => (None, " Run a small pilot to learn the standard deviation."),
    };
    let distance = |value: f64| match (spread, unit) {
        (None, _) => format!("{value:.2} standard deviations"),
        (_, Unit::Rate | Unit::Share) => format!("{:.0} points", (100.0 * value).max(1.0)),
        _ => figure(value, Unit::Score),
    };
    let smallest = groups.iter().min_by_key(|(_, cases)| *cases);
    let fewest = smallest.map_or(sample.cases, |(_, cases)| *cases);
    // A gap has the doubt of the rest too.
    let rest = sample.cases.saturating_sub(fewest).max(1);
    let doubt = if is_gap { (1.0 + fewest as f64 / rest as f64).sqrt() } else { 1.0 };
    let reach = |cases: usize, doubt: f64| distance(margin_reached(doubt * spread.unwrap_or(1.0), cases, comparisons));
    let mut detail = match sample.cases {
        ..FEWEST_CASES => format!("{} cases are too few for any verdict.", sample.cases),
        cases if threshold.limit().is_none() => format!(
            "A gap among {} cases reaches a verdict four times in five if it lies far enough from the limit.",
            count(cases)
        ),
        cases => format!(
            "{} cases reach a verdict four times in five if the truth lies {} from the limit.",
            count(cases),
            reach(cases, 1.0)
        ),
    };
    detail += &match smallest {
        Some((name, cases @ ..FEWEST_CASES)) => format!(" The group \"{name}\" has {cases}, too few for a verdict."),
        Some(&(name, cases)) => {
            format!(" The smallest group, \"{name}\", has {} and needs {}.", count(cases), reach(cases, doubt))
        }
        None => String::new(),
    };
    let needed = threshold
        .margin
        .zip(spread)
        .map(|(margin, spread)| (margin, cases_needed(doubt * spread, margin, comparisons)));
    if let Some((margin, needed)) = needed {
        let each = if smallest.is_some() { " in each group" } else { "" };
        detail += &format!(" A margin of {} takes {} scored cases{each}.", distance(margin), count(needed));
    }
    if pilot.is_empty() && threshold.subject.is_none() {
        detail += " That is for one subject, and several take more.";
    }
    if sample.sources < sample.cases {
        detail += &format!(" Only {} of the cases are independent, so it may take more.", count(sample.sources));
    }
    let wanted = needed.map_or(FEWEST_CASES, |(_, needed)| needed);
    let hint = (fewest < wanted).then(|| match fewest {
        0 => "Audit a larger sample, or use fewer groups.".into(),
        _ => {
            format!("Audit about {} cases, or ask less of the sample.", count((sample.cases * wanted).div_ceil(fewest)))
        }
    });
    let verdict = match (&hint, needed) {
        (Some(_), _) => Verdict::Warning,
        (None, Some(_)) => Verdict::Passed,
        (None, None) => Verdict::Neutral,
    };
    Ok(Probe { name: threshold.phrase()?, verdict, detail: detail + basis, hint })
}
