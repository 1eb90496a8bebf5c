//! The local search: grow a set greedily, then put an item back and repair the set by swaps, for as
//! long as that works. At each step slopes propose a few moves, and only those are scored.

use std::collections::HashSet;

use itertools::Itertools;
use whyso_core::{Item, Result};

use super::{
    landscape::{Landscape, Move, Point},
    objective::{Loss, Objective},
};
use crate::{probe::Probe, recommendation::by_score};

/// How hard a search tries. On MovieLens, twice as much makes sets less than a percent smaller.
#[derive(Clone, Copy)]
struct Effort {
    /// Moves scored in a step.
    breadth: usize,
    /// The budget in steps while no set is known.
    steps_to_find: usize,
    /// Once one is, the budget beside [`STEPS`] for every two of its items: large sets have the most to lose.
    steps_a_pair: usize,
}

/// Gradients propose better moves than old measurements do.
const WITH_GRADIENTS: Effort = Effort { breadth: 2, steps_to_find: 40, steps_a_pair: 5 };
const MEASURED: Effort = Effort { breadth: 6, steps_to_find: 100, steps_a_pair: 6 };
const STEPS: usize = 4;
/// A model without gradients may be slow or remote, so its queries are capped as well.
const QUERIES: usize = 1000;
const QUERIES_AN_ITEM: usize = 6;
/// Swaps in a row that may fail to bring the target nearer to leaving.
const PATIENCE: usize = 2;
const REPAIR: Objective = Objective::Kth(0.2);

/// An item, after the estimate of how much toggling it changes the objective.
type Toggle = (f32, Item);

pub(super) struct Descent<'a> {
    probe: &'a Probe<'a>,
    landscape: Landscape<'a>,
    /// The target's lead over its k-th rival before any removal.
    unit: f32,
    effort: Effort,
    /// The smallest removal yet that works.
    best: Option<Vec<Item>>,
    steps: usize,
    last_query: usize,
    /// Steps since the effects were measured, on a model without gradients.
    age: usize,
    /// Sets from which swaps have been tried, each sorted.
    repaired: HashSet<Vec<Item>>,
}

impl<'a> Descent<'a> {
    /// `closeness` is how near each item has come to passing the target.
    pub fn new(probe: &'a Probe<'a>, closeness: &[f32]) -> Self {
        let landscape = Landscape::new(probe, closeness);
        let cap = probe.queries() + QUERIES + QUERIES_AN_ITEM * probe.reach();
        let (effort, last_query) =
            if landscape.has_gradients() { (WITH_GRADIENTS, usize::MAX) } else { (MEASURED, cap) };
        Self {
            probe,
            landscape,
            unit: 1.0,
            effort,
            best: None,
            steps: 0,
            last_query,
            age: usize::MAX,
            repaired: HashSet::new(),
        }
    }

    /// Shrinks `start`, a set that another method found, and then grows sets afresh from each seed.
    /// Returns the smallest, most important item first.
    pub fn run(mut self, start: Option<&[Item]>, restarts: &[(&[Item], Objective)]) -> Result<Option<Vec<Item>>> {
        let origin = self.landscape.at(&[])?;
        self.unit = self.kth(&origin).clamp(1e-12, 1e12);
        if let Some(start) = start {
            self.best = Some(start.to_vec());
            self.shrink(self.landscape.at(start)?)?;
        }
        for &(seed, objective) in restarts {
            if self.is_over() {
                break;
            }
            let grown =
                self.grow(if seed.is_empty() { origin.clone() } else { self.landscape.at(seed)? }, objective)?;
            let point = self.repair(grown)?;
            if point.has_left {
                self.shrink(point)?;
            }
        }
        self.best.as_ref().map(|best| self.finish(best)).transpose()
    }

    fn is_over(&self) -> bool {
        let budget = match self.best.as_ref().map(Vec::len) {
            None => self.effort.steps_to_find,
            Some(..=2) => 0,
            Some(size) => STEPS + self.effort.steps_a_pair * size / 2,
        };
        self.steps >= budget || self.probe.queries() >= self.last_query
    }

