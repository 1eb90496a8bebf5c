//! What a plan and its inputs must pass before anything is run or locked.

use std::{
    collections::BTreeSet,
    fs::{self, Metadata},
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde_json::{Map, Value, json};
use whyso_core::{Error, Progress, Result, limits};
use whyso_models::Doubts;
use whyso_project::{InputFile, NewPart, Plan, Store, grouping_key, lock, paths, require};

use crate::{
    check::{Loaded, Population, VERDICT_RULE, groups},
    ratings::revoked_inputs,
};

/// The length and date of a file, or of each that is in a folder.
fn stamps(path: &Path, depth: u64) -> BTreeSet<(u64, Option<SystemTime>)> {
    match fs::read_dir(path) {
        Ok(inside) if limits::FOLDERS.allows(depth) => {
            inside.flatten().flat_map(|entry| stamps(&entry.path(), depth + 1)).collect()
        }
        _ => path.metadata().into_iter().filter(Metadata::is_file).map(|is| (is.len(), is.modified().ok())).collect(),
    }
}

pub(super) fn require_check(plan: &Plan) -> Result<()> {
    let hint = "Add one on the Plan screen, or in a file as a table of its name, which may be empty.";
    require(plan.checks.iter().next().is_some(), "The plan names no check.", hint)
}

/// The plan's inputs, with a hash for every file that it names, such as prompts and trained judges.
pub(super) fn read_inputs(project: Option<&Path>, plan: &Plan, progress: &dyn Progress) -> Result<Loaded> {
    plan.validate()?;
    require_check(plan)?;
    let named = plan.paths();
    let holds_project = |path: &Path| project.is_some_and(|project| paths::absolute(project).starts_with(path));
    let stamp = |path: &PathBuf| (!holds_project(path)).then(|| stamps(path, 0));
    let before: Vec<_> = named.iter().map(stamp).collect();
    let Loaded { mut inputs, works } = Loaded::read(plan, progress)?;
    let users = plan.groups.as_ref().and_then(|groups| groups.users.as_ref());
    inputs.files.extend(users.map(|path| InputFile::hash(InputFile::USERS, Path::new(path))).transpose()?);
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
            let file = InputFile::hash(InputFile::OTHER, path)?;
            if is_shared || !inputs.files.iter().any(|listed| listed.is_copy_of(&file)) {
                inputs.files.push(file);
            }
        }
    }
    // Otherwise the results of one file would be filed under the hash of another.
    if let Some((path, _)) = named.iter().zip(before).find(|(path, before)| stamp(path) != *before) {
        let message = format!("{} changed while it was being read.", path.display());
        return Err(Error::bad_file(message, "Wait until it has been written, and run this again."));
    }
    inputs.probe_server(plan)?;
    Ok(Loaded { inputs, works })
}

/// Reads the inputs of an audit, and refuses at once what the project's lock would refuse.
pub fn admit(project: Option<&Path>, plan: &Plan, progress: &dyn Progress) -> Result<Loaded> {
    let loaded = read_inputs(project, plan, progress)?;
    if let Some(folder) = project.filter(|folder| Store::exists(folder)) {
        let store = Store::open(folder)?;
        require_all_counted(&store, plan, &loaded.inputs.files)?;
        lock::require_agreed(&store, plan, &loaded.inputs.files)?;
    }
    Ok(loaded)
}

/// Fails if an input rests on the answers of a rater who no longer counts.
pub(super) fn require_all_counted(store: &Store, plan: &Plan, inputs: &[InputFile]) -> Result<()> {
    revoked_inputs(store, plan, inputs)?.pop().map_or(Ok(()), |(_, refusal)| Err(refusal))
}

/// Adds to each part's context the warnings that its findings must be read with, and who is in each
/// group. Neither is in a part's fingerprint, so other groups need no case to be observed again.
pub fn annotate(
    parts: &mut [NewPart],
    plan: &Plan,
    loaded: &Loaded,
    of_model: &Doubts,
    progress: &dyn Progress,
) -> Result<()> {
    let (groups, inputs) = (groups::gather(plan, loaded, progress)?, &loaded.inputs);
    for (part, (kind, work)) in parts.iter_mut().zip(&loaded.works) {
        let mut context: Map<String, Value> = serde_json::from_str(&part.context).map_err(Error::internal)?;
        let population = kind.population;
        let asks_recommender = population == Population::Users || work.asks_recommender();
        let of_recommender = inputs.summary.warnings.iter().chain(&of_model.warnings).filter(|_| asks_recommender);
        let warnings: Vec<&String> = of_recommender.chain(work.warnings()).collect();
        if let Some(why) = of_model.no_verdict.filter(|_| asks_recommender) {
            context.insert("no_verdict".into(), json!(why));
        }
        if population == Population::Users && !inputs.selections.is_empty() {
            context.insert("selections".into(), json!(inputs.selections));
        }
        context.insert("verdict_rule".into(), json!(VERDICT_RULE));
        context.insert("input_warnings".into(), json!(warnings));
        if let Some(key) = grouping_key(plan, &inputs.files) {
            context.insert("groups".into(), json!({ key: groups[kind.name] }));
        }
        part.context = Value::Object(context).to_string();
    }
    Ok(())
}
