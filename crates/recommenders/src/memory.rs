//! How much memory a built-in model may take. Sizes are `f64`, which no catalogue overflows.

use std::fs;

/// Beyond this, fitting would also take hours.
const CEILING: f64 = 16e9;

/// Three quarters of what the machine or container has, where Linux says so, up to [`CEILING`].
pub(crate) fn allowance() -> f64 {
    let number = |path: &str, prefix: &str| -> Option<f64> {
        let text = fs::read_to_string(path).ok()?;
        text.lines().find_map(|line| line.strip_prefix(prefix))?.split_whitespace().next()?.parse().ok()
    };
    let machine = number("/proc/meminfo", "MemTotal:").map(|kibibytes| 1024.0 * kibibytes);
    let container = number("/sys/fs/cgroup/memory.max", "");
    machine.into_iter().chain(container).map(|bytes| 0.75 * bytes).fold(CEILING, f64::min)
}

pub(crate) fn in_words(bytes: f64) -> String {
    match bytes {
        ..1e9 => format!("{:.0} MB", bytes / 1e6),
        ..1e12 => format!("{:.1} GB", bytes / 1e9),
        _ => format!("{:.1} TB", bytes / 1e12),
    }
}
