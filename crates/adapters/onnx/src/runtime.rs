//! Finding and loading ONNX Runtime, once a process and with its telemetry off.

use std::{
    env,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use ort::{environment::Environment, logging::LogLevel};
use whyso_core::{Error, ErrorCode, Result};

const VARIABLE: &str = "WHYSO_ONNXRUNTIME";
const TELEMETRY: &str = "ORT_DISABLE_TELEMETRY";
const HINT: &str = "Run `whyso doctor --fetch-runtime`, or set WHYSO_ONNXRUNTIME to the library's path \
                    (version 1.22 or later). The built-in recommenders work without it.";

/// Tells Microsoft's builds of ONNX Runtime to send nothing. Call it first in `main`: C code in
/// another thread must not be reading the environment while it changes.
#[allow(unsafe_code)]
pub fn disable_telemetry() {
    if env::var_os(TELEMETRY).is_none_or(|value| value != "1") {
        // SAFETY: Whyso's programs get here before they start a thread, and later calls change
        // nothing. Tests get here from the loader, before any C library that reads the environment runs.
        unsafe { env::set_var(TELEMETRY, "1") };
    }
}

/// The ONNX Runtime library on this machine.
pub struct Runtime;

impl Runtime {
    /// The library that WHYSO_ONNXRUNTIME names or, without that variable, the first that is
    /// installed with Whyso.
    pub fn find() -> Result<PathBuf> {
        if let Some(named) = env::var_os(VARIABLE).filter(|named| !named.is_empty()) {
            let path = std::path::absolute(&named).unwrap_or_else(|_| named.into());
            if path.is_file() {
                return Ok(path);
            }
            return Err(missing(format!("{VARIABLE} names {}, but ONNX Runtime is not there.", path.display())));
        }
        let library = format!("{}onnxruntime{}", env::consts::DLL_PREFIX, env::consts::DLL_SUFFIX);
        let found = folders().into_iter().map(|folder| folder.join(&library)).find(|path| path.is_file());
        let found = found.or_else(in_python_package);
        found.ok_or_else(|| missing(format!("ONNX models need ONNX Runtime, and its library {library} was not found.")))
    }

    /// Like [`Self::find`], and fails unless the library can be loaded.
    pub fn load() -> Result<PathBuf> {
        Self::environment().and_then(|_| Self::find())
    }

    /// Whether the user has named the library, so that no other is looked for.
    pub fn is_named() -> bool {
        env::var_os(VARIABLE).is_some_and(|named| !named.is_empty())
    }

    /// A failure is not remembered, so that an open window works once the library is installed.
    pub(crate) fn environment() -> Result<Environment> {
        static LOADED: Mutex<Option<Environment>> = Mutex::new(None);
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(environment) = &*loaded {
            return Ok(environment.clone());
        }
        let path = Self::find()?;
        let unusable = |cause: String| missing(format!("{} is not a usable ONNX Runtime: {cause}.", path.display()));
        disable_telemetry();
        let builder = ort::init_from(&path).map_err(|cause| unusable(cause.to_string()))?;
        let environment =
            builder.with_name("whyso").with_telemetry(false).build().map_err(|cause| unusable(cause.to_string()))?;
        // Failures come back as errors; logged as well, they would be shown twice.
        environment.set_log_level(LogLevel::Fatal);
        Ok(loaded.insert(environment).clone())
    }
}

fn missing(message: String) -> Error {
    let unset = if Runtime::is_named() { "Correct WHYSO_ONNXRUNTIME, or unset it. " } else { "" };
    Error::new(ErrorCode::NoRuntime, message, format!("{unset}{HINT}"))
}

fn folders() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if let Some(beside) = env::current_exe().ok().as_deref().and_then(Path::parent) {
        folders.extend([beside.to_owned(), beside.join("../lib/whyso"), beside.join("../Resources")]);
        folders.extend(beside.ancestors().map(|folder| folder.join(".tools/onnxruntime")));
    }
    let home = env::var_os("WHYSO_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    folders.extend(home.or_else(|| Some(data_folder()?.join("whyso"))).map(|home| home.join("onnxruntime")));
    folders
}

/// pip puts the command in an environment's `bin` or `Scripts`, and the package onnxruntime in that environment.
fn in_python_package() -> Option<PathBuf> {
    let inside = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let program = env::current_exe().ok()?;
    let environment = program.parent()?.parent()?;
    let pythons = inside(environment.join("lib")).filter(|folder| name(folder).starts_with("python"));
    let packages = pythons
        .chain([environment.join("Lib"), environment.into()])
        .flat_map(|python| ["site-packages", "dist-packages"].map(|packages| python.join(packages)));
    let mut files = packages.flat_map(|packages| inside(packages.join("onnxruntime/capi")));
    files.find(|file| name(file).starts_with("libonnxruntime.") || name(file) == "onnxruntime.dll")
}

fn data_folder() -> Option<PathBuf> {
    let named = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    match env::consts::OS {
        "windows" => named("APPDATA"),
        "macos" => env::home_dir().map(|home| home.join("Library/Application Support")),
        _ => named("XDG_DATA_HOME").or_else(|| env::home_dir().map(|home| home.join(".local/share"))),
    }
}
