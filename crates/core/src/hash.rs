//! SHA-256 over a sequence of parts, for the names of stored things and for seeds.

use std::fmt::Write;

use serde::Serialize;
use sha2::{Digest, Sha256};

/// Each part is preceded by its length, so that ("ab", "c") and ("a", "bc") differ.
#[derive(Clone, Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    pub fn new(purpose: &str) -> Self {
        Self::default().with(purpose)
    }

    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0.update((part.len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn with_json(self, part: &impl Serialize) -> Self {
        self.with(serde_json::to_vec(part).expect("settings are plain data"))
    }

    pub fn bytes(self) -> [u8; 32] {
        self.0.finalize().into()
    }

    pub fn finish(self) -> String {
        hex(&self.bytes())
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}
