//! The log that a user can send with a bug report. Only Whyso's own events reach it, and those name
//! requests, stages and error codes: never a key, or anything that was read from a file or a reply.

use std::{
    fs::{self, File},
    io,
    sync::Arc,
};

use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};
use whyso_project::paths;

const LARGEST: u64 = 1_000_000;

/// With `verbose` it goes to standard error too. A log that can't be written stops no work.
pub fn start_log(verbose: bool) {
    let path = paths::home().join("whyso.log");
    if path.metadata().is_ok_and(|log| log.len() > LARGEST) {
        let _ = fs::rename(&path, path.with_extension("log.1"));
    }
    let file = fs::create_dir_all(paths::home()).and_then(|()| File::options().create(true).append(true).open(path));
    let to_file = file.ok().map(|file| fmt::layer().with_writer(Arc::new(file)).log_internal_errors(false));
    let to_terminal = verbose.then(|| fmt::layer().with_writer(io::stderr));
    tracing_subscriber::registry()
        .with(Targets::new().with_target("whyso", Level::INFO))
        .with(to_file)
        .with(to_terminal)
        .init();
    tracing::info!(version = env!("CARGO_PKG_VERSION"), system = std::env::consts::OS, process = std::process::id());
}
