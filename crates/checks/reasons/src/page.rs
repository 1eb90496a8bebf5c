//! The findings of the reasons check, laid out.

use whyso_audit::{Layout, Results, Row};
use whyso_core::{
    Result, Series, Unit, Verdict,
    words::{count, estimate, figure},
};
use whyso_project::{RULES, paths};
use whyso_reasons::SYSTEM;
use whyso_report::{Badge, Block, Section, Width};

use crate::plan::ReasonsPlan;

/// The most hidden factors listed for a system.
const LISTED: usize = 3;

pub(crate) fn page(results: &Results) -> Result<Layout> {
    let lead = format!(
        "Did what was named really decide it? For each of {} decisions, Whyso undid what the explanation named and asked the model again.",
        count(results.cases.len())
    );
    let systems = results.rows("effect_share", &[SYSTEM]);
    if systems.is_empty() {
        return Ok((lead, Vec::new()));
    }
    let mut figures = vec![
        results.table(&systems, &["effect_share", "effect_gain", "personal_gain", "names_top"], |_| None)?,
        results.table(&systems, &["named", "idle", "invented", "advice_works", "advice_cost"], |_| None)?,
    ];
    figures.extend(results.unscored_notes(&systems, "effect_share"));
    figures.extend([
        results.intervals(&systems, "effect_share", Width::Half)?,
        results.intervals(&systems, "names_top", Width::Half)?,
    ]);
    let figures = Section::new(
        "Figures",
        "Each is set against as many factors drawn at random, so naming everything gains nothing.",
        figures,
    );
    let others = [hidden(results, &systems)?, language_models(results)?, readers(results)?];
    Ok((lead, [figures].into_iter().chain(others.into_iter().flatten()).collect()))
}

fn hidden(results: &Results, systems: &[Row]) -> Result<Option<Section>> {
    let mut rows = Vec::new();
    for row in systems {
        let is_own = |series: &Series| series.metric == "hidden" && series.subject == row.series.subject;
        let own = results
            .findings
            .iter()
            .filter(|one| is_own(&one.series))
            .filter_map(|one| Some((one.series.group.as_ref()?, one.summary.estimate?)));
        let mut factors: Vec<(&String, f64)> = own.filter(|&(_, rate)| rate >= 0.02).collect();
        factors.sort_by(|a, b| b.1.total_cmp(&a.1));
        rows.extend(factors.iter().take(LISTED).map(|(factor, _)| row.within("factor", factor)));
    }
    let lead = "The factors that are most often the main cause without being named.";
    let table =
        (!rows.is_empty()).then(|| results.table(&rows, &["hidden", "hidden_when_strongest"], |_| None)).transpose()?;
    Ok(table.map(|table| Section::new("What is left out", lead, vec![table])))
}

fn language_models(results: &Results) -> Result<Option<Section>> {
    let rows = results.rows("top_effect", &[SYSTEM]);
    let is_noise = |series: &Series| {
        results
            .finding(series)
            .is_some_and(|top| top.baseline.is_some() && top.estimate <= top.baseline.map(|floor| 2.0 * floor))
    };
    let badge = |series: &Series| is_noise(series).then(|| Badge::new(Verdict::Warning, "Effects are near the floor"));
    let lead = "Two samples of one prompt's answers differ by chance. An effect that is not well above that floor may be none, and more samples lower it.";
    let table = (!rows.is_empty()).then(|| results.table(&rows, &["top_effect", "agreement"], badge)).transpose()?;
    Ok(table.map(|table| Section::new("Language models", lead, vec![table])))
}

fn readers(results: &Results) -> Result<Option<Section>> {
    let mut notes = Vec::new();
    for maker in &results.plan.checks.get::<ReasonsPlan>()?.0 {
        let reader = maker.reader.as_deref().map_or(RULES.into(), |name| paths::file_name(name.as_ref()));
        for system in maker.systems() {
            let agreement = results.finding(&Series::about(SYSTEM, &system).of("reader_agreement"));
            match agreement.and_then(|own| Some((own, own.estimate?, own.baseline?))) {
                Some((own, agreed, chance)) => {
                    let kappa = if chance < 1.0 { format!(", kappa {}", figure((agreed - chance) / (1.0 - chance), Unit::Score)) } else { String::new() };
                    let abstained = own.range.map(|range| format!(" It abstained on {} of them.", figure(range.unscored, Unit::Share))).unwrap_or_default();
                    let text = format!("On the texts of {system}, the reader {reader} agrees with `cited` on {} of factors, where chance has {}{kappa}.{abstained}", estimate(own, Unit::Share), figure(chance, Unit::Share));
                    notes.push(Block::note(if own.low > Some(chance) { Verdict::Neutral } else { Verdict::Warning }, text));
                }
                None if reader != RULES => notes.push(Block::note(Verdict::Warning, format!("Nobody knows how well the reader {reader} reads {system}. Set `test_reader` on texts that have `cited`, or ask people in a study."))),
                None => {}
            }
        }
    }
    Ok((!notes.is_empty()).then(|| {
        Section::new("The reader", "What the rules can't read is put to a reader, which may be wrong.", notes)
    }))
}
