//! What stands between a damaged or runaway file and the decoders.

use std::{
    cell::Cell,
    io::{self, Read, Write},
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

use whyso_core::{
    Error, Result,
    limits::{self, Limit},
};

use crate::report::Origin;

thread_local!(static DECODING: Cell<bool> = const { Cell::new(false) });

/// The decoders of Parquet and of spreadsheets trust what a file says of itself, and may panic
/// where a damaged one is wrong. That is the file's fault, and is told as such.
pub(super) fn guarded<T>(origin: &Origin, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    static QUIETENED: Once = Once::new();
    QUIETENED.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |about| {
            if !DECODING.get() {
                usual(about);
            }
        }));
    });
    DECODING.set(true);
    let decoded = panic::catch_unwind(AssertUnwindSafe(decode));
    DECODING.set(false);
    decoded.unwrap_or_else(|_| Err(origin.damaged("it cannot be decoded")))
}

/// Unpacked bytes. It fails at a limit, where [`Read::take`] would end quietly.
pub(super) struct Bounded<R> {
    bytes: R,
    left: u64,
    refusal: Error,
}

impl<R> Bounded<R> {
    /// `packed` is the size that they came from.
    pub fn new(bytes: R, packed: u64, limit: Limit, origin: &Origin) -> Self {
        let by_ratio = packed.saturating_mul(limits::PACKING.most).max(limits::PACKING_FROM);
        let (left, limit) = if by_ratio < limit.most { (by_ratio, limits::PACKING) } else { (limit.most, limit) };
        Self { bytes, left, refusal: limit.refusal(format_args!("{} unpacks to", origin.name)) }
    }

    pub fn spend(&mut self, count: usize) -> io::Result<usize> {
        self.left = self.left.checked_sub(count as u64).ok_or_else(|| io::Error::other(self.refusal.clone()))?;
        Ok(count)
    }
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(into)?;
        self.spend(count)
    }
}

/// For bytes that are only counted.
impl Write for Bounded<()> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.spend(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
