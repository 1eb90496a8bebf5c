//! What is known of the usual public tables, so that a plan need not say it.

use std::path::Path;

use whyso_audit::DataFiles;
use whyso_core::{Error, Progress, Result, Table};
use whyso_http::TABLES;
use whyso_project::paths;

use crate::plan::RecoursePlan;

#[derive(Clone, Copy)]
pub(crate) struct Preset {
    pub name: &'static str,
    pub description: &'static str,
    toml: &'static str,
    /// Of the table as it is published, where it may be fetched.
    sha256: &'static str,
}

pub(crate) const PRESETS: [Preset; 3] = [
    Preset {
        name: "adult",
        description: "Adult: who earns more than $50,000",
        toml: include_str!("../../../../assets/recourse/adult.toml"),
        sha256: "5b00264637dbfec36bdeaab5676b0b309ff9eb788d63554ca0a249491c86603d",
    },
    Preset {
        name: "german-credit",
        description: "German Credit, with the corrected codes",
        toml: include_str!("../../../../assets/recourse/german-credit.toml"),
        sha256: "b21f3d81db8071257d5ff1deaeba1fd4303b62712e6fcc9715c7a86202cb5871",
    },
    Preset {
        name: "heloc",
        description: "HELOC, for your own copy of FICO's file",
        toml: include_str!("../../../../assets/recourse/heloc.toml"),
        sha256: "",
    },
];

/// The plan's preset; without one, a plan that says nothing.
pub(crate) fn of(plan: &RecoursePlan) -> RecoursePlan {
    let preset = PRESETS.iter().find(|preset| Some(preset.name) == plan.preset.as_deref());
    toml::from_str(preset.map_or("", |preset| preset.toml)).expect("presets are sound plans")
}

/// `plan`, with what it leaves empty taken from the preset, as far as the table has those columns.
pub(crate) fn fill(mut plan: RecoursePlan, mut preset: RecoursePlan, table: &Table) -> RecoursePlan {
    preset.protected.retain(|name| !plan.features.contains_key(name));
    let has = |name: &String| table.column(name).is_some();
    for (own, usual) in
        [(&mut plan.ignore, preset.ignore), (&mut plan.protected, preset.protected), (&mut plan.groups, preset.groups)]
    {
        if own.is_empty() {
            own.extend(usual.into_iter().filter(has));
        }
    }
    if plan.features.is_empty() {
        preset.features.values_mut().for_each(|constraints| constraints.linked.retain(has));
        plan.features = preset.features;
    }
    if plan.wanted.is_empty() {
        plan.wanted = preset.wanted;
    }
    plan.outcome = plan.outcome.or(preset.outcome.filter(has));
    plan.names = preset.names.into_iter().filter(|entry| has(&entry.0)).chain(plan.names).collect();
    plan.meanings = preset.meanings.into_iter().filter(|entry| has(&entry.0)).chain(plan.meanings).collect();
    plan
}

/// Fetches a published table, and puts a plan for its preset beside it.
pub(crate) fn fetch(name: &str, folder: &Path, progress: &dyn Progress) -> Result<DataFiles> {
    let both = TABLES.iter().find(|source| source.name == name).zip(PRESETS.iter().find(|preset| preset.name == name));
    let (source, preset) = both.ok_or_else(|| Error::internal("a table has no preset"))?;
    let files = DataFiles::fetch(source, folder, progress)?;
    if paths::sha256(&files.interactions)? != preset.sha256 {
        let message = format!("{} is not the published table: its checksum differs.", files.interactions.display());
        return Err(Error::bad_file(message, "Delete it and fetch it again, or try another mirror."));
    }
    let table = paths::file_name(&files.interactions);
    files.with_plan(&format!("seed = 7\n\n[recourse]\ntable = {table:?}\npreset = {name:?}\n"))
}
