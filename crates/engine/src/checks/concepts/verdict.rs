//! The badge beside each method on the leaderboard.

use whyso_concepts::{Method, chance_of_order};
use whyso_core::Series;

use super::page::GLOBAL;
use crate::{
    api::{Badge, Verdict},
    views::{Results, too_few},
};

/// An order differs from chance if a random one goes as far less often than this.
const RARE: f64 = 0.05;

/// How many concepts both the method and the truth rank.
fn ranked(results: &Results, method: &Series) -> usize {
    let known =
        results.findings.iter().filter(|one| one.series.metric == "importance" && one.summary.estimate.is_some());
    let known = known.map(|one| &one.series);
    let truths: Vec<_> = known.clone().filter(|one| one.facet("model").is_some()).map(|one| &one.group).collect();
    known.filter(|one| one.facets == method.facets && truths.contains(&&one.group)).count()
}

/// By the paired differences from the baseline, or for a ranking, against a random order.
pub(super) fn verdict(results: &Results, series: &Series) -> Option<Badge> {
    let badge = |verdict, text: &str| Some(Badge { verdict, text: text.into() });
    if series.subject == Method::PoolMean.name() {
        return badge(Verdict::Neutral, "The baseline");
    }
    let difference = results.finding(&series.of("error_difference").with("versus", Method::PoolMean.name()));
    let summary = difference.or(results.finding(&series.of(GLOBAL)))?;
    let order = results.finding(&series.of("order_difference").with("versus", Method::PoolMean.name()));
    let orders_worse = order.and_then(|order| order.high).is_some_and(|high| high < 0.0);
    // The interval says how sure the true order is. Whether a guess could match it depends on the number of concepts.
    let ranked = ranked(results, series);
    let is_rare = |share: f64| chance_of_order(ranked, share) < RARE;
    let share = summary.estimate?;
    too_few(summary).or_else(|| match (difference.is_some(), summary.low?, summary.high?) {
        (true, _, high) if high < 0.0 && orders_worse => badge(Verdict::Warning, "Nearer, but orders worse"),
        (true, _, high) if high < 0.0 => badge(Verdict::Passed, "Beats the baseline"),
        (true, low, _) if low > 0.0 || orders_worse => badge(Verdict::Failed, "Below the baseline"),
        (true, ..) => badge(Verdict::Warning, "No clear gain"),
        (false, ..) if !is_rare(1.0) => badge(Verdict::Neutral, "Too few concepts to say"),
        (false, low, _) if low > 0.5 && is_rare(share) => badge(Verdict::Passed, "Order beats chance"),
        (false, _, high) if high < 0.5 && is_rare(1.0 - share) => badge(Verdict::Failed, "Order below chance"),
        (false, ..) => badge(Verdict::Warning, "Order like chance"),
    })
}