    /// Takes items until the target leaves or the set is one short of the best. With no best yet,
    /// and no success, it is the set that came nearest.
    fn grow(&mut self, mut point: Point, objective: Objective) -> Result<Point> {
        let limit = self.best.as_ref().map_or(self.probe.recommendation.history.len(), |best| best.len() - 1);
        let loss = self.loss(objective);
        let mut nearest = point.clone();
        self.age = usize::MAX;
        while !point.has_left && point.removed.len() < limit && !self.is_over() {
            let (takes, _) = self.options(&point, loss)?;
            // Far from the end, a step takes several items on trust, and chooses its last by scoring.
            let trusted = if self.best.is_some() { 12 } else { point.removed.len() / 4 };
            let (sure, doubtful) =
                takes.split_at(trusted.min(2 * (limit - point.removed.len()) / 3).min(takes.len() - 1));
            let take = |last: &Toggle| Move { take: [items(sure), vec![last.1]].concat(), restore: Vec::new() };
            let moves: Vec<Move> = doubtful.iter().take(self.effort.breadth).map(take).collect();
            point = pick(self.landscape.after(&point, &moves)?, loss);
            if point.has_left || self.best.is_some() || self.kth(&point) < self.kth(&nearest) {
                nearest = point.clone();
            }
        }
        Ok(nearest)
    }

    fn shrink(&mut self, mut point: Point) -> Result<()> {
        let loss = self.loss(REPAIR);
        if self.best.is_none() {
            self.steps = 0;
        }
        loop {
            if point.has_left && self.best.as_ref().is_none_or(|best| point.removed.len() < best.len()) {
                self.best = Some(point.removed.clone());
            }
            if self.is_over() {
                return Ok(());
            }
            let (_, restores) = self.options(&point, loss)?;
            let counts = [2, 4, 8, 16].into_iter().filter(|&count| 4 * count <= point.removed.len());
            let groups = restores.chunks(1).take(self.effort.breadth).chain(counts.map(|count| &restores[..count]));
            let moves: Vec<Move> = groups.map(|group| Move { take: Vec::new(), restore: items(group) }).collect();
            let mut points = self.landscape.after(&point, &moves)?;
            points.retain(|other| other.has_left || other.removed.len() + 1 == point.removed.len());
            point = self.repair(pick(points, loss))?;
            if !point.has_left {
                return Ok(());
            }
        }
    }

    /// Swaps items until the target leaves or patience ends. A swap is made even if it hurts, and
    /// is not undone at once, so that the search can climb out of a hollow.
    fn repair(&mut self, mut point: Point) -> Result<Point> {
        let loss = self.loss(REPAIR);
        let (mut lowest, mut idle) = (loss.value(&point.nearest), 0);
        let mut resting: Vec<Item> = Vec::new();
        while !point.has_left && idle < PATIENCE && !self.is_over() {
            if !self.repaired.insert(point.removed.iter().copied().sorted_unstable().collect()) {
                break;
            }
            let (mut takes, mut restores) = self.options(&point, loss)?;
            takes.retain(|(_, item)| !resting.contains(item));
            restores.retain(|(_, item)| !resting.contains(item));
            let moves = swaps(&takes, &restores, 2 * self.effort.breadth);
            if moves.is_empty() {
                break;
            }
            let next = pick(self.landscape.after(&point, &moves)?, loss);
            let restored = point.removed.iter().find(|item| !next.removed.contains(item));
            resting = restored.into_iter().chain(next.removed.last()).copied().collect();
            point = next;
            let value = loss.value(&point.nearest);
            idle = if value < lowest { 0 } else { idle + 1 };
            lowest = lowest.min(value);
        }
        Ok(point)
    }

