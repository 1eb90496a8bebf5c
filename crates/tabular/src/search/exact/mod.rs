//! The least change on a tree ensemble or a linear model, under a cost that is a sum over features.
//!
//! It is the integer program of Kantchelian, Tygar and Joseph (2016) and Mišić (2020), solved by branch and bound.
//! Trees are bounded by a sum over features, which leaves a knapsack. Its multiplier rules out alternatives, a local
//! search from its solution finds answers, and the model itself confirms each. Work is counted, never timed.

mod goal;
mod knapsack;
mod program;
mod reach;
mod relaxation;

use std::rc::Rc;

use whyso_core::Result;
use whyso_trees::Ensemble;

pub(super) use self::reach::reach;
use self::{
    knapsack::{Knapsack, Mixture, Point},
    program::{Alternative, Program, Region},
};
use super::Problem;

/// Steps over the trees that count as one row of the budget.
const STEPS_A_ROW: usize = 5_000;
/// Costs this close are equal: on trees, and on a linear model, whose steps may be finer than its own rounding.
const TIE: f64 = 1e-9;
const LINEAR_TIE: f64 = 5e-6;
/// A feature's stretches are cut no finer while it has more alternatives than the first, and all are at the second.
const MANY: usize = 64;
const FEW: usize = 4;
/// Messages are passed until a round closes less of the gap than this.
const STALLED: f64 = 0.2;
/// A region is bounded anew before it is divided, if less than this share of it remains.
const NARROWED: f64 = 0.7;
/// As a share of the gap, how much worse an alternative may seem and still be in doubt.
const DOUBT: f64 = 0.1;

pub(super) struct Solution {
    pub target: Option<Vec<f64>>,
    /// If the budget ended first, what any change that wins costs at least.
    pub bound: Option<f64>,
}

/// Some of a region's alternatives, waiting their turn.
struct Branch {
    parent: Rc<Region>,
    places: Vec<usize>,
    bound: f64,
    /// For each goal, the gain that a unit of cost last bought.
    rates: Vec<f64>,
}

/// What one goal's knapsack says of a region.
struct Bound {
    ends: Vec<[Point; 2]>,
    needed: f64,
    mixture: Mixture,
}

struct Solver<'a> {
    program: Program<'a>,
    best: Option<Vec<f64>>,
    /// Only what costs less than this is still sought.
    cutoff: f64,
    tie: f64,
    /// A cheaper answer is cheaper by this much.
    grain: f64,
    open: Vec<Branch>,
    work: usize,
}

/// None if the model is too large to be searched so.
pub(super) fn search(problem: &Problem<'_>, model: &Ensemble) -> Result<Option<Solution>> {
    let program = Program::new(problem, model);
    let mut priced: Vec<(Alternative, f64)> = Vec::new();
    let knots = |at: usize| if program.slopes_on(at) { problem.space.features[at].knots() } else { Vec::new() };
    for mut alternative in (0..program.paths.len()).flat_map(|at| program.alternatives(at, &knots(at))) {
        if !program.slopes_on(alternative.feature) {
            alternative.steps.end = alternative.steps.start + 1;
        }
        let cost = (problem.price)(&program.only(&alternative));
        priced.push((alternative, cost));
    }
    let tie = if model.slopes.is_empty() { TIE } else { LINEAR_TIE };
    let mut solver = Solver { program, best: None, cutoff: f64::INFINITY, tie, grain: 0.0, open: Vec::new(), work: 0 };
    solver.try_single_moves(&priced)?;
    priced.retain(|(alternative, cost)| *cost < solver.cutoff || !alternative.is_move);
    let Some(region) = solver.program.region(priced) else { return Ok(None) };
    solver.grain = region.grain();
    let rates = vec![1.0; region.trees.len()];
    solver.explore(region, 0.0, rates)?;
    while solver.has_budget()
        && let Some(Branch { parent, places, bound, rates }) = solver.open.pop()
    {
        if let Some(region) = (bound < solver.cutoff).then(|| parent.keeping(&places)).flatten() {
            drop(parent);
            solver.explore(region, bound, rates)?;
        }
    }
    let bound = solver.open.iter().map(|branch| branch.bound).filter(|&bound| bound < solver.cutoff).reduce(f64::min);
    Ok(Some(Solution { target: solver.best, bound }))
}

