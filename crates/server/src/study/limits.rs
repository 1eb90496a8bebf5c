//! A token bucket for each of many senders.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Instant,
};

/// With this many buckets, those that have filled up again are forgotten.
const MOST_BUCKETS: usize = 50_000;

pub(super) struct Limiter<Key> {
    burst: f64,
    per_second: f64,
    /// What each had left, and when.
    buckets: Mutex<HashMap<Key, (f64, Instant)>>,
}

impl<Key: Eq + Hash> Limiter<Key> {
    pub fn new(burst: u32, per_second: u32) -> Self {
        Self { burst: burst.into(), per_second: per_second.into(), buckets: Mutex::default() }
    }

    pub fn knows(&self, key: &Key) -> bool {
        self.buckets().contains_key(key)
    }

    /// Whether the sender may make one more request now.
    pub fn take(&self, key: Key) -> bool {
        let (mut buckets, now) = (self.buckets(), Instant::now());
        let level =
            |&(left, then): &(f64, Instant)| (left + (now - then).as_secs_f64() * self.per_second).min(self.burst);
        if buckets.len() >= MOST_BUCKETS && !buckets.contains_key(&key) {
            buckets.retain(|_, bucket| level(bucket) < self.burst);
            if buckets.len() >= MOST_BUCKETS {
                return false;
            }
        }
        let left = buckets.get(&key).map_or(self.burst, level);
        buckets.insert(key, (if left >= 1.0 { left - 1.0 } else { left }, now));
        left >= 1.0
    }

    fn buckets(&self) -> MutexGuard<'_, HashMap<Key, (f64, Instant)>> {
        self.buckets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
