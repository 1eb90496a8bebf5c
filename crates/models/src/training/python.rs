//! The trainer's Python: the one that the user names, or one set up on first use.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use whyso_core::{Error, ErrorCode, Fingerprint, Progress, Result};
use whyso_project::paths;

use super::{child, staging::lock};

const VARIABLE: &str = "WHYSO_TRAINER_PYTHON";
const TORCH: &str = "2.13.0";
const IS_NEW_ENOUGH: &str = "import sys, venv, ensurepip; sys.exit(sys.version_info < (3, 11))";

pub fn find(given: Option<&Path>, requirements: &Path, progress: &dyn Progress) -> Result<PathBuf> {
    let named =
        given.map(PathBuf::from).or_else(|| env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(Into::into));
    if let Some(named) = named {
        // A bare name is looked up on the PATH.
        let python = if named.components().count() > 1 { paths::absolute(&named) } else { named };
        return Ok(interpreter_in(&python).unwrap_or(python));
    }
    let version = Fingerprint::new("python").with(TORCH).with(paths::sha256(requirements)?).finish();
    let folder = paths::home().join("trainer").join(format!("python-{}", &version[..12]));
    let ready = folder.join("ready");
    if !ready.is_file() {
        let _lock = lock(&folder.with_extension("lock"), "The trainer's Python is being set up by another job.")?;
        let _ = fs::remove_dir_all(&folder);
        set_up(&folder, requirements, progress)?;
        paths::write_bytes(&ready, b"")?;
    }
    interpreter_in(&folder).ok_or_else(|| {
        let message = format!("The trainer's Python is gone from {}.", folder.display());
        Error::new(ErrorCode::MissingFile, message, "Delete that folder, and it will be set up again.")
    })
}

pub fn conda() -> Option<&'static str> {
    ["micromamba", "mamba", "conda"].into_iter().find(|program| child::succeeds(program, &["--version"]))
}

/// A Python on the PATH from which the trainer's can be made.
pub fn base_python() -> Option<&'static str> {
    let names = ["python3.12", "python3.13", "python3.11", "python3", "python", "py"];
    names.into_iter().find(|name| child::succeeds(name, &["-c", IS_NEW_ENOUGH]))
}

pub fn interpreter_in(environment: &Path) -> Option<PathBuf> {
    let places = ["bin/python", "python.exe", "Scripts/python.exe"];
    places.iter().map(|place| environment.join(place)).find(|path| path.is_file())
}

/// conda-forge has torch for the CPU alone. PyPI's brings gigabytes of CUDA to any Linux machine.
fn set_up(folder: &Path, requirements: &Path, progress: &dyn Progress) -> Result<()> {
    let log = folder.with_extension("log");
    let step = |stage: &str, command: &mut Command| {
        progress.step(stage, 0, 0)?;
        if child::run(command, &log, progress, &mut |_| {})? {
            return Ok(());
        }
        Err(Error::network(
            format!("The trainer's Python could not be set up: {}.", child::last_words(&log)),
            format!("See {}. Check the connection and try again, or name a Python of your own.", log.display()),
        ))
    };
    let conda = conda();
    progress.note(&format!("Setting up Python for training, once, in {}. It takes 2 GB or more.", folder.display()));
    if let Some(conda) = conda {
        let torch = match env::consts::OS {
            "macos" => "pytorch",
            _ if child::succeeds("nvidia-smi", &["-L"]) => "pytorch-gpu",
            _ => "pytorch-cpu",
        };
        let mut create = Command::new(conda);
        create.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"]);
        step("Installing torch", create.arg(folder).args(["python=3.12", "pip", &format!("{torch}={TORCH}")]))?;
    } else {
        let base = base_python().ok_or_else(|| {
            let message = "Fine-tuning needs micromamba, conda or Python 3.11 or later, and none was found.";
            Error::unsupported(message, "Install one of them. A judge with a logistic head needs none.")
        })?;
        step("Making a Python environment", Command::new(base).args(["-m", "venv"]).arg(folder))?;
    }
    let mut pip = Command::new(interpreter_in(folder).ok_or_else(|| Error::internal("the environment has no Python"))?);
    pip.args(["-I", "-m", "pip", "install", "--quiet", "--no-input", "--disable-pip-version-check", "--requirement"]);
    step(
        "Installing the trainer's packages",
        pip.arg(requirements).args(conda.is_none().then(|| format!("torch=={TORCH}"))),
    )
}
