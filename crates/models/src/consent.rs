//! A model that is code runs only once the user has said that it may.
//!
//! The window's consent is for one file's contents in one place, and is kept in the user's data folder. A command's
//! is for that command. Neither is ever read from a plan or a project, which may come from a stranger.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use whyso_core::{Consent, Error, ErrorCode, Fingerprint, Result};
use whyso_project::paths;
use whyso_python::interpreter;

struct ThisProcess {
    allows_all: bool,
    /// By SHA-256: the code that was named to it, and that it has been let run.
    allowed: BTreeSet<String>,
    ran: BTreeSet<String>,
}

fn this_process() -> MutexGuard<'static, ThisProcess> {
    static STATE: Mutex<ThisProcess> =
        Mutex::new(ThisProcess { allows_all: false, allowed: BTreeSet::new(), ran: BTreeSet::new() });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets this process run the code with these SHA-256 hashes, or with none, whatever its plans name.
pub fn allow_code(hashes: &[String]) {
    let mut process = this_process();
    process.allows_all |= hashes.is_empty();
    process.allowed.extend(hashes.iter().map(|hash| hash.to_lowercase()));
}

/// The hashes of the code that this process has been let run, for the jobs that it starts.
pub fn code_that_ran() -> Vec<String> {
    this_process().ran.iter().cloned().collect()
}

/// Keeps the user's consent, unless the file is no longer what they were asked about.
pub fn keep_consent(Consent { file, sha256, .. }: &Consent) -> Result<()> {
    if paths::sha256(Path::new(file))? != *sha256 {
        return Err(Error::bad_file(format!("{file} has changed since you were asked about it."), "Try again."));
    }
    let record = record_of(Path::new(file), sha256);
    record.parent().into_iter().try_for_each(paths::make_folder)?;
    paths::write_bytes(&record, format!("{sha256}  {file}\n").as_bytes())
}

/// The place counts too, since code loads whatever lies beside it.
fn record_of(file: &Path, sha256: &str) -> PathBuf {
    let place = paths::real(file.parent().unwrap_or(file)).join(paths::file_name(file));
    let name = Fingerprint::new("consent").with(place.as_os_str().as_encoded_bytes()).with(sha256).finish();
    paths::home().join("allowed-code").join(name)
}

/// The absolute path of a model that may run.
pub(crate) fn require_consent(path: &Path) -> Result<PathBuf> {
    let (path, sha256) = (paths::absolute(path), paths::sha256(path)?);
    let mut process = this_process();
    if process.allows_all || process.allowed.contains(&sha256) || record_of(&path, &sha256).is_file() {
        process.ran.insert(sha256);
        return Ok(path);
    }
    let (file, python) = (path.display().to_string(), interpreter().display().to_string());
    let error = Error::new(
        ErrorCode::NeedsConsent,
        format!("{file} is code, and nothing says that it may run as it now stands."),
        "It could do anything that you can. If you trust it, add --allow-code.",
    );
    Err(Error { consent: Some(Box::new(Consent { file, sha256, python })), ..error })
}
