//! What makes an audit defensible: criteria fixed beforehand, a record of changes and of people's
//! reviews, and results that can be checked again. Nothing here names a particular check's metrics.

mod flags;
pub(crate) mod groups;
pub(crate) mod lock;
mod misspelt;
mod pages;
pub(crate) mod population;
pub(crate) mod reviews;
pub(crate) mod runs;
pub(crate) mod sample_size;
pub(crate) mod tables;
pub(crate) mod terms;
pub(crate) mod verdicts;
pub(crate) mod verify;

use std::{
    collections::BTreeSet,
    fs::{self, Metadata},
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde_json::{Map, Value, json};
use whyso_core::{Error, ErrorCode, Progress, Result, limits};

use self::population::Population;
use crate::{
    inputs::{InputFile, Inputs},
    paths,
    plan::Plan,
    preflight::Doubts,
    store::{NewPart, Store},
    studies::revoked_inputs,
};

/// The key of the users file among a run's inputs.
const USERS: &str = "users";
/// The key of what no check hashes itself, and of paths that share a name.
pub(crate) const OTHER: &str = "other";

/// Results that name no edition of the rule for verdicts were made under the first, which left
/// unscored cases out.
const VERDICT_RULE: u32 = 2;

/// The length and date of a file, or of each that is in a folder.
fn stamps(path: &Path, depth: u64) -> BTreeSet<(u64, Option<SystemTime>)> {
    match fs::read_dir(path) {
        Ok(inside) if limits::FOLDERS.allows(depth) => {
            inside.flatten().flat_map(|entry| stamps(&entry.path(), depth + 1)).collect()
        }
        _ => path.metadata().into_iter().filter(Metadata::is_file).map(|is| (is.len(), is.modified().ok())).collect(),
    }
}

/// The plan's inputs, with a hash for every file that it names, such as prompts and trained judges.
fn read_inputs(project: Option<&Path>, plan: &Plan, progress: &dyn Progress) -> Result<Inputs> {
    let named = plan.paths();
    let holds_project = |path: &Path| project.is_some_and(|project| paths::absolute(project).starts_with(path));
    let stamp = |path: &PathBuf| (!holds_project(path)).then(|| stamps(path, 0));
    let before: Vec<_> = named.iter().map(stamp).collect();
    let mut inputs = Inputs::read(plan, progress)?;
    let users = plan.groups.as_ref().and_then(|groups| groups.users.as_ref());
    inputs.files.extend(users.map(|path| InputFile::hash(USERS, Path::new(path))).transpose()?);
    for path in &named {
        let name = paths::file_name(path);
        // Paths that share a name are all listed, in the plan's order, so that none can take another's place.
        let is_shared = named.iter().any(|other| other != path && paths::file_name(other) == name);
        // What is listed under its name may be another file, from inside a model.
        let is_own =
            |file: &InputFile| file.name == name && !["model", "classifier", "annotator"].contains(&&*file.key);
        let is_listed = !is_shared && inputs.files.iter().any(is_own);
        // What is missing is refused in better words by the check that needs it.
        if path.exists() && !holds_project(path) && !is_listed {
            let file = InputFile::hash(OTHER, path)?;
            if is_shared || !inputs.files.iter().any(|listed| listed.is_copy_of(&file)) {
                inputs.files.push(file);
            }
        }
    }
    // Otherwise the results of one file would be filed under the hash of another.
    if let Some((path, _)) = named.iter().zip(before).find(|(path, before)| stamp(path) != *before) {
        let message = format!("{} changed while it was being read.", path.display());
        return Err(Error::new(ErrorCode::BadFile, message, "Wait until it has been written, and run this again."));
    }
    inputs.probe_server(plan)?;
    Ok(inputs)
}

/// Reads the inputs of an audit, and refuses at once what the project's lock would refuse.
pub(crate) fn admit(project: Option<&Path>, plan: &Plan, progress: &dyn Progress) -> Result<Inputs> {
    let inputs = read_inputs(project, plan, progress)?;
    if let Some(folder) = project.filter(|folder| Store::exists(folder)) {
        let store = Store::open(folder)?;
        require_counted(&store, plan, &inputs.files)?;
        lock::require_agreed(&store, plan, &inputs.files)?;
    }
    Ok(inputs)
}

/// Fails if an input rests on the answers of a rater who no longer counts.
fn require_counted(store: &Store, plan: &Plan, inputs: &[InputFile]) -> Result<()> {
    revoked_inputs(store, plan, inputs)?.pop().map_or(Ok(()), |(_, refusal)| Err(refusal))
}

/// Adds to each part's context the warnings that its findings must be read with, and who is in each
/// group. Neither is in a part's fingerprint, so other groups need no case to be observed again.
pub(crate) fn annotate(
    parts: &mut [NewPart],
    plan: &Plan,
    inputs: &Inputs,
    of_model: &Doubts,
    progress: &dyn Progress,
) -> Result<()> {
    let groups = groups::gather(plan, inputs, progress)?;
    for part in parts {
        let mut context: Map<String, Value> = serde_json::from_str(&part.context).map_err(Error::internal)?;
        let population = crate::checks::kind(part.check)?.population;
        let warnings: Vec<&String> = match population {
            Population::Users => inputs.summary.warnings.iter().chain(&of_model.warnings).collect(),
            Population::Applicants => inputs.applicants.iter().flat_map(|table| &table.warnings).collect(),
            Population::Dialogues | Population::Texts => Vec::new(),
        };
        if let Some(why) = of_model.no_verdict.filter(|_| population == Population::Users) {
            context.insert("no_verdict".into(), json!(why));
        }
        if population == Population::Users && !inputs.selections.is_empty() {
            context.insert("selections".into(), json!(inputs.selections));
        }
        context.insert("verdict_rule".into(), json!(VERDICT_RULE));
        context.insert("input_warnings".into(), json!(warnings));
        if let Some(key) = groups::key(plan, &inputs.files) {
            context.insert("groups".into(), json!({ key: groups.of(population) }));
        }
        part.context = Value::Object(context).to_string();
    }
    Ok(())
}

/// The warnings that [`annotate`] kept, and one for each input that a study has revoked since.
pub(crate) fn warnings(store: &Store, part: &crate::store::Part) -> Result<Vec<String>> {
    let mut warnings: Vec<String> = store.context_at(part, "$.input_warnings")?;
    warnings.extend(revoked(store, part)?.iter().map(Error::to_string));
    Ok(warnings)
}

/// What a part of the shown run read that rests on the answers of a rater who no longer counts.
pub(crate) fn revoked(store: &Store, part: &crate::store::Part) -> Result<Vec<Error>> {
    let Some(run) = store.latest_run()? else { return Ok(Vec::new()) };
    let found = revoked_inputs(store, &run.plan, &run.inputs)?.into_iter();
    Ok(found.filter(|(check, _)| *check == part.check).map(|(_, refusal)| refusal).collect())
}

/// Whether a part was observed and summed up under an older rule, so that today's can't be applied to it.
pub(crate) fn is_of_older_rule(store: &Store, part: &crate::store::Part) -> Result<bool> {
    Ok(store.context_at::<u32>(part, "$.verdict_rule")? < VERDICT_RULE)
}
