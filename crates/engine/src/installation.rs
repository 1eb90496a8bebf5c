//! What this machine has of all that Whyso can use, and fetching ONNX Runtime where it has none.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use whyso_core::{Error, ErrorCode, Probe, Progress, Result, Verdict};
use whyso_models::{child, python};
use whyso_onnx::Runtime;
use whyso_project::paths;

const PINS: &str = include_str!("../../../scripts/requirements.txt");
const NOTICES: [&str; 3] = ["LICENSE", "ThirdPartyNotices.txt", "Privacy.md"];

/// No server is asked.
pub(crate) fn probes() -> Vec<Probe> {
    let optional = |name, found: Option<&str>, serves: &str, hint: &str| match found {
        Some(program) => Probe::new(name, Verdict::Passed, format!("Found {program}, for {serves}."), None),
        None => Probe::new(name, Verdict::Neutral, format!("Not found. Only {serves} needs it."), Some(hint)),
    };
    vec![
        runtime_probe(),
        home_probe(),
        optional(
            "Python",
            python::conda().or_else(python::base_python),
            "fine-tuning",
            "Install micromamba, or Python 3.11 or later.",
        ),
        optional(
            "Ollama",
            on_path("ollama"),
            "running a language model on this machine",
            "Install Ollama, or name another server in the plan.",
        ),
        optional("Slurm", on_path("sbatch"), "`whyso audit --slurm`", "On a cluster, load its Slurm module."),
    ]
}

fn on_path(program: &str) -> Option<&str> {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).any(|folder| folder.join(&file).is_file()).then_some(program)
}

fn home_probe() -> Probe {
    const NAME: &str = "Data folder";
    let home = paths::home();
    match fs::create_dir_all(&home).and_then(|()| tempfile::tempfile_in(&home)) {
        Ok(_) => Probe::new(NAME, Verdict::Passed, format!("{} can be written.", home.display()), None),
        Err(cause) => Probe::new(
            NAME,
            Verdict::Warning,
            format!("{} can't be written: {cause}. The sample and fetched models go there.", home.display()),
            Some("Set WHYSO_HOME to a folder of your own."),
        ),
    }
}

/// Takes the library and its notices out of Microsoft's Python wheel. pip knows the user's mirror and proxy.
pub(crate) fn fetch_runtime(progress: &dyn Progress) -> Result<PathBuf> {
    let present = Runtime::load();
    if present.is_ok() || Runtime::is_named() {
        return present;
    }
    let pin = PINS.lines().find(|line| line.starts_with("onnxruntime==")).expect("it is pinned");
    let folder = paths::home().join("onnxruntime");
    paths::make_folder(&folder)?;
    let scratch = tempfile::tempdir_in(&folder).map_err(|cause| Error::writing(&folder, &cause))?;
    progress.step(&format!("Fetching {pin}"), 0, 0)?;
    let mut pip = pip(scratch.path())?;
    // The library is the same in every Python's wheel. Naming one lets any Python fetch it.
    pip.args(["install", "--quiet", "--no-input", "--disable-pip-version-check", "--no-deps", "--no-compile"]);
    pip.args(["--python-version=3.12", "--only-binary=:all:", pin, "--target"]).arg(scratch.path().join("wheel"));
    let log = scratch.path().join("log");
    if !child::run(&mut pip, &log, progress, &mut |_| {})? {
        let message = format!("pip could not fetch {pin}: {}.", child::last_words(&log));
        return Err(Error::network(message, "Check the connection, or set WHYSO_ONNXRUNTIME."));
    }

    let wheel = scratch.path().join("wheel/onnxruntime");
    let stem = format!("{}onnxruntime", env::consts::DLL_PREFIX);
    let is_library = |path: &_| {
        let name = paths::file_name(path);
        name.starts_with(&format!("{stem}.")) && name.contains(env::consts::DLL_SUFFIX)
    };
    let mut inside = fs::read_dir(wheel.join("capi")).into_iter().flatten().flatten().map(|entry| entry.path());
    let found = inside.find(|path| is_library(path)).ok_or_else(|| {
        let message = format!("The {pin} package for this system holds no library.");
        Error::new(ErrorCode::NoRuntime, message, "Install ONNX Runtime by other means, and set WHYSO_ONNXRUNTIME.")
    })?;
    let library = folder.join(format!("{stem}{}", env::consts::DLL_SUFFIX));
    let notices = NOTICES.map(|name| (wheel.join(name), folder.join(name)));
    for (from, to) in notices.into_iter().chain([(found, library.clone())]) {
        fs::rename(from, &to).map_err(|cause| Error::writing(&to, &cause))?;
    }
    // A broken library that is looked for earlier would still be the one that is used.
    let hint = format!("Delete that file, or set WHYSO_ONNXRUNTIME to the one just fetched: {}", library.display());
    Runtime::load().map_err(|error| Error { hint, ..error }).map(|_| library)
}

/// A Python's own pip, or where it has none, that of an environment made in `scratch`.
fn pip(scratch: &Path) -> Result<Command> {
    let with_pip =
        ["python3", "python", "py"].into_iter().find(|name| child::succeeds(name, &["-I", "-m", "pip", "-V"]));
    let made = || {
        let environment = scratch.join("python");
        child::succeeds(python::base_python()?, &["-I", "-m", "venv", environment.to_str()?]);
        python::interpreter_in(&environment)
    };
    let python = with_pip.map(Into::into).or_else(made).ok_or_else(|| {
        let message = "ONNX Runtime is fetched with pip, and no Python with pip or venv was found.";
        Error::unsupported(message, "Install one, or set WHYSO_ONNXRUNTIME to a copy of the library.")
    })?;
    let mut pip = Command::new(python);
    pip.args(["-I", "-m", "pip"]);
    Ok(pip)
}

/// Whether ONNX Runtime can be found and loaded.
pub fn runtime_probe() -> Probe {
    const NAME: &str = "ONNX Runtime";
    Runtime::load().map_or_else(
        |error| Probe::failed(NAME, &error),
        |path| Probe::new(NAME, Verdict::Passed, format!("Found at {}.", path.display()), None),
    )
}
