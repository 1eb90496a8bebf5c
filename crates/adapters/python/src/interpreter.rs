//! Which Python runs a user's model.

use std::{
    env,
    path::{self, Path, PathBuf},
};

/// The one that `WHYSO_PYTHON` names, else that of the environment into which pip put this program, else the first
/// on the `PATH`. Links are not followed, since an environment's Python is a link out of it.
pub fn interpreter() -> PathBuf {
    let Some(named) = env::var_os("WHYSO_PYTHON").filter(|named| !named.is_empty()).map(PathBuf::from) else {
        let usual = if cfg!(windows) { ["python", "py"] } else { ["python3", "python"] };
        let found = own_environment().or_else(|| usual.iter().find_map(|name| on_path(Path::new(name))));
        return found.unwrap_or_else(|| usual[0].into());
    };
    let found = if named.components().count() == 1 { on_path(&named) } else { None };
    let path = found.or_else(|| path::absolute(&named).ok()).unwrap_or(named);
    within(&path).unwrap_or(path)
}

fn within(environment: &Path) -> Option<PathBuf> {
    ["bin/python", "python.exe", "Scripts/python.exe"].iter().map(|at| environment.join(at)).find(|at| at.is_file())
}

fn own_environment() -> Option<PathBuf> {
    let program = env::current_exe().ok()?;
    let root = program.parent()?.parent()?;
    ["pyvenv.cfg", "conda-meta"].iter().any(|mark| root.join(mark).exists()).then(|| within(root))?
}

fn on_path(name: &Path) -> Option<PathBuf> {
    let folders = env::var_os("PATH")?;
    let files = env::split_paths(&folders).filter(|folder| folder.is_absolute()).map(|folder| folder.join(name));
    files.flat_map(|file| [file.with_added_extension(env::consts::EXE_EXTENSION), file]).find(|file| file.is_file())
}
