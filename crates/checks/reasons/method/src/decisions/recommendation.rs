//! A recommendation. Its factors are the items of the history as it stood, and undoing them removes them.

use std::{cell::Cell, collections::HashMap, sync::Arc};

use whyso_core::{Catalogue, Item, Outcome, Recommender, Result, Seed, Structure, Timelines};
use whyso_narrators::RulesJudge;

use super::{Decider, Decision};
use crate::reading::{Factor, Mark, Reading};

/// An item's lead is over this many of the best other items.
const RIVALS: usize = 20;
/// About how many scores are asked for at once.
const BATCH: usize = 1 << 21;
/// What 32-bit arithmetic can make of no effect at all, as a share of the scores.
const ROUNDING: f64 = 2e-6;

pub struct Recommended {
    pub user: String,
    pub item: Item,
    pub time: Option<i64>,
}

pub struct Recommendations {
    model: Arc<dyn Recommender>,
    /// The model's items in its order, and then all others that a user could have met.
    catalogue: Arc<Catalogue>,
    timelines: Arc<Timelines>,
    shown: Arc<[Recommended]>,
    columns: HashMap<String, Item>,
    rules: RulesJudge,
}

impl Recommendations {
    pub fn new(
        model: Arc<dyn Recommender>,
        catalogue: Arc<Catalogue>,
        timelines: Arc<Timelines>,
        shown: Arc<[Recommended]>,
    ) -> Self {
        let columns = catalogue.entries.iter().map(|entry| entry.id.clone()).zip(0..).collect();
        Self { rules: RulesJudge::new(catalogue.clone()), model, catalogue, timelines, shown, columns }
    }
}

struct Recommendation<'a> {
    of: &'a Recommendations,
    item: Item,
    time: Option<i64>,
    history: Vec<Item>,
    /// What the user had met, and the model was not given.
    unheeded: Vec<Item>,
    factors: Vec<Factor>,
    rivals: Vec<Item>,
    lead: f64,
    rounding: f64,
    rank: usize,
    /// A top N has given no scores, or has left out one that was needed.
    is_coarse: Cell<bool>,
}

impl Decider for Recommendations {
    fn decide(&self, place: usize, _: usize, _: Seed) -> Result<Outcome<Box<dyn Decision + '_>>> {
        let Recommended { user, item, time } = &self.shown[place];
        let past = match self.timelines.at(user, *time).into_value() {
            Ok(past) => past,
            Err(lack) => return Ok(lack),
        };
        let (history, mut unheeded): (Vec<Item>, Vec<Item>) =
            past.history.events.iter().map(|event| event.item).partition(|&item| (item as usize) < self.model.items());
        unheeded.extend(past.unliked.iter().map(|event| event.item));
        let mut scores = self.model.score(&[&history])?.row(0).to_vec();
        let own = scores[*item as usize];
        history.iter().chain([item]).for_each(|&item| scores[item as usize] = f32::NEG_INFINITY);
        let mut rivals: Vec<Item> =
            (0..scores.len() as Item).filter(|&item| scores[item as usize].is_finite()).collect();
        if !own.is_finite() || rivals.is_empty() {
            return Ok(Outcome::unscored("the model gives the shown item no score to compare"));
        }
        if rivals.len() > RIVALS {
            rivals.select_nth_unstable_by(RIVALS, |&a, &b| {
                scores[b as usize].total_cmp(&scores[a as usize]).then(a.cmp(&b))
            });
            rivals = rivals[..RIVALS].into();
        }
        rivals.sort_unstable();
        let rounding =
            ROUNDING * f64::from(rivals.iter().map(|&item| scores[item as usize].abs()).fold(own.abs(), f32::max));
        let rank = 1 + scores.iter().filter(|&&score| score > own).count();
        scores[*item as usize] = own;
        let factor = |&item: &Item| Factor {
            key: self.catalogue[item].id.clone(),
            label: self.catalogue[item].name(),
            value: None,
            kind: None,
        };
        let factors = history.iter().map(factor).collect();
        let mut decision = Recommendation {
            of: self,
            item: *item,
            time: *time,
            history,
            unheeded,
            factors,
            rivals,
            lead: 0.0,
            rounding,
            rank,
            is_coarse: Cell::new(self.model.top_n().is_some_and(|top| !top.has_scores)),
        };
        decision.lead = decision.lead_in(|item| scores[item as usize]);
        Ok(Outcome::Scored(Box::new(decision)))
    }
}

