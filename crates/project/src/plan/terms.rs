//! What a lock fixes: a plan, wherever its files lie, and the contents of those files.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};
use toml::Value;
use whyso_core::{Error, Result};

use super::Plan;
use crate::{inputs::InputFile, paths};

#[derive(Clone, Serialize, Deserialize)]
pub struct Terms {
    /// As TOML.
    plan: String,
    pub inputs: Vec<InputFile>,
}

/// The plan with its files' bare names.
pub fn without_folders(plan: &Plan) -> Plan {
    let mut plan = plan.clone();
    plan.paths_mut().into_iter().for_each(|path| *path = paths::file_name(Path::new(path)));
    plan
}

/// Each key with its value. Caps and the pace of calls are left out, since they change no result.
fn keys(plan: &Plan) -> Result<BTreeMap<String, String>> {
    fn walk(name: String, value: Value, keys: &mut BTreeMap<String, String>) {
        let within = |inner: &str| if name.is_empty() { inner.into() } else { format!("{name}.{inner}") };
        match value {
            Value::Table(table) => table.into_iter().for_each(|(key, value)| walk(within(&key), value, keys)),
            Value::Array(list) if list.iter().all(Value::is_table) => {
                list.into_iter().zip(1..).for_each(|(value, at)| walk(within(&at.to_string()), value, keys));
            }
            value => drop(keys.insert(name, value.to_string())),
        }
    }
    let plan = without_folders(plan).unpaced();
    let mut keys = BTreeMap::new();
    walk(String::new(), Value::try_from(plan).map_err(Error::internal)?, &mut keys);
    Ok(keys)
}

/// How `new` differs from `old`, as phrases.
pub fn plan_changes(old: &Plan, new: &Plan) -> Result<Vec<String>> {
    let (old, new) = (keys(old)?, keys(new)?);
    let changed = old.iter().filter_map(|(key, was)| match new.get(key) {
        Some(is) => (is != was).then(|| format!("`{key}` went from {was} to {is}")),
        None => Some(format!("`{key}` = {was} was taken out")),
    });
    let added =
        new.iter().filter(|(key, _)| !old.contains_key(*key)).map(|(key, is)| format!("`{key}` = {is} was added"));
    Ok(changed.chain(added).collect())
}

/// The file of `others` that stands where `files[at]` does: the second of a key and name answers to the second.
fn counterpart<'a>(files: &[InputFile], at: usize, others: &'a [InputFile]) -> Option<&'a InputFile> {
    let is_namesake = |file: &&InputFile| file.is_namesake_of(&files[at]);
    others.iter().filter(is_namesake).nth(files[..at].iter().filter(is_namesake).count())
}

impl Terms {
    pub fn new(plan: &Plan, inputs: &[InputFile]) -> Result<Self> {
        Ok(Self { plan: without_folders(plan).to_toml()?, inputs: inputs.into() })
    }

    pub fn plan(&self) -> Result<Plan> {
        Plan::parse(&self.plan, "The locked plan")
    }

    /// How a plan and its inputs differ from these.
    pub fn changes(&self, plan: &Plan, inputs: &[InputFile]) -> Result<Vec<String>> {
        let mut changes = plan_changes(&self.plan()?, plan)?;
        let short = |file: &InputFile| file.sha256.chars().take(12).collect::<String>();
        let is_among = |file: &InputFile, all: &[InputFile]| all.iter().any(|other| other.is_copy_of(file));
        let changed = inputs.iter().enumerate().filter_map(|(at, file)| match counterpart(inputs, at, &self.inputs) {
            Some(was) if file.is_served() => {
                (!was.is_same_as(file)).then(|| format!("{} gives other scores", file.name.replacen("The", "the", 1)))
            }
            Some(was) => (was != file)
                .then(|| format!("{} has other contents (SHA-256 {}…, was {}…)", file.name, short(file), short(was))),
            None => (!is_among(file, &self.inputs))
                .then(|| format!("{} is a new input (SHA-256 {}…)", file.name, short(file))),
        });
        let gone = (self.inputs.iter().enumerate())
            .filter(|(at, old)| counterpart(&self.inputs, *at, inputs).is_none() && !is_among(old, inputs))
            .map(|(_, old)| format!("{} is no longer an input", old.name));
        for change in changed.chain(gone) {
            if !changes.contains(&change) {
                changes.push(change);
            }
        }
        Ok(changes)
    }
}
