//! One case, from what is stored alone.

use whyso_core::{Error, Outcome, Result, Series};
use whyso_faithfulness::{GradeRow, NarrativeRow, RecommendationRow, RemovalRow};

use super::settings;
use crate::{
    api::{FaithfulnessCase, GradeView, HistoryItem, NarrativeView, RemovalView},
    store::Store,
    views::Results,
    words::{capital, percent},
};

pub(crate) fn case(store: &Store, results: &Results, case: &str) -> Result<FaithfulnessCase> {
    let (part, settings) = (&results.part, settings(&results.plan)?);
    let position = store.position(part, case)?;
    let row: Option<RecommendationRow> = store.records(part, RecommendationRow::TABLE, position)?.pop();
    let row = row.ok_or_else(|| Error::internal("a case has no recommendation"))?;
    let removals: Vec<RemovalRow> = store.records(part, RemovalRow::TABLE, position)?;
    let grades: Vec<GradeRow> = store.records(part, GradeRow::TABLE, position)?;
    let mut narratives = Vec::new();
    for narrative in store.records::<NarrativeRow>(part, NarrativeRow::TABLE, position)? {
        let set = removals
            .iter()
            .find(|removal| removal.method == narrative.method)
            .map_or(&[][..], |removal| &removal.removed);
        let own =
            grades.iter().filter(|grade| grade.method == narrative.method && grade.narrator == narrative.narrator);
        let grades = own.map(|grade| {
            let series = Series::about("narrator", &grade.narrator)
                .with("method", grade.method.name())
                .with("rule", settings.rule.name())
                .with("judge", &grade.judge);
            grade_view(results, position, &series, &narrative, set, grade)
        });
        let grades = grades.collect();
        narratives.push(NarrativeView {
            method: narrative.method,
            narrator: narrative.narrator,
            text: narrative.text,
            reason: narrative.reason,
            grades,
        });
    }
    let events = row.history.iter().zip(row.ratings).zip(row.times);
    Ok(FaithfulnessCase {
        case: case.into(),
        case_label: results.case_label(),
        noun: results.context.catalogue.wording.noun.clone(),
        rule: settings.rule,
        top_k: settings.top_k,
        history: events
            .map(|((id, rating), time)| HistoryItem {
                item: results.item(id),
                rating,
                time: time.map(|time| time as f64),
            })
            .collect(),
        top: row.top.iter().map(|id| results.item(id)).collect(),
        reason: row.reason,
        removals: removals.into_iter().map(removal_view).collect(),
        narratives,
    })
}

fn removal_view(row: RemovalRow) -> RemovalView {
    let RemovalRow { method, status, removed, optimal, bound, rank_after, queries, reason, .. } = row;
    RemovalView { method, status, removed, optimal, bound, rank_after, queries, reason }
}

fn grade_view(
    results: &Results,
    position: u32,
    series: &Series,
    narrative: &NarrativeRow,
    set: &[String],
    grade: &GradeRow,
) -> GradeView {
    let outcome = |metric: &str| results.value(&series.of(metric), position);
    let value = |metric: &str| outcome(metric).and_then(Outcome::value).copied();
    let fitted = |ids: &[String]| ids.iter().filter(|id| grade.fits.contains(id)).count();
    let mut account = match outcome("correctness").and_then(Outcome::reason) {
        Some(reason) => format!("Not graded: {reason}"),
        None => {
            let (fitted, shown) = (fitted(&narrative.causes), narrative.causes.len());
            match (shown, fitted) {
                (1, 1) => "Fits the one real cause".into(),
                (1, _) => "Does not fit the one real cause".into(),
                _ if shown < set.len() => {
                    format!("Fits {fitted} of the {shown} real causes that the narrator was shown")
                }
                _ => format!("Fits {fitted} of the {shown} real causes"),
            }
        }
    };
    if value("informativeness").is_some() {
        let rest = percent(fitted(&narrative.others) as f64 / narrative.others.len() as f64);
        account += &format!("{} {rest} of the rest", if account.starts_with("Fits") { " and" } else { ", and fits" });
    }
    if let Some(chance) = value("p_value") {
        account += &format!("; random sets do this well {} of the time", percent(chance));
    }
    if let Some(share) = results.finding(&series.of("beats_chance")).and_then(|summary| summary.estimate) {
        account += &format!(". In {} of cases this narrator beats chance", percent(share));
    }
    GradeView {
        judge: grade.judge.clone(),
        account: capital(&account) + ".",
        fits: grade.fits.clone(),
        correctness: value("correctness"),
        informativeness: value("informativeness"),
        informativeness_null: value("informativeness_null"),
        p_value: value("p_value"),
        quality: grade.quality,
    }
}
