//! Who is in each of a plan's groups.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    path::Path,
};

use serde::{Deserialize, Serialize};
use whyso_core::{Error, ErrorCode, Fingerprint, Progress, Result};
use whyso_tables::{Traits, read_users};

use crate::{
    checks::{faithfulness, recourse, stability},
    inputs::{InputFile, Inputs, warn_of_rejections},
    plan::{GroupsPlan, Plan, suggest},
    words::count,
};

/// A column of numbers with more values than this is cut at its median, as the recourse check does.
const MOST_NUMBERS: usize = 6;
const MOST_GROUPS: usize = 24;
const NOT_KNOWN: &str = "not known";

/// Whom a check's cases come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Population {
    Users,
    Applicants,
}

impl Population {
    /// `None` for a check whose cases are not people.
    pub fn of(check: &str) -> Option<Self> {
        let of_users = [faithfulness::KIND.name, stability::KIND.name].contains(&check);
        if of_users { Some(Self::Users) } else { (check == recourse::KIND.name).then_some(Self::Applicants) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Group {
    /// Such as "age: over 30".
    pub name: String,
    /// The audited people who are in it, as cases name their sources. There may be none.
    pub sources: Vec<String>,
}

#[derive(Default)]
pub(crate) struct Groups {
    users: Vec<Group>,
    applicants: Vec<Group>,
}

impl Groups {
    pub fn of(&self, check: &str) -> &[Group] {
        match Population::of(check) {
            Some(Population::Users) => &self.users,
            Some(Population::Applicants) => &self.applicants,
            None => &[],
        }
    }
}

/// Names a way of grouping, within one part.
pub(crate) fn key(plan: &Plan, files: &[InputFile]) -> Option<String> {
    let settings = GroupsPlan { users: None, ..plan.groups.clone()? };
    let file = files.iter().find(|file| file.key == super::USERS).map(|file| &file.sha256);
    Some(format!("g{}", Fingerprint::new("groups").with_json(&(settings, file)).finish()))
}

fn bad_plan(message: String, cure: impl Into<String>) -> Error {
    Error::new(ErrorCode::BadPlan, message, cure)
}

pub(crate) fn gather(plan: &Plan, inputs: &Inputs, progress: &dyn Progress) -> Result<Groups> {
    let (mut groups, Some(settings)) = (Groups::default(), &plan.groups) else { return Ok(Groups::default()) };
    let mut known: Vec<String> = Vec::new();
    let mut found: HashSet<&String> = HashSet::new();
    let histories = || inputs.histories.all().iter().filter(|history| !history.events.is_empty());
    let audited: HashSet<&String> = inputs.users.iter().collect();
    let users: Vec<Option<String>> =
        histories().map(|one| audited.contains(&one.user).then(|| one.user.clone())).collect();

    if plan.recommender.is_some() {
        known.push(GroupsPlan::HISTORY.into());
        let mut columns = Vec::new();
        if let Some(path) = &settings.users {
            // It is read as any table of people is, but its settings have another place in the plan.
            let placed = |error: Error| Error { cure: error.cure.replace("[recourse.read]", "[groups.read]"), ..error };
            let (table, report) = read_users(Path::new(path), &settings.read, &settings.by).map_err(placed)?;
            let mut notes = Vec::new();
            warn_of_rejections(path, "table", &report, &mut notes);
            let strangers = inputs.users.iter().filter(|user| !table.rows.contains_key(*user)).count();
            if strangers == inputs.users.len() {
                let message =
                    format!("{path} has a row for none of the audited users, such as \"{}\".", inputs.users[0]);
                return Err(bad_plan(
                    message,
                    "Head the column of ids `user`, or put it first. Ids are compared as text.",
                ));
            }
            notes.extend((strangers > 0).then(|| format!("The users file lacks {} audited users.", count(strangers))));
            notes.iter().for_each(|note| progress.note(note));
            let rows = || histories().map(|history| table.rows.get(&history.user).copied());
            for (name, traits) in &table.columns {
                columns.push((
                    name.clone(),
                    match traits {
                        Traits::Numbers(all) => Traits::Numbers(rows().map(|row| all[row?]).collect()),
                        Traits::Words(all) => Traits::Words(rows().map(|row| all[row?].clone()).collect()),
                    },
                ));
            }
            known.extend(table.names);
        }
        let lengths = Traits::Numbers(histories().map(|history| Some(history.events.len() as f64)).collect());
        columns.insert(0, (GroupsPlan::HISTORY.into(), lengths));
        for name in &settings.by {
            if let Some((_, traits)) = columns.iter().find(|(known, _)| known == name) {
                groups.users.extend(divide(name, traits, settings.cuts.get(name), &users)?);
                found.insert(name);
            }
        }
    }

    if let Some(recourse::Applicants { table, space, people, .. }) = &inputs.applicants {
        known.extend(table.fields.iter().map(|field| field.name.clone()));
        let rows: Vec<Option<String>> =
            (0..table.rows.len()).map(|row| people.binary_search(&row).is_ok().then(|| row.to_string())).collect();
        for (name, column) in settings.by.iter().filter_map(|name| Some((name, table.column(name)?))) {
            let (field, cuts) = (&table.fields[column], settings.cuts.get(name));
            let values = || table.rows.iter().map(|row| Some(row[column]).filter(|&value| !field.is_missing(value)));
            let numbers: Vec<Option<f64>> = values().collect();
            let traits = match !field.is_category() && (cuts.is_some() || median(&numbers).is_some()) {
                true => Traits::Numbers(numbers),
                false => Traits::Words(values().map(|value| Some(space.words(column, value?))).collect()),
            };
            // A group in which nobody was refused has no need of recourse.
            let divided = divide(space.name(column), &traits, cuts, &rows)?;
            groups.applicants.extend(divided.into_iter().filter(|group| !group.sources.is_empty()));
            found.insert(name);
        }
    }
    settings.by.iter().find(|name| !found.contains(name)).map_or(Ok(groups), |name| {
        let choices = suggest(name, &known.iter().map(String::as_str).collect::<Vec<_>>());
        let cure = if known.is_empty() { "Groups need a [recommender] or a [recourse] table.".into() } else { choices };
        Err(bad_plan(
            format!("[groups] is by \"{name}\", which is no column of the users file or the recourse table."),
            cure,
        ))
    })
}

/// `None` for a column with so few values that each is a group.
fn median(values: &[Option<f64>]) -> Option<f64> {
    let mut values: Vec<f64> = values.iter().flatten().copied().collect();
    values.sort_unstable_by(f64::total_cmp);
    (values.chunk_by(|a, b| a == b).count() > MOST_NUMBERS).then(|| values[values.len() / 2])
}

/// `audited` names those of everyone who are in the sample. A group that the sample missed is kept, empty.
fn divide(name: &str, traits: &Traits, cuts: Option<&Vec<f64>>, audited: &[Option<String>]) -> Result<Vec<Group>> {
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
    for (label, source) in labels.into_iter().zip(audited).filter(|(label, source)| label.is_some() || source.is_some())
    {
        groups.entry(label.unwrap_or((usize::MAX, NOT_KNOWN.into()))).or_default().extend(source.clone());
    }
    if groups.len() > MOST_GROUPS {
        let message = format!("\"{name}\" would make {} groups, and {MOST_GROUPS} is the most.", count(groups.len()));
        return Err(bad_plan(message, "Group by a column with fewer values."));
    }
    Ok(groups.into_iter().map(|((_, label), sources)| Group { name: format!("{name}: {label}"), sources }).collect())
}
