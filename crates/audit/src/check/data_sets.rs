//! Public data sets, fetched from their publishers, and simulated ones.

use std::{
    env,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Progress, Result};
use whyso_http::{CORPORA, Fetched, Source, TABLES, fetch, fetch_corpus};
use whyso_project::paths;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct DataSet {
    pub name: String,
    pub title: String,
    pub description: String,
    pub credit: String,
    /// To be shown, and accepted, before anything is fetched.
    pub terms: String,
    pub terms_url: String,
    pub url: String,
    pub megabytes: f64,
    /// Whyso writes it itself: its people are simulated, and it has no addresses and no terms to accept.
    pub simulated: bool,
    /// It is a table of people, and the preset of the same name describes it.
    pub is_table: bool,
    /// It holds conversations.
    pub is_dialogues: bool,
}

/// Where a data set has been put.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct DataFiles {
    pub interactions: PathBuf,
    pub items: PathBuf,
    /// A plan that is ready to run, where the data set comes with one.
    pub plan: Option<PathBuf>,
}

impl DataSet {
    pub fn of(source: &Source) -> Self {
        Self {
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
        }
    }
}

impl DataFiles {
    /// `WHYSO_DATA_MIRROR` names a base URL to use in place of the publisher's.
    pub fn fetch(source: &Source, folder: &Path, progress: &dyn Progress) -> Result<Self> {
        let mirror = env::var("WHYSO_DATA_MIRROR").ok().filter(|mirror| !mirror.is_empty());
        let get = if CORPORA.contains(source) { fetch_corpus } else { fetch };
        let Fetched { interactions, items } = get(source, mirror.as_deref(), folder, progress)?;
        Ok(Self { interactions, items, plan: None })
    }

    /// Puts a plan beside the data, unless there is one already.
    pub fn with_plan(self, text: &str) -> Result<Self> {
        let plan = self.interactions.with_file_name("plan.toml");
        paths::write_once(&plan, || Ok(text.into()))?;
        Ok(Self { plan: Some(plan), ..self })
    }
}
