//! What a model without a fast path has answered in one search, so that it is never asked twice.
//!
//! Only the head of each ranking is kept, so memory does not grow with the catalogue.

use std::collections::HashMap;

use itertools::Itertools;
use whyso_core::{Item, Result};

use crate::{Rule, probe::Probe, recommendation::best};

/// Unseen items kept of a row, unless the top k asks for more.
const HEAD: usize = 512;

struct Answer {
    scores: Vec<(Item, f32)>,
    /// The unseen items that outscore the target, in the whole row.
    ahead: usize,
}

pub(crate) struct Answers(HashMap<Vec<Item>, Answer>);

impl Answers {
    pub fn new(probe: &Probe<'_>) -> Self {
        Self(HashMap::from([(Vec::new(), Answer::new(probe, &probe.recommendation.scores))]))
    }

    /// A row for each removal, end to end, with minus infinity beyond its head.
    pub fn rows(&mut self, probe: &Probe<'_>, removals: &[&[Item]]) -> Result<Vec<f32>> {
        let columns = probe.model.columns();
        let mut rows = vec![f32::NEG_INFINITY; removals.len() * columns];
        for (answer, row) in self.ask(probe, removals)?.into_iter().zip(rows.chunks_exact_mut(columns)) {
            answer.scores.iter().for_each(|&(item, score)| row[item as usize] = score);
        }
        Ok(rows)
    }

    /// The target's rank, from 1, in the whole row.
    pub fn rank(&mut self, probe: &Probe<'_>, removed: &[Item]) -> Result<usize> {
        let Answer { scores, ahead } = self.ask(probe, &[removed])?[0];
        let score = |item: Item| scores.iter().find(|entry| entry.0 == item).map(|entry| entry.1);
        let level = score(probe.recommendation.target);
        Ok(1 + ahead + probe.returned(removed).iter().filter(|&&item| score(item) > level).count())
    }

    fn ask(&mut self, probe: &Probe<'_>, removals: &[&[Item]]) -> Result<Vec<&Answer>> {
        let questions: Vec<Vec<Item>> = removals.iter().map(|removed| question(probe, removed)).collect();
        let new: Vec<&[Item]> =
            questions.iter().map(Vec::as_slice).filter(|&one| !self.0.contains_key(one)).unique().collect();
        if !new.is_empty() {
            probe.count(new.len());
            for (question, row) in new.iter().zip(probe.ask_without(&new)?.chunks_exact(probe.model.columns())) {
                self.0.insert(question.to_vec(), Answer::new(probe, row));
            }
        }
        Ok(questions.iter().map(|question| &self.0[question]).collect())
    }
}

impl Answer {
    fn new(probe: &Probe<'_>, row: &[f32]) -> Self {
        let recommendation = probe.recommendation;
        let mut items = best(row, &recommendation.seen, HEAD.max(8 * probe.goal.top_k));
        items.retain(|&item| row[item as usize].is_finite());
        items.extend([recommendation.target, recommendation.challenger].iter().chain(&recommendation.rivals));
        items.extend(probe.returned(&recommendation.history));
        Self {
            scores: items.into_iter().map(|item| (item, row[item as usize])).collect(),
            ahead: recommendation.rivals_above(row, row[recommendation.target as usize], &[]),
        }
    }
}

/// The part of a removal that the model would notice, sorted.
fn question(probe: &Probe<'_>, removed: &[Item]) -> Vec<Item> {
    let mut question: Vec<Item> = removed.iter().copied().sorted_unstable().collect();
    // Under the paper's rule a list is asked to exclude less, wherever the removed items stood.
    let heeds_all = probe.goal.rule == Rule::Paper && probe.model.top_n().is_some();
    if let Some(window) = probe.model.window().filter(|_| !heeds_all) {
        let is_removed = |item: &Item| question.binary_search(item).is_ok();
        let mut kept = 0;
        let reached = probe.recommendation.history.iter().rev().copied().take_while(|item| {
            let has_room = kept < window;
            kept += usize::from(!is_removed(item));
            has_room
        });
        question = reached.filter(is_removed).sorted_unstable().collect();
    }
    question
}
