//! `smallest`, our own search for the fewest items whose removal takes the target out of the top k.
//!
//! It tries each item alone, which also gives ACCENT's ranking. It then shrinks ACCENT's set, so it
//! succeeds wherever ACCENT does, and restarts from other objectives until its budget of work is
//! spent. Where few smaller sets exist, it tries them all. On a dense network, a long history is
//! first ranked by its gradient instead.

mod descent;
mod exhaustive;
mod landscape;
mod objective;
mod survey;

use descent::Descent;
use exhaustive::{Trial, is_within, try_sizes};
use objective::Objective;
use whyso_core::{Item, Result};

use crate::{
    Recommendation, Removal, Status, accent, audience::Audiences, cosine, probe::Probe, recommendation::by_score,
};

/// Sets tried one by one to prove an answer least, and to show that there is none.
const PROOF_OF_LEAST: usize = 256;
const PROOF_OF_NONE: usize = 4096;
/// The longest history whose pairs all fit in [`PROOF_OF_LEAST`].
const SHORT: usize = 23;
/// Removals scored at once in looking for a first set.
const PREFIXES: usize = 6;

const OBJECTIVES: [Objective; 4] = [Objective::Kth(0.3), Objective::Mean, Objective::Remaining, Objective::Kth(0.05)];

/// What removing each item alone showed.
struct Singles {
    /// ACCENT's order of the history.
    ranking: Vec<Item>,
    /// The most by which each item has outscored the target in any row seen.
    closeness: Vec<f32>,
    /// Items that may be enough alone.
    enough: Vec<Item>,
}

pub(crate) fn search(probe: &Probe<'_>, audiences: &Audiences) -> Result<Removal> {
    if let Some(removal) = first_single(probe)? {
        return Ok(removal.at_least(1));
    }
    if let Some(removal) = by_gradient(probe)? {
        return Ok(removal.at_least(1));
    }
    let Singles { ranking, mut closeness, enough } = singles(probe, audiences)?;
    for &item in ranking.iter().filter(|item| enough.contains(item)) {
        if let Some(rank) = probe.confirm(&[item])? {
            return Ok(Removal::found(vec![item], rank).at_least(1));
        }
    }
    let found = match descend(probe, &ranking, &mut closeness)? {
        None => None,
        Some(removed) => match probe.confirm(&removed)? {
            Some(rank) => Some(Removal::found(removed, rank)),
            None => by_model(probe, audiences, &ranking)?,
        },
    };
    let (most, budget) = match &found {
        Some(removal) => (removal.removed.len() - 1, PROOF_OF_LEAST),
        None if ranking.len() <= PROOF_OF_NONE.ilog2() as usize => (ranking.len(), PROOF_OF_NONE),
        None => (ranking.len(), PROOF_OF_LEAST),
    };
    // Gradients leave next to no smaller set to find, so sets are then tried only if that can end in a proof.
    let is_idle = probe.dense.is_some() && found.is_some() && !is_within(ranking.len(), most, budget);
    let most = if is_idle { 0 } else { most };
    Ok(match (try_sizes(probe, 2, most, budget)?, found) {
        (Trial::Found(removal), _) => Removal { removed: by_importance(probe, &removal.removed)?, ..removal },
        (Trial::AtLeast(bound), Some(removal)) => removal.at_least(bound),
        (Trial::AtLeast(bound), None) if bound > ranking.len() => Removal::empty(Status::NoneExists),
        (Trial::AtLeast(bound), None) => Removal::empty(Status::NotFound).at_least(bound),
    })
}

/// Where every query counts, tries the latest items first, and stops at one that is enough.
fn first_single(probe: &Probe<'_>) -> Result<Option<Removal>> {
    if probe.has_fast_path() {
        return Ok(None);
    }
    let singles: Vec<&[Item]> = probe.in_window(&probe.recommendation.history, 0).rchunks(1).collect();
    // Batches double, so that a long history takes few round trips.
    let (mut rest, mut size) = (&singles[..], 4);
    while !rest.is_empty() {
        let batch;
        (batch, rest) = rest.split_at(size.min(rest.len()));
        if let Some(removal) = probe.first_to_leave(batch)? {
            return Ok(Some(removal));
        }
        size *= 2;
    }
    Ok(None)
}

/// On a dense network, one backward pass ranks a long history nearly as all of ACCENT's queries do.
/// `None` unless that leads to a set which those queries could hardly better, or prove least.
fn by_gradient(probe: &Probe<'_>) -> Result<Option<Removal>> {
    let Recommendation { history, target, rivals, challenger, .. } = probe.recommendation;
    let Some(dense) = probe.dense.filter(|_| history.len() > SHORT) else { return Ok(None) };
    let mut blend = vec![(*target, -(probe.goal.top_k as f32))];
    blend.extend(rivals.iter().chain([challenger]).map(|&rival| (rival, 1.0)));
    probe.count(1);
    let ranking =
        by_score(history, &dense.toggles(&dense.pass(vec![probe.encode(dense, &[])]), 0, &blend, history, &[]));
    let sizes = std::iter::successors(Some(2), |size| Some(size + 1 + size / 4));
    let prefixes: Vec<&[Item]> = sizes.take_while(|&size| size <= ranking.len()).map(|size| &ranking[..size]).collect();
    let mut closeness = vec![f32::NEG_INFINITY; probe.model.columns()];
    let Some(start) = first_start(probe, &prefixes, &mut closeness)? else { return Ok(None) };
    let found = Descent::new(probe, &closeness).run(Some(start), &restarts(&ranking))?;
    let Some(removed) = found.filter(|removed| removed.len() > 2) else { return Ok(None) };
    Ok(probe.confirm(&removed)?.map(|rank| Removal::found(removed, rank)))
}

