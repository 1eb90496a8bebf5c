//! The target's leads over a shortlist of rivals, as items are removed and put back.
//!
//! Rivals off the shortlist can only push the target further down, so a set that works here works
//! on the whole catalogue.

use std::{collections::HashMap, rc::Rc};

use whyso_core::{Item, Result};
use whyso_recommenders::{DensePath, Encoded, Pass, Shortlist};

use super::{objective::Loss, survey::Survey};
use crate::{
    Rule,
    probe::Probe,
    recommendation::{best, by_score},
};

/// The shortlist fills whole panels of the dense kernels.
const PANEL: usize = 64;
/// The least length of the shortlist on a dense network, and where whole rows are at hand anyway.
const DECODED: usize = 3 * PANEL;
const MEASURED: usize = 4 * PANEL;
/// Items of the history that are followed as rivals, under the rule that lets them return.
const RETURNING: usize = 96;

/// A removal, and where it leaves the target.
#[derive(Clone)]
pub(super) struct Point {
    pub removed: Vec<Item>,
    /// The target's lead over each column.
    leads: Vec<f32>,
    /// Its 2k least leads over rivals, rising, and their columns.
    pub nearest: Vec<f32>,
    rivals: Vec<usize>,
    pub has_left: bool,
    /// The forward pass that scored it, and its place there.
    pass: Option<(Rc<Pass>, usize)>,
}

impl Point {
    fn pass(&self) -> (&Pass, usize) {
        let (pass, at) = self.pass.as_ref().expect("a point of a dense landscape keeps its pass");
        (pass, *at)
    }
}

#[derive(Clone, Default)]
pub(super) struct Move {
    pub take: Vec<Item>,
    pub restore: Vec<Item>,
}

pub(super) struct Landscape<'a> {
    probe: &'a Probe<'a>,
    /// The target, then unseen rivals, then items of the history that may return.
    columns: Vec<Item>,
    unseen: usize,
    /// The column of each item that may return, by item.
    returning: Vec<(Item, usize)>,
    source: Source<'a>,
    /// Where the scores only stand in for places.
    survey: Option<Survey>,
}

enum Source<'a> {
    Dense(&'a DensePath, Shortlist),
    /// Without gradients, each item's last measured effect on the leads stands in for its slope.
    Measured {
        effects: HashMap<Item, Vec<f32>>,
        logarithmic: bool,
    },
}

impl<'a> Landscape<'a> {
    /// `closeness` is how near each item has come to passing the target.
    pub fn new(probe: &'a Probe<'a>, closeness: &[f32]) -> Self {
        let (recommendation, top_k) = (probe.recommendation, probe.goal.top_k);
        let mut hidden = recommendation.seen.clone();
        hidden[recommendation.target as usize] = true;
        let wanted = (4 * top_k).max(if probe.dense.is_some() { DECODED } else { MEASURED });
        let mut returning = Vec::new();
        if probe.goal.rule == Rule::Paper {
            let near: Vec<f32> = recommendation.history.iter().map(|&item| closeness[item as usize]).collect();
            returning = by_score(&recommendation.history, &near);
            returning.truncate(RETURNING.max(4 * top_k));
        }
        let count = wanted.max(wanted / 2 + returning.len()).next_multiple_of(PANEL) - returning.len();
        let mut columns = vec![recommendation.target];
        columns.extend(best(closeness, &hidden, count - 1));
        let unseen = columns.len();
        columns.extend(&returning);
        let mut returning: Vec<(Item, usize)> = returning.into_iter().zip(unseen..).collect();
        returning.sort_unstable();
        let source = match probe.dense {
            Some(dense) => Source::Dense(dense, dense.shortlist(&columns)),
            None => Source::Measured {
                effects: HashMap::new(),
                // Probabilities change by factors, so their logs are nearer to adding up.
                logarithmic: !probe.has_fast_path()
                    && recommendation.scores.iter().all(|score| (0.0..=1.0).contains(score) || score.is_infinite()),
            },
        };
        let survey = probe.model.top_n().filter(|top| !top.has_scores).map(|_| Survey::new());
        Self { probe, columns, unseen, returning, source, survey }
    }

    pub fn at(&self, removed: &[Item]) -> Result<Point> {
        Ok(self.score(vec![removed.to_vec()], |dense| vec![self.probe.encode(dense, removed)])?.remove(0))
    }

    /// Where each move leads.
    pub fn after(&self, from: &Point, moves: &[Move]) -> Result<Vec<Point>> {
        let apply = |step: &Move| {
            let mut removed = Vec::with_capacity(from.removed.len() + step.take.len());
            removed.extend(from.removed.iter().filter(|item| !step.restore.contains(item)).chain(&step.take));
            removed
        };
        self.score(moves.iter().map(apply).collect(), |dense| {
            let (pass, at) = from.pass();
            moves.iter().map(|step| dense.edited(pass.history(at), &step.take, &step.restore)).collect()
        })
    }

    fn score(&self, removals: Vec<Vec<Item>>, encode: impl Fn(&DensePath) -> Vec<Encoded>) -> Result<Vec<Point>> {
        let (mut pass, mut left) = (None, Vec::new());
        let scores = match &self.source {
            Source::Dense(dense, shortlist) => {
                self.probe.count(removals.len());
                dense.logits_of(shortlist, pass.insert(Rc::new(dense.pass(encode(dense)))))
            }
            Source::Measured { logarithmic, .. } => {
                let scale =
                    |score: f32| if *logarithmic { score.max(f32::MIN_POSITIVE).ln() } else { score.max(-1e30) };
                let mut scores = Vec::with_capacity(removals.len() * self.columns.len());
                self.probe.scan(&removals, |at, row| {
                    // The whole row is at hand, with any rival that the shortlist lacks.
                    left.push(!self.probe.has_fast_path() && self.probe.may_leave(row, &removals[at]));
                    scores.extend(self.columns.iter().map(|&item| scale(row[item as usize])))
                })?;
                scores
            }
        };
        let rows = removals.into_iter().zip(scores.chunks_exact(self.columns.len())).enumerate();
        let point = |(at, (removed, row))| {
            let point = self.point(removed, row, pass.clone().map(|pass| (pass, at)));
            Point { has_left: if self.probe.has_fast_path() { point.has_left } else { left[at] }, ..point }
        };
        Ok(rows.map(point).collect())
    }

