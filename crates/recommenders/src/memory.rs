//! How much memory a built-in model may take. Sizes are `f64`, which no catalogue overflows.

use std::{fs, path::Path};

/// Beyond this, fitting would also take hours.
const CEILING: f64 = 16e9;
/// The rest is for the audit itself.
const SHARE: f64 = 0.75;
const KIBIBYTE: f64 = 1024.0;

/// Three quarters of the least that Linux leaves this process, up to 16 GB: the machine's memory, what
/// is left under its `ulimit`s, and what is left in its control group and those above it, which is how
/// containers, systemd and Slurm set a cap. `root` is that of the file system, and `threads` are to multiply
/// matrices.
pub fn allowance(root: &Path, threads: usize) -> f64 {
    // On each thread the matrix kernel reserves twice the last cache. It uses little of that, but a `ulimit` counts all.
    let cache = number(&root.join("sys/devices/system/cpu/cpu0/cache/index3/size"), "").unwrap_or(0.0);
    let reserved = 2.0 * KIBIBYTE * cache * threads as f64;
    let own = root.join("proc/self");
    let machine = number(&root.join("proc/meminfo"), "MemTotal:").map(|size| KIBIBYTE * size);
    let ulimits = [("Max address space", "VmSize:"), ("Max data size", "VmData:")].map(|(limit, used)| {
        let used = KIBIBYTE * number(&own.join("status"), used).unwrap_or(0.0);
        Some(number(&own.join("limits"), limit)? - used - reserved)
    });
    let memberships = fs::read_to_string(own.join("cgroup")).unwrap_or_default();
    let groups = memberships.lines().flat_map(|line| left_in_groups(&root.join("sys/fs/cgroup"), line));
    let caps = machine.into_iter().chain(ulimits.into_iter().flatten()).chain(groups);
    caps.map(|bytes| SHARE * bytes.max(0.0)).fold(CEILING, f64::min)
}

/// `membership` is like "0::/user.slice" in version 2, and "4:memory:/slurm/job_7" in version 1.
fn left_in_groups(mount: &Path, membership: &str) -> Vec<f64> {
    let (mount, limit, used, group) = match membership.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => (mount.into(), "memory.max", "anon ", group),
        [_, controllers, group] if controllers.split(',').any(|name| name == "memory") => {
            (mount.join("memory"), "memory.limit_in_bytes", "total_rss ", group)
        }
        _ => return Vec::new(),
    };
    // Cached files don't count as used, since the system drops them to make room.
    let left = |group: &Path| {
        let folder = Path::join(&mount, group);
        Some(number(&folder.join(limit), "")? - number(&folder.join("memory.stat"), used).unwrap_or(0.0))
    };
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(left).collect()
}

/// The number that follows `prefix` on a line. "max" and "unlimited" are none.
fn number(path: &Path, prefix: &str) -> Option<f64> {
    let text = fs::read_to_string(path).ok()?;
    let rest = text.lines().find_map(|line| line.strip_prefix(prefix))?;
    rest.split_whitespace().next()?.trim_end_matches('K').parse().ok()
}

pub(crate) fn in_words(bytes: f64) -> String {
    match bytes {
        ..1e9 => format!("{:.0} MB", bytes / 1e6),
        ..1e12 => format!("{:.1} GB", bytes / 1e9),
        _ => format!("{:.1} TB", bytes / 1e12),
    }
}
