//! ConceptSHAP (Yeh et al. 2020) over concept activation vectors (Kim et al. 2018). A set of concepts is
//! complete as far as the model's answers can be recovered from the states' projections on its vectors.

use std::collections::HashMap;

use rand::seq::SliceRandom;
use whyso_core::{Outcome, Seed};
use whyso_learn::linear::{Design, dot, greatest, one_hot};

use super::pool::Pool;

/// With more concepts than this, orders are sampled.
const MOST_EXACT: usize = 8;
const ORDERS: usize = 40;
const RIDGE: f64 = 0.1;

/// For each of the pool's texts, its projection on the vector of each of a concept's values but the first.
fn scores(pool: &Pool, concept: usize) -> Option<Vec<Vec<f64>>> {
    let (states, values) = pool.states_with(concept)?;
    let design = Design::new(&states, RIDGE)?;
    let vector = |value: usize| design.regress(|row| f64::from(values[row] == value)).1;
    let vectors: Vec<_> = (1..pool.graph.nodes[concept].values.len()).map(vector).collect();
    Some(pool.readings.iter().map(|one| vectors.iter().map(|vector| dot(vector, &one.states)).collect()).collect())
}

/// Each concept with its Shapley value.
pub(super) fn importance(pool: &Pool, seed: Seed) -> Outcome<Vec<(usize, f64)>> {
    if let Err(reason) = pool.shows_states() {
        return Outcome::unscored(reason);
    }
    let (concepts, scores): (Vec<usize>, Vec<_>) =
        pool.graph.concepts().filter_map(|concept| Some((concept, scores(pool, concept)?))).unzip();
    if concepts.is_empty() {
        return Outcome::unscored("the pool has fewer than two values of each concept");
    }
    let answers: Vec<usize> = pool.readings.iter().map(|one| greatest(&one.chances[0])).collect();
    let classes = pool.readings[0].chances[0].len();
    let targets: Vec<Vec<f64>> = answers.iter().map(|&answer| one_hot(answer, classes)).collect();
    let share = |guess: &dyn Fn(usize) -> usize| {
        (0..answers.len()).filter(|&row| guess(row) == answers[row]).count() as f64 / answers.len() as f64
    };
    let chance = (0..classes).map(|class| share(&|_| class)).fold(0.0, f64::max);
    if chance == 1.0 {
        return Outcome::unscored("the model gives every text of the pool the same class");
    }
    let completeness = |set: u64| {
        let members = scores.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1);
        let row = |row: usize| members.clone().flat_map(|(_, scores)| &scores[row]).copied().collect();
        let rows: Vec<Vec<f64>> = (0..answers.len()).map(row).collect();
        let Some(plane) = Design::new(&rows, 1e-3).map(|design| design.fit(&targets)) else { return 0.0 };
        (share(&|row| greatest(&plane.at(&rows[row]))) - chance) / (1.0 - chance)
    };
    Outcome::Scored(concepts.iter().copied().zip(shapley(concepts.len(), completeness, seed)).collect())
}

fn shapley(players: usize, worth: impl Fn(u64) -> f64, seed: Seed) -> Vec<f64> {
    let (mut known, mut values) = (HashMap::new(), vec![0.0; players]);
    let mut gain = |set: u64, player: usize| {
        let [with, without] = [set | 1 << player, set].map(|set| *known.entry(set).or_insert_with(|| worth(set)));
        with - without
    };
    if players <= MOST_EXACT {
        let orders = |count: usize| (1..=count).product::<usize>() as f64;
        for (set, player) in (0..1_u64 << players).flat_map(|set| (0..players).map(move |player| (set, player))) {
            if set >> player & 1 == 0 {
                let before = set.count_ones() as usize;
                values[player] += orders(before) * orders(players - before - 1) / orders(players) * gain(set, player);
            }
        }
        return values;
    }
    let (mut order, mut random) = ((0..players).collect::<Vec<_>>(), seed.random());
    for _ in 0..ORDERS {
        order.shuffle(&mut random);
        let mut set = 0;
        for &player in &order {
            values[player] += gain(set, player) / ORDERS as f64;
            set |= 1 << player;
        }
    }
    values
}
