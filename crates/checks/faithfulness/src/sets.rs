//! Observes removal sets: whether a method finds one, how large it is, and what chance would do.

use rand::seq::{IndexedRandom, SliceRandom};
use whyso_core::{Item, Observed, Outcome, Result, Seed, Series};
use whyso_explainers::{Method, Recommendation, Removal, Status};

use crate::{Case, RemovalRow, mean, yes_or_no};

/// The subject of what is measured once a case, by removing in a random order.
pub(crate) const RANDOM: &str = "random";

/// A set of fewer items than this is simple.
const SIMPLE: usize = 3;

/// How many random sets stand beside each real one.
const RANDOM_SETS: usize = 8;

const CURVES: [&str; 5] = ["pos", "neg", "del", "ins", "ndcg"];

/// The percentage of the history removed, for the group of a point on a fidelity curve.
pub fn curve_step(group: &str) -> Option<f64> {
    group.strip_suffix("% removed")?.parse().ok()
}

/// Observes one method, and gives its set where it found one.
pub(crate) fn observe(case: &Case<'_>, method: Method, observed: &mut Observed) -> Result<Outcome<Vec<Item>>> {
    let rule = case.check.settings.rule;
    let seed = case.seed.child(method.name());
    let removal = match &case.recommendation {
        Outcome::Scored(recommendation) => case.explainers.explain(method, recommendation, seed)?,
        Outcome::Unscored(reason) | Outcome::NotApplicable(reason) => Removal::unscored(reason),
    };
    let why_unscored = || removal.reason.clone().unwrap_or_else(|| "the method could not run".into());
    let (searched, set) = match removal.status {
        Status::Found => (Outcome::Scored(true), Outcome::Scored(removal.removed.clone())),
        Status::NotFound => (Outcome::Scored(false), Outcome::unscored("no removal set was found")),
        Status::NoneExists => (Outcome::Scored(false), Outcome::unscored("no removal set exists")),
        Status::Unscored => (Outcome::Unscored(why_unscored()), Outcome::Unscored(why_unscored())),
    };

    let series = Series::about("method", method.name()).with("rule", rule.name());
    let size = set.as_ref().map(Vec::len);
    let chance = match (&case.recommendation, &size) {
        (Outcome::Scored(recommendation), &Outcome::Scored(size)) => {
            chance_of_displacing(case, recommendation, &recommendation.history, size, seed)?
        }
        _ => size.clone().map(|_| 0.0),
    };
    observed.observe(&series, "success", searched.clone().map(yes_or_no));
    observed.observe(&series, "success_null", chance);
    observe_size(case, &series, "", &size, observed);
    if method == Method::Smallest {
        observed.observe(&series, "optimal", size.map(|_| yes_or_no(removal.optimal)));
    }
    observed.observe(&series, "queries", searched.clone().map(|_| removal.queries as f64));
    if case.check.settings.fidelity {
        let ranking = searched.and_then(|_| {
            Outcome::from_option(
                removal.ranking.as_deref(),
                "the method gives a set, not an order of the whole history",
            )
        });
        observe_fidelity(case, &series, "", ranking, observed)?;
    }

    let row = RemovalRow {
        user: case.history.user.clone(),
        method,
        rule,
        target: case.target(),
        status: removal.status,
        removed: case.ids(&removal.removed),
        optimal: removal.optimal,
        bound: removal.bound,
        reason: removal.reason,
        rank_after: removal.rank_after,
        queries: removal.queries,
        top: case.recommendation.value().map_or_else(Vec::new, |recommendation| case.ids(&recommendation.top)),
    };
    observed.record(RemovalRow::TABLE, &row);
    Ok(set)
}

