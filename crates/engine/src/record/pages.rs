//! The engine's answers about runs, comparisons and named pages.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, PoisonError},
};

use whyso_core::{Error, ErrorCode, Result};
use whyso_tables::{Format, stream_rows};

use super::{lock, reviews::Reviews, runs};
use crate::{
    Engine,
    api::{Against, Gate, Page, PageName, RunComparison},
    guard::Guard,
    paths, report,
    store::Store,
    views::{Pairing, Results},
};

impl Engine {
    /// The project, showing the run that was last asked for.
    pub(crate) fn open(&self, project: &Path) -> Result<Store> {
        let store = Store::open(project)?;
        let shown = self.0.shown.lock().unwrap_or_else(PoisonError::into_inner).get(store.folder()).copied();
        store.showing(shown)
    }

    /// `None` goes back to the latest.
    pub(crate) fn show_run(&self, project: &Path, run: Option<u32>) -> Result<()> {
        let folder: PathBuf = paths::absolute(project);
        run.map(|run| Store::open(&folder)?.numbered_run(run)).transpose()?;
        let mut shown = self.0.shown.lock().unwrap_or_else(PoisonError::into_inner);
        shown.remove(&folder);
        shown.extend(run.map(|run| (folder, run)));
        Ok(())
    }

    pub(crate) fn gate(&self, project: &Path, check: &str) -> Result<Gate> {
        let (store, results) = self.results(project, check)?;
        results.gate(lock::behind(&store, &store.run()?)?.is_some())
    }

    pub(crate) fn page(&self, project: &Path, name: &PageName) -> Result<Page> {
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
            PageName::Report => report::page(&self.open(project)?.snapshot()?),
        }
    }

    /// The other run's results, what to call it, and how the shown run differs from it.
    fn against(&self, store: &Store, check: &str, against: &Against) -> Result<(Arc<Results>, String, Vec<String>)> {
        let (other, name) = runs::other(store, check, against)?;
        let run = other.run()?;
        let part = run.part(check).map_err(|_| {
            Error::new(
                ErrorCode::NotFound,
                format!("There is no {check} check in {name}."),
                "Choose another run or project.",
            )
        })?;
        let key = format!("{} {} {part:?}", other.folder().display(), run.id);
        let results = self.0.against.get(&key, || Results::load(&other, &run, part))?;
        Ok((results, name, runs::changes(&run, &store.run()?)?))
    }

    pub(crate) fn compare_runs(
        &self,
        project: &Path,
        check: &str,
        against: &Against,
        figure: usize,
    ) -> Result<RunComparison> {
        let (store, own) = self.results(project, check)?;
        let (other, name, changes) = self.against(&store, check, against)?;
        Pairing::new(&own, &other)?.comparison(&name, &changes, figure)
    }

    /// Writes a row for each case and figure that both runs have, and gives their number.
    pub(crate) fn export_paired(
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
