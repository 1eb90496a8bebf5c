//! U_i, the users of each item, which `jaccard`, `cosine` and `spinrec` go by.

use whyso_core::{Histories, Item};

use crate::{Recommendation, recommendation::by_score};

pub(crate) struct Audiences {
    users: usize,
    by_item: Vec<Vec<u32>>,
}

/// |U_i|, |U_t| and |U_i ∩ U_t|.
pub(crate) struct Overlap {
    pub item: f64,
    pub target: f64,
    pub both: f64,
}

impl Audiences {
    pub fn new(histories: &Histories, items: usize) -> Self {
        let mut by_item = vec![Vec::new(); items];
        for (user, history) in (0..).zip(histories.all()) {
            for event in &history.events {
                let audience: &mut Vec<u32> = &mut by_item[event.item as usize];
                if audience.last() != Some(&user) {
                    audience.push(user);
                }
            }
        }
        Self { users: histories.all().len(), by_item }
    }

    pub fn sizes(&self) -> impl Iterator<Item = usize> {
        self.by_item.iter().map(Vec::len)
    }

    /// The history, by each item's `similarity` to the target.
    pub fn rank(&self, recommendation: &Recommendation, similarity: fn(Overlap) -> f64) -> Vec<Item> {
        let audience = |item: Item| &self.by_item[item as usize];
        let target = audience(recommendation.target);
        let mut likes_target = vec![false; self.users];
        target.iter().for_each(|&user| likes_target[user as usize] = true);
        let score = |&item: &Item| {
            let both = audience(item).iter().filter(|&&user| likes_target[user as usize]).count() as f64;
            similarity(Overlap { item: audience(item).len() as f64, target: target.len() as f64, both }) as f32
        };
        by_score(&recommendation.history, &recommendation.history.iter().map(score).collect::<Vec<_>>())
    }
}