/// After each objective has had a turn from nothing, each of the best items is a first choice.
fn restarts(ranking: &[Item]) -> Vec<(&[Item], Objective)> {
    let seeds = std::iter::repeat_n(&[][..], OBJECTIVES.len()).chain(ranking.chunks(1).take(8));
    seeds.zip(OBJECTIVES.into_iter().cycle()).collect()
}

fn singles(probe: &Probe<'_>, audiences: &Audiences) -> Result<Singles> {
    let recommendation = probe.recommendation;
    // Most items alone leave the head of a list as it is. Without scores, shared audiences break those ties.
    let order = match probe.model.top_n() {
        Some(top) if !top.has_scores => audiences.rank(recommendation, cosine::similarity),
        _ => recommendation.history.clone(),
    };
    let removals: Vec<&[Item]> = order.chunks(1).collect();
    let mut closeness = vec![f32::NEG_INFINITY; probe.model.columns()];
    let (mut scores, mut enough) = (Vec::with_capacity(removals.len()), Vec::new());
    probe.scan(&removals, |at, row| {
        if probe.may_leave(row, removals[at]) {
            enough.extend(removals[at]);
        }
        note(&mut closeness, row, recommendation.target);
        probe.finish(row);
        scores.push(accent::score(recommendation, row));
    })?;
    Ok(Singles { ranking: by_score(&order, &scores), closeness, enough })
}

fn note(closeness: &mut [f32], row: &[f32], target: Item) {
    let level = row[target as usize];
    for (closeness, score) in closeness.iter_mut().zip(row) {
        *closeness = if score - level > *closeness { score - level } else { *closeness };
    }
}

/// The smallest set that the local search finds, not yet confirmed. It is no larger than ACCENT's.
fn descend(probe: &Probe<'_>, ranking: &[Item], closeness: &mut [f32]) -> Result<Option<Vec<Item>>> {
    let prefixes: Vec<&[Item]> =
        (2..=ranking.len().min(probe.goal.max_removals)).map(|size| &ranking[..size]).collect();
    let mut descend_from = |starts: &[&[Item]]| {
        let start = first_start(probe, starts, closeness)?;
        Descent::new(probe, closeness).run(start, &restarts(ranking))
    };
    if let Some(found) = descend_from(&prefixes)? {
        return Ok(Some(found));
    }
    // Some targets leave only when little of the history is left, and then to quite other rivals.
    let long = (1..=12).map(|twelfths| ranking[..(twelfths * ranking.len()).div_ceil(12)].to_vec());
    let all_but_one = (0..ranking.len()).rev().take(36).map(|at| [&ranking[..at], &ranking[at + 1..]].concat());
    let drastic: Vec<Vec<Item>> = long.chain(all_but_one).filter(|removed| removed.len() > 1).collect();
    descend_from(&drastic.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

/// The first of the removals that may work. The rivals met on the way are noted in `closeness`.
fn first_start<'r>(probe: &Probe<'_>, removals: &[&'r [Item]], closeness: &mut [f32]) -> Result<Option<&'r [Item]>> {
    let mut start = None;
    for batch in removals.chunks(PREFIXES) {
        probe.scan(batch, |at, row| {
            if start.is_none() {
                note(closeness, row, probe.recommendation.target);
                start = probe.may_leave(row, batch[at]).then_some(batch[at]);
            }
        })?;
        if start.is_some() {
            break;
        }
    }
    Ok(start)
}

/// For a near tie, where the model does not confirm what the fast path found: the search again on
/// the model alone, or ACCENT's own set if that is smaller.
fn by_model(probe: &Probe<'_>, audiences: &Audiences, ranking: &[Item]) -> Result<Option<Removal>> {
    let mut sets = vec![Removal { ranking: None, ..probe.remove_in_order(ranking.to_vec())? }];
    if probe.has_fast_path() {
        let slow = probe.on_model();
        sets.push(search(&slow, audiences)?);
        probe.count(slow.queries());
    }
    Ok(sets.into_iter().filter(|removal| removal.status == Status::Found).min_by_key(|removal| removal.removed.len()))
}

/// The set, by how far the target recovers when each item alone is put back.
fn by_importance(probe: &Probe<'_>, removed: &[Item]) -> Result<Vec<Item>> {
    let others: Vec<Vec<Item>> = (0..removed.len()).map(|at| [&removed[..at], &removed[at + 1..]].concat()).collect();
    let mut leads = Vec::with_capacity(removed.len());
    probe.scan(&others, |at, row| leads.push(probe.lead(row, &others[at])))?;
    Ok(by_score(removed, &leads))
}
