//! What a check tells those who set one of its runs against another.

use serde::Deserialize;
use whyso_core::Result;
use whyso_project::{Plan, Store};

use super::results::Results;

#[derive(Default)]
pub struct Comparing {
    /// The subjects that are the user's own, and no controls or methods of Whyso's.
    pub systems: Vec<String>,
    /// What to call the one system, where its subject's name would not say.
    pub called: Option<&'static str>,
    /// The few metrics by which a system got better or worse, each with the worst value that a case can have.
    /// Each one more makes a fall in the others harder to show.
    pub gated: Vec<(&'static str, f64)>,
    /// A table with a row for each case, and the fields that are all equal only for the same case. One that lacks
    /// the first is the same as no other.
    pub table: &'static str,
    pub same: &'static [&'static str],
    /// That table's `time` may say when a case was shown.
    pub is_timed: bool,
}

impl Comparing {
    /// Those of these names that stand for a server or a log of the plan.
    pub fn own(plan: &Plan, names: &[String]) -> Vec<String> {
        let is_own = |name: &&String| {
            plan.llm.contains_key(*name) || plan.narrator.contains_key(*name) || plan.responder.contains_key(*name)
        };
        names.iter().filter(is_own).cloned().collect()
    }
}

impl Results {
    pub(super) fn read_times(&self, store: &Store) -> Result<Vec<Option<i64>>> {
        #[derive(Deserialize)]
        struct Timed {
            time: Option<i64>,
        }
        let (comparing, mut times) = (self.check.comparing(&self.plan)?, vec![None; self.cases.len()]);
        if comparing.is_timed {
            store.each_record(&self.part, comparing.table, |position, Timed { time }| {
                self.case_at(position).into_iter().for_each(|case| times[case] = time);
                Ok(())
            })?;
        }
        Ok(times)
    }
}
