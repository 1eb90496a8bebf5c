//! The answers about runs, comparisons and named pages.

use std::{path::Path, sync::Arc};

use serde::Deserialize;
use ts_rs::TS;
use whyso_core::{Error, Result};
use whyso_project::{Guard, Store, lock};
use whyso_report::{Lens, Opening, Page};
use whyso_tables::{Format, stream_rows};

use crate::{
    check::{Results, Session},
    opening::opening,
    report::report_page,
    verdicts::Gate,
    views::{Against, Pairing, Reviews, RunComparison, runs},
};

/// Names a page, so that it can be laid out and one of its blocks saved.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PageName {
    Findings { check: String },
    Verdicts { check: String },
    Reviews { check: String },
    Compare { check: String, role: String, reference: Option<String>, lens: Lens },
    Runs { check: String, against: Against, figure: usize },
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
            PageName::Compare { check, role, reference, lens } => {
                Ok(self.results(project, check)?.1.compare(role, reference.as_deref(), lens)?.page)
            }
            PageName::Runs { check, against, figure } => Ok(self.compare_runs(project, check, against, *figure)?.page),
            PageName::Report => report_page(&self.open(project)?.snapshot()?),
        }
    }

    /// The other run's results, what to call it, and how the shown run differs from it.
    fn against(&self, store: &Store, check: &str, against: &Against) -> Result<(Arc<Results>, String, Vec<String>)> {
        let (other, name) = runs::other(store, check, against)?;
        let run = other.run()?;
        let part = run.part(check).map_err(|_| {
            Error::not_found(format!("There is no {check} check in {name}."), "Choose another run or project.")
        })?;
        let key = format!("{} {} {part:?}", other.folder().display(), run.id);
        let results = self.against.get(&key, || Results::load(&other, &run, part))?;
        Ok((results, name, runs::changes(&run, &store.run()?)?))
    }

    pub fn compare_runs(&self, project: &Path, check: &str, against: &Against, figure: usize) -> Result<RunComparison> {
        let (store, own) = self.results(project, check)?;
        let (other, name, changes) = self.against(&store, check, against)?;
        Pairing::new(&own, &other)?.comparison(&name, &changes, figure)
    }

    /// Writes a row for each case and figure that both runs have, and gives their number.
    pub fn export_paired(
        &self,
        project: &Path,
        checks: &[String],
        against: &Against,
        format: Format,
        path: &Path,
    ) -> Result<usize> {
        let (mut guard, mut runs) = (Guard::default(), Vec::new());
        for check in checks {
            let (store, own) = self.results(project, check)?;
            guard = guard.and(&store)?.and(&runs::other(&store, check, against)?.0)?;
            runs.push((own, self.against(&store, check, against)?.0));
        }
        let pairings = runs.iter().map(|(own, other)| Pairing::new(own, other)).collect::<Result<Vec<_>>>()?;
        let rows = || pairings.iter().flat_map(Pairing::rows);
        guard.write(path, |out| stream_rows(Pairing::FIELDS, &mut |visit| rows().try_for_each(visit), format, out))
    }
}
