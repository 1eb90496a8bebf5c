//! Whether refused people can do anything about it, in plain words.

use whyso_audit::{Results, quote, rate};
use whyso_core::{
    Result, Series, Unit, Verdict,
    words::{figure, percent},
};
use whyso_project::paths;
use whyso_report::{Opinion, Role};

use crate::{page::best_model, plan::RecoursePlan};

/// The share of refused people who must have a way to be accepted.
const NEARLY_ALL: f64 = 0.8;

pub(crate) fn opinions(results: &Results) -> Result<Vec<Opinion>> {
    let plan: &RecoursePlan = results.plan.checks.get()?;
    let series = Series::about("cost_model", best_model(results, plan).name()).with("search", plan.searches[0].name());
    let (success, changed) = (series.of("success"), series.of("changed"));
    let main = results.found(&success).map(|found| {
        let (verdict, title) = match () {
            () if found.is_above(NEARLY_ALL) => (Verdict::Passed, "Refused people have a way to be accepted"),
            () if found.is_below(NEARLY_ALL) => (Verdict::Failed, "Leaves people with no way to be accepted"),
            () => (Verdict::Warning, "Not shown to leave people a way to win"),
        };
        let things = results
            .estimate(&changed)
            .map(|mean| format!(" They must change {} things, on average.", figure(mean, Unit::Count)));
        let whom = if found.unscored > 0 { "the refused people who could be scored" } else { "refused people" };
        let text = format!(
            "{} of {whom} would be accepted after a change that is open to them; Whyso looks for {} or more.{}",
            rate(found),
            percent(NEARLY_ALL),
            things.unwrap_or_default()
        );
        let shown = if verdict == Verdict::Failed { success.clone() } else { series.of("distance") };
        let example = results.pick(&shown, verdict).and_then(|case| {
            let told = match verdict {
                Verdict::Failed => "is refused whatever they change.".into(),
                _ => format!("could be told {}", quote(&results.text_of(&shown, &case.name)?)),
            };
            Some(results.example(&shown, case, format!("{} {} {told}", results.case_label(), case.name)))
        });
        let statement = results.statement(verdict, &success, title, text).shown_by(example);
        match verdict {
            Verdict::Failed => statement.mended_by("Retrain the model with less weight on what people can't change."),
            _ => statement,
        }
    });
    let doubt = if main.is_some() { Verdict::Neutral } else { Verdict::Warning };
    let statements = main.into_iter().chain(results.unknown(doubt, &success, "refusals")).collect();
    let own = match plan.is_built_in() {
        true => Opinion::new("The classifier", "a stand-in", Role::BuiltIn, statements),
        false => Opinion::new(&paths::file_name(plan.model.as_ref()), "decides on people", Role::Audited, statements),
    };
    Ok(vec![Opinion { subjects: plan.costs.iter().map(|cost| cost.name().into()).collect(), ..own }])
}
