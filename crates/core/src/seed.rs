//! Randomness by name. Each stream is derived from the plan's seed and a path of labels, so that
//! order, threads and shards change no result.

use rand::SeedableRng;

use crate::Fingerprint;

/// ChaCha gives the same stream on every platform and in every release.
pub type Random = rand_chacha::ChaCha8Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seed([u8; 32]);

impl Seed {
    pub fn new(seed: u64) -> Self {
        Self(Fingerprint::new("seed").with(seed.to_le_bytes()).bytes())
    }

    /// An independent seed for the named purpose.
    pub fn child(self, label: impl AsRef<[u8]>) -> Self {
        Self(Fingerprint::default().with(self.0).with(label).bytes())
    }

    pub fn random(self) -> Random {
        Random::from_seed(self.0)
    }

    pub fn number(self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|at| self.0[at]))
    }
}
