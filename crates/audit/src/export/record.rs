//! The exported tables of the record. Only those of people's acts hold dates.

use serde_json::{Map, Value, json};
use whyso_core::{Result, Series};
use whyso_project::{Store, lock};
use whyso_stats::Ruling;

use crate::{
    check::{Results, Table, with_facets},
    verdicts::{NO_FINDING, Ruled, ruling_name},
    views::{Reviews, runs},
};

pub const TABLES: &[Table] = &[
    Table {
        name: "verdicts",
        fields: "threshold check metric subject group at_least at_most verdict estimate low high scored unscored comparisons locked reason gap_at_most unscored_share worst worst_low worst_high study answers flags older_rule",
    },
    Table {
        name: "reviews",
        fields: "review date by kind check case reason metric original value withdraws withdrawn",
    },
    Table { name: "amendments", fields: "amendment date by reason changes after_results fingerprint" },
    Table { name: "runs", fields: "run checks cases finished changes" },
];

/// The rows of one of [`TABLES`], and `None` for any other table.
pub fn rows(store: &Store, table: &str) -> Result<Option<Vec<Map<String, Value>>>> {
    let plain = Series { subject: String::new(), metric: String::new(), group: None, facets: Default::default() };
    let mut rows = Vec::new();
    let mut put = |fields: Value, series: Option<&Series>| rows.push(with_facets(fields, series.unwrap_or(&plain)));
    match table {
        "verdicts" => {
            let run = &store.run()?;
            let locked = lock::behind(store, run)?.is_some();
            for part in run.parts.iter().filter(|part| run.plan.thresholds.iter().any(|one| one.check == part.check)) {
                let results = Results::load(store, run, part)?;
                for assessment in results.assess()? {
                    let threshold = assessment.threshold;
                    let common = json!({
                        "threshold": assessment.number, "check": threshold.check, "metric": threshold.metric,
                        "subject": threshold.subject, "at_least": threshold.at_least, "at_most": threshold.at_most,
                        "verdict": word(results.ruling(&assessment)), "scored": 0, "unscored": 0,
                        "comparisons": assessment.comparisons, "locked": locked, "reason": NO_FINDING,
                        "gap_at_most": threshold.gap_at_most, "flags": assessment.flags,
                        "older_rule": results.is_of_older_rule,
                    });
                    if assessment.rows.is_empty() {
                        put(common.clone(), None);
                    }
                    for Ruled { series, is_gap, summary, worst, ruling, reason, correction } in &assessment.rows {
                        let mut fields = with_facets(common.clone(), &plain);
                        let own = json!({
                            "subject": series.subject, "group": series.group, "verdict": word(*ruling),
                            "estimate": summary.estimate, "low": summary.low, "high": summary.high,
                            "scored": summary.scored, "unscored": summary.unscored, "reason": reason,
                            "unscored_share": summary.range.map_or(0.0, |range| range.unscored),
                            "worst": worst.estimate, "worst_low": worst.low, "worst_high": worst.high,
                            "study": correction.map(|one| &one.study),
                            "answers": correction.map(|one| &one.fingerprint),
                        });
                        fields.extend(with_facets(own, &plain));
                        // A row holds just the limit that its figure is set against.
                        for other in if *is_gap { &["at_least", "at_most"][..] } else { &["gap_at_most"] } {
                            fields[*other] = Value::Null;
                        }
                        put(fields.into(), Some(series));
                    }
                }
            }
        }
        "reviews" => {
            for part in &store.run()?.parts {
                let reviews = Reviews::read(store, &part.fingerprint)?;
                for dated in &reviews.0 {
                    let (act, series) = (&dated.entry, dated.entry.series.as_ref());
                    let fields = json!({
                        "review": dated.number, "date": dated.date, "by": act.by, "kind": act.kind, "check": act.check,
                        "case": act.case, "reason": act.reason, "metric": series.map(|series| &series.metric),
                        "original": act.original, "value": act.value, "withdraws": act.withdraws,
                        "withdrawn": reviews.is_withdrawn(dated.number),
                    });
                    put(fields, series);
                }
            }
        }
        "amendments" => {
            for one in lock::entries(store)?.iter().map(|entry| entry.amendment()) {
                let fields = json!({
                    "amendment": one.number, "date": one.date, "by": one.by, "reason": one.reason,
                    "changes": one.changes, "after_results": one.after_results, "fingerprint": one.fingerprint,
                });
                put(fields, None);
            }
        }
        "runs" => {
            for one in runs::list(store)? {
                let fields = json!({
                    "run": one.number, "checks": one.checks, "cases": one.cases, "finished": one.finished,
                    "changes": one.changes,
                });
                put(fields, None);
            }
        }
        _ => return Ok(None),
    }
    Ok(Some(rows))
}

/// Spelt like the statuses of other tables.
fn word(ruling: Ruling) -> String {
    ruling_name(ruling).replace(' ', "_")
}
