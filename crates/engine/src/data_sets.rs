//! Public data sets, fetched from their publishers, and the simulated shop.

use std::{env, path::PathBuf};

use whyso_core::{Error, ErrorCode, Progress, Result};
use whyso_http::{CORPORA, DATA_SETS, Fetched, Source, TABLES, fetch, fetch_corpus};

use crate::{
    api::{DataSet, JobEnd},
    checks::{
        recourse::presets::PRESETS,
        stability::shop::{SHOPS, Shop},
    },
    guard::Guard,
    paths,
    plan::suggest,
};

pub(crate) fn list() -> Vec<DataSet> {
    let view = |source: &Source| DataSet {
        name: source.name.into(),
        title: source.title.into(),
        description: source.description.into(),
        credit: source.credit.into(),
        terms: source.terms.into(),
        terms_url: source.terms_url.into(),
        url: source.url.into(),
        megabytes: source.megabytes,
        simulated: false,
        is_table: TABLES.contains(source),
        is_dialogues: CORPORA.contains(source),
    };
    DATA_SETS.iter().chain(TABLES).chain(CORPORA).map(view).chain(SHOPS.iter().map(Shop::view)).collect()
}

pub(crate) enum Origin {
    Published(&'static Source),
    Simulated(&'static Shop),
}

pub(crate) fn named(name: &str) -> Result<Origin> {
    let published =
        DATA_SETS.iter().chain(TABLES).chain(CORPORA).find(|source| source.name == name).map(Origin::Published);
    published.or_else(|| SHOPS.iter().find(|shop| shop.name == name).map(Origin::Simulated)).ok_or_else(|| {
        let names: Vec<&str> = DATA_SETS
            .iter()
            .chain(TABLES)
            .chain(CORPORA)
            .map(|source| source.name)
            .chain(SHOPS.map(|shop| shop.name))
            .collect();
        Error::new(ErrorCode::Usage, format!("There is no data set called \"{name}\"."), suggest(name, &names))
    })
}

/// `WHYSO_DATA_MIRROR` names a base URL to use in place of the publisher's.
pub(crate) fn get(origin: Origin, folder: Option<PathBuf>, progress: &dyn Progress) -> Result<JobEnd> {
    let folder = paths::absolute(&folder.unwrap_or_else(|| paths::home().join("data")));
    Guard::default().allow(&folder)?;
    let source = match origin {
        Origin::Published(source) => source,
        Origin::Simulated(shop) => return shop.write(&folder),
    };
    let mirror = env::var("WHYSO_DATA_MIRROR").ok().filter(|mirror| !mirror.is_empty());
    if CORPORA.contains(source) {
        return with_dialogue_plan(source, fetch_corpus(source, mirror.as_deref(), &folder, progress)?);
    }
    let fetched = fetch(source, mirror.as_deref(), &folder, progress)?;
    if let Some(preset) = PRESETS.iter().find(|preset| preset.name == source.name) {
        return preset.complete(fetched);
    }
    Ok(JobEnd::Fetched { interactions: fetched.interactions, items: fetched.items, plan: None })
}

/// Writes a plan that describes the corpus's people, unless there is one already.
fn with_dialogue_plan(source: &Source, Fetched { interactions, items }: Fetched) -> Result<JobEnd> {
    let plan = interactions.with_file_name("plan.toml");
    let labelled = if source.name == "inspired" { format!("labelled = {:?}\n", source.items) } else { String::new() };
    if !plan.exists() {
        let text =
            format!("seed = 7\n\n[dialogue]\n{labelled}dialogues = {:?}\nresponders = []\n", source.interactions);
        paths::write_bytes(&plan, text.as_bytes())?;
    }
    Ok(JobEnd::Fetched { interactions, items, plan: Some(plan) })
}
