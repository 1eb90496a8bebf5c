//! Whether each system's reasons hold, with one real example.

use whyso_audit::{Results, quote};
use whyso_core::{Result, Series, Verdict};
use whyso_reasons::SYSTEM;
use whyso_report::{Example, Opinion, Role, Statement};

use crate::{
    faults::SystemFindings,
    plan::{DecisionKind, ReasonsPlan},
};

pub(crate) fn opinions(results: &Results) -> Result<Vec<Opinion>> {
    let mut opinions = Vec::new();
    for maker in &results.plan.checks.get::<ReasonsPlan>()?.0 {
        let about = match maker.kind() {
            DecisionKind::Recommendation => "explains recommendations",
            DecisionKind::Refusal => "explains refusals",
            DecisionKind::Answer => "explains its answers",
        };
        for system in maker.systems() {
            let shown = |statement: Statement| match statement.title.as_str() {
                "Not known" => statement,
                _ => Statement { example: example(results, &statement.series, statement.verdict), ..statement },
            };
            let statements = statements(results, &Series::about(SYSTEM, &system)).into_iter().map(shown);
            opinions.push(Opinion::new(&system, about, Role::Audited, statements.collect()));
        }
    }
    Ok(opinions)
}

/// Its faults, the gravest first, or else its merit, and then what is not known.
fn statements(results: &Results, series: &Series) -> Vec<Statement> {
    let own = SystemFindings { results, series };
    let mut all = own.faults();
    if all.is_empty() {
        all.extend(own.merit());
    }
    let doubt = if all.is_empty() { Verdict::Warning } else { Verdict::Neutral };
    all.extend(results.unknown(doubt, &series.of("effect_share"), "explanations"));
    let advice = series.of("advice_works");
    if results.finding(&advice).is_some_and(|works| works.range.is_some()) {
        all.extend(results.unknown(Verdict::Neutral, &advice, "pieces of advice"));
    }
    all
}

fn example(results: &Results, series: &Series, verdict: Verdict) -> Option<Example> {
    let case = results.pick(series, verdict)?;
    let cause = match series.metric.as_str() {
        "advice_works" => " Doing as advised does not win.".into(),
        "advice_cost" => " Far less would have won.".into(),
        "invented" => String::new(),
        _ if case.title.is_empty() => String::new(),
        _ => format!(" The main cause was {}.", quote(&case.title)),
    };
    let text = format!("Case {}: {}{cause}", case.name, quote(&results.text_of(series, &case.name)?));
    Some(results.example(series, case, text))
}