impl Solver<'_> {
    fn has_budget(&self) -> bool {
        self.work < self.program.problem.budget.saturating_mul(STEPS_A_ROW)
    }

    fn accept(&mut self, target: Vec<f64>) {
        let cost = (self.program.problem.price)(&target);
        if cost < self.cutoff {
            (self.cutoff, self.best) = (cost - (self.tie * cost.max(1.0)).max(0.99 * self.grain), Some(target));
        }
    }

    /// Most people need only one move, and its cost then rules out nearly all of the trees.
    fn try_single_moves(&mut self, priced: &[(Alternative, f64)]) -> Result<()> {
        let mut moves: Vec<_> = priced.iter().filter(|(alternative, _)| alternative.is_move).collect();
        moves.sort_by(|a, b| a.1.total_cmp(&b.1));
        moves.truncate(self.program.problem.budget);
        for moves in moves.chunks(128) {
            let mut targets: Vec<Vec<f64>> =
                moves.iter().map(|(alternative, _)| self.program.only(alternative)).collect();
            if let Some(at) = self.program.problem.rule(&targets)?.iter().position(|ruling| ruling.accepted) {
                self.accept(targets.swap_remove(at));
                break;
            }
        }
        Ok(())
    }

    /// Narrows a region while that pays, and then divides it.
    fn explore(&mut self, mut region: Region, mut bound: f64, mut rates: Vec<f64>) -> Result<()> {
        loop {
            let bounds = rates.iter_mut().enumerate().map(|(goal, rate)| self.bound(&mut region, goal, rate));
            let Some(bounds) = bounds.collect::<Option<Vec<Bound>>>() else { return Ok(()) };
            let lead = (1..bounds.len())
                .fold(0, |lead, at| if bounds[at].mixture.cost > bounds[lead].mixture.cost { at } else { lead });
            bound = bound.max(bounds[lead].mixture.cost);
            for choice in &bounds[lead].mixture.choices {
                self.improve(&region, choice.places.clone())?;
            }
            if bound >= self.cutoff {
                return Ok(());
            }
            let places = self.remaining(&region, &bounds);
            let gap = (self.cutoff - bound).min(bound.max(1e-3));
            let blamed = self.blamed(&region, &bounds, &bounds[lead].mixture.choices[1].places);
            let next = if !self.has_budget() {
                self.open.push(Branch { parent: region.into(), places, bound, rates });
                return Ok(());
            } else if (places.len() as f64) < NARROWED * region.costs.len() as f64 {
                region.keeping(&places)
            } else if let Some(cuts) = finer(&region, &places, &bounds) {
                self.work += (500 + 20 * region.starts.len()) * cuts.iter().map(Vec::len).sum::<usize>();
                self.program.refined(&region, cuts)
            } else if let Some(sides) = self.divide(&region, &places, &blamed, (&bounds[lead], rates[lead]), gap) {
                let parent = Rc::new(region);
                self.open.extend(sides.map(|places| Branch {
                    parent: parent.clone(),
                    places,
                    bound,
                    rates: rates.clone(),
                }));
                return Ok(());
            } else if places.len() < region.costs.len() {
                region.keeping(&places)
            } else {
                None
            };
            let Some(next) = next else { return Ok(()) };
            region = next;
        }
    }

    /// None if nothing in the region reaches this goal for less than the cutoff.
    fn bound(&mut self, region: &mut Region, goal: usize, rate: &mut f64) -> Option<Bound> {
        let mut last = f64::NEG_INFINITY;
        loop {
            self.work += region.size() + 50 * region.costs.len();
            let (ends, trees) = (region.tighten(goal, *rate), &region.trees[goal]);
            let needed = self.program.goals.all[goal].least - trees.constant;
            let mixture =
                Knapsack { starts: &region.starts, ends: &ends }.least(needed).filter(|own| own.cost < self.cutoff)?;
            // Where the cheapest choice seems enough, the messages should fit the cheap alternatives.
            *rate = if mixture.rate.is_finite() { mixture.rate } else { 2.0 * *rate }.clamp(1e-9, 1e6);
            let gained = mixture.cost - std::mem::replace(&mut last, mixture.cost);
            let is_stalled = gained <= TIE.max(STALLED * (self.cutoff - last).min(last));
            if !trees.has_factors() || is_stalled {
                return Some(Bound { ends, needed, mixture });
            }
        }
    }

    /// Moves one feature at a time: towards the goals until they are reached, and then to anything cheaper.
    fn improve(&mut self, region: &Region, mut choice: Vec<usize>) -> Result<()> {
        for _ in 0..2 + choice.len() {
            self.work += region.size() + 10 * region.costs.len();
            let around = region.trees.iter().zip(&region.terms).map(|(trees, terms)| {
                let (sum, mut changes) = trees.around(&choice, &region.starts);
                for ((change, own), alternative) in changes.iter_mut().zip(terms).zip(&region.alternatives) {
                    *change += own[0] - terms[choice[alternative.feature]][0];
                }
                (sum + choice.iter().map(|&at| terms[at][0]).sum::<f64>(), changes)
            });
            let (sums, changes): (Vec<f64>, Vec<Vec<f64>>) = around.unzip();
            let cost: f64 = choice.iter().map(|&at| region.costs[at]).sum();
            let lack = self.program.goals.shortfall(|goal| sums[goal]);
            if lack == 0.0 && cost < self.cutoff && !self.confirm(region, &choice, &sums)? {
                return Ok(());
            }
            let mut best: Option<((u8, f64), usize)> = None;
            for (at, alternative) in region.alternatives.iter().enumerate() {
                let more = region.costs[at] - region.costs[choice[alternative.feature]];
                if cost + more < self.cutoff {
                    let left = self.program.goals.shortfall(|goal| sums[goal] + changes[goal][at]);
                    let rank = if left == 0.0 { (0, more) } else { (1, more / (lack - left)) };
                    if (left == 0.0 || left < lack - 1e-12) && best.is_none_or(|best| rank < best.0) {
                        best = Some((rank, at));
                    }
                }
            }
            let Some((_, at)) = best else { break };
            choice[region.alternatives[at].feature] = at;
        }
        Ok(())
    }

    /// A refusal within rounding of a goal shows on which side of that sum the model's decision turns.
    fn confirm(&mut self, region: &Region, choice: &[usize], sums: &[f64]) -> Result<bool> {
        self.work += STEPS_A_ROW;
        let target: Vec<f64> = choice.iter().map(|&at| region.alternatives[at].value).collect();
        if self.program.problem.wins(&target)? {
            self.accept(target);
            return Ok(true);
        }
        for (goal, &sum) in self.program.goals.all.iter_mut().zip(sums).filter(|(goal, sum)| **sum < goal.sure) {
            goal.least = sum + (goal.sure - sum) / 16.0;
        }
        Ok(false)
    }

    /// The alternatives that could be part of a cheaper answer, less those that a like one is as good as.
    fn remaining(&self, region: &Region, bounds: &[Bound]) -> Vec<usize> {
        let (starts, costs) = (&region.starts, &region.costs);
        let mut is_open = vec![true; costs.len()];
        for Bound { ends, needed, mixture: Mixture { cost, rate, .. } } in bounds {
            let knapsack = Knapsack { starts, ends };
            let [cheapest, most, marginal] = [f64::INFINITY, 0.0, *rate].map(|rate| knapsack.best(rate));
            for (at, &Alternative { feature, .. }) in region.alternatives.iter().enumerate() {
                let dearer = marginal.points[feature].worth(*rate) - knapsack.better_end(at, *rate).worth(*rate);
                is_open[at] &= cheapest.cost + (costs[at] - cheapest.points[feature].cost) < self.cutoff
                    && most.gain + (ends[at][1].gain - most.points[feature].gain) >= *needed
                    && cost + dearer < self.cutoff;
            }
        }
        let mut is_edge = vec![false; costs.len() + 1];
        region.trees.iter().for_each(|trees| trees.mark_edges(&mut is_edge));
        starts.iter().for_each(|&start| is_edge[start] = true);
        let beats = |one: usize, other: usize| {
            let mut goals = region.trees.iter().zip(&region.terms);
            costs[one] <= costs[other]
                && goals
                    .all(|(trees, terms)| trees.own[one] + terms[one][0] >= trees.own[other] + terms[other][1] - 1e-14)
        };
        let mut places: Vec<usize> = Vec::new();
        let mut first_alike = 0;
        for at in 0..costs.len() {
            first_alike = if is_edge[at] { places.len() } else { first_alike };
            if is_open[at] && !places[first_alike..].last().is_some_and(|&last| beats(last, at)) {
                while places[first_alike..].last().is_some_and(|&last| beats(at, last)) {
                    places.pop();
                }
                places.push(at);
            }
        }
        places
    }

    /// The features of the first limit between columns that a choice breaks.
    fn blamed(&self, region: &Region, bounds: &[Bound], choice: &[usize]) -> Vec<usize> {
        let mut goals = self.program.goals.all.iter().zip(&region.terms).zip(bounds);
        let broken = goals.find(|((goal, terms), bound)| {
            goal.is_limit() && choice.iter().map(|&at| terms[at][0]).sum::<f64>() < bound.needed
        });
        (0..choice.len()).filter(|&feature| broken.is_some_and(|((goal, _), _)| goal.slopes_on(feature))).collect()
    }

    /// Two sides, the likelier last, on the feature whose cost is most in doubt. None if each has one alternative.
    fn divide(
        &self,
        region: &Region,
        places: &[usize],
        blamed: &[usize],
        (bound, rate): (&Bound, f64),
        gap: f64,
    ) -> Option<[Vec<usize>; 2]> {
        let feature = |at: usize| region.alternatives[at].feature;
        let sides = |own: usize, is_first: &dyn Fn(usize) -> bool| {
            [false, true]
                .map(|side| places.iter().copied().filter(|&at| feature(at) != own || is_first(at) == side).collect())
        };
        let features = || places.chunk_by(|&a, &b| feature(a) == feature(b)).filter(|own| own.len() > 1);
        // Too many moves: the dearest of those that may be left out is made, or is not.
        let (chosen, is_move) = (&bound.mixture.choices[1].places, |at: usize| region.alternatives[at].is_move);
        let most = self.program.problem.space.limits.most_changes.unwrap_or(usize::MAX);
        if chosen.iter().filter(|&&at| is_move(at)).count() > most {
            let optional =
                features().filter(|own| !own.iter().all(|&at| is_move(at))).map(|own| chosen[feature(own[0])]);
            if let Some(at) =
                optional.filter(|&at| is_move(at)).max_by(|&a, &b| region.costs[a].total_cmp(&region.costs[b]))
            {
                return Some(sides(feature(at), &is_move));
            }
        }
        let mut best: Option<(f64, usize, bool)> = None;
        let is_blamed = |own: &[usize]| blamed.contains(&feature(own[0]));
        let is_any_blamed = features().any(is_blamed);
        for own in features().filter(|own| !is_any_blamed || is_blamed(own)) {
            let worth =
                |at: usize| Knapsack { starts: &region.starts, ends: &bound.ends }.better_end(at, rate).worth(rate);
            let top = own.iter().map(|&at| worth(at)).fold(f64::MIN, f64::max);
            let weight = |at: usize| ((worth(at) - top) / (DOUBT * gap)).max(-20.0).exp();
            let weighed: Vec<[f64; 2]> =
                own.iter().map(|&at| (weight(at), at)).map(|(own, at)| [own, own * region.costs[at]]).collect();
            let all = weighed.iter().fold([0.0; 2], |all, own| [all[0] + own[0], all[1] + own[1]]);
            let mut left = [0.0; 2];
            for (&at, weighed) in own[..own.len() - 1].iter().zip(&weighed) {
                left = [left[0] + weighed[0], left[1] + weighed[1]];
                let (share, apart) = (left[0] / all[0], left[1] / left[0] - (all[1] - left[1]) / (all[0] - left[0]));
                let doubt = share * (1.0 - share) * (apart.abs() + DOUBT * gap);
                if best.is_none_or(|best| doubt > best.0) {
                    best = Some((doubt, at, share > 0.5));
                }
            }
        }
        let (_, last, mut is_left) = best?;
        // Along a linear term all values seem as good, and only the mixture says where the answer lies.
        let (own, [short, enough]) = (feature(last), &bound.mixture.choices);
        if self.program.slopes_on(own) {
            let cost = enough.points[own].cost
                - if short.points[own] == enough.points[own] { 0.0 } else { enough.cost - bound.mixture.cost };
            let apart = |at: &usize| {
                (region.costs[*at] - cost).abs()
                    + (bound.ends[*at][0].worth(rate) - enough.points[own].worth(rate)).abs()
            };
            is_left = region.of(own).min_by(|a, b| apart(a).total_cmp(&apart(b))).is_some_and(|at| at <= last);
        }
        Some(sides(own, &|at| (at <= last) == is_left))
    }
}

