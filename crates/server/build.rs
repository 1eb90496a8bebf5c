//! Decides whether the built pages go inside the binary. See `src/pages.rs`.

use std::{env, path::Path};

fn main() {
    println!("cargo::rustc-check-cfg=cfg(embedded_pages)");
    println!("cargo::rerun-if-env-changed=WHYSO_EMBED_UI");
    if env::var("PROFILE").as_deref() != Ok("release") && env::var_os("WHYSO_EMBED_UI").is_none() {
        return;
    }
    println!("cargo::rerun-if-changed=../../ui/dist");
    if Path::new("../../ui/dist/index.html").is_file() {
        println!("cargo::rustc-cfg=embedded_pages");
    } else {
        println!("cargo::warning=ui/dist is missing, so this build holds no workbench. Run `npm run build:ui` first.");
    }
}
