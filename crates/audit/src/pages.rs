//! A run's verdicts and named pages.

use std::{path::Path, sync::Arc};

use serde::Deserialize;
use ts_rs::TS;
use whyso_core::Result;
use whyso_project::lock;
use whyso_report::{Opening, Page};

use crate::{check::Session, opening::opening, report::report_page, verdicts::Gate, views::Reviews};

/// Names a page, so that it can be laid out and one of its blocks saved.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[ts(rename = "RunPageName")]
pub enum PageName {
    Findings { check: String },
    Verdicts { check: String },
    Reviews { check: String },
    Report,
}

impl Session {
    pub fn opening(&self, project: &Path) -> Result<Arc<Opening>> {
        let store = self.open(project)?.snapshot()?;
        let run = store.run()?;
        let key = format!("{} {:?} {}", Self::revision(&store, &run)?, run.parts, lock::entries(&store)?.len());
        self.keep(&key, || {
            let begun = run.parts.iter().filter(|part| part.done > 0);
            let checks: Vec<_> = begun.map(|part| Ok(self.results(project, &part.check)?.1)).collect::<Result<_>>()?;
            opening(&store, &run, &Vec::from_iter(checks.iter().map(Arc::as_ref)))
        })
    }

    pub fn gate(&self, project: &Path, check: &str) -> Result<Gate> {
        let (store, results) = self.results(project, check)?;
        results.gate(lock::behind(&store, &store.run()?)?.is_some())
    }

    pub fn page(&self, project: &Path, name: &PageName) -> Result<Page> {
        match name {
            PageName::Findings { check } => self.results(project, check)?.1.page(),
            PageName::Verdicts { check } => {
                let (store, results) = self.results(project, check)?;
                results.verdicts_page(lock::behind(&store, &store.run()?)?.is_some())
            }
            PageName::Reviews { check } => {
                let (store, results) = self.results(project, check)?;
                results.reviews_page(&Reviews::read(&store, &results.part.fingerprint)?)
            }
            PageName::Report => report_page(&self.open(project)?.snapshot()?),
        }
    }
}
