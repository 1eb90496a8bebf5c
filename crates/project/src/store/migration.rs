//! Brings a database up to today's format: in place, or where that can't be written, as a copy in memory.

use std::sync::{
    LazyLock, Mutex,
    atomic::{AtomicU64, Ordering},
};

use rusqlite::Connection;
use whyso_core::{ErrorCode, Result, Slot};

use super::{APPLICATION_ID, DATABASE, MIGRATIONS, Store};

/// The name of the copy last made, and the connection that keeps it in being.
static COPY: LazyLock<Slot<(String, Mutex<Connection>)>> = LazyLock::new(Slot::default);
static COPIES: AtomicU64 = AtomicU64::new(0);

impl Store {
    /// `format` is the one that was found.
    pub(super) fn migrated(self, format: u32) -> Result<Self> {
        match self.migrate() {
            Err(error) if error.code == ErrorCode::Storage && format > 0 => self.migrated_copy(),
            done => done.map(|()| self),
        }
    }

    fn migrate(&self) -> Result<()> {
        self.atomically(|| {
            // Asked again, since another process may have got here first. Seals show format 2, whatever the number says.
            let query =
                "SELECT max(user_version, 2 * EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'tallies')) FROM pragma_user_version";
            let format: u32 = self.sql(|db| db.query_row(query, [], |row| row.get(0)))?;
            self.sql(|db| MIGRATIONS.iter().skip(format as usize).try_for_each(|step| db.execute_batch(step)))?;
            if format < 2 && !self.was_set_back()? {
                self.seal_what_format_1_held()?;
            }
            self.sql(|db| {
                db.pragma_update(None, "application_id", APPLICATION_ID)?;
                db.pragma_update(None, "user_version", MIGRATIONS.len() as u32)
            })
        })
    }

    /// Results that name their rule for verdicts were never stored in format 1. Their seals were stripped.
    fn was_set_back(&self) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM parts WHERE context -> '$.verdict_rule' IS NOT NULL)";
        self.sql(|db| db.query_row(query, [], |row| row.get(0)))
    }

    /// Format 1's own digests stay beside the new seals, so what was altered before stays altered.
    fn seal_what_format_1_held(&self) -> Result<()> {
        self.adopt_books()?;
        self.adopt_calls()?;
        self.adopt_parts()?;
        self.adopt_group_findings()?;
        self.adopt_runs()?;
        self.adopt_cache()?;
        self.adopt_studies()?;
        self.adopt_calibrations()
    }

    /// Each request opens the project anew, so they share one copy.
    fn migrated_copy(self) -> Result<Self> {
        let path = self.folder.join(DATABASE);
        let key = format!("{path:?} {:?}", path.metadata().ok().map(|file| (file.len(), file.modified().ok())));
        let open = |name: &str| Ok(Self::of(self.folder.clone(), self.sql(|_| Connection::open(name))?));
        let copy = COPY.get(&key, || {
            let name = format!("file:whyso-{}?mode=memory&cache=shared", COPIES.fetch_add(1, Ordering::Relaxed));
            let copy: Self = open(&name)?;
            self.sql(|db| db.execute("VACUUM INTO ?1", [&name]))?;
            copy.migrate()?;
            Ok((name, Mutex::new(copy.db)))
        })?;
        let store = open(&copy.0)?;
        store.sql(|db| db.execute_batch("PRAGMA query_only = ON"))?;
        Ok(store)
    }
}
