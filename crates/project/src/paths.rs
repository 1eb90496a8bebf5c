//! Where things are on disk, and writing a file without ever leaving half of it.

use std::{
    env,
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Component, Path, PathBuf},
};

use sha2::{Digest, Sha256};
use whyso_core::{Error, Result, hex, limits};

/// The user's data folder for Whyso, which `WHYSO_HOME` can move.
pub fn home() -> PathBuf {
    let usual = || dirs::data_dir().unwrap_or_else(env::temp_dir).join("whyso");
    moved_home().unwrap_or_else(usual)
}

/// Where new projects go unless the user says otherwise.
pub fn projects_folder() -> PathBuf {
    let documents = dirs::document_dir().or_else(dirs::home_dir).filter(|_| moved_home().is_none());
    documents.map_or_else(|| home().join("projects"), |documents| documents.join("Whyso"))
}

fn moved_home() -> Option<PathBuf> {
    env::var_os("WHYSO_HOME").filter(|home| !home.is_empty()).map(|home| absolute(Path::new(&home)))
}

/// The path from the root, without `.` or `..`. It need not exist.
pub fn absolute(path: &Path) -> PathBuf {
    let whole = std::path::absolute(if path.as_os_str().is_empty() { Path::new(".") } else { path });
    let mut clean = PathBuf::new();
    for part in whole.as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            // Going up from a link goes up from where it leads.
            if clean.is_symlink() {
                clean = clean.canonicalize().unwrap_or(clean);
            }
            clean.pop();
        } else {
            clean.push(part);
        }
    }
    clean
}

/// The path through no links, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    let path = absolute(path);
    let resolved =
        |part: &Path| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?).components().collect());
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.clone())
}

/// Whether both are names of one file or folder. Neither is opened, which would drop SQLite's locks on it.
pub fn are_one(one: &Path, other: &Path) -> bool {
    #[cfg(unix)]
    let identity = |path: &Path| {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|about| (about.dev(), about.ino()))
    };
    #[cfg(not(unix))]
    let identity = |path: &Path| path.canonicalize().ok();
    identity(one).is_some_and(|one| Some(one) == identity(other))
}

/// Where a path in a plan leads from `folder`. It may begin with `~`, or have been written on Windows.
pub fn typed_in(folder: &Path, typed: &str) -> PathBuf {
    let (literal, forward) = (folder.join(typed), typed.replace('\\', "/"));
    let meant = match forward.strip_prefix("~/").zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => folder.join(forward),
    };
    absolute(if !literal.exists() && meant.exists() { &meant } else { &literal })
}

/// Where `path` would be had it moved along with a folder that went from `old` to `new`.
pub fn moved_with(path: &Path, old: &Path, new: &Path) -> Option<PathBuf> {
    old.ancestors().zip(new.ancestors()).find_map(|(old, new)| Some(new.join(path.strip_prefix(old).ok()?)))
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Writes beside `path` and renames, so that a failure leaves whatever was there.
pub fn write_whole<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let failed = |cause: io::Error| Error::writing(path, &cause);
    let path = &path.canonicalize().unwrap_or_else(|_| absolute(path));
    if path.exists() && !path.is_file() {
        // A pipe or a device must be written to, never replaced.
        return write(&mut File::create(path).map_err(failed)?);
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = path.parent().unwrap_or(path);
    fs::metadata(folder).map_err(failed)?;
    let mut draft = BufWriter::new(builder.tempfile_in(folder).map_err(failed)?);
    let value = write(&mut draft)?;
    let draft = draft.into_inner().map_err(|cause| failed(cause.into_error()))?;
    draft.as_file().sync_all().map_err(failed)?;
    draft.persist(path).map_err(|cause| failed(cause.error))?;
    Ok(value)
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_whole(path, |out| out.write_all(bytes).map_err(|cause| Error::writing(path, &cause)))
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::writing(path, &cause))
}

/// The SHA-256 of a file, or of a folder's files one after another in order of name.
pub fn sha256(path: &Path) -> Result<String> {
    fn feed(path: &Path, depth: u64, hash: &mut Sha256) -> io::Result<()> {
        if path.is_dir() && limits::FOLDERS.allows(depth) {
            let mut inside = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
            inside.sort();
            return inside.iter().try_for_each(|path| feed(path, depth + 1, hash));
        }
        // No reader opens these either: a pipe, a broken link, or a link that leads round in a circle.
        if depth > 0 && !path.is_file() {
            return Ok(());
        }
        let (mut file, mut buffer) = (File::open(path)?, vec![0; 1 << 18]);
        loop {
            match file.read(&mut buffer)? {
                0 => return Ok(()),
                count => hash.update(&buffer[..count]),
            }
        }
    }
    let mut hash = Sha256::new();
    feed(path, 0, &mut hash).map_err(|cause| Error::reading(path, &cause))?;
    Ok(hex(&hash.finalize()))
}

pub fn is_empty_or_missing(folder: &Path) -> bool {
    fs::read_dir(folder).map_or(!folder.exists(), |mut entries| entries.next().is_none())
}

/// Leaves a file that is there already, which someone may have edited.
pub fn write_once(path: impl AsRef<Path>, text: impl FnOnce() -> Result<String>) -> Result<()> {
    if path.as_ref().exists() { Ok(()) } else { write_bytes(path.as_ref(), text()?.as_bytes()) }
}

/// Those that are not hidden, in order.
pub fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut folders: Vec<PathBuf> = shown.map(|entry| entry.path()).collect();
    folders.sort();
    folders
}

/// Whether it is named as the files are that Whyso makes up. Real people may well rate simulated cases.
pub fn is_simulated_file(path: &str) -> bool {
    file_name(Path::new(path)).starts_with("simulated-")
}
