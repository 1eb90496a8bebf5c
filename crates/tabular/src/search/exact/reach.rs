//! How far beyond a winning change each number may go, such that every mixture of those values wins too.

use whyso_trees::Ensemble;

use super::{
    knapsack::Knapsack,
    program::{Alternative, Program, Region},
};
use crate::{search::Problem, space::Scale};

const PASSES: usize = 4;

/// For each feature, its furthest value. A region is kept only if a bound proves it, so it may be less than it could.
pub(in crate::search) fn reach(problem: &Problem<'_>, model: &Ensemble, target: &[f64]) -> Vec<f64> {
    let (mut program, moved) = (Program::new(problem, model), problem.moved(target));
    for goal in &mut program.goals.all {
        goal.least = goal.sure;
        goal.negate();
    }
    let mut alternatives = Vec::new();
    for (at, (feature, &value)) in problem.space.features.iter().zip(target).enumerate() {
        let (is_move, from) = (moved.contains(&at), problem.person[feature.column]);
        let mut own = vec![Alternative { feature: at, value, is_move, path: 0, steps: 0..1 }];
        if is_move && matches!(feature.scale, Scale::Number { .. }) {
            let all = program.alternatives(at, &[value.next_down(), value]).into_iter();
            own.extend(all.filter(|other| (other.value - value) * (value - from) > 0.0));
            own.sort_by(|a, b| a.value.total_cmp(&b.value));
        }
        alternatives.extend(own.into_iter().map(|alternative| (alternative, 0.0)));
    }
    let (Some(region), mut ends) = (program.region(alternatives), target.to_vec()) else { return target.to_vec() };
    for at in moved {
        let mut beyond: Vec<f64> =
            region.alternatives[region.of(at)].iter().map(|own| program.last_value(own)).collect();
        beyond.sort_by(|a, b| (a - target[at]).abs().total_cmp(&(b - target[at]).abs()));
        let wins = |&end: &f64| {
            ends[at] = end;
            let is_within = |&place: &usize| {
                let Alternative { feature, value, .. } = region.alternatives[place];
                value.is_nan() || (value - target[feature]).abs() <= (ends[feature] - target[feature]).abs()
            };
            let places: Vec<usize> = (0..region.costs.len()).filter(is_within).collect();
            region.keeping(&places).is_some_and(|within| all_win(&program, within))
        };
        let count = beyond.partition_point(wins);
        ends[at] = count.checked_sub(1).map_or(target[at], |last| beyond[last]);
    }
    ends
}

/// The goals are negated.
fn all_win(program: &Program<'_>, mut region: Region) -> bool {
    let lowest = (0..region.trees.len()).map(|goal| {
        let ends = (0..PASSES).fold(Vec::new(), |_, _| region.tighten(goal, 0.0));
        -region.trees[goal].constant - Knapsack { starts: &region.starts, ends: &ends }.best(0.0).gain
    });
    let lowest: Vec<f64> = lowest.collect();
    program.goals.shortfall(|goal| lowest[goal]) == 0.0
}
