//! What the tests of several crates share.

use std::path::{Path, PathBuf};

use whyso_core::Progress;

/// A file in the `shared` folder beside the checkout, which holds real data, models and reference
/// values. Without it a test is skipped, except in CI, where it fails.
pub fn shared(path: &str) -> Option<PathBuf> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is two folders deep");
    let file = checkout.parent().unwrap_or(checkout).join("shared").join(path);
    if file.exists() {
        return Some(file);
    }
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{} is missing", file.display());
    eprintln!("skipped: {} is missing", file.display());
    None
}

/// A job that the user has already stopped.
pub struct Cancelled;

impl Progress for Cancelled {
    fn report(&self, _: &str, _: u64, _: u64) {}

    fn note(&self, _: &str) {}

    fn is_cancelled(&self) -> bool {
        true
    }
}
