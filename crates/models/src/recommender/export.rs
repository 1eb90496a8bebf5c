//! Writes a project's built-in model as ONNX, with its id map.

use std::path::{Path, PathBuf};

use whyso_core::{Error, Progress, Result};
use whyso_project::{Guard, Plan, paths};

use super::{Inputs, Source, probes::recall};

pub fn export_model(plan: &Plan, project: Option<&Path>, path: &Path, progress: &dyn Progress) -> Result<Vec<PathBuf>> {
    if path.extension().is_none_or(|extension| extension != "onnx") {
        return Err(Error::usage(
            format!("{} is not the name of an ONNX file.", path.display()),
            "Give a name that ends in .onnx.",
        ));
    }
    let (path, guard) = (paths::absolute(path), Guard::of_any(project)?.and_plan(plan));
    let (weights, id_map) = (path.with_extension("onnx.data"), path.with_extension("item_ids.txt"));
    [&path, &weights, &id_map].into_iter().try_for_each(|file| guard.allow(file))?;
    if let Some(other) = [&weights, &id_map].into_iter().find(|file| file.exists() && !path.exists()) {
        let message = format!("{} would be replaced, and belongs to no model of this name.", other.display());
        return Err(Error::usage(message, "Choose another name or folder."));
    }
    let inputs = Inputs::of_recommender(plan, progress)?;
    if !matches!(inputs.source, Source::BuiltIn(_)) {
        let hint = "Only ease, item-knn and vae, which are trained here, can be exported.";
        return Err(Error::unsupported("The plan names no built-in model.", hint));
    }
    let cache = inputs.cache(project, progress);
    let model = inputs.model(cache.as_ref(), progress)?;
    let (probe, _) = recall(&inputs, model.as_ref(), cache.as_ref(), progress)?;
    progress.note(&format!("{}: {}", probe.name, probe.detail));
    progress.step("Writing the model", 0, 0)?;
    // Weights inside the file are copied twice in memory, and those beside it not at all.
    let room = whyso_recommenders::allowance(Path::new("/"), 0) / 2.0;
    whyso_onnx::export_within(model.as_ref(), &path, whyso_onnx::INLINE_BYTES.min(room as usize))?;
    let ids: String = inputs.catalogue.entries.iter().flat_map(|entry| [entry.id.as_str(), "\n"]).collect();
    paths::write_bytes(&id_map, ids.as_bytes())?;
    Ok([path, id_map].into_iter().chain(weights.is_file().then_some(weights)).collect())
}
