//! The project's record of calls to language models, which is also their cache.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use whyso_core::{Call, CallLog, Error, Fingerprint, Result, words::some_of};

use super::{
    FORMAT, Store, altered, json,
    tallies::{CALLS, seal_of},
};

/// Opens the project at the first call, by when it exists.
pub struct ProjectCalls {
    folder: PathBuf,
    store: Mutex<Option<Store>>,
}

impl ProjectCalls {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), store: Mutex::new(None) }
    }

    fn with<T>(&self, work: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let mut held = self.store.lock().unwrap_or_else(PoisonError::into_inner);
        let store = held.take().map_or_else(|| Store::open(&self.folder), Ok)?;
        work(held.insert(store))
    }
}

impl CallLog for ProjectCalls {
    fn get(&self, key: &str) -> Result<Option<Call>> {
        self.with(|store| store.reusable_call(key))
    }

    fn put(&self, call: &Call) -> Result<()> {
        self.with(|store| store.add_calls(&[SealedCall::of(call)]))
    }
}

/// A call as it is stored, and as it passes between shards.
#[derive(Serialize, Deserialize)]
pub struct SealedCall {
    key: String,
    format: u32,
    /// The name under which a model was called, and the one that said it answered.
    asked: Option<String>,
    model: Option<String>,
    seal: String,
    json: String,
}

const CALL: &str = "SELECT key, format, asked, model, seal, json FROM calls";

impl SealedCall {
    fn of(call: &Call) -> Self {
        let request: Value = serde_json::from_str(&call.request).unwrap_or_default();
        let wanted = request["model"].as_str().map(|model| format!(" ({model})")).unwrap_or_default();
        let asked = Some(format!("“{}”{wanted} at {}", call.server, call.host));
        let model = call.model.clone().filter(|model| !model.is_empty());
        let unsealed =
            Self { key: call.key.clone(), format: FORMAT, asked, model, seal: String::new(), json: json(call) };
        Self { seal: unsealed.present_seal(), ..unsealed }
    }

    fn read(row: &Row<'_>) -> rusqlite::Result<Self> {
        let (key, format, asked, model, seal, json) = row.try_into()?;
        Ok(Self { key, format, asked, model, seal, json })
    }

    fn present_seal(&self) -> String {
        seal_of("call", &(&self.key, self.format, &self.asked, &self.model, &self.json))
    }

    pub fn is_whole(&self) -> bool {
        self.seal == self.present_seal()
    }

    fn name(&self) -> String {
        self.key.chars().take(12).chain(['…']).collect()
    }

    fn whole(self) -> Result<Self> {
        if self.is_whole() { Ok(self) } else { Err(altered(&format!("The stored call {} was changed", self.name()))) }
    }
}

/// One name must stand for one model, or the findings would be of neither.
pub fn two_models(asked: &str, first: &str, second: &str) -> Error {
    Error::bad_model(
        format!(
            "Two models have answered as {asked}: first {first}, and then {second}. Their replies are never pooled."
        ),
        "Have the server answer with one model, best by its exact version. To audit the second, give it another name in the plan.",
    )
}

/// Stands for the first `count` calls that the project stored.
pub(super) fn calls_fingerprint(db: &Connection, count: u32) -> rusqlite::Result<String> {
    let mut query = db.prepare("SELECT seal FROM calls ORDER BY id LIMIT ?1")?;
    let mut seals = query.query_map([count], |row| row.get::<_, String>(0))?;
    seals.try_fold(Fingerprint::new("calls"), |all, seal| seal.map(|seal| all.with(seal))).map(Fingerprint::finish)
}

impl Store {
    fn find_call(&self, clause: &str, values: impl Params) -> Result<Option<Call>> {
        let query = format!("{CALL} WHERE {clause}");
        let call = self.sql(|db| db.prepare_cached(&query)?.query_row(values, SealedCall::read).optional())?;
        call.map(|call| self.parse(&call.whole()?.json)).transpose()
    }

    /// To be shown or exported.
    pub fn call(&self, key: &str) -> Result<Option<Call>> {
        self.find_call("key = ?1 ORDER BY format DESC", [key])
    }