/// How often removing `size` items of `pool`, chosen at random, displaces the recommendation.
pub(crate) fn chance_of_displacing(
    case: &Case<'_>,
    recommendation: &Recommendation,
    pool: &[Item],
    size: usize,
    seed: Seed,
) -> Result<Outcome<f64>> {
    let mut random = seed.child("random sets").random();
    let sets: Vec<Vec<Item>> =
        (0..RANDOM_SETS).map(|_| pool.choose_multiple(&mut random, size).copied().collect()).collect();
    let displaced = case.displaces(recommendation, &sets)?;
    Ok(Outcome::from_option(mean(displaced.into_iter().map(yes_or_no)), "no random set was drawn"))
}

/// The baseline of every method: remove the history in a random order until the item leaves.
pub(crate) fn observe_random_order(case: &Case<'_>, observed: &mut Observed) -> Result<()> {
    let Some(recommendation) = case.recommendation.value() else { return Ok(()) };
    let mut order = recommendation.history.clone();
    order.shuffle(&mut case.seed.child(RANDOM).random());
    let series = random_series(case.check.settings.rule.name());
    // Leaving out the cases where chance never succeeds would make it look better than any method.
    let size = Outcome::Scored(shortest_prefix(case, recommendation, &order)?.unwrap_or(order.len()));
    observe_size(case, &series, "_null", &size, observed);
    if case.check.settings.fidelity {
        observe_fidelity(case, &series, "_null", Outcome::Scored(&order), observed)?;
    }
    Ok(())
}

pub(crate) fn random_series(rule: &str) -> Series {
    Series { subject: RANDOM.into(), ..Series::about("rule", rule) }
}

/// Looks at a few evenly spaced lengths, then within the first stretch in which the item leaves.
fn shortest_prefix(case: &Case<'_>, recommendation: &Recommendation, order: &[Item]) -> Result<Option<usize>> {
    const LOOKS: usize = 8;
    let (mut stays, mut end, mut shortest) = (0, order.len(), None);
    while stays < end {
        let step = (end - stays).div_ceil(LOOKS);
        let lengths: Vec<usize> = (stays..end).step_by(step).map(|start| (start + step).min(end)).collect();
        let prefixes: Vec<Vec<Item>> = lengths.iter().map(|&length| order[..length].to_vec()).collect();
        let Some(first) = case.displaces(recommendation, &prefixes)?.iter().position(|&left| left) else { break };
        shortest = Some(lengths[first]);
        (stays, end) = (stays + first * step, lengths[first] - 1);
    }
    Ok(shortest)
}

fn observe_size(case: &Case<'_>, series: &Series, suffix: &str, size: &Outcome<usize>, observed: &mut Observed) {
    let length = case.history.events.len() as f64;
    let mut observe = |metric: &str, value: &dyn Fn(usize) -> f64| {
        observed.observe(series, &format!("{metric}{suffix}"), size.clone().map(value))
    };
    observe("size", &|size| size as f64);
    observe("share", &|size| size as f64 / length);
    observe("simple", &|size| yes_or_no(size < SIMPLE));
}

fn observe_fidelity(
    case: &Case<'_>,
    series: &Series,
    suffix: &str,
    ranking: Outcome<&[Item]>,
    observed: &mut Observed,
) -> Result<()> {
    let (Some(recommendation), Some(order)) = (case.recommendation.value(), ranking.value()) else {
        for metric in CURVES {
            observed.observe(
                series,
                &format!("{metric}{suffix}"),
                Outcome::unscored(ranking.reason().unwrap_or_default()),
            );
        }
        return Ok(());
    };
    let curves = case.explainers.fidelity(recommendation, order)?;
    for (metric, curve) in CURVES.into_iter().zip([curves.pos, curves.neg, curves.del, curves.ins, curves.ndcg]) {
        let metric = format!("{metric}{suffix}");
        observed.observe(series, &metric, Outcome::from_option(mean(curve), "the curve is empty"));
        for (step, value) in curve.into_iter().enumerate() {
            let point = Series { group: Some(format!("{}% removed", step * 10)), ..series.clone() };
            observed.observe(&point, &metric, Outcome::Scored(value));
        }
    }
    Ok(())
}
