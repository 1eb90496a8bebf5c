//! A run's verdicts and named pages.

use std::path::Path;

use serde::Deserialize;
use ts_rs::TS;
use whyso_core::Result;
use whyso_project::lock;
use whyso_report::Page;

use crate::{check::Session, report::report_page, verdicts::Gate, views::Reviews};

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
