//! One person's problem as a choice among alternatives. A tree's answer changes only at a split, so a feature needs
//! one alternative for each stretch between two splits, and only the branches that the person can reach are kept.

use std::ops::Range;

use whyso_trees::{Ensemble, Node, Split, Tree, in_order};

use super::{
    goal::Goals,
    knapsack::Point,
    relaxation::{Relaxation, Runs},
};
use crate::{
    search::Problem,
    space::{Path, same},
};

/// A model whose reachable trees take more numbers than this is left to the search on a grid.
const LARGEST: usize = 3_000_000;

/// A value of a feature. Where linear terms make it matter, it stands for some more beyond it.
#[derive(Clone)]
pub(super) struct Alternative {
    pub feature: usize,
    pub value: f64,
    pub is_move: bool,
    /// Its path, and its steps along that.
    pub path: usize,
    pub steps: Range<usize>,
}

/// All that is still open in one branch of the search.
#[derive(Clone)]
pub(super) struct Region {
    /// By feature, and for a number in order of value.
    pub alternatives: Vec<Alternative>,
    pub costs: Vec<f64>,
    /// The cost of its last value if no value between is cheaper than a straight line says, and else its own.
    far_costs: Vec<f64>,
    /// Where each feature's begin, and the last one's end.
    pub starts: Vec<usize>,
    /// For each goal.
    pub trees: Vec<Relaxation>,
    /// For each goal and alternative, the linear terms at its value, and the most among all that it stands for.
    pub terms: Vec<Vec<[f64; 2]>>,
}

pub(super) struct Program<'a> {
    pub problem: &'a Problem<'a>,
    model: &'a Ensemble,
    pub goals: Goals<'a>,
    /// The feature that moves each column.
    owners: Vec<Option<usize>>,
    pub paths: Vec<Vec<Path>>,
}

/// The leaves of one tree that a person can reach, with what each asks of the features.
struct Reach<'a> {
    program: &'a Program<'a>,
    region: &'a Region,
    /// For each input that can move, its value under each of its feature's alternatives.
    values: &'a [Vec<f64>],
    parts: Vec<(usize, Vec<Runs>)>,
    asked: Vec<usize>,
    leaves: Vec<(f64, Vec<usize>)>,
}

impl Reach<'_> {
    fn descend(&mut self, tree: &Tree, mut at: usize) {
        loop {
            let (split, children) = match &tree.nodes[at] {
                Node::Leaf(value) => return self.leaves.push((*value, self.asked.clone())),
                Node::Fork(split, children) => (split, children),
            };
            let input = &self.program.model.inputs[split.input];
            let Some(feature) = self.program.owners[input.column] else {
                at = children[usize::from(!split.passes(input.value(self.program.problem.person[input.column])))];
                continue;
            };
            let (all, part) = (self.region.of(feature), self.parts.iter().position(|part| part.0 == feature));
            let open = part.map_or(std::slice::from_ref(&all), |part| &self.parts[part].1[self.asked[part]]);
            let sides = self.divide(open, split, all.start);
            if let Some(empty) = sides.iter().position(Vec::is_empty) {
                at = children[1 - empty];
                continue;
            }
            let part = part.unwrap_or_else(|| {
                self.parts.push((feature, vec![vec![all]]));
                self.asked.push(0);
                self.parts.len() - 1
            });
            let before = self.asked[part];
            for (side, child) in sides.into_iter().zip(children) {
                self.asked[part] = self.parts[part].1.len();
                self.parts[part].1.push(side);
                self.descend(tree, *child);
            }
            return self.asked[part] = before;
        }
    }

    fn divide(&self, open: &[Range<usize>], split: &Split, first: usize) -> [Runs; 2] {
        let mut sides = [Runs::new(), Runs::new()];
        for place in open.iter().cloned().flatten() {
            let side = &mut sides[usize::from(!split.passes(self.values[split.input][place - first]))];
            match side.last_mut() {
                Some(run) if run.end == place => run.end += 1,
                _ => side.push(place..place + 1),
            }
        }
        sides
    }
}

impl Region {
    pub fn of(&self, feature: usize) -> Range<usize> {
        self.starts[feature]..self.starts[feature + 1]
    }

    /// With only these alternatives, in order. None if a feature is left with none.
    pub fn keeping(&self, places: &[usize]) -> Option<Self> {
        let starts: Vec<usize> = self.starts.iter().map(|&start| places.partition_point(|&at| at < start)).collect();
        starts.windows(2).all(|ends| ends[0] < ends[1]).then(|| Self {
            alternatives: places.iter().map(|&at| self.alternatives[at].clone()).collect(),
            costs: places.iter().map(|&at| self.costs[at]).collect(),
            far_costs: places.iter().map(|&at| self.far_costs[at]).collect(),
            starts,
            trees: self.trees.iter().map(|trees| trees.over(places)).collect(),
            terms: self.terms.iter().map(|terms| places.iter().map(|&at| terms[at]).collect()).collect(),
        })
    }

