//! EASE (Steck 2019): the ridge regression of each item on all the others, in closed form.
//!
//! With P = (XᵀX + λI)⁻¹, the weight from item i to item j is −P[i, j] / P[j, j], and 0 if i = j.
//! Where users are far fewer than items, λP = I − Xᵀ(XXᵀ + λI)⁻¹X inverts the smaller matrix.

use ndarray::{Array2, s};
use rayon::prelude::*;
use whyso_core::{Cache, Error, NoCache, Result};
use whyso_learn::{Symmetric, floats};

use crate::{built_in::Step, item_to_item::ItemToItem, likes::Likes};

/// A smaller matrix is inverted again in a second or two, which is not worth the disk.
const CACHED_FROM: usize = 5000;
/// Rows of P that the dual form makes at once.
const LANES: usize = 16;

/// The places of the ones in each row, or each column, of a sparse matrix.
type Ones = [Vec<u32>];

fn is_dual(users: usize, items: usize) -> bool {
    2 * users <= items
}

/// The weights, and half of the inverted matrix in double precision.
pub(crate) fn bytes(users: usize, items: usize) -> f64 {
    ItemToItem::bytes(items) + ItemToItem::bytes(if is_dual(users, items) { users } else { items })
}

pub(crate) fn fit(likes: &Likes, lambda: f64, cache: &dyn Cache, step: &Step<'_>) -> Result<ItemToItem> {
    let mut weights = if is_dual(likes.by_user.len(), likes.by_item.len()) {
        from_dual(likes, &inverse_gram(&likes.by_user, &likes.by_item, lambda, cache, step)?, lambda)
    } else {
        inverse_gram(&likes.by_item, &likes.by_user, lambda, cache, step)?
    };
    let scales = weights.diag().mapv(|diagonal| -diagonal.recip());
    if !scales.iter().all(|scale| scale.is_finite() && *scale < 0.0) {
        return Err(too_weak(lambda));
    }
    weights *= &scales;
    weights.diag_mut().fill(0.0);
    Ok(ItemToItem::Dense(weights))
}

/// λ(AAᵀ + λI)⁻¹, for the matrix A of ones with these `rows` and `columns`, each in rising order.
/// It is cached a strip at a time, so that it is never in memory twice.
fn inverse_gram(rows: &Ones, columns: &Ones, lambda: f64, cache: &dyn Cache, step: &Step) -> Result<Array2<f32>> {
    let size = rows.len();
    let cache = if size < CACHED_FROM { &NoCache } else { cache };
    let fill = |row: usize, overlaps: &mut [f64]| {
        let width = overlaps.len();
        for &shared in &rows[row] {
            let others = columns[shared as usize].iter().map(|&other| other as usize);
            others.take_while(|&other| other < width).for_each(|other| overlaps[other] += 1.0);
        }
        overlaps[row] += lambda;
    };
    let by_strips = || {
        let mut strips = Vec::new();
        let mut inverse = Array2::zeros((size, size));
        for (strip, first) in (0..size).step_by(Symmetric::STRIP).enumerate() {
            let end = size.min(first + Symmetric::STRIP);
            let bytes =
                cache.keep(&format!("ease-1-size-{size}-lambda-{lambda}-rows-{first}-to-{end}"), &mut || {
                    if strips.is_empty() {
                        let inverted = Symmetric::from_rows(size, &fill).inverse(step)?;
                        strips = inverted.ok_or_else(|| too_weak(lambda))?.into_strips();
                    }
                    let bytes = |&value: &f64| ((lambda * value) as f32).to_le_bytes();
                    Ok(std::mem::take(&mut strips[strip]).iter().map(bytes).collect::<Vec<_>>().into_flattened())
                })?;
            let values = floats(&bytes, (end - first) * end)?.collect();
            let values = Array2::from_shape_vec((end - first, end), values).expect("the length was checked");
            inverse.slice_mut(s![..end, first..end]).assign(&values.t());
            inverse.slice_mut(s![first..end, ..end]).assign(&values);
        }
        Ok(inverse)
    };
    // An empty entry around the strips, so that one shard makes them all while the others wait.
    let mut made = None;
    cache.keep(&format!("ease-1-size-{size}-lambda-{lambda}"), &mut || {
        made = Some(by_strips()?);
        Ok(Vec::new())
    })?;
    made.map_or_else(by_strips, Ok)
}

/// λP, from `kernel` = λ(XXᵀ + λI)⁻¹.
fn from_dual(likes: &Likes, kernel: &Array2<f32>, lambda: f64) -> Array2<f32> {
    let items = likes.by_item.len();
    let mut values = vec![0.0; items * items];
    values.par_chunks_mut(LANES * items).enumerate().for_each(|(block, rows)| {
        let first = block * LANES;
        let mut by_user = vec![[0.0; LANES]; kernel.nrows()];
        for (lane, users) in likes.by_item[first..].iter().take(LANES).enumerate() {
            for &user in users {
                let pairs = by_user.iter_mut().zip(kernel.row(user as usize));
                pairs.for_each(|(sums, &value)| sums[lane] += f64::from(value));
            }
        }
        for (column, users) in likes.by_item.iter().enumerate() {
            let mut sums = [0.0; LANES];
            for &user in users {
                sums.iter_mut().zip(&by_user[user as usize]).for_each(|(sum, value)| *sum += value);
            }
            for (lane, row) in rows.chunks_mut(items).enumerate() {
                row[column] = (f64::from(first + lane == column) - sums[lane] / lambda) as f32;
            }
        }
    });
    Array2::from_shape_vec((items, items), values).expect("there is a value for each pair of items")
}

fn too_weak(lambda: f64) -> Error {
    let message = format!("With lambda = {lambda}, EASE has no stable solution on these data.");
    Error::bad_plan(message, "Raise lambda. The default is 500.")
}
