//! Who is in each of a plan's groups.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde::{Deserialize, Serialize};
use whyso_core::{
    Error, Progress, Result, Silent,
    words::{count, suggest},
};
use whyso_project::{Part, Plan, Run, Store, grouping_key};
use whyso_tables::Traits;

use super::{
    Kind, Population,
    census::{Census, Column, median},
    setting::Loaded,
};

const MOST_GROUPS: usize = 24;
const NOT_KNOWN: &str = "not known";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    /// Such as "age: over 30".
    pub name: String,
    /// Those of the sample who are in it, who may be none. Texts go by their cases' names, since one
    /// original's edits differ in their concepts, and all others by their cases' sources.
    pub sources: Vec<String>,
}

/// By the check's name.
pub type Groups = HashMap<&'static str, Vec<Group>>;

/// The groups that a run gave one of its parts.
pub fn stored(store: &Store, run: &Run, part: &Part) -> Result<Vec<Group>> {
    grouping_key(&run.plan, &run.inputs)
        .map_or(Ok(Vec::new()), |key| store.context_at(part, &format!("$.groups.{key}")))
}

pub fn gather(plan: &Plan, Loaded { inputs, works }: &Loaded, progress: &dyn Progress) -> Result<Groups> {
    let (settings, mut censuses) = (plan.groups.clone().unwrap_or_default(), Vec::new());
    if plan.recommender.is_some() && !settings.by.is_empty() {
        censuses.push((None, Census::of_users(inputs), Vec::new()));
    }
    for (kind, work) in works.iter().filter(|(_, work)| !settings.by.is_empty() || !work.protected().is_empty()) {
        censuses.extend(
            work.censuses(&settings, inputs.seed)?.into_iter().map(|census| (Some(*kind), census, work.protected())),
        );
    }
    // The users file is of the recommender's users, or else of the last check whose cases have ids.
    for (_, census, _) in censuses.iter_mut().filter(|(_, census, _)| census.are_users) {
        census.join(&settings, Population::Users.noun(), &Silent)?;
    }
    let known_by_id = censuses.iter_mut().filter(|(_, census, _)| !census.ids.is_empty() && !census.are_users);
    if let Some((kind, census, _)) = known_by_id.max_by_key(|(kind, ..)| kind.is_none()) {
        census.join(&settings, kind.map_or(Population::Users, |kind| kind.population).noun(), progress)?;
    }
    let mut groups: Groups = works.iter().map(|(kind, _)| (kind.name, Vec::new())).collect();
    for (owner, census, protected) in &censuses {
        let is_theirs =
            |kind: &Kind| owner.map_or(kind.population == Population::Users, |owner| owner.name == kind.name);
        let mut divided = HashSet::new();
        let columns = settings
            .by
            .iter()
            .chain(protected)
            .filter_map(|key| census.columns.iter().find(|column| column.key == *key));
        for column in columns.filter(|column| divided.insert(&column.name)) {
            let (key, made) = (&column.key, divide(column, settings.cuts.get(&column.key), census)?);
            if made.len() > MOST_GROUPS && !protected.contains(key) {
                let message =
                    format!("\"{key}\" would make {} groups, and {MOST_GROUPS} is the most.", count(made.len()));
                return Err(Error::bad_plan(message, "Group by a column with fewer values."));
            }
            works
                .iter()
                .filter(|(kind, _)| is_theirs(kind))
                .for_each(|(kind, _)| join(groups.entry(kind.name).or_default(), &made));
        }
    }
    let all = || censuses.iter().map(|(_, census, _)| census);
    if let Some(name) =
        settings.by.iter().find(|name| all().flat_map(|census| &census.columns).all(|column| column.key != **name))
    {
        let message = format!("[groups] is by \"{name}\", which is known of nobody whom the plan audits.");
        return Err(Error::bad_plan(
            message,
            suggest(name, &Vec::from_iter(all().flat_map(|census| &census.known).map(String::as_str))),
        ));
    }
    for (threshold, number) in plan.thresholds.iter().zip(1..) {
        if threshold.gap_at_most.is_some() && groups[threshold.check.as_str()].len() < 2 {
            let message =
                format!("Threshold {number} limits a gap, and the {} check has no two groups.", threshold.check);
            return Err(Error::bad_plan(
                message,
                "Name what divides its cases in `by` of [groups], or in `protected`.",
            ));
        }
    }
    Ok(groups)
}

/// Two of a check's populations may make a group of one name.
fn join(groups: &mut Vec<Group>, more: &[Group]) {
    for group in more {
        match groups.iter_mut().find(|known| known.name == group.name) {
            Some(known) => known.sources.extend_from_slice(&group.sources),
            None => groups.push(group.clone()),
        }
    }
}

/// A group that the sample missed is kept, empty.
fn divide(Column { name, traits, .. }: &Column, cuts: Option<&Vec<f64>>, census: &Census) -> Result<Vec<Group>> {
    let labels: Vec<Option<(usize, String)>> = match (traits, cuts) {
        (Traits::Words(_), Some(_)) => {
            return Err(Error::bad_plan(
                format!("\"{name}\" holds words, so it can't be cut."),
                "Take it out of `cuts`.",
            ));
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
