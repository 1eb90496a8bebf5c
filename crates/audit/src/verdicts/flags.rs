//! What makes a threshold weak evidence, met or not: a system with no merit would meet it too, its sample was
//! picked, or a stand-in was measured. The advice, the verdict and the report all say so in these words.

use whyso_core::{
    Finding, Result, Series,
    words::{count, figure, some_of},
};
use whyso_project::{CheckPlan, Plan, Threshold, Users};

use crate::check::{PLANTED, Population, kind};

/// A sentence for each. `findings` are those of the run or of a pilot, and there may be none.
pub fn of(plan: &Plan, threshold: &Threshold, findings: &[Finding]) -> Result<Vec<String>> {
    let (kind, metric, mut flags) = (kind(&threshold.check)?, threshold.measure()?, Vec::new());
    if let Some(limit) = threshold.limit() {
        let shown = |value: f64| figure(value, metric.unit);
        let known = kind
            .faults
            .iter()
            .filter(|fault| fault.scores.iter().any(|&(name, value)| name == metric.name && limit.admits(value)));
        flags.extend(known.map(|fault| format!("A planted fault would meet this too: {}.", fault.what)));

        let own =
            findings.iter().filter(|one| threshold.matches(&one.series) && kind.reference != Some(&one.series.subject));
        let baseline = own.filter_map(|one| one.summary.baseline).find(|&value| limit.admits(value));
        flags.extend(baseline.map(|value| {
            let name = metric.baseline.unwrap_or("chance").to_lowercase();
            format!("The baseline would meet this too ({name}: {}).", shown(value))
        }));

        // A planted subject under the same conditions, whichever subject the threshold names.
        let is_alike = |series: &Series| {
            let holds = |(name, value): (&String, &String)| {
                series.facet(name).is_none_or(|own| own == value || own == series.subject)
            };
            series.metric == metric.name
                && series.group.as_ref() == threshold.conditions.get("group")
                && threshold.conditions.iter().all(holds)
        };
        let mut planted: Vec<String> = (findings.iter())
            .filter(|one| {
                one.series.subject.starts_with(PLANTED) && threshold.subject.as_ref() != Some(&one.series.subject)
            })
            .filter(|one| is_alike(&one.series) && !kind.honest.contains(&one.series.subject.as_str()))
            .filter(|one| one.summary.at(limit.worst()).estimate.is_some_and(|value| limit.admits(value)))
            .map(|one| one.series.subject.clone())
            .collect();
        planted.sort_unstable();
        planted.dedup();
        flags.extend(
            (!planted.is_empty()).then(|| format!("A planted fault reaches this limit too: {}.", some_of(&planted, 3))),
        );
    }
    let lists_users = plan.recommender.as_ref().is_some_and(|table| matches!(table.users, Some(Users::Ids(_))));
    let of_users = (lists_users && kind.population == Population::Users).then_some("users");
    let listed_by = of_users.or_else(|| plan.checks.named(kind.name)?.listed_by());
    let own = findings.iter().filter(|one| threshold.matches(&one.series)).map(|one| &one.summary);
    let narrowest =
        own.filter(|one| one.not_applicable > one.scored + one.unscored).max_by_key(|one| one.not_applicable);
    flags.extend(narrowest.map(|one| {
        let all = one.not_applicable + one.scored + one.unscored;
        format!(
            "The figure does not apply to {} of the {} cases, and the verdict says nothing of those.",
            count(one.not_applicable),
            count(all)
        )
    }));
    flags.extend(
        listed_by.map(|key| {
            format!("The sample was listed by hand, in `{key}`, so the verdict speaks of those cases alone.")
        }),
    );
    let mut stand_ins = plan.checks.named(kind.name).map(CheckPlan::stand_in_subjects).unwrap_or_default();
    stand_ins.retain(|name| findings.iter().any(|one| one.series.subject == *name && threshold.matches(&one.series)));
    flags.extend((!stand_ins.is_empty()).then(|| {
        format!(
            "A stand-in was measured for {}, so the verdict says nothing of the real thing.",
            some_of(&stand_ins, 4)
        )
    }));
    Ok(flags)
}
