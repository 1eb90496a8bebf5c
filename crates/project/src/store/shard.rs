//! Which of an audit's cases one process observes.

use std::{
    fmt,
    str::FromStr,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use whyso_core::{Result, Seed};

use crate::plan::Plan;

/// Slurm's arrays end at 1,001 tasks unless a site allows more.
pub const MOST_SHARDS: u32 = 10_000;

/// Shard `index` of `count`, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
#[ts(type = "string")]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// The first alone tries the model out, and the merge takes its warnings.
    pub fn is_first(self) -> bool {
        self.index == 0
    }

    /// Goes by the case's id alone, so that a user falls to the same shard in every check.
    pub fn holds(self, case: &str) -> bool {
        Seed::new(0).child("shard").child(case).number() % u64::from(self.count) == u64::from(self.index)
    }

    /// The plan with this shard's part of each rate limit and cap, so that all together keep to the plan's.
    pub fn rationed(self, plan: &Plan) -> Plan {
        let part = |whole: u32| whole / self.count + u32::from(self.index < whole % self.count);
        let mut plan = plan.clone();
        for server in plan.llm.values_mut() {
            server.concurrency = part(server.concurrency).max(1);
            server.requests_per_minute =
                server.requests_per_minute.map(|rate| (rate / f64::from(self.count)).max(0.01));
        }
        plan.limits.calls = plan.limits.calls.map(part);
        plan.limits.tokens = plan.limits.tokens.map(part);
        plan
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match numbers {
            None => Err("write a shard as I/N, such as 0/4 for the first of four".into()),
            Some((_, count)) if !(1..=MOST_SHARDS).contains(&count) => Err(format!("N is from 1 to {MOST_SHARDS}")),
            Some((index, count)) if index >= count => {
                Err(format!("shards count from 0, so the last of {count} is {}/{count}", count - 1))
            }
            Some((index, count)) => Ok(Self { index, count }),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// Does `work`, while another thread calls `tick` every two seconds.
pub(super) fn meanwhile<T>(mut tick: impl FnMut() + Send, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (_working, ticks) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ticks.recv_timeout(Duration::from_secs(2)) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        work()
    })
}
