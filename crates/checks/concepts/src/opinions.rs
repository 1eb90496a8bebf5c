//! Whether each account of a model knows what moves it, in plain words.

use std::cmp::Reverse;

use whyso_audit::{Results, Row, rate};
use whyso_concepts::Setup;
use whyso_core::{
    End, Result, Series, Unit, Verdict,
    words::{figure, some_of},
};
use whyso_project::{CheckPlan, paths};
use whyso_report::{CaseLink, Example, Opinion, Role, Statement};

use crate::{page::GLOBAL, plan::settings, verdict::verdict};

pub(crate) fn opinions(results: &Results) -> Result<Vec<Opinion>> {
    let (table, Some(setup)) = (settings(&results.plan)?, results.shared::<Setup>()?) else { return Ok(Vec::new()) };
    let truth = ranking(results, &Series::about("model", &setup.model));
    let opinion = |Row { series, .. }: Row| {
        let role = results.role(&series.subject);
        let about = match role {
            Role::BuiltIn => "estimates what moves a text model",
            _ => "says what moves a text model",
        };
        let unknown = results.unknown(Verdict::Neutral, &series.of("error_distance"), "estimates");
        let statements = [statement(results, &series, &truth)].into_iter().chain(unknown).collect();
        let own = Opinion::new(&series.subject, about, role, statements);
        if role == Role::BuiltIn { Opinion { system: results.label(&series.subject), ..own } } else { own }
    };
    let mut opinions = Vec::from_iter(results.rows(GLOBAL, &[]).into_iter().map(opinion));
    if let Some((first, _)) = truth.first() {
        let names = Vec::from_iter(truth.iter().take(3).map(|(name, _)| name.to_string()));
        let text = format!("Of {} traits of a text, {} move its answer most.", truth.len(), some_of(&names, 3));
        let series = Series::about("concept", first).with("model", &setup.model).of("sensitivity");
        let statement = results.statement(Verdict::Neutral, &series, "What it goes by", text);
        let (about, role) =
            if table.stand_in().is_some() { ("a stand-in", Role::BuiltIn) } else { ("your model", Role::Audited) };
        let own = Opinion::new(&paths::file_name(table.model.as_ref()), about, role, vec![statement]);
        let measured = results.rows("sensitivity", &[]).into_iter().map(|row| row.series.subject);
        opinions.push(Opinion { subjects: measured.chain([setup.model.clone()]).collect(), ..own });
    }
    Ok(opinions)
}

/// The concepts as a subject ranks them, the most important first.
fn ranking<'a>(results: &'a Results, subject: &Series) -> Vec<(&'a str, f64)> {
    let own =
        results.findings.iter().filter(|one| one.series.metric == "importance" && one.series.facets == subject.facets);
    let mut all = Vec::from_iter(own.filter_map(|one| Some((one.series.group.as_deref()?, one.summary.estimate?))));
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all
}

/// The concept that it puts furthest from its true place.
fn example(results: &Results, series: &Series, truth: &[(&str, f64)]) -> Option<Example> {
    let own = ranking(results, series);
    let places = truth
        .iter()
        .zip(1_usize..)
        .filter_map(|((name, _), truly)| Some((name, truly, 1 + own.iter().position(|(other, _)| other == name)?)));
    let (name, truly, claimed) = places.min_by_key(|(_, truly, claimed)| Reverse(truly.abs_diff(*claimed)))?;
    let text = match truly == claimed {
        true => format!("It puts {name} in place {claimed} of {}, as it should.", truth.len()),
        false => format!("It puts {name} in place {claimed} of {}. Its true place is {truly}.", truth.len()),
    };
    let query = results.cases_of(&series.of("error_distance"));
    Some(Example { text, link: CaseLink { query, case: None } })
}

fn statement(results: &Results, series: &Series, truth: &[(&str, f64)]) -> Statement {
    let (order, error) = (results.finding(series), results.found(&series.of("error_distance")));
    let order = order.filter(|order| order.estimate.is_some());
    let ranked = order.map(|order| {
        format!(
            "Asked which of two traits matters more, it is right for {} of pairs; a guess would be for 50%.",
            rate(order)
        )
    });
    let missed = error.and_then(|error| error.estimate.zip(error.baseline)).map(|errors| {
        let [own, plain] = <[f64; 2]>::from(errors).map(|value| figure(value, Unit::Score));
        format!("For single texts it is off by {own}, where a plain average is off by {plain}.")
    });
    let text = Vec::from_iter(ranked.into_iter().chain(missed)).join(" ");
    let is_backwards = order.is_some_and(|order| order.at(End::Most).is_below(0.5));
    let (verdict, title) = match verdict(results, series).map(|badge| badge.verdict) {
        Some(Verdict::Failed) if is_backwards => (Verdict::Failed, "Has the causes in the wrong order"),
        Some(Verdict::Failed) => (Verdict::Failed, "Not as good as a plain average"),
        Some(Verdict::Passed) => (Verdict::Passed, "Knows what moves the model"),
        _ => (Verdict::Warning, "Not shown to know what moves the model"),
    };
    let text = if text.is_empty() { "Nothing that it says could be scored.".into() } else { text };
    let mut statement = results.statement(verdict, series, title, text).shown_by(example(results, series, truth));
    statement.cases = results.cases_of(&series.of("error_distance"));
    match verdict {
        Verdict::Failed => statement.mended_by("Measure each trait by editing texts and asking the model again."),
        _ => statement,
    }
}
