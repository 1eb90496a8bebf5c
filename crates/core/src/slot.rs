//! A cache of one costly value.

use std::sync::{Arc, Mutex, PoisonError};

use crate::Result;

pub struct Slot<T>(Mutex<Option<(String, Arc<T>)>>);

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Slot<T> {
    /// The value for `key`. Callers take turns, so that two at once do not both make it.
    pub fn get(&self, key: &str, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let value = match slot.take().filter(|(held, _)| held == key) {
            Some((_, value)) => value,
            None => Arc::new(make()?),
        };
        *slot = Some((key.into(), value.clone()));
        Ok(value)
    }
}