    /// Puts back any item that is not needed, and orders the rest by how far the target recovers
    /// when each alone is put back.
    fn finish(&self, best: &[Item]) -> Result<Vec<Item>> {
        let mut point = self.landscape.at(best)?;
        loop {
            let moves: Vec<Move> =
                point.removed.iter().map(|&item| Move { take: Vec::new(), restore: vec![item] }).collect();
            let others = self.landscape.after(&point, &moves)?;
            if !others.iter().any(|other| other.has_left) {
                return Ok(by_score(&point.removed, &others.iter().map(|other| self.kth(other)).collect::<Vec<_>>()));
            }
            if self.probe.queries() < self.last_query {
                point = pick(others, self.loss(REPAIR));
                continue;
            }
            // Out of queries, it no longer looks for the best item to put back, but takes each that will go.
            for (step, _) in moves.chunks(1).zip(&others).filter(|(_, other)| other.has_left) {
                let next = self.landscape.after(&point, step)?.remove(0);
                point = if next.has_left { next } else { point };
            }
        }
    }

    /// One step's estimates: the most promising items to take, and to put back, best first.
    fn options(&mut self, point: &Point, loss: Loss) -> Result<(Vec<Toggle>, Vec<Toggle>)> {
        // Measuring costs a query an item, so longer histories go longer between measurements.
        if !self.landscape.has_gradients() && self.age >= self.probe.reach() / self.effort.breadth {
            self.landscape.measure(point)?;
            self.age = 0;
        }
        self.steps += 1;
        self.age = self.age.saturating_add(1);
        let kept = self.probe.recommendation.without(&point.removed);
        let kept = self.probe.in_window(&kept, 0);
        let changes = self.landscape.toggles(point, loss, kept);
        let wanted = 13 + self.effort.breadth + point.removed.len() / 4;
        let leading = |changes: &[f32], items: &[Item]| {
            let mut toggles: Vec<Toggle> = changes.iter().copied().zip(items.iter().copied()).collect();
            let order = |a: &Toggle, b: &Toggle| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
            if wanted < toggles.len() {
                toggles.select_nth_unstable_by(wanted, order);
                toggles.truncate(wanted);
            }
            toggles.sort_unstable_by(order);
            toggles
        };
        let (takes, restores) = changes.split_at(kept.len());
        Ok((leading(takes, kept), leading(restores, &point.removed)))
    }

    fn kth(&self, point: &Point) -> f32 {
        point.nearest[self.probe.goal.top_k - 1]
    }

    fn loss(&self, objective: Objective) -> Loss {
        Loss { objective, top_k: self.probe.goal.top_k, unit: self.unit }
    }
}

fn items(toggles: &[Toggle]) -> Vec<Item> {
    toggles.iter().map(|&(_, item)| item).collect()
}

/// The smallest removal that works, or else the one of least loss.
fn pick(points: Vec<Point>, loss: Loss) -> Point {
    let size = |point: &Point| if point.has_left { point.removed.len() } else { usize::MAX };
    let keyed = points.into_iter().map(|point| (size(&point), loss.value(&point.nearest), point));
    keyed.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).expect("there is always a move").2
}

/// The `count` most promising exchanges: of several items at once where all should help, else of one.
fn swaps(takes: &[Toggle], restores: &[Toggle], count: usize) -> Vec<Move> {
    let helpful = takes.iter().zip(restores).take_while(|(take, restore)| take.0 + restore.0 < 0.0).count();
    let sizes = [2, 4, 8].into_iter().filter(|&size| size <= helpful);
    let several = sizes.map(|size| Move { take: items(&takes[..size]), restore: items(&restores[..size]) });
    let mut pairs = Vec::new();
    for (place, take) in (1..=count).zip(takes) {
        pairs.extend(restores.iter().take(count / place).map(|restore| (take.0 + restore.0, take.1, restore.1)));
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let single = pairs.into_iter().map(|(_, take, restore)| Move { take: vec![take], restore: vec![restore] });
    several.chain(single).take(count).collect()
}
