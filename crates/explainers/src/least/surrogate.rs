//! The bound: a surrogate constraint (Glover 1968). If several rivals all pass, so does any weighted
//! sum of them, and for one constraint the best set is found by sorting. Any weights give a valid
//! bound; subgradient steps (Polyak 1969) look for those that refute the node.

use super::branch::{Node, Search, Stop};

const STEPS: usize = 8;
const WEIGHT_SCALE: f64 = (1 << 20) as f64;
/// Aims beyond the weights at which the surplus would just reach zero.
const OVERSHOOT: f64 = 1.6;

/// False if the node holds no set. Otherwise it settles the items that every set in the node must
/// hold or lack, and puts the surrogate's choice first in `free`, best first. With `complete`, the
/// node names k rivals, and a choice that lets them all pass is offered to the model.
pub(super) fn tighten(node: &mut Node<'_>, search: &mut Search<'_>, complete: bool) -> Result<bool, Stop> {
    if node.free.len() < node.slots {
        return Ok(false);
    }
    for _ in 0..if node.passing.len() < 2 { node.passing.len() } else { STEPS } {
        search.spend((node.free.len() + node.removed.len()) * (node.passing.len() + 1))?;
        let weights: Vec<i64> = node.passing.iter().map(|(_, weight)| (weight * WEIGHT_SCALE) as i64).collect();
        let worth = |at: usize| node.passing.iter().zip(&weights).map(|((rival, _), w)| w * rival.gains[at]).sum();
        let mut ranked: Vec<(i64, usize)> = node.free.iter().map(|&at| (worth(at), at)).collect();
        if node.slots < ranked.len() {
            ranked.select_nth_unstable_by(node.slots, |a, b| b.cmp(a));
        }
        ranked[..node.slots].sort_unstable_by(|a, b| b.cmp(a));
        let (chosen, left) = ranked.split_at(node.slots);
        let set: Vec<usize> = node.removed.iter().copied().chain(chosen.iter().map(|&(_, at)| at)).collect();
        let surpluses: Vec<i64> = node.passing.iter().map(|(rival, _)| rival.surplus(&set)).collect();
        let surplus: i64 = surpluses.iter().zip(&weights).map(|(surplus, weight)| surplus * weight).sum();
        if surplus < 0 {
            return Ok(false);
        }
        settle(node, chosen, left, surplus);
        if surpluses.iter().all(|&surplus| surplus >= 0) {
            if complete {
                search.offer(set)?;
            }
            break;
        }
        if node.slots == 0 {
            return Ok(false);
        }
        reweigh(node, &surpluses);
    }
    Ok(true)
}

/// An item is settled if swapping it for the best alternative would cost more than the surplus.
fn settle(node: &mut Node<'_>, chosen: &[(i64, usize)], left: &[(i64, usize)], surplus: i64) {
    node.free.clear();
    for &(worth, at) in chosen {
        if left.first().is_none_or(|&(next, _)| worth - next > surplus) {
            node.removed.push(at);
            node.slots -= 1;
        } else {
            node.free.push(at);
        }
    }
    if let Some(&(weakest, _)) = chosen.last() {
        node.free.extend(left.iter().filter(|&&(worth, _)| weakest - worth <= surplus).map(|&(_, at)| at));
    }
}

/// Shifts weight to the rivals that fall short, and keeps its sum at one.
fn reweigh(node: &mut Node<'_>, surpluses: &[i64]) {
    let pairs = || node.passing.iter().zip(surpluses).map(|(&(_, weight), &surplus)| (weight, surplus as f64));
    let level: f64 = pairs().map(|(weight, surplus)| weight * surplus).sum();
    // A rival that has no weight to lose takes no part.
    let moves = |&(weight, surplus): &(f64, f64)| weight > 0.0 || surplus < level;
    let mean = pairs().filter(moves).map(|(_, surplus)| surplus).sum::<f64>() / pairs().filter(moves).count() as f64;
    let slopes: Vec<f64> = pairs().map(|pair| if moves(&pair) { pair.1 - mean } else { 0.0 }).collect();
    let step = OVERSHOOT * level.max(0.0) / slopes.iter().map(|slope| slope * slope).sum::<f64>().max(1.0);
    node.passing.iter_mut().zip(slopes).for_each(|((_, weight), slope)| *weight = (*weight - step * slope).max(0.0));
    let total: f64 = node.passing.iter().map(|(_, weight)| weight).sum();
    node.passing.iter_mut().for_each(|(_, weight)| *weight /= total);
}
