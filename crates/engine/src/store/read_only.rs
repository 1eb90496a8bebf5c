//! Opening a database that may lie where nothing can be written: on a share, in an archive's mount,
//! or on a full disk.

use std::{path::Path, time::Duration};

use rusqlite::{
    Connection,
    ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure},
    OpenFlags,
};

/// Even to read, SQLite makes two files beside a database that has a write-ahead log. Where it
/// can't, and no log waits to be applied, the database alone is the whole project.
pub(super) fn open(database: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    let db = Connection::open_with_flags(database, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(Duration::from_secs(30))?;
    let fault = db.pragma_query_value(None, "schema_version", |row| row.get::<_, i64>(0)).err();
    let is_unwritable = matches!(
        fault.and_then(|fault| fault.sqlite_error_code()),
        Some(CannotOpen | ReadOnly | DiskFull | SystemIoFailure)
    );
    if !is_unwritable || database.with_extension("sqlite-wal").metadata().is_ok_and(|log| log.len() > 0) {
        return Ok(db);
    }
    let escaped = |&byte: &u8| match byte {
        b'/' | b':' => char::from(byte).to_string(),
        b'\\' if cfg!(windows) => "/".into(),
        _ => format!("%{byte:02x}"),
    };
    let path: String = database.as_os_str().as_encoded_bytes().iter().map(escaped).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(format!("file:{path}?immutable=1"), flags)
}