    /// Only a call that was sealed as it was made can stand in for asking again.
    pub fn reusable_call(&self, key: &str) -> Result<Option<Call>> {
        self.find_call("key = ?1 AND format > 1", [key])
    }

    /// The keys of all calls, of every run, in order.
    pub fn call_keys(&self) -> Result<Vec<String>> {
        self.sql(|db| {
            db.prepare("SELECT DISTINCT key FROM calls ORDER BY key")?.query_map([], |row| row.get(0))?.collect()
        })
    }

    /// Those that are here already stay as they are. None is added if one is of a second model under a known name.
    pub fn add_calls(&self, calls: &[SealedCall]) -> Result<()> {
        let known = "SELECT model FROM calls WHERE asked = ?1 AND model IS NOT NULL LIMIT 1";
        let insert = "INSERT INTO calls VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO NOTHING";
        let add = |SealedCall { key, format, asked, model, seal, json }: &SealedCall| {
            if let Some((asked, model)) = asked.as_ref().zip(model.as_ref()) {
                let first: Option<String> =
                    self.sql(|db| db.prepare_cached(known)?.query_row([asked], |row| row.get(0)).optional())?;
                first.filter(|first| first != model).map_or(Ok(()), |first| Err(two_models(asked, &first, model)))?;
            }
            self.sql(|db| match db.prepare_cached(insert)?.execute(params![key, format, asked, model, seal, json])? {
                0 => Ok(()),
                _ => CALLS.add(db, [seal]),
            })
        };
        self.atomically(|| calls.iter().try_for_each(add))
    }

    /// For each name under which a model was called, the one that answered.
    pub fn answering_models(&self) -> Result<BTreeMap<String, String>> {
        let query = "SELECT DISTINCT asked, model FROM calls WHERE model IS NOT NULL";
        self.sql(|db| db.prepare(query)?.query_map([], |row| row.try_into())?.collect())
    }

    /// A mark for [`Self::each_call_after`].
    pub fn last_call(&self) -> Result<i64> {
        self.sql(|db| db.query_row("SELECT coalesce(max(id), 0) FROM calls", [], |row| row.get(0)))
    }

    fn each_call(&self, clause: &str, mut visit: impl FnMut(SealedCall) -> Result<()>) -> Result<()> {
        let mut query = self.sql(|_| self.db.prepare(&format!("{CALL} {clause}")))?;
        for call in self.sql(|_| query.query_map([], SealedCall::read))? {
            visit(self.sql(|_| call)?)?;
        }
        Ok(())
    }

    /// Visits those that can be reused.
    pub fn each_call_after(&self, mark: i64, mut visit: impl FnMut(SealedCall) -> Result<()>) -> Result<()> {
        self.each_call(&format!("WHERE id > {mark} AND format > 1 ORDER BY id"), |call| visit(call.whole()?))
    }

    /// Gives the number of calls. Fails if one was changed, added or removed by anything but Whyso.
    pub fn check_calls(&self) -> Result<usize> {
        self.at_once(|| {
            let (mut seals, mut changed) = (Vec::new(), Vec::new());
            self.each_call("", |call| {
                changed.extend((!call.is_whole()).then(|| call.name()));
                seals.push(call.seal);
                Ok(())
            })?;
            match self.sql(|db| CALLS.matches(db, &seals))? {
                _ if !changed.is_empty() => {
                    Err(altered(&format!("Stored calls were changed: {}", some_of(&changed, 4))))
                }
                false => Err(altered("A stored call was added or removed")),
                true => Ok(seals.len()),
            }
        })
    }

    pub(super) fn adopt_calls(&self) -> Result<()> {
        let mut seals = BTreeMap::new();
        self.each_call("", |call| {
            seals.insert(call.key.clone(), call.present_seal());
            Ok(())
        })?;
        self.sql(|db| {
            let mut update = db.prepare("UPDATE calls SET seal = ?2 WHERE key = ?1")?;
            seals.iter().try_for_each(|call| update.execute(call).map(drop))?;
            CALLS.open(db, seals.values())
        })
    }
}
