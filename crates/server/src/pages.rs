//! The workbench's built files, for the server and the window alike.
//!
//! A release build holds them inside itself, as does one made by `cargo install --git` or with
//! `WHYSO_EMBED_UI` set. Any other reads `ui/dist` at each request, so that an edit to the pages
//! needs no Rust build.

use std::borrow::Cow;

const INDEX: &str = "index.html";
const UNBUILT: &str = include_str!("unbuilt.html");

/// The file at a URL's path. Without built pages, the front page says how to build them.
pub fn page_file(path: &str) -> Option<Cow<'static, [u8]>> {
    let name = file_name(path)?;
    read(name).or_else(|| (name == INDEX).then_some(Cow::Borrowed(UNBUILT.as_bytes())))
}

pub fn has_pages() -> bool {
    read(INDEX).is_some()
}

pub(crate) fn media_type(path: &str) -> String {
    let media = mime_guess::from_path(file_name(path).unwrap_or_default()).first_or_octet_stream();
    if media.type_() == "text" { format!("{media}; charset=utf-8") } else { media.to_string() }
}

/// Only plain names pass, so that no path leads out of the folder on any system.
fn file_name(path: &str) -> Option<&str> {
    let plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    match path.strip_prefix('/').unwrap_or(path) {
        "" => Some(INDEX),
        name => name.split('/').all(plain).then_some(name),
    }
}

#[cfg(embedded_pages)]
fn read(name: &str) -> Option<Cow<'static, [u8]>> {
    static PAGES: include_dir::Dir = include_dir::include_dir!("$WHYSO_PAGES");
    PAGES.get_file(name).map(|file| Cow::Borrowed(file.contents()))
}

#[cfg(not(embedded_pages))]
fn read(name: &str) -> Option<Cow<'static, [u8]>> {
    let folder = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../ui/dist"));
    std::fs::read(folder.join(name)).ok().map(Cow::Owned)
}