    /// Passes one round of a goal's messages, at this gain for a unit of cost, and gives each alternative's ends.
    pub fn tighten(&mut self, goal: usize, rate: f64) -> Vec<[Point; 2]> {
        let (trees, each) = (&mut self.trees[goal], self.costs.iter().zip(&self.far_costs).zip(&self.terms[goal]));
        if trees.has_factors() {
            let charges = each.clone().map(|((near, far), terms)| (rate * near - terms[0]).min(rate * far - terms[1]));
            trees.tighten(&charges.collect::<Vec<_>>());
        }
        let ends = each.zip(&trees.gains).map(|(((&near, &far), terms), gain)| {
            [Point { cost: near, gain: gain + terms[0] }, Point { cost: far, gain: gain + terms[1] }]
        });
        ends.collect()
    }

    /// An amount of which every cost is a whole multiple, as where all ranges are alike, or else 0.
    pub fn grain(&self) -> f64 {
        let each = || self.alternatives.iter().zip(self.costs.iter().zip(&self.far_costs));
        let strides = each()
            .filter(|(own, _)| own.steps.len() > 1)
            .map(|(own, (near, far))| (far - near) / (own.steps.len() - 1) as f64);
        let amounts: Vec<f64> =
            each().filter(|(own, _)| own.is_move).map(|(_, (&near, _))| near).chain(strides).collect();
        let least = amounts.iter().copied().reduce(f64::min).unwrap_or(0.0);
        if amounts.iter().all(|amount| (amount / least - (amount / least).round()).abs() < 1e-9) { least } else { 0.0 }
    }

    pub fn size(&self) -> usize {
        self.trees.iter().map(|trees| trees.size() + trees.span() / 4).sum()
    }
}

impl<'a> Program<'a> {
    pub fn new(problem: &'a Problem<'a>, model: &'a Ensemble) -> Self {
        let (mut owners, features) = (vec![None; problem.person.len()], &problem.space.features);
        for (at, feature) in features.iter().enumerate() {
            feature.columns().for_each(|column| owners[column] = Some(at));
        }
        let paths = features.iter().map(|feature| feature.paths(problem.person[feature.column])).collect();
        Self { problem, model, goals: Goals::new(problem, model, &owners), owners, paths }
    }

    /// The stretches of a feature's paths between the model's cuts and some more, and staying as it is.
    pub fn alternatives(&self, at: usize, more: &[f64]) -> Vec<Alternative> {
        let Problem { space, person, decision, .. } = self.problem;
        let feature = &space.features[at];
        let cuts = in_order(feature.cuts().chain([decision.cuts(feature.column), more].concat()).collect());
        let stay = Alternative { feature: at, value: person[feature.column], is_move: false, path: 0, steps: 0..1 };
        let mut all = vec![stay];
        for (path, along) in self.paths[at].iter().enumerate() {
            let moves = along.stretches(&cuts).into_iter().map(|steps| (along.at(steps.start), steps));
            let moves = moves.filter(|(value, _)| !feature.is_missing(*value));
            all.extend(moves.map(|(value, steps)| Alternative { feature: at, value, is_move: true, path, steps }));
        }
        all.sort_by(|a, b| a.value.total_cmp(&b.value));
        all
    }

    /// Whether a feature matters between two cuts.
    pub fn slopes_on(&self, feature: usize) -> bool {
        self.goals.all.iter().any(|goal| goal.slopes_on(feature))
    }

    /// The target that makes one move and no other.
    pub fn only(&self, alternative: &Alternative) -> Vec<f64> {
        let mut target = self.problem.space.start(self.problem.person);
        target[alternative.feature] = alternative.value;
        target
    }

    pub fn last_value(&self, alternative: &Alternative) -> f64 {
        let Alternative { feature, value, path, steps, .. } = alternative;
        if steps.len() > 1 { self.paths[*feature][*path].at(steps.end - 1) } else { *value }
    }

    fn row(&self, feature: usize, value: f64) -> Vec<f64> {
        let Problem { space, person, .. } = self.problem;
        let (mut row, feature) = (person.to_vec(), &space.features[feature]);
        if !same(value, person[feature.column]) {
            space.make(&mut row, feature, value);
        }
        row
    }

    /// For each goal. See [`Region::terms`].
    fn terms(&self, alternative: &Alternative) -> impl Iterator<Item = [f64; 2]> {
        let (feature, is_sloped) = (alternative.feature, self.slopes_on(alternative.feature));
        let ends = [alternative.value, self.last_value(alternative)];
        let [first, last] = ends.map(|value| if is_sloped { self.row(feature, value) } else { Vec::new() });
        self.goals.all.iter().map(move |goal| {
            let terms = goal.terms(self.model, feature, &first).zip(goal.terms(self.model, feature, &last));
            let counted = [if alternative.is_move { goal.per_change } else { 0.0 }; 2];
            terms.fold(counted, |[own, most], (a, b)| [own + a, most + a.max(b)])
        })
    }

