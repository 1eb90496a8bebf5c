//! Observes removal sets: whether a method finds one, how large it is, and what chance would do.

use rand::seq::{IndexedRandom, SliceRandom};
use whyso_core::{Bounded, Item, Observed, Outcome, Result, Seed, Series};
use whyso_explainers::{Method, Recommendation, Removal, Status};
use whyso_stats::mean_of;

use crate::{Case, RemovalRow};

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

pub(crate) fn series(case: &Case<'_>, method: Method) -> Series {
    Series::about("method", method.name()).with("rule", case.check.settings.rule.name())
}

/// The set that was found. `lack` says what it is that a search ended without one.
pub(crate) fn set_of<'a>(removal: &'a Removal, lack: impl Fn(&str) -> Outcome<&'a [Item]>) -> Outcome<&'a [Item]> {
    match removal.status {
        Status::Found => Outcome::Scored(&removal.removed),
        Status::NotFound => lack("no removal set was found"),
        Status::NoneExists => lack("no removal set exists, since the model's default list holds the item"),
        Status::Unscored => Outcome::unscored(removal.reason.as_deref().unwrap_or("the method could not run")),
    }
}

/// Observes one method, and gives its answer.
pub(crate) fn observe(case: &Case<'_>, method: Method, observed: &mut Observed) -> Result<Outcome<Removal>> {
    let (series, answer) = (series(case, method), case.removal(method)?);
    let mut removal = answer.value().cloned().unwrap_or_else(|| Removal::unscored(answer.reason().unwrap_or_default()));
    // A method that gave up on its hard cases would else be left with the small sets.
    let size =
        answer.as_ref().and_then(|removal| set_of(removal, |reason| Outcome::unscored(reason))).map(<[Item]>::len);
    let searched = match removal.status {
        Status::NotFound | Status::NoneExists => Outcome::Scored(false),
        Status::Found | Status::Unscored => size.clone().map(|_| true),
    };
    let chance = match (&case.recommendation, &size) {
        (Outcome::Scored(recommendation), &Outcome::Scored(size)) => {
            let seed = case.seed.child(method.name());
            Outcome::Scored(chance_of_displacing(case, recommendation, &recommendation.history, size, seed)?)
        }
        _ => size.clone().map(|_| 0.0),
    };
    observed.observe(&series, "success", searched.clone().map(f64::from));
    observed.observe(&series, "success_null", chance);
    let least = if removal.status == Status::NoneExists { usize::MAX } else { removal.bound.unwrap_or(1) };
    observe_size(case, &series, &size, least, observed);
    if method == Method::Smallest {
        observed.observe(&series, "optimal", size.map(|_| f64::from(removal.optimal)));
    }
    observed.observe(&series, "queries", searched.clone().map(|_| removal.queries as f64));
    observed.observe(&series, "already_seen", case.recommendation.as_ref().map(|_| f64::from(case.seen.is_some())));
    if case.check.settings.fidelity {
        let unordered = || Outcome::not_applicable("the method gives a set, not an order of the whole history");
        let ranking = match method {
            Method::Smallest => unordered(),
            _ => searched.clone().and_then(|_| removal.ranking.as_deref().map_or_else(unordered, Outcome::Scored)),
        };
        observe_curves(case, &series, ranking, observed)?;
    }
    if let (Outcome::Scored(false), Some(recommendation)) = (searched, case.recommendation.value()) {
        removal.reason = by_default(case, recommendation, removal.status)?;
    }

    let row = RemovalRow {
        user: case.history.user.clone(),
        method,
        rule: case.check.settings.rule,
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
    Ok(answer)
}

/// Says so where the item stays even without any history, as it does wherever no set exists.
fn by_default(case: &Case<'_>, recommendation: &Recommendation, status: Status) -> Result<Option<String>> {
    let everything = std::slice::from_ref(&recommendation.history);
    let Some(model) = &case.check.model else { return Ok(None) };
    if status != Status::NoneExists && case.displaces(recommendation, everything)?[0] {
        return Ok(None);
    }
    let scores = model.score_excluding(&[&[]], &[&recommendation.history])?;
    let why = match scores.iter().all(|score| Some(score) == scores.first()) {
        _ if model.top_n().is_some() && scores[[0, recommendation.target as usize]].is_infinite() => {
            format!("it lists fewer than {} items to take this one's place", case.check.settings.top_k)
        }
        true => "it scores all items alike, and none passes this one".to_owned(),
        false => format!("it puts this item in the top {} too", case.check.settings.top_k),
    };
    Ok(Some(format!("the model's default list explains it: for an empty history {why}")))
}

/// How often removing `size` items of `pool`, chosen at random, displaces the recommendation.
pub(crate) fn chance_of_displacing(
    case: &Case<'_>,
    recommendation: &Recommendation,
    pool: &[Item],
    size: usize,
    seed: Seed,
) -> Result<f64> {
    let mut random = seed.child("random sets").random();
    let sets: Vec<Vec<Item>> =
        (0..RANDOM_SETS).map(|_| pool.choose_multiple(&mut random, size).copied().collect()).collect();
    let displaced = case.displaces(recommendation, &sets)?;
    Ok(displaced.into_iter().map(f64::from).sum::<f64>() / RANDOM_SETS as f64)
}

/// The baseline of every method: remove the history in a random order until the item leaves.
pub(crate) fn observe_random_order(case: &Case<'_>, observed: &mut Observed) -> Result<()> {
    let Some(recommendation) = case.recommendation.value() else { return Ok(()) };
    let mut order = recommendation.history.clone();
    order.shuffle(&mut case.seed.child(RANDOM).random());
    let series = random_series(case.check.settings.rule.name());
    // Leaving out the cases where chance never succeeds would make it look better than any method.
    let size = Outcome::Scored(shortest_prefix(case, recommendation, &order)?.unwrap_or(order.len()));
    observe_size(case, &series, &size, 1, observed);
    if case.check.settings.fidelity {
        observe_curves(case, &series, Outcome::Scored(&order), observed)?;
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

/// What a random order measures is the null of each method's metric.
fn name_in(series: &Series, metric: &str) -> String {
    if series.subject == RANDOM { format!("{metric}_null") } else { metric.into() }
}

/// A set that was not found has at least `least` items, and at most the whole history.
fn observe_size(case: &Case<'_>, series: &Series, size: &Outcome<usize>, least: usize, observed: &mut Observed) {
    let most = case.most_removed();
    let mut observe = |metric: &str, value: &dyn Fn(usize) -> f64| {
        let bounded = Bounded::new(size.clone().map(value), value(least.min(most)), value(most));
        observed.observe_bounded(series, &name_in(series, metric), bounded)
    };
    observe("size", &|size| size as f64);
    observe("share", &|size| size as f64 / most as f64);
    observed.observe(series, &name_in(series, "simple"), size.clone().map(|size| f64::from(size < SIMPLE)));
}

fn observe_curves(case: &Case<'_>, series: &Series, ranking: Outcome<&[Item]>, observed: &mut Observed) -> Result<()> {
    let (recommendation, order) = match case.recommendation.as_ref().zip(ranking).into_value() {
        Ok(both) => both,
        Err(lack) => {
            CURVES.iter().for_each(|metric| observed.observe(series, &name_in(series, metric), lack.clone()));
            return Ok(());
        }
    };
    let is_top_n = case.check.model.as_ref().is_some_and(|model| model.top_n().is_some());
    let curves = case.explainers()?.fidelity(recommendation, order)?;
    for (metric, curve) in CURVES.into_iter().zip([curves.pos, curves.neg, curves.del, curves.ins, curves.ndcg]) {
        let is_hidden = is_top_n && !matches!(metric, "pos" | "neg");
        let metric = name_in(series, metric);
        if is_hidden {
            observed.observe(
                series,
                &metric,
                Outcome::unscored("the model gives only its top N, which the item may leave"),
            );
            continue;
        }
        observed.observe(series, &metric, Outcome::from_option(mean_of(curve), "the curve is empty"));
        for (step, value) in curve.into_iter().enumerate() {
            let point = Series { group: Some(format!("{}% removed", step * 10)), ..series.clone() };
            observed.observe(&point, &metric, Outcome::Scored(value));
        }
    }
    Ok(())
}
