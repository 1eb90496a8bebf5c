//! A project on disk: a folder with one versioned SQLite database, and a cache of large files.

mod cache;
mod calibrations;
mod calls;
mod cases;
mod handouts;
mod history;
mod ledger;
pub mod lock;
mod merging;
mod migration;
mod opening;
mod raters;
mod runs;
mod seal;
mod shard;
mod shard_card;
mod shared_cache;
mod studies;
mod study_seals;
mod tallies;

use std::{
    cell::RefCell,
    collections::HashSet,
    fs::{File, TryLockError},
    path::{Path, PathBuf},
};

use rusqlite::{Connection, OpenFlags, TransactionBehavior};
use serde::de::DeserializeOwned;
use whyso_core::{Error, ErrorCode, Result};

pub use self::{
    cache::{Cached, ProjectCache},
    calls::{ProjectCalls, two_models},
    cases::StoredCase,
    handouts::Handout,
    history::{RunMark, grouping_key},
    ledger::{Book, Dated},
    lock::{Amendment, Entry, entries, entry_name, in_force, refusal, stale},
    raters::{Answer, By, Rater},
    runs::{NewPart, Part, Run, require_only_model},
    seal::Inspection,
    shard::{MOST_SHARDS, Shard},
    shard_card::{Card, refuse_shard_folder, work_id},
    shared_cache::SharedCache,
    studies::Study,
    study_seals::DeletedStudy,
};
use crate::paths;

const DATABASE: &str = "project.sqlite";

/// "Whys", which marks the database as ours.
const APPLICATION_ID: i32 = 0x5768_7973;

/// Step n takes a database from format n to n + 1. A released step never changes.
const MIGRATIONS: &[&str] =
    &[concat!(include_str!("schema.sql"), include_str!("studies.sql")), include_str!("format-2.sql")];

const FORMAT: u32 = MIGRATIONS.len() as u32;

pub const RESTORE: &str = "Restore the project from a copy, or run its plan again into a new folder.";

/// One connection, for one thread. Opening is cheap, so each request opens its own.
pub struct Store {
    folder: PathBuf,
    db: Connection,
    /// The run to show in place of the latest.
    shown: Option<u32>,
    /// Results whose seal is broken are refused to all but [`Self::unguarded`].
    is_guarded: bool,
    /// The parts that this connection has found to be as they were sealed.
    whole_parts: RefCell<HashSet<i64>>,
}