    /// See [`Region::far_costs`]. Within a stretch a cost bends at most one way, so its middle tells.
    fn far_cost(&self, alternative: &Alternative, cost: f64) -> f64 {
        let Alternative { feature, path, steps, .. } = alternative;
        if steps.len() == 1 || !self.slopes_on(*feature) {
            return cost;
        }
        let (last, middle) = (steps.len() - 1, steps.len() / 2);
        let [far, between] = [last, middle].map(|step| {
            let value = self.paths[*feature][*path].at(steps.start + step);
            (self.problem.price)(&self.only(&Alternative { value, ..alternative.clone() }))
        });
        if between >= (cost + (far - cost) * middle as f64 / last as f64) * (1.0 - 1e-12) { far } else { cost }
    }

    /// Of alternatives in order, with their costs. None if it is too large.
    pub fn region(&self, mut priced: Vec<(Alternative, f64)>) -> Option<Region> {
        // The model gives no answer for these.
        priced.retain(|(alternative, _)| self.terms(alternative).all(|terms| !terms[0].is_nan()));
        let far_costs = priced.iter().map(|(alternative, cost)| self.far_cost(alternative, *cost)).collect();
        let (alternatives, costs): (Vec<Alternative>, _) = priced.into_iter().unzip();
        let start = |feature: usize| alternatives.partition_point(|alternative| alternative.feature < feature);
        let (starts, goals) = ((0..=self.paths.len()).map(start).collect(), &self.goals.all);
        let mut region =
            Region { alternatives, costs, far_costs, starts, trees: Vec::new(), terms: vec![Vec::new(); goals.len()] };
        for alternative in &region.alternatives {
            region.terms.iter_mut().zip(self.terms(alternative)).for_each(|(all, own)| all.push(own));
        }
        let rows: Vec<Vec<f64>> = match self.model.splits().next() {
            Some(_) => region.alternatives.iter().map(|own| self.row(own.feature, own.value)).collect(),
            None => Vec::new(),
        };
        let values = self.model.inputs.iter().map(|input| {
            let rows = self.owners[input.column].and_then(|feature| rows.get(region.of(feature))).unwrap_or_default();
            rows.iter().map(|row| input.value(row[input.column])).collect()
        });
        let values: Vec<Vec<f64>> = values.collect();
        let mut sums = vec![Relaxation::new(region.costs.len()); goals.len()];
        sums.iter_mut().zip(goals).for_each(|(sum, goal)| sum.constant = goal.constant);
        for tree in &self.model.trees {
            let (parts, asked, leaves) = Default::default();
            let mut reach = Reach { program: self, region: &region, values: &values, parts, asked, leaves };
            reach.descend(tree, 0);
            for (sum, weight) in sums.iter_mut().zip(goals.iter().map(|goal| goal.weights[tree.output])) {
                if weight != 0.0 {
                    sum.add(&reach.parts, reach.leaves.iter().map(|(value, sets)| (weight * value, &sets[..])));
                }
            }
            (sums.iter().map(Relaxation::size).sum::<usize>() <= LARGEST).then_some(())?;
        }
        region.trees = sums;
        region.keeping(&Vec::from_iter(0..region.costs.len()))
    }

    /// With each alternative cut before the steps that are listed for it.
    pub fn refined(&self, region: &Region, cuts: Vec<Vec<usize>>) -> Option<Region> {
        let (mut sources, mut changed) = (Vec::new(), Vec::new());
        for (source, (whole, mut cuts)) in region.alternatives.iter().zip(cuts).enumerate() {
            if cuts.is_empty() {
                sources.push(source);
                continue;
            }
            cuts.retain(|step| whole.steps.contains(step));
            cuts.extend([whole.steps.start, whole.steps.end]);
            cuts.sort_unstable();
            cuts.dedup();
            let piece = |ends: &[usize]| {
                let value = self.paths[whole.feature][whole.path].at(ends[0]);
                Alternative { value, steps: ends[0]..ends[1], ..whole.clone() }
            };
            let mut pieces: Vec<Alternative> = cuts.windows(2).map(piece).collect();
            pieces.sort_by(|a, b| a.value.total_cmp(&b.value));
            changed.extend((sources.len()..).zip(pieces));
            sources.resize(changed[changed.len() - 1].0 + 1, source);
        }
        let mut refined = region.keeping(&sources)?;
        for (at, piece) in changed {
            refined.costs[at] = (self.problem.price)(&self.only(&piece));
            refined.far_costs[at] = self.far_cost(&piece, refined.costs[at]);
            refined.terms.iter_mut().zip(self.terms(&piece)).for_each(|(all, own)| all[at] = own);
            refined.alternatives[at] = piece;
        }
        Some(refined)
    }
}