impl Recommendation<'_> {
    fn lead_in(&self, score: impl Fn(Item) -> f32) -> f64 {
        f64::from(score(self.item))
            - self.rivals.iter().map(|&item| f64::from(score(item))).sum::<f64>() / self.rivals.len() as f64
    }

    fn without(&self, set: &[usize]) -> Vec<Item> {
        self.history
            .iter()
            .enumerate()
            .filter(|(at, _)| set.binary_search(at).is_err())
            .map(|(_, &item)| item)
            .collect()
    }

    fn has_met(&self, item: Item) -> bool {
        self.history.contains(&item) || self.unheeded.contains(&item)
    }

    /// Adds what one title, id or description stands for, and gives the first factor among it.
    fn name(&self, reading: &mut Reading, words: &str, fits: impl Fn(Item) -> bool) -> Option<String> {
        let own: Vec<usize> = (0..self.history.len()).filter(|&at| fits(self.history[at])).collect();
        match own.first() {
            None if self.unheeded.iter().any(|&item| fits(item)) => reading.unheeded.push(words.into()),
            None => reading.lacking.push(words.into()),
            Some(_) => reading.named.extend(&own),
        }
        own.first().map(|&at| self.factors[at].key.clone())
    }
}

impl Decision for Recommendation<'_> {
    fn sentence(&self) -> String {
        format!("{} was recommended. The model ranks it number {}.", self.of.catalogue[self.item].name(), self.rank)
    }

    fn scale(&self) -> &'static str {
        "the fall in the item's lead over its nearest rivals"
    }

    fn time(&self) -> Option<i64> {
        self.time
    }

    fn factors(&self) -> &[Factor] {
        &self.factors
    }

    fn effects(&self, sets: &[Vec<usize>]) -> Result<Vec<f64>> {
        let mut effects = Vec::with_capacity(sets.len());
        if let Structure::ItemToItem(weights) = self.of.model.structure() {
            let alone = |&at: &usize| self.lead_in(|item| weights.at(self.history[at], item));
            effects.extend(sets.iter().map(|set| set.iter().map(alone).sum::<f64>()));
        } else {
            for batch in sets.chunks((BATCH / self.of.model.items()).clamp(1, 256)) {
                let histories: Vec<Vec<Item>> = batch.iter().map(|set| self.without(set)).collect();
                let histories: Vec<&[Item]> = histories.iter().map(Vec::as_slice).collect();
                for row in self.of.model.score_excluding(&histories, &vec![&self.history[..]; batch.len()])?.rows() {
                    // What falls off a top N is taken at the list's last score, which it is known to be under.
                    let last = self
                        .of
                        .model
                        .top_n()
                        .and_then(|_| row.iter().copied().filter(|score| score.is_finite()).reduce(f32::min));
                    if last.is_some() && !self.lead_in(|item| row[item as usize]).is_finite() {
                        self.is_coarse.set(true);
                    }
                    effects.push(
                        self.lead - self.lead_in(|item| row[item as usize].max(last.unwrap_or(f32::NEG_INFINITY))),
                    );
                }
            }
        }
        Ok(effects.into_iter().map(|effect| if effect.abs() <= self.rounding { 0.0 } else { effect }).collect())
    }

    fn is_coarse(&self) -> bool {
        self.is_coarse.get()
    }

    fn undone(&self, set: &[usize]) -> Result<String> {
        let mut scores = self.of.model.score_excluding(&[&self.without(set)], &[&self.history])?.row(0).to_vec();
        let own = scores[self.item as usize];
        self.history.iter().for_each(|&item| scores[item as usize] = f32::NEG_INFINITY);
        let rank = 1 + scores.iter().filter(|&&score| score > own).count();
        Ok(if !own.is_finite() {
            "It falls off the list.".into()
        } else if rank == self.rank {
            format!("It stays at number {rank}.")
        } else {
            format!("It goes from number {} to number {rank}.", self.rank)
        })
    }

    fn read_cited(&self, cited: &[String]) -> Reading {
        let mut reading = Reading::default();
        for id in cited {
            let item = self.of.columns.get(id).or_else(|| self.of.columns.get(id.strip_suffix(".0")?)).copied();
            let words = item.map_or_else(|| format!("Item {id}"), |item| self.of.catalogue[item].name());
            self.name(&mut reading, &words, |own| Some(own) == item);
        }
        reading
    }

    fn read_text(&self, text: &str) -> Outcome<Reading> {
        self.of.rules.cite(text, &|item| item == self.item || self.has_met(item)).map(|citation| {
            let mut reading = Reading::default();
            for (span, items) in &citation.titles {
                // A sentence may say what it recommends.
                if items.contains(&self.item) && !items.iter().any(|&item| self.has_met(item)) {
                    continue;
                }
                let factor = self.name(&mut reading, &text[span.clone()], |item| items.contains(&item));
                reading.marks.push(Mark { start: span.start, end: span.end, factor });
            }
            if citation.describes() {
                self.name(&mut reading, text, |item| self.of.rules.is_described(&citation, item));
            }
            reading
        })
    }
}
