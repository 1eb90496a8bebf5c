//! What a lock fixes: a plan, wherever its files lie, and the contents of those files.

use std::path::Path;

use serde::{Deserialize, Serialize};
use whyso_core::Result;

use super::{Plan, changes};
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

/// How `new` differs from `old`, as phrases.
pub fn plan_changes(old: &Plan, new: &Plan) -> Result<Vec<String>> {
    changes::between(without_folders(old), without_folders(new))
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
