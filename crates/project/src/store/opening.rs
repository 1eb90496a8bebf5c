//! Opening a database wherever it lies: on a network disk, in an archive's mount, or on a full disk.
//!
//! A write-ahead log lets a project be read while it is written, but it rests on memory that all who
//! have it open share. Where the disk can't give that, the database has a rollback journal.

use std::{path::Path, time::Duration};

use rusqlite::{
    Connection,
    ErrorCode::{CannotOpen, DiskFull, FileLockingProtocolFailed, ReadOnly, SystemIoFailure},
    OpenFlags,
    config::DbConfig,
    ffi,
};

fn connect(database: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    let db = Connection::open_with_flags(database, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    db.busy_timeout(Duration::from_secs(30))?;
    // One that was planted could change a row between its being written and its being sealed.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    Ok(db)
}

pub(super) fn has_log(db: &Connection) -> rusqlite::Result<bool> {
    db.pragma_query_value(None, "journal_mode", |row| Ok(row.get::<_, String>(0)? == "wal"))
}

/// Applies the log and does without it from then on. Alone with the database, SQLite needs no shared memory.
fn give_up_log(database: &Path) -> rusqlite::Result<()> {
    let db = connect(database, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    db.busy_timeout(Duration::ZERO)?;
    db.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    db.pragma_update(None, "journal_mode", "DELETE")
}

/// Even to read, SQLite makes two files beside a database that has a write-ahead log. Where it
/// can't, and no log waits to be applied, the database alone is the whole project.
pub(super) fn open(database: &Path, flags: OpenFlags) -> rusqlite::Result<Connection> {
    let is_remote = database.parent().is_some_and(is_on_network);
    if is_remote {
        // It may have been made elsewhere. If it can't be changed, it is still read below.
        let _ = give_up_log(database);
    }
    let db = connect(database, flags)?;
    let first_read = || {
        let pages: i64 = db.pragma_query_value(None, "page_count", |row| row.get(0))?;
        if pages == 0 && !is_remote {
            db.pragma_update(None, "journal_mode", "WAL")?;
        }
        db.pragma_query_value(None, "schema_version", |row| row.get::<_, i64>(0))
    };
    let Some(fault) = first_read().err().and_then(|fault| fault.sqlite_error().copied()) else { return Ok(db) };
    if !matches!(fault.code, CannotOpen | ReadOnly | DiskFull | SystemIoFailure | FileLockingProtocolFailed) {
        return Ok(db);
    }
    drop(db);
    let is_full = fault.code == DiskFull || fault.extended_code.get() == ffi::SQLITE_IOERR_SHMSIZE;
    let has_waiting_log = || database.with_extension("sqlite-wal").metadata().is_ok_and(|log| log.len() > 0);
    // A rollback journal that is left over must be played back before anything is read.
    if (!is_full && give_up_log(database).is_ok())
        || has_waiting_log()
        || database.with_extension("sqlite-journal").exists()
    {
        return connect(database, flags);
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

/// There a log may seem to work, and be corrupted once a second machine opens the project.
#[cfg(target_os = "linux")]
fn is_on_network(folder: &Path) -> bool {
    const SHARED: [u32; 14] = [
        0x6969,      // NFS
        0x517b,      // SMB
        0xff53_4d42, // CIFS
        0xfe53_4d42, // SMB 2
        0x0bd0_0bd0, // Lustre
        0x4750_4653, // GPFS
        0x1983_0326, // BeeGFS
        0x00c3_6400, // Ceph
        0xaad7_aaea, // PanFS
        0x5346_414f, // AFS
        0x0116_1970, // GFS2
        0x7461_636f, // OCFS2
        0x0102_1997, // 9P
        0x6573_5546, // FUSE: GlusterFS, SSHFS and buckets
    ];
    rustix::fs::statfs(folder).is_ok_and(|disk| SHARED.contains(&(disk.f_type as u32)))
}

#[cfg(target_os = "macos")]
fn is_on_network(folder: &Path) -> bool {
    const MNT_LOCAL: u32 = 0x1000;
    rustix::fs::statfs(folder).is_ok_and(|disk| disk.f_flags & MNT_LOCAL == 0)
}

/// A mapped drive's true path is that of its share.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn is_on_network(folder: &Path) -> bool {
    folder.canonicalize().is_ok_and(|path| path.to_string_lossy().starts_with(r"\\?\UNC\"))
}
