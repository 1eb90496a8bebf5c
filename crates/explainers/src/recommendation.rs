//! What the model recommends for one history, and ranks within a row of scores.

use itertools::Itertools;
use whyso_core::{Item, Outcome, Recommender};
use whyso_learn::kernels;

#[derive(Clone, Debug, PartialEq)]
pub struct Recommendation {
    /// Distinct items, oldest first.
    pub history: Vec<Item>,
    /// The best unseen item, unless another was chosen with [`Self::about`].
    pub target: Item,
    /// The best `top_k` unseen items, the target first, less any of a top N that are not in the catalogue.
    pub top: Vec<Item>,
    /// The others of the best `top_k`, whether in the catalogue or not.
    pub(crate) rivals: Vec<Item>,
    /// The best item outside `top`: the k-th rival.
    pub(crate) challenger: Item,
    /// The model's own output for every item.
    pub(crate) scores: Vec<f32>,
    /// Whether each item is in the history.
    pub(crate) seen: Vec<bool>,
    is_top_n: bool,
}

/// The top of the ranking after an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    /// Those of a top N may be spare columns.
    pub top: Vec<Item>,
    /// For a target that is off a top N's list, the first rank after it.
    pub target_rank: usize,
    /// How many other items score just as the target does.
    pub ties: usize,
}

impl Recommendation {
    pub(crate) fn new(model: &dyn Recommender, history: Vec<Item>, scores: Vec<f32>, top_k: usize) -> Outcome<Self> {
        let seen = flags(&history, scores.len());
        let mut top = best(&scores, &seen, top_k + 1);
        if top.len() <= top_k {
            return Outcome::unscored(format!("too few unseen items are left for one to leave the top {top_k}"));
        }
        if scores[top[0] as usize] == f32::NEG_INFINITY {
            return Outcome::unscored("the model rules out every unseen item");
        }
        let challenger = top.remove(top_k);
        let (target, rivals, is_top_n) = (top[0], top[1..].to_vec(), model.top_n().is_some());
        top.retain(|&item| !is_top_n || ((item as usize) < model.items() && scores[item as usize].is_finite()));
        Outcome::Scored(Self { history, target, top, rivals, challenger, scores, seen, is_top_n })
    }

    /// The same ranking with `item` as the target, for asking what keeps that item in the top k.
    pub fn about(mut self, item: Item) -> Outcome<Self> {
        let Some(place) = self.top.iter().position(|&top| top == item) else {
            return Outcome::unscored("recommendation moved");
        };
        self.top[..=place].rotate_right(1);
        self.rivals.insert(0, self.target);
        self.rivals.retain(|&rival| rival != item);
        Outcome::Scored(Self { target: item, ..self })
    }

    /// An item's place among the unseen items, from 1, before any edit. Ties go by column, as in `top`.
    /// What is off a top N's list has the first rank after it.
    pub fn rank_of(&self, item: Item) -> usize {
        let level = self.scores[item as usize];
        let ahead =
            |&(other, &score): &(Item, &f32)| score > level || (score == level && other < item && !self.is_top_n);
        1 + (0..).zip(&self.scores).filter(ahead).filter(|&(other, _)| !self.seen[other as usize]).count()
    }

    /// The history without `removed`, in its order.
    pub(crate) fn without(&self, removed: &[Item]) -> Vec<Item> {
        let mut gone = removed.to_vec();
        gone.sort_unstable();
        self.history.iter().copied().filter(|item| gone.binary_search(item).is_err()).collect()
    }

    /// Those of `items` that are in the history, once each.
    pub(crate) fn among_history(&self, items: &[Item]) -> Vec<Item> {
        let is_seen = |item: &Item| self.seen.get(*item as usize) == Some(&true);
        items.iter().copied().filter(is_seen).sorted_unstable().dedup().collect()
    }

    /// How many unseen items, and items of `returned`, score above `level`.
    pub(crate) fn rivals_above(&self, scores: &[f32], level: f32, returned: &[Item]) -> usize {
        let above = |items: &[Item]| items.iter().filter(|&&item| scores[item as usize] > level).count();
        kernels::count_above(scores, level) - above(&self.history) + above(returned)
    }
}

/// Each item once, where it last occurs.
pub(crate) fn distinct(history: &[Item]) -> Vec<Item> {
    let mut kept: Vec<Item> = history.iter().rev().copied().unique().collect();
    kept.reverse();
    kept
}

pub(crate) fn flags(items: &[Item], count: usize) -> Vec<bool> {
    let mut flags = vec![false; count];
    for &item in items {
        flags[item as usize] = true;
    }
    flags
}

/// The `count` best items that are not hidden, best first, ties by column.
pub(crate) fn best(scores: &[f32], hidden: &[bool], count: usize) -> Vec<Item> {
    // Adding zero makes −0 equal to +0.
    let key = |item: &Item| scores[*item as usize] + 0.0;
    let order = |a: &Item, b: &Item| key(b).total_cmp(&key(a)).then(a.cmp(b));
    let mut items: Vec<Item> = Vec::new();
    let mut floor = None;
    for (item, (&score, &hidden)) in (0..).zip(scores.iter().zip(hidden)) {
        if floor.is_none_or(|floor| score > floor) && !hidden {
            items.push(item);
            if items.len() > count.saturating_mul(2) {
                floor = Some(key(items.select_nth_unstable_by(count, order).1));
                items.truncate(count);
            }
        }
    }
    items.sort_unstable_by(order);
    items.truncate(count);
    items
}

/// The history by falling score, ties in the history's order: what a ranking method returns.
pub(crate) fn by_score(history: &[Item], scores: &[f32]) -> Vec<Item> {
    let key = |at: usize| if scores[at].is_nan() { f32::NEG_INFINITY } else { scores[at] + 0.0 };
    (0..history.len()).sorted_by(|&a, &b| key(b).total_cmp(&key(a))).map(|at| history[at]).collect()
}
