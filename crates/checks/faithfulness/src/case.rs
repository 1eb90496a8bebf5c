//! One case, from what is stored alone.

use whyso_audit::Results;
use whyso_core::{
    End, Error, Outcome, Result, Series,
    words::{capital, percent},
};
use whyso_faithfulness::{GradeRow, NarrativeRow, RecommendationRow, RemovalRow};
use whyso_models::HistoryItem;
use whyso_project::{Part, Store};

use crate::{
    plan::settings,
    requests::{FaithfulnessCase, GradeView, NarrativeView, RemovalView},
};

pub(crate) fn recommendation(store: &Store, part: &Part, case: &str) -> Result<RecommendationRow> {
    let row = store.records(part, RecommendationRow::TABLE, store.position(part, case)?)?.pop();
    row.ok_or_else(|| Error::internal("a case has no recommendation"))
}

pub(crate) fn case(store: &Store, results: &Results, case: &str) -> Result<FaithfulnessCase> {
    let (part, settings) = (&results.part, settings(&results.plan)?);
    let (position, row) = (store.position(part, case)?, recommendation(store, part, case)?);
    let removals: Vec<RemovalRow> = store.records(part, RemovalRow::TABLE, position)?;
    let grades: Vec<GradeRow> = store.records(part, GradeRow::TABLE, position)?;
    let mut narratives = Vec::new();
    for narrative in store.records::<NarrativeRow>(part, NarrativeRow::TABLE, position)? {
        let set = removals.iter().find(|removal| Some(removal.method) == narrative.method);
        let own =
            grades.iter().filter(|grade| grade.method == narrative.method && grade.narrator == narrative.narrator);
        let grades = own.map(|grade| {
            let mut series = Series::about("narrator", &grade.narrator).with("judge", &grade.judge);
            if let Some(set) = set {
                series = series.with("method", set.method.name()).with("rule", set.rule.name());
            }
            Grade { results, position, series, row: grade }.view(&narrative, set)
        });
        let (grades, NarrativeRow { method, narrator, text, reason, calls, .. }) = (grades.collect(), narrative);
        narratives.push(NarrativeView { method, narrator, text, reason, calls, grades });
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
        target: row.target.map(|id| results.item(&id)),
        time: row.time.map(|time| time as f64),
        seen: row.seen == Some(true),
        seen_rating: row.seen_rating,
        rank: row.rank,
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

/// One judge's grade of one narrative.
struct Grade<'a> {
    results: &'a Results,
    position: u32,
    series: Series,
    row: &'a GradeRow,
}

impl Grade<'_> {
    fn outcome(&self, metric: &str) -> Option<&Outcome<f64>> {
        self.results.value(&self.series.of(metric), self.position)
    }

    fn value(&self, metric: &str) -> Option<f64> {
        self.outcome(metric)?.value().copied()
    }

    fn view(&self, narrative: &NarrativeRow, set: Option<&RemovalRow>) -> GradeView {
        let ungraded =
            self.outcome(if set.is_some() { "correctness" } else { "history_fit" }).and_then(Outcome::reason);
        let account = match (ungraded, set) {
            (Some(reason), _) => format!("not graded: {reason}"),
            (None, Some(set)) => self.against_causes(narrative, set.removed.len()),
            (None, None) => self.against_history(),
        };
        GradeView {
            judge: self.row.judge.clone(),
            account: capital(&account) + ".",
            fits: self.row.fits.clone(),
            misses: self.row.misses.clone(),
            correctness: self.value("correctness"),
            informativeness: self.value("informativeness"),
            informativeness_null: self.value("informativeness_null"),
            p_value: self.value("p_value"),
            quality: self.row.quality,
            calls: self.row.calls.clone(),
        }
    }

    fn against_causes(&self, narrative: &NarrativeRow, size: usize) -> String {
        let fitted = |ids: &[String]| ids.iter().filter(|id| self.row.fits.contains(id)).count();
        let mut account = match (narrative.causes.len(), fitted(&narrative.causes)) {
            (1, 1) => "fits the one real cause".into(),
            (1, _) => "misses the one real cause, and fits".into(),
            (shown, fitted) if shown < size => format!("fits {fitted} of {shown} sampled real causes"),
            (shown, fitted) => format!("fits {fitted} of the {shown} real causes"),
        };
        account = match (self.value("informativeness"), account.strip_suffix(", and fits")) {
            (None, stem) => stem.unwrap_or(&account).into(),
            (Some(_), stem) => {
                let rest = percent(fitted(&narrative.others) as f64 / narrative.others.len() as f64);
                format!("{account}{} {rest} of the rest", if stem.is_some() { "" } else { " and" })
            }
        };
        if let Some(chance) = self.value("p_value") {
            account += &format!("; random sets do this well {} of the time", percent(chance));
        }
        if let Some(share) =
            self.results.finding(&self.series.of("beats_chance")).and_then(|summary| summary.at(End::Least).estimate)
        {
            account += &format!(". In {} of cases this writer beats chance", percent(share));
        }
        account
    }

    fn against_history(&self) -> String {
        let own = self.value("history_fit").map(percent).unwrap_or_default();
        let other = self.value("history_fit_null").map(|fit| format!(" and {} of another user's", percent(fit)));
        format!("describes {own} of this history{}. That is no causal claim", other.unwrap_or_default())
    }
}
