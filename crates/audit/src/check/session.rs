//! What is remembered from one request to the next.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use whyso_core::{Error, Result, Slot};
use whyso_models::calibrations_revision;
use whyso_project::{Run, Store, paths};

use super::results::Results;

#[derive(Default)]
pub struct Session {
    /// The projects in which an earlier run is being shown.
    shown: Mutex<HashMap<PathBuf, u32>>,
    /// A [`Slot`] for each type of thing, since the next request is nearly always for the one last used.
    kept: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Session {
    /// Such as a model that has been loaded again. It is made afresh whenever `key` is another than last time.
    pub fn keep<T: Send + Sync + 'static>(&self, key: &str, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let new = || Arc::new(Slot::<T>::default()) as _;
        let slot = self
            .kept
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(TypeId::of::<T>())
            .or_insert_with(new)
            .clone();
        slot.downcast::<Slot<T>>().map_err(|_| Error::internal("a slot holds another type"))?.get(key, make)
    }

    /// The project, showing the run that was last asked for.
    pub fn open(&self, project: &Path) -> Result<Store> {
        let store = Store::open(project)?;
        let shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner).get(store.folder()).copied();
        store.showing(shown)
    }

    /// `None` goes back to the latest.
    pub fn show_run(&self, project: &Path, run: Option<u32>) -> Result<()> {
        let folder: PathBuf = paths::absolute(project);
        run.map(|run| Store::open(&folder)?.numbered_run(run)).transpose()?;
        let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
        shown.remove(&folder);
        shown.extend(run.map(|run| (folder, run)));
        Ok(())
    }

    /// Changes whenever anything does that a run's results are read with.
    pub(crate) fn revision(store: &Store, run: &Run) -> Result<String> {
        let revisions = (calibrations_revision(store.folder()), store.studies_revision()?, store.revoked_handouts()?);
        Ok(format!("{} {} {revisions:?}", store.folder().display(), run.id))
    }

    pub fn results(&self, project: &Path, check: &str) -> Result<(Store, Arc<Results>)> {
        let store = self.open(project)?.snapshot()?;
        let run = store.run()?;
        let part = run.part(check)?;
        let key = format!("{} {part:?}", Self::revision(&store, &run)?);
        let results = self.keep(&key, || Results::load(&store, &run, part))?;
        Ok((store, results))
    }
}
