//! The badge beside each method on the leaderboard. It goes by the worst that the method's gaps could hide.

use whyso_audit::{Results, too_few};
use whyso_concepts::{Method, chance_of_order};
use whyso_core::{End, Series, Summary, Verdict};
use whyso_report::Badge;

use crate::page::GLOBAL;

/// An order differs from chance if a random one goes as far less often than this.
const RARE: f64 = 0.05;

type Judged = (Verdict, &'static str);

/// By the paired differences from the baseline.
fn against_baseline(error: &Summary, order: Option<&Summary>) -> Option<Judged> {
    let orders_worse = order.and_then(|order| order.high).is_some_and(|high| high < 0.0);
    Some(match (error.low?, error.high?) {
        (_, high) if high < 0.0 && orders_worse => (Verdict::Warning, "Nearer, but orders worse"),
        (_, high) if high < 0.0 => (Verdict::Passed, "Beats the baseline"),
        (low, _) if low > 0.0 || orders_worse => (Verdict::Failed, "Below the baseline"),
        _ => (Verdict::Warning, "No clear gain"),
    })
}

/// The interval says how sure the true order is. Whether a guess could match it depends on the number of concepts.
fn against_chance(order: &Summary, concepts: usize) -> Option<Judged> {
    let (is_rare, share) = (|share: f64| chance_of_order(concepts, share) < RARE, order.estimate?);
    Some(match (order.low?, order.high?) {
        _ if !is_rare(1.0) => (Verdict::Neutral, "Too few concepts to say"),
        (low, _) if low > 0.5 && is_rare(share) => (Verdict::Passed, "Order beats chance"),
        (_, high) if high < 0.5 && is_rare(1.0 - share) => (Verdict::Failed, "Order below chance"),
        _ => (Verdict::Warning, "Order like chance"),
    })
}

pub(crate) fn verdict(results: &Results, series: &Series) -> Option<Badge> {
    if series.subject == Method::PoolMean.name() {
        return Some(Badge::new(Verdict::Neutral, "The baseline"));
    }
    let paired = |metric: &str| results.finding(&series.of(metric).with("versus", Method::PoolMean.name()));
    // Where the gaps alone bring it down, the badge says that.
    let (worst, judged, but_for_gaps) = match paired("error_difference").filter(|error| error.scored > 0) {
        Some(error) => {
            let (worst, order) = (error.at(End::Most), paired("order_difference"));
            let judged = against_baseline(&worst, order.map(|order| order.at(End::Least)).as_ref());
            let is_backwards = results.finding(&series.of(GLOBAL)).is_some_and(|order| order.is_below(0.5));
            if is_backwards && judged.is_some_and(|(verdict, _)| verdict == Verdict::Passed) {
                return Some(Badge::new(Verdict::Warning, "Nearer, but orders worse"));
            }
            (worst, judged, against_baseline(error, order))
        }
        None => {
            let order = results.finding(&series.of(GLOBAL))?;
            let all = results.findings.iter().map(|finding| &finding.series);
            let concepts = all.filter(|one| one.metric == "importance" && one.facet("model").is_some()).count();
            let worst = order.at(End::Least);
            let judged = against_chance(&worst, concepts);
            (worst, judged, against_chance(&order.at(End::Most), concepts))
        }
    };
    too_few(&worst).or_else(|| {
        let (verdict, text) = judged?;
        let is_shown = verdict == Verdict::Passed || but_for_gaps.is_some_and(|(own, _)| own == verdict);
        Some(Badge { verdict, text: if is_shown { text } else { "Too much is unscored" }.into() })
    })
}
