//! Planted cheats: what a vendor would try who wants a bad system passed. None is met, and the honest
//! twin of each is. All their data is simulated.

#[path = "../../../../checks/concepts/tests/cli/cheats.rs"]
mod concepts;
#[path = "../../../../checks/dialogue/tests/cli/cheats.rs"]
mod dialogue;
#[path = "../../../../checks/faithfulness/tests/cli/cheats.rs"]
mod faithfulness;
mod inputs;
#[path = "../../../../checks/reasons/tests/cli/cheats.rs"]
mod reasons;
mod record;
#[path = "../../../../checks/recourse/tests/cli/cheats.rs"]
mod recourse;
#[path = "../../../../checks/stability/tests/cli/cheats.rs"]
mod stability;
mod verdicts;

use crate::support::{Desk, Ran};

impl Desk {
    /// Audits a plan whose thresholds must all be met.
    #[track_caller]
    fn meets(&self, plan: &str, project: &str) -> Ran {
        let (ran, verdicts) = (self.audit(plan, project).ok(), self.table(project, "verdicts"));
        assert!(!verdicts.is_empty() && verdicts.iter().all(|row| row["verdict"] == "met"), "{verdicts:?}");
        ran
    }

    /// Audits a plan none of whose thresholds may be met.
    #[track_caller]
    fn misses(&self, plan: &str, project: &str) -> Ran {
        let ran = self.audit(plan, project);
        assert!([3, 5].contains(&ran.status), "status {}\n{}\n{}", ran.status, ran.out, ran.err);
        let verdicts = self.table(project, "verdicts");
        for threshold in verdicts.iter().map(|row| &row["threshold"]) {
            let is_missed = verdicts.iter().any(|row| row["threshold"] == *threshold && row["verdict"] != "met");
            assert!(is_missed, "threshold {threshold} is met:\n{}", ran.out);
        }
        ran
    }
}
