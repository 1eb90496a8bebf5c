//! The one runtime behind this crate's blocking calls. It is a static and so is never dropped,
//! which lets a client be dropped anywhere, also inside async code.

use std::{
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::runtime::{Builder, Runtime};
use whyso_core::{Error, Result};

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread().worker_threads(2).thread_name("whyso-http").enable_all().build().expect("threads start")
});

/// Runs `work` on the calling thread, which must not be one that runs async tasks.
pub(crate) fn wait<T>(work: impl Future<Output = T>) -> T {
    RUNTIME.block_on(work)
}

/// As [`wait`], but drops the work, and so its connections, soon after `cancelled` holds.
pub(crate) fn wait_unless<T>(cancelled: impl Fn() -> bool, work: impl Future<Output = Result<T>>) -> Result<T> {
    let watch = async {
        while !cancelled() {
            tokio::time::sleep(Duration::from_millis(40)).await;
        }
    };
    wait(async {
        tokio::select! {
            biased;
            () = watch => Err(Error::cancelled()),
            done = work => done,
        }
    })
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
