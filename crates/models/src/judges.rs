//! Judges beyond the built-in ones: trained folders, and every judge's agreement with people.

use std::{
    collections::HashMap,
    path::Path,
    sync::{Mutex, PoisonError},
};

use whyso_core::{Call, CallLog, Catalogue, Error, Fingerprint, Result, words::suggest};
use whyso_project::{Plan, Store, paths};

use crate::{
    clients::Clients,
    standing::{Standing, Standings},
    trained::Trained,
};

/// What findings call a judge: its name, or that of its folder.
pub fn judge_label(name: &str) -> String {
    let is_path = name.contains(std::path::is_separator) || name.starts_with('.');
    if is_path { paths::file_name(&paths::absolute(Path::new(name))) } else { name.into() }
}

/// The judge in the folder `name`. `None` for a judge that the plan knows by that name.
pub fn trained_judge(plan: &Plan, name: &str) -> Result<Option<Trained>> {
    let names = plan.judge_names();
    if names.iter().any(|known| known == name) {
        return Ok(None);
    }
    let found = Trained::open(Path::new(name))?.ok_or_else(|| {
        let message =
            format!("There is no judge called \"{}\", and no trained judge in the folder {name}.", judge_label(name));
        let choices = suggest(&judge_label(name), &names.iter().map(String::as_str).collect::<Vec<_>>());
        Error::bad_plan(message, format!("{choices} Or name a folder made by `whyso train judge`."))
    });
    found.map(Some)
}

/// What is known of a judge, before a project's calibrations are added.
pub fn standing_of(clients: &Clients, name: &str, trained: Option<&Trained>) -> Standing {
    // The rules are part of the program, and change with it.
    let version = clients.llm(name).is_none().then_some(env!("CARGO_PKG_VERSION"));
    let named = || Fingerprint::new("judge").with_json(&(version, clients.identity(name))).finish();
    let cards = trained.into_iter().flat_map(Trained::cards);
    Standing {
        identity: trained.map_or_else(named, Trained::identity),
        calibrations: cards.map(|card| card.held_out.clone()).collect(),
    }
}

/// Those of a run's judges. Fails if a trained one's files are not sound.
pub fn standings(plan: &Plan, judges: &[String], clients: &Clients, catalogue: &Catalogue) -> Result<Standings> {
    let one = |name: &String| {
        let trained = trained_judge(plan, name)?;
        trained.as_ref().map(|trained| trained.verify(catalogue)).transpose()?;
        Ok((judge_label(name), standing_of(clients, name, trained.as_ref())))
    };
    judges.iter().map(one).collect()
}

/// Calls that last as long as one job. A project's stored calls are used, and none is added to it.
#[derive(Default)]
pub struct MemoryCallLog {
    made: Mutex<HashMap<String, Call>>,
    project: Option<Mutex<Store>>,
}

impl MemoryCallLog {
    pub fn over(project: Store) -> Self {
        Self { project: Some(Mutex::new(project)), ..Self::default() }
    }
}

impl CallLog for MemoryCallLog {
    fn get(&self, key: &str) -> Result<Option<Call>> {
        let made = self.made.lock().unwrap_or_else(PoisonError::into_inner).get(key).cloned();
        match &self.project {
            Some(store) if made.is_none() => store.lock().unwrap_or_else(PoisonError::into_inner).reusable_call(key),
            _ => Ok(made),
        }
    }

    fn put(&self, call: &Call) -> Result<()> {
        self.made.lock().unwrap_or_else(PoisonError::into_inner).insert(call.key.clone(), call.clone());
        Ok(())
    }
}