    fn point(&self, removed: Vec<Item>, scores: &[f32], pass: Option<(Rc<Pass>, usize)>) -> Point {
        let (top_k, most) = (self.probe.goal.top_k, 2 * self.probe.goal.top_k);
        let leads: Vec<f32> = scores.iter().map(|score| scores[0] - score).collect();
        let (mut nearest, mut rivals) = (Vec::with_capacity(most), Vec::with_capacity(most));
        for column in (1..self.unseen).chain(removed.iter().filter_map(|&item| self.column_of(item))) {
            let lead = leads[column];
            let mut at = nearest.len();
            if at < most {
                nearest.push(lead);
                rivals.push(column);
            } else if lead < nearest[most - 1] {
                at -= 1;
            } else {
                continue;
            }
            while at > 0 && lead < nearest[at - 1] {
                (nearest[at], rivals[at]) = (nearest[at - 1], rivals[at - 1]);
                at -= 1;
            }
            (nearest[at], rivals[at]) = (lead, column);
        }
        let has_left = nearest[top_k - 1] < -self.probe.rounding(scores[0]);
        Point { removed, leads, nearest, rivals, has_left, pass }
    }

    fn column_of(&self, item: Item) -> Option<usize> {
        self.returning.binary_search_by_key(&item, |&(item, _)| item).ok().map(|at| self.returning[at].1)
    }

    pub fn has_gradients(&self) -> bool {
        matches!(self.source, Source::Dense(..))
    }

    /// Measures the effect of each item of the history at `point`, which costs about a query an item.
    pub fn measure(&mut self, point: &Point) -> Result<()> {
        let history = self.probe.in_window(&self.probe.recommendation.history, point.removed.len());
        let measured = match self.survey.take() {
            None => self.one_by_one(point, history)?,
            Some(mut survey) => {
                for other in self.score(survey.draw(history, &point.removed), |_| Vec::new())? {
                    survey.add(other.removed, other.leads);
                }
                self.survey.insert(survey).effects(history)
            }
        };
        if let Source::Measured { effects, .. } = &mut self.source {
            *effects = measured;
        }
        Ok(())
    }

    fn one_by_one(&self, point: &Point, history: &[Item]) -> Result<HashMap<Item, Vec<f32>>> {
        let toggle = |&item: &Item| match point.removed.contains(&item) {
            true => Move { restore: vec![item], ..Move::default() },
            false => Move { take: vec![item], ..Move::default() },
        };
        let moves: Vec<Move> = history.iter().map(toggle).collect();
        let effect = |(step, other): (&Move, Point)| {
            let sign = if step.take.is_empty() { -1.0 } else { 1.0 };
            other.leads.iter().zip(&point.leads).map(|(after, before)| sign * (after - before)).collect()
        };
        Ok(history.iter().copied().zip(moves.iter().zip(self.after(point, &moves)?).map(effect)).collect())
    }

    /// Estimates how the loss changes if each of `kept` is removed, and then if each
    /// removed item is put back.
    pub fn toggles(&self, point: &Point, loss: Loss, kept: &[Item]) -> Vec<f32> {
        let slopes = loss.slopes(&point.nearest);
        let weighted = point.rivals.iter().zip(&slopes).filter(|&(_, &slope)| slope > 0.0);
        let mut changes = match &self.source {
            Source::Dense(dense, _) => {
                self.probe.count(1);
                let mut blend = vec![(self.columns[0], slopes.iter().sum())];
                blend.extend(weighted.map(|(&column, slope)| (self.columns[column], -slope)));
                let (pass, at) = point.pass();
                dense.toggles(pass, at, &blend, kept, &point.removed)
            }
            Source::Measured { effects, .. } => {
                let effect = |item: &Item| match effects.get(item) {
                    Some(effect) => weighted.clone().map(|(&column, slope)| slope * effect[column]).sum(),
                    None => 0.0,
                };
                kept.iter().map(effect).chain(point.removed.iter().map(|item| -effect(item))).collect()
            }
        };
        if !self.returning.is_empty() {
            self.allow_for_returns(point, loss, kept, &mut changes);
        }
        changes
    }

    /// An item that may return also joins the rivals as it is removed, and quits them as it is put back.
    fn allow_for_returns(&self, point: &Point, loss: Loss, kept: &[Item], changes: &mut [f32]) {
        let (value, farthest) = (loss.value(&point.nearest), point.nearest[point.nearest.len() - 1]);
        let mut leads = Vec::new();
        for (at, (&item, change)) in kept.iter().chain(&point.removed).zip(changes).enumerate() {
            let Some(lead) = self.column_of(item).map(|column| point.leads[column]).filter(|&lead| lead < farthest)
            else {
                continue;
            };
            leads.clone_from(&point.nearest);
            let place = leads.partition_point(|&other| other < lead);
            if at < kept.len() {
                leads.insert(place, lead);
                leads.pop();
            } else {
                leads.remove(place);
                leads.push(farthest);
            }
            *change += loss.value(&leads) - value;
        }
    }
}