/// Held by the one process that may audit a project. The system frees it if that process dies.
pub struct AuditLock(#[expect(dead_code, reason = "the lock lasts while the file is open")] File);

impl Store {
    pub fn exists(folder: &Path) -> bool {
        folder.join(DATABASE).is_file()
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let folder = paths::absolute(folder);
        if !Self::exists(&folder) {
            let message = format!("There is no Whyso project in {}.", folder.display());
            let hint =
                "Choose the folder that holds project.sqlite, or make a project with `whyso audit` or `whyso demo`.";
            return Err(Error::bad_project(message, hint));
        }
        Self::connect(folder, OpenFlags::SQLITE_OPEN_READ_WRITE)
    }

    pub fn open_or_create(folder: &Path) -> Result<Self> {
        let folder = paths::absolute(folder);
        if folder.is_file() {
            let message = format!("{} is a file, and a project is a folder.", folder.display());
            return Err(Error::bad_project(message, "Name a folder, which need not exist yet."));
        }
        paths::make_folder(&folder)?;
        Self::connect(folder, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)
    }

    fn of(folder: PathBuf, db: Connection) -> Self {
        Self { folder, db, shown: None, is_guarded: true, whole_parts: RefCell::default() }
    }

    fn connect(folder: PathBuf, flags: OpenFlags) -> Result<Self> {
        let db = opening::open(&folder.join(DATABASE), flags).map_err(|cause| failure(&folder, &cause))?;
        let store = Self::of(folder, db);
        let (application, format, tables): (i32, u32, u32) = store.sql(|db| {
            let query =
                "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
            db.query_row(query, [], |row| row.try_into())
        })?;
        let shown = store.folder.display();
        if application != APPLICATION_ID && tables > 0 {
            let message = format!("{DATABASE} in {shown} belongs to another program.");
            return Err(Error::bad_project(message, "Choose another folder."));
        }
        if format > FORMAT {
            let message =
                format!("The project in {shown} has format {format}, and this version of Whyso reads up to {FORMAT}.");
            return Err(Error::bad_project(message, "Open it with a newer Whyso. It has not been changed."));
        }
        // With a write-ahead log a commit survives a killed process without waiting for the disk.
        store.sql(|db| {
            db.pragma_update(None, "synchronous", if opening::has_log(db)? { "NORMAL" } else { "FULL" })?;
            db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF")
        })?;
        if format < FORMAT { store.migrated(format) } else { Ok(store) }
    }

    /// For verifying, which reads altered results in order to say what was altered.
    pub fn unguarded(self) -> Self {
        Self { is_guarded: false, ..self }
    }

    fn is_read_only(&self) -> Result<bool> {
        self.sql(|db| Ok(db.is_readonly("main")? || db.pragma_query_value(None, "query_only", |row| row.get(0))?))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn lock(&self) -> Result<AuditLock> {
        let path = self.folder.join("audit.lock");
        let file = File::create(&path).map_err(|cause| Error::writing(&path, &cause))?;
        match file.try_lock() {
            Ok(()) => Ok(AuditLock(file)),
            Err(TryLockError::WouldBlock) => {
                let message = format!("Another Whyso is running an audit in {}.", self.folder.display());
                Err(Error::new(ErrorCode::Busy, message, "Wait for it to end, or stop it."))
            }
            Err(TryLockError::Error(cause)) => {
                let message = format!("{} can't be locked: {cause}.", path.display());
                Err(Error::new(ErrorCode::Storage, message, "Keep the project on a disk that has file locks."))
            }
        }
    }

    /// Makes every later read see the database as it is now, whatever a running audit adds. Without a
    /// write-ahead log that would stop the audit, so there each read sees what has been stored by then.
    pub fn snapshot(self) -> Result<Self> {
        self.sql(|db| if opening::has_log(db)? { db.execute_batch("BEGIN") } else { Ok(()) })?;
        Ok(self)
    }

    /// Makes all the reads of `work` see the database at one moment.
    fn at_once<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let _reading = self.sql(|db| db.is_autocommit().then(|| self.db.unchecked_transaction()).transpose())?;
        work()
    }

    fn sql<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.db).map_err(|cause| failure(&self.folder, &cause))
    }

    /// All of `work`, or none of it.
    fn write<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.sql(|db| {
            let transaction = rusqlite::Transaction::new_unchecked(db, TransactionBehavior::Immediate)?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        })
    }

    fn parse<T: DeserializeOwned>(&self, json: &str) -> Result<T> {
        serde_json::from_str(json).map_err(|cause| damaged(&self.folder, &cause))
    }
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("what is stored is plain data")
}

fn damaged(folder: &Path, cause: &dyn std::error::Error) -> Error {
    let message = format!("The project in {} is damaged: {cause}.", folder.display());
    Error::bad_project(message, "Restore it from a copy, or run its plan again into a new folder.")
}

fn altered(what: &str) -> Error {
    Error::bad_project(format!("The project's record has been altered. {what}."), RESTORE)
}

fn failure(folder: &Path, cause: &rusqlite::Error) -> Error {
    use rusqlite::ErrorCode::{
        CannotOpen, DatabaseBusy, DatabaseLocked, DiskFull, FileLockingProtocolFailed, PermissionDenied, ReadOnly,
        SystemIoFailure,
    };
    let shown = folder.display();
    let is_of_locks = cause.sqlite_error().is_some_and(|fault| {
        let of_locks = [rusqlite::ffi::SQLITE_IOERR_LOCK, rusqlite::ffi::SQLITE_IOERR_RDLOCK];
        fault.code == FileLockingProtocolFailed || of_locks.contains(&fault.extended_code.get())
    });
    match cause.sqlite_error_code() {
        _ if is_of_locks => Error::new(
            ErrorCode::Storage,
            format!("The disk that holds {shown} refused to lock the project: {cause}."),
            "Keep the project on a disk that has file locks, such as Lustre mounted with `flock`. It is unharmed.",
        ),
        Some(DatabaseBusy | DatabaseLocked) => Error::new(
            ErrorCode::Busy,
            format!("Another program is holding the project in {shown}."),
            "Close it and try again.",
        ),
        Some(DiskFull | SystemIoFailure | ReadOnly | CannotOpen | PermissionDenied) => Error::new(
            ErrorCode::Storage,
            format!("The project in {shown} could not be written: {cause}."),
            "Check that the disk has room and that you may write there, then try again. Finished cases are kept.",
        ),
        _ => damaged(folder, cause),
    }
}
