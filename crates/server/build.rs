//! Decides whether the built pages go inside the binary, and builds them for `cargo install`, which
//! has none. See `src/pages.rs`.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

/// All that building the pages reads.
const SOURCES: [&str; 5] = ["package.json", "package-lock.json", ".npmrc", "icons", "ui"];

fn main() {
    println!("cargo::rustc-check-cfg=cfg(embedded_pages)");
    println!("cargo::rerun-if-env-changed=WHYSO_EMBED_UI");
    let variable = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let root = variable("CARGO_MANIFEST_DIR").join("../..");
    // Cargo leaves this file in the checkouts that it makes itself.
    let is_installing = root.join(".cargo-ok").exists();
    if env::var("PROFILE").as_deref() != Ok("release") && env::var_os("WHYSO_EMBED_UI").is_none() && !is_installing {
        return;
    }
    println!("cargo::rerun-if-changed=../../ui");
    let built = root.join("ui/dist");
    let pages = if built.join("index.html").is_file() { Ok(built) } else { build(&root, &variable("OUT_DIR")) };
    match pages {
        Ok(pages) => println!("cargo::rustc-cfg=embedded_pages\ncargo::rustc-env=WHYSO_PAGES={}", pages.display()),
        Err(cause) => println!("cargo::warning=This build holds no pages, which need Node 20.19 or later: {cause}"),
    }
}

/// Works on a copy, since a build script may not write among the sources.
fn build(root: &Path, out: &Path) -> io::Result<PathBuf> {
    SOURCES.iter().try_for_each(|name| copy(&root.join(name), &out.join(name)))?;
    for arguments in [&["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"][..], &["run", "build:ui"]]
    {
        let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
        let ran = Command::new(npm).args(arguments).current_dir(out).output()?;
        if !ran.status.success() {
            let said = String::from_utf8_lossy(&ran.stderr).replace('\n', " ");
            return Err(io::Error::other(format!("`npm {}` failed: {said}", arguments.join(" "))));
        }
    }
    fs::remove_dir_all(out.join("node_modules"))?;
    Ok(out.join("ui/dist"))
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| entry.and_then(|entry| copy(&entry.path(), &to.join(entry.file_name()))))
}
