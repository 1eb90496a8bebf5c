//! Who is in each of a plan's groups.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};
use whyso_core::{Error, ErrorCode, Fingerprint, Progress, Result};
use whyso_tables::Traits;

use super::population::{Census, Column, Population, median};
use crate::{
    checks,
    inputs::{InputFile, Inputs},
    plan::{GroupsPlan, Plan, suggest},
    store::{Part, Run, Store},
    words::count,
};

const MOST_GROUPS: usize = 24;
const NOT_KNOWN: &str = "not known";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Group {
    /// Such as "age: over 30".
    pub name: String,
    /// Those of the sample who are in it, who may be none. Texts go by their cases' names, since one
    /// original's edits differ in their concepts, and all others by their cases' sources.
    pub sources: Vec<String>,
}

pub(crate) struct Groups([Vec<Group>; Population::ALL.len()]);

impl Groups {
    pub fn of(&self, population: Population) -> &[Group] {
        &self.0[population as usize]
    }
}

/// Names a way of grouping, within one part. `None` if the plan can have no groups.
pub(crate) fn key(plan: &Plan, files: &[InputFile]) -> Option<String> {
    let settings = plan.groups.clone().or(plan.recourse.is_some().then(GroupsPlan::default))?;
    let file = files.iter().find(|file| file.key == super::USERS).map(|file| &file.sha256);
    Some(format!("g{}", Fingerprint::new("groups").with_json(&(GroupsPlan { users: None, ..settings }, file)).finish()))
}

/// The groups that a run gave one of its parts.
pub(crate) fn stored(store: &Store, run: &Run, part: &Part) -> Result<Vec<Group>> {
    key(&run.plan, &run.inputs).map_or(Ok(Vec::new()), |key| store.context_at(part, &format!("$.groups.{key}")))
}

fn bad_plan(message: String, cure: impl Into<String>) -> Error {
    Error::new(ErrorCode::BadPlan, message, cure)
}

pub(crate) fn gather(plan: &Plan, inputs: &Inputs, progress: &dyn Progress) -> Result<Groups> {
    let (settings, mut groups) = (plan.groups.clone().unwrap_or_default(), Groups(Default::default()));
    let (mut known, mut found) = (Vec::new(), HashSet::new());
    for population in Population::ALL {
        let protected = population.protected(inputs);
        if settings.by.is_empty() && protected.is_empty() {
            continue;
        }
        let Some(census) = population.census(plan, inputs, &settings, progress)? else { continue };
        let mut divided = HashSet::new();
        for key in settings.by.iter().chain(&protected) {
            let Some(column) = census.columns.iter().find(|column| column.key == *key) else { continue };
            found.insert(key.clone());
            if !divided.insert(&column.name) {
                continue;
            }
            let made = divide(column, settings.cuts.get(key), &census)?;
            if made.len() > MOST_GROUPS && !protected.contains(key) {
                let message =
                    format!("\"{key}\" would make {} groups, and {MOST_GROUPS} is the most.", count(made.len()));
                return Err(bad_plan(message, "Group by a column with fewer values."));
            }
            groups.0[population as usize].extend(made);
        }
        known.extend(census.known);
    }
    if let Some(name) = settings.by.iter().find(|name| !found.contains(*name)) {
        let message = format!("[groups] is by \"{name}\", which is known of nobody whom the plan audits.");
        return Err(bad_plan(message, suggest(name, &known.iter().map(String::as_str).collect::<Vec<_>>())));
    }
    for (threshold, number) in plan.thresholds.iter().zip(1..).filter(|(threshold, _)| threshold.gap_at_most.is_some())
    {
        if groups.of(checks::kind(&threshold.check)?.population).len() < 2 {
            let message =
                format!("Threshold {number} limits a gap, and the {} check has no two groups.", threshold.check);
            return Err(bad_plan(message, "Name what divides its cases in `by` of [groups], or in `protected`."));
        }
    }
    Ok(groups)
}

/// A group that the sample missed is kept, empty.
fn divide(Column { name, traits, .. }: &Column, cuts: Option<&Vec<f64>>, census: &Census) -> Result<Vec<Group>> {
    let labels: Vec<Option<(usize, String)>> = match (traits, cuts) {
        (Traits::Words(_), Some(_)) => {
            return Err(bad_plan(format!("\"{name}\" holds words, so it can't be cut."), "Take it out of `cuts`."));
        }
        (Traits::Words(words), None) => words.iter().map(|word| Some((0, word.clone()?))).collect(),
        (Traits::Numbers(values), cuts) => {
            let cuts = cuts.cloned().or_else(|| median(values).map(|median| vec![median]));
            let label = |value: f64| match &cuts {
                None => (values.iter().flatten().filter(|&&other| other < value).count(), value.to_string()),
                Some(cuts) => match cuts.partition_point(|&cut| cut < value) {
                    0 => (0, format!("up to {}", cuts[0])),
                    at if at == cuts.len() => (at, format!("over {}", cuts[at - 1])),
                    at => (at, format!("over {}, up to {}", cuts[at - 1], cuts[at])),
                },
            };
            let distinct: BTreeSet<u64> = values.iter().flatten().map(|value| value.to_bits()).collect();
            let labels: BTreeMap<u64, _> =
                distinct.into_iter().map(|bits| (bits, label(f64::from_bits(bits)))).collect();
            values.iter().map(|value| Some(labels[&(*value)?.to_bits()].clone())).collect()
        }
    };
    let mut groups: BTreeMap<(usize, String), Vec<String>> = BTreeMap::new();
    for (at, (label, source)) in labels.into_iter().zip(&census.audited).enumerate() {
        if source.is_some() || (label.is_some() && census.eligible.get(at) != Some(&false)) {
            groups.entry(label.unwrap_or((usize::MAX, NOT_KNOWN.into()))).or_default().extend(source.clone());
        }
    }
    Ok(groups.into_iter().map(|((_, label), sources)| Group { name: format!("{name}: {label}"), sources }).collect())
}
