//! Stored observations against their seal, and findings against the observations.

use std::collections::{BTreeMap, HashMap};

use whyso_core::{
    End, Finding, Result, Seed, Series, Summary, Verdict,
    words::{capital, count, some_of},
};
use whyso_project::{Inspection, Part, RESTORE, Run, Store};

use super::{Found, failed, passed, skipped};
use crate::check::{Results, is_of_older_rule, summary_seed};

/// Another machine's arithmetic may differ in the last digits.
const ROUNDING: f64 = 1e-9;

/// The keys that were added, taken out, or have another digest.
fn differing(old: &BTreeMap<String, String>, new: &BTreeMap<String, String>) -> Vec<String> {
    let changed = old.iter().filter(|(key, digest)| new.get(*key) != Some(digest)).map(|(key, _)| key);
    changed.chain(new.keys().filter(|key| !old.contains_key(*key))).cloned().collect()
}

fn name(series: &Series) -> String {
    let conditions: Vec<&str> = series.facets.values().chain(&series.group).map(String::as_str).collect();
    format!("`{}` of {}", series.metric, conditions.join(" · "))
}

fn cases(names: &[String]) -> String {
    format!("{} {}", if names.len() == 1 { "case" } else { "cases" }, some_of(names, 8))
}

pub(super) fn observations(store: &Store, part: &Part) -> Result<Found> {
    let Inspection { now, sealed, has_findings, changed_cases, is_tallied, .. } = store.inspect(part)?;
    let Some(sealed) = sealed else {
        let stopped = format!("It stopped at {} of {} cases", count(part.done), count(part.total));
        return Ok(match &changed_cases[..] {
            _ if has_findings => failed("The digests of its observations are gone.", RESTORE),
            [_, ..] => failed(format!("Changed since being stored: {}.", cases(&changed_cases)), RESTORE),
            [] if !is_tallied => failed("Cases, findings or seals were taken out, or its notes were changed.", RESTORE),
            [] if part.was_unsealed => {
                Found(Verdict::Warning, format!("{stopped}, in a format that sealed only finished checks."), None)
            }
            [] => Found(Verdict::Warning, format!("{stopped}. Those are as they were stored."), None),
        });
    };
    let mut changes = Vec::new();
    let (in_cases, in_series) = (differing(&sealed.cases, &now.cases), differing(&sealed.series, &now.series));
    let series: Vec<String> = in_series
        .iter()
        .map(|json| serde_json::from_str(json).map_or_else(|_| json.clone(), |one| name(&one)))
        .collect();
    match (&in_cases[..], &series[..]) {
        ([], []) => {}
        (_, []) => changes.push(format!("the id or title of {}", cases(&in_cases))),
        _ => changes.push(format!("the observations of {}, in {}", cases(&in_cases), some_of(&series, 4))),
    }
    let none = BTreeMap::new();
    for table in sealed.records.keys().chain(now.records.keys().filter(|table| !sealed.records.contains_key(*table))) {
        let [old, new] = [&sealed, &now].map(|seal| seal.records.get(table).unwrap_or(&none));
        let changed = differing(old, new);
        changes.extend((!changed.is_empty()).then(|| format!("the table `{table}`, in {}", cases(&changed))));
    }
    changes.extend((sealed.context != now.context).then(|| "the catalogue or notes kept with the cases".into()));
    changes.extend((sealed.findings != now.findings).then(|| "the stored findings".into()));
    changes.extend((!store.are_group_findings_whole(part)?).then(|| "the groups' findings".into()));
    if changes.is_empty() && !(is_tallied && changed_cases.is_empty()) {
        changes.push("the seals of its cases".into());
    }
    Ok(match &changes[..] {
        [] => passed(format!("All {} cases match their digests. Fingerprint {}.", count(part.done), now.fingerprint())),
        _ => failed(format!("Changed since the audit: {}.", changes.join("; ")), RESTORE),
    })
}

fn same(a: &Summary, b: &Summary) -> bool {
    let numbers = |one: &Summary| {
        let ends = [one.clone(), one.at(End::Least), one.at(End::Most)];
        let ends = ends.into_iter().flat_map(|end| [end.estimate, end.low, end.high]);
        ends.chain([one.baseline, one.range.map(|range| range.unscored)]).map(|end| end.filter(|end| end.is_finite()))
    };
    let close = |(a, b): (Option<f64>, Option<f64>)| match a.zip(b) {
        Some((a, b)) => (a - b).abs() <= ROUNDING * a.abs().max(1.0),
        None => a == b,
    };
    (a.scored, a.unscored, a.not_applicable, &a.reason) == (b.scored, b.unscored, b.not_applicable, &b.reason)
        && numbers(a).zip(numbers(b)).all(close)
}

pub(super) fn findings(store: &Store, run: &Run, part: &Part) -> Result<Found> {
    if is_of_older_rule(store, part)? {
        return Ok(skipped("They were summed up under an older rule, so they are checked by their digest alone."));
    }
    let results = Results::load(store, run, part)?;
    let mut again =
        (results.kind.summarise)(&results.observations, summary_seed(Seed::new(run.plan.seed), &part.check));
    again.extend(results.sum_up_groups());
    let mut stored: HashMap<&Series, &Summary> =
        results.findings.iter().chain(&results.group_findings).map(|one| (&one.series, &one.summary)).collect();
    let shown = |summary: &Summary| summary.estimate.map_or("unscored".into(), |value| format!("{value:.4}"));
    let mut changes = Vec::new();
    for Finding { series, summary } in &again {
        match stored.remove(series) {
            Some(old) if same(old, summary) => {}
            Some(old) if shown(old) == shown(summary) => changes.push(format!("{} has other details", name(series))),
            Some(old) => {
                changes.push(format!("{} is stored as {} and comes to {}", name(series), shown(old), shown(summary)))
            }
            None => changes.push(format!("{} is not stored", name(series))),
        }
    }
    let mut extra: Vec<String> = stored.keys().map(|series| format!("{} has no observations", name(series))).collect();
    extra.sort();
    changes.extend(extra);
    Ok(match &changes[..] {
        [] => passed(format!("All {} come out the same from the observations.", count(again.len()))),
        _ => failed(capital(&some_of(&changes, 4)) + ".", RESTORE),
    })
}
