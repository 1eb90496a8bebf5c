//! Item-based nearest neighbours (Deshpande and Karypis 2004). An item's score is the sum of its
//! cosine similarities to those of its nearest neighbours that are in the history.

use ndarray::Array2;
use rayon::prelude::*;
use whyso_core::Result;

use crate::{built_in::Step, item_to_item::ItemToItem, likes::Likes};

const ITEMS_A_STEP: usize = 512;

pub(crate) fn fit(likes: &Likes, neighbours: usize, step: &Step<'_>) -> Result<ItemToItem> {
    let items = likes.by_item.len();
    let mut weights = Array2::zeros((items, items));
    for first in (0..items).step_by(ITEMS_A_STEP) {
        step(first as u64, items as u64)?;
        let block = first..items.min(first + ITEMS_A_STEP);
        let found: Vec<_> = block.clone().into_par_iter().map(|item| nearest(likes, item, neighbours)).collect();
        for (item, nearest) in block.zip(found) {
            nearest.into_iter().for_each(|(neighbour, similarity)| weights[[neighbour, item]] = similarity);
        }
    }
    step(items as u64, items as u64)?;
    Ok(ItemToItem { weights })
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
