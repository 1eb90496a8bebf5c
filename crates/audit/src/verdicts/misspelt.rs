//! Spots a threshold that would match no finding, while that is still cheap to mend.

use whyso_core::{Finding, words::suggest};
use whyso_project::{CheckPlan, Plan, Threshold};

/// The doubt and its hint. `groups` are the plan's, and `pilot` holds the latest run's findings.
pub fn doubt(plan: &Plan, threshold: &Threshold, groups: &[&str], pilot: &[Finding]) -> Option<(String, String)> {
    if pilot.iter().any(|finding| threshold.matches(&finding.series)) {
        return None;
    }
    if let Some(subjects) = plan.checks.named(&threshold.check).and_then(CheckPlan::subjects) {
        let subjects: Vec<&str> = subjects.iter().map(String::as_str).collect();
        if let Some(subject) = threshold.subject.as_deref().filter(|subject| !subjects.contains(subject)) {
            let doubt = format!("But the check has no subject \"{subject}\", so the threshold would not be met.");
            return Some((doubt, suggest(subject, &subjects)));
        }
        if let Some(group) = threshold.conditions.get("group").filter(|group| groups.contains(&group.as_str())) {
            let doubt =
                format!("But `where` can't name the plan's group \"{group}\", so the threshold would not be met.");
            return Some((doubt, "Take it out: a threshold holds in each of the plan's groups already.".into()));
        }
    }
    (!pilot.is_empty()).then(|| {
        let doubt = "But it matches no finding of the latest run, and one that matches none is not met.";
        (doubt.into(), "Unless the plan adds what it names, spell `subject` and `where` as the findings do.".into())
    })
}
