//! `smallest`, our own search for the fewest items whose removal takes the target out of the top k.
//!
//! It tries each item alone, which also gives ACCENT's ranking. It then shrinks ACCENT's set, so it
//! succeeds wherever ACCENT does and never with more items, and restarts from other objectives
//! until its budget of work is spent. Where few smaller sets exist, it tries them all.

mod descent;
mod exhaustive;
mod landscape;
mod objective;

use descent::Descent;
use exhaustive::{Trial, try_sizes};
use objective::Objective;
use whyso_core::{Item, Result};

use crate::{Removal, Status, accent, audience::Audiences, cosine, probe::Probe, recommendation::by_score};

/// Sets tried one by one to prove an answer least, and to show that there is none.
const PROOF_OF_LEAST: usize = 256;
const PROOF_OF_NONE: usize = 4096;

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
    Ok(match (try_sizes(probe, 2, most, budget)?, found) {
        (Trial::Found(removal), _) => Removal { removed: by_importance(probe, &removal.removed)?, ..removal },
        (Trial::AtLeast(bound), Some(removal)) => removal.at_least(bound),
        (Trial::AtLeast(bound), None) if bound > ranking.len() => Removal::empty(Status::NoneExists),
        (Trial::AtLeast(bound), None) => Removal::empty(Status::NotFound).at_least(bound),
    })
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
        // After each objective has had a turn from nothing, each of ACCENT's best items is a first choice.
        let seeds = std::iter::repeat_n(&[][..], OBJECTIVES.len()).chain(ranking.chunks(1).take(8));
        Descent::new(probe, closeness).run(start, &seeds.zip(OBJECTIVES.into_iter().cycle()).collect::<Vec<_>>())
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
    for batch in removals.chunks(12) {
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
