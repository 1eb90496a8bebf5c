//! Item-based nearest neighbours (Deshpande and Karypis 2004). An item's score is the sum of its
//! cosine similarities to those of its nearest neighbours that are in the history.

use rayon::prelude::*;
use whyso_core::{Item, Result};

use crate::{built_in::Step, item_to_item::ItemToItem, likes::Likes};

const ITEMS_A_STEP: usize = 512;

/// A column and a weight for each neighbour, in rows that may have room for as many again.
pub(crate) fn bytes(items: usize, neighbours: usize) -> f64 {
    16.0 * items as f64 * neighbours.min(items) as f64
}

pub(crate) fn fit(likes: &Likes, neighbours: usize, step: &Step<'_>) -> Result<ItemToItem> {
    let items = likes.by_item.len();
    let mut rows = vec![Vec::new(); items];
    for first in (0..items).step_by(ITEMS_A_STEP) {
        step(first as u64, items as u64)?;
        let block = first..items.min(first + ITEMS_A_STEP);
        let found: Vec<_> = block.clone().into_par_iter().map(|item| nearest(likes, item, neighbours)).collect();
        for (item, nearest) in block.zip(found) {
            nearest.into_iter().for_each(|(neighbour, similarity)| rows[neighbour].push((item as Item, similarity)));
        }
    }
    step(items as u64, items as u64)?;
    rows.iter_mut().for_each(Vec::shrink_to_fit);
    Ok(ItemToItem::Sparse(rows))
}

/// Among equally similar items, the earlier column wins.
fn nearest(likes: &Likes, item: usize, neighbours: usize) -> Vec<(usize, f32)> {
    let mut shared = vec![0_u32; likes.by_item.len()];
    for &user in &likes.by_item[item] {
        likes.by_user[user as usize].iter().for_each(|&other| shared[other as usize] += 1);
    }
    shared[item] = 0;
    let users = |item: usize| likes.by_item[item].len() as f64;
    let cosine =
        |(other, count): (usize, u32)| (other, (f64::from(count) / (users(item) * users(other)).sqrt()) as f32);
    let mut similar: Vec<_> = shared.into_iter().enumerate().filter(|&(_, count)| count > 0).map(cosine).collect();
    if similar.len() > neighbours {
        similar.select_nth_unstable_by(neighbours, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        similar.truncate(neighbours);
        similar.shrink_to_fit();
    }
    similar
}