/// Where to cut the alternatives that stand for several values, so that the very values which the knapsacks take
/// can be tried. Failing those, a feature that is down to a few has all of them cut.
fn finer(region: &Region, places: &[usize], bounds: &[Bound]) -> Option<Vec<Vec<usize>>> {
    let (mut cuts, steps) = (vec![Vec::new(); region.costs.len()], |at: usize| region.alternatives[at].steps.clone());
    let quarters = |at: usize| steps(at).step_by(steps(at).len().div_ceil(4)).chain([steps(at).end - 1]);
    for Bound { ends, needed, mixture: Mixture { choices: [short, enough], .. } } in bounds {
        for feature in (0..short.places.len()).filter(|&feature| region.of(feature).len() <= MANY) {
            for (at, point) in [short, enough].map(|choice| (choice.places[feature], choice.points[feature])) {
                cuts[at].extend(quarters(at).filter(|_| point != ends[at][0]));
            }
            let lacking = short.points[feature].gain + needed - short.gain;
            for at in region.of(feature).filter(|_| short.points[feature] != enough.points[feature]) {
                let [near, far] = ends[at];
                if near.gain < lacking && lacking <= far.gain {
                    let step = ((lacking - near.gain) / (far.gain - near.gain) * (steps(at).len() - 1) as f64) as usize;
                    cuts[at].extend((0..3).map(|next| steps(at).start + step + next));
                }
            }
        }
    }
    let is_cut = |cuts: &[Vec<usize>]| places.iter().any(|&at| !cuts[at].is_empty() && steps(at).len() > 1);
    if !is_cut(&cuts) {
        let features = places.chunk_by(|&a, &b| region.alternatives[a].feature == region.alternatives[b].feature);
        let few = features.filter(|own| own.len() <= FEW).flatten().filter(|&&at| steps(at).len() > 1);
        few.for_each(|&at| cuts[at].extend(quarters(at)));
    }
    cuts.iter_mut().enumerate().filter(|(at, _)| steps(*at).len() == 1).for_each(|(_, cuts)| cuts.clear());
    is_cut(&cuts).then_some(cuts)
}
