//! Whether each system's reasons follow their causes and nothing else, in plain words.

use whyso_audit::{Results, Row, quote, rate};
use whyso_core::{End, Series, Verdict, words::percent};
use whyso_project::Store;
use whyso_report::{Example, Opinion, Statement};
use whyso_stability::{Purpose, RetellingRow};

use crate::page::{Standing, standing};

pub(crate) fn opinions(results: &Results, store: &Store) -> Vec<Opinion> {
    let opinion = |Row { series, .. }: Row| {
        let main = statement(results, store, &series);
        let doubt = if main.is_some() { Verdict::Neutral } else { Verdict::Warning };
        let unknown = results.unknown(doubt, &series.of("same_reason"), "repeated explanations");
        let statements = main.into_iter().chain(unknown).collect();
        Opinion::new(&series.subject, "explains recommendations", results.role(&series.subject), statements)
    };
    results.rows("drop", &[]).into_iter().map(opinion).collect()
}

/// What it told one person, before and after a change.
fn example(results: &Results, store: &Store, series: &Series, verdict: Verdict) -> Option<Example> {
    let case = results.pick(series, verdict)?;
    let mut rows: Vec<RetellingRow> = store.records(&results.part, RetellingRow::TABLE, case.position).ok()?;
    rows.retain(|row| row.narrator == series.subject && row.written.text.is_some());
    let is_held = verdict == Verdict::Passed;
    let (change, after) = match series.metric.as_str() {
        "responsiveness" => (
            "With the real causes replaced",
            rows.iter().find(|row| row.trial.purpose == Purpose::Responsiveness && row.responded == Some(is_held))?,
        ),
        _ => {
            let changed = rows.iter().filter(|row| row.trial.purpose == Purpose::Variant);
            let changed = changed.filter(|row| row.same_reason == Some(is_held));
            ("After some noise in the history", changed.min_by_key(|row| row.trial.level)?)
        }
    };
    let is_original =
        |row: &&RetellingRow| row.trial.purpose == Purpose::Original && row.trial.repeat == after.trial.repeat;
    let before = rows.iter().find(is_original).and_then(|row| row.written.text.clone());
    let (before, after) = (before.or_else(|| results.text_of(series, &case.name))?, after.written.text.as_ref()?);
    let after = if before == *after { "the very same.".into() } else { quote(after) };
    let text = format!("{} {} was told {} {change}: {after}", results.case_label(), case.name, quote(&before));
    Some(results.example(series, case, text))
}

fn statement(results: &Results, store: &Store, series: &Series) -> Option<Statement> {
    let (follows, keeps) = (series.of("responsiveness"), series.of("same_reason"));
    let sentence = |series: &Series, when: &str, usual: &str| {
        let found = results.found(series)?;
        let usual = found.baseline.map(|value| format!("; {usual} {}", percent(value))).unwrap_or_default();
        Some(format!("{when} in {} of cases{usual}.", rate(found)))
    };
    let following = sentence(&follows, "When the real causes are replaced, its reason follows them", "chance would in");
    let keeping = sentence(&keeps, "Under stray clicks and other noise it keeps its reason", "simply asked again, in");
    let both = Vec::from_iter([&keeping, &following].into_iter().flatten().cloned()).join(" ");
    let say = |verdict: Verdict, series: &Series, title: &str, text: String| {
        results.statement(verdict, series, title, text).shown_by(example(results, store, series, verdict))
    };
    Some(match standing(results, series)? {
        Standing::Unread | Standing::TooFew => return None,
        Standing::NoResponse | Standing::SeldomResponds => {
            // Where only what is unscored brings it down, the fault is not proved.
            let is_proved = results.finding(&follows).is_some_and(|found| found.at(End::Most).is_below(0.5));
            match is_proved {
                true => say(Verdict::Failed, &follows, "Ignores the real causes", following?)
                    .mended_by("Hand it the items that moved the model's score, and have it write from those."),
                false => say(Verdict::Warning, &follows, "Not shown to follow the real causes", following?),
            }
        }
        Standing::Moved => say(Verdict::Warning, &keeps, "Noise changes its reasons", both)
            .mended_by("Name only what several of the strongest causes share, so that one event can't tip it."),
        Standing::MayHide | Standing::Untested => say(Verdict::Warning, &keeps, "Not shown to hold under noise", both),
        Standing::Holds => say(Verdict::Passed, &keeps, "Holds under noise", both),
    })
}
