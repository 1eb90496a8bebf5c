//! The two runs of a comparison, and which of their cases are the same.

use std::{collections::HashMap, path::PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value};
use ts_rs::TS;
use whyso_audit::{Results, runs};
use whyso_core::{Error, Fingerprint, Result};
use whyso_project::{Run, Store, paths};

/// The run that another is compared with.
#[derive(Clone, Debug, Deserialize, TS)]
pub struct Against {
    /// Null for the same project.
    pub project: Option<PathBuf>,
    /// Null for the last run before it that has other results, or for another project's latest.
    pub run: Option<u32>,
}

impl Against {
    /// The store that shows that run, and what to call it.
    pub(crate) fn open(&self, own: &Store) -> Result<(Store, String)> {
        let folder = self.project.as_deref().map_or(own.folder().into(), paths::absolute);
        let other = Store::open(&folder)?.snapshot()?;
        if folder != own.folder() {
            let name = paths::file_name(&folder);
            let name = self.run.map_or(name.clone(), |number| format!("run {number} of {name}"));
            return Ok((other.showing(self.run)?, name));
        }
        let (shown, hint) = (own.run()?, "Change the plan or its files and run it again, or choose another project.");
        let results = runs::results_id(&shown);
        let before = || {
            let mut earlier = runs::list(own)?;
            earlier.retain(|run| i64::from(run.number) < shown.id && run.cases > 0 && run.results != results);
            let run = earlier.iter().rfind(|run| run.finished).or(earlier.last());
            let lack = || Error::not_found("The project has no earlier run with other results to compare with.", hint);
            run.map(|run| run.number).ok_or_else(lack)
        };
        let number = self.run.map_or_else(before, Ok)?;
        if runs::results_id(&own.numbered_run(number)?) == results {
            return Err(Error::usage(
                format!("Run {number} holds the very results that it is to be set against."),
                hint,
            ));
        }
        Ok((other.showing(Some(number))?, format!("run {number}")))
    }
}

/// One check of one run.
pub struct Side {
    pub results: Results,
    /// For each case, what it is about. Equal in two runs only for the same case, whatever its id or line.
    pub(crate) identities: Vec<String>,
}

impl Side {
    pub fn load(store: &Store, run: &Run, check: &str) -> Result<Self> {
        let results = Results::load(store, run, run.part(check)?)?;
        let (comparing, mut contents) = (results.check.comparing(&run.plan)?, HashMap::new());
        store.each_record(&results.part, comparing.table, |position, row: Map<String, Value>| {
            let values: Vec<&Value> =
                comparing.same.iter().map(|&field| row.get(field).unwrap_or(&Value::Null)).collect();
            if values
                .first()
                .is_some_and(|first| !first.is_null() && first.as_array().is_none_or(|all| !all.is_empty()))
            {
                contents.entry(position).or_insert_with(|| Fingerprint::new(check).with_json(&values).finish());
            }
            Ok(())
        })?;
        let mut seen = HashMap::<String, usize>::new();
        let identities = results.cases.iter().map(|case| match contents.remove(&case.position) {
            Some(content) => {
                format!("{content} {}", seen.entry(content.clone()).and_modify(|turn| *turn += 1).or_default())
            }
            // Such as a row that could not be read. Only the very same work can have it again.
            None => format!("{} {}", results.part.fingerprint, case.name),
        });
        Ok(Self { identities: identities.collect(), results })
    }

    /// For each of its cases, the same one among the other's.
    pub(crate) fn places_in(&self, other: &Self) -> Vec<Option<u32>> {
        let theirs: HashMap<&String, u32> = other.identities.iter().zip(0..).collect();
        self.identities.iter().map(|identity| theirs.get(identity).copied()).collect()
    }
}
