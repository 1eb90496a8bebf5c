//! The weights of an item-to-item model: from the history's item (row) to the scored item (column).

use std::borrow::Cow;

use ndarray::{ArrayView2, Axis};

use crate::Item;

#[derive(Clone, Copy)]
pub enum Weights<'a> {
    Dense(ArrayView2<'a, f32>),
    /// Each row's weights that are not zero, by rising column.
    Sparse(&'a [Vec<(Item, f32)>]),
}

impl<'a> Weights<'a> {
    pub fn items(self) -> usize {
        match self {
            Self::Dense(weights) => weights.ncols(),
            Self::Sparse(rows) => rows.len(),
        }
    }

    #[inline]
    pub fn at(self, row: Item, column: Item) -> f32 {
        match self {
            Self::Dense(weights) => weights[[row as usize, column as usize]],
            Self::Sparse(rows) => {
                let row = &rows[row as usize];
                row.binary_search_by_key(&column, |&(column, _)| column).map_or(0.0, |at| row[at].1)
            }
        }
    }

    /// With its zeros.
    pub fn row(self, row: Item) -> Cow<'a, [f32]> {
        match self {
            Self::Dense(weights) => {
                let row = weights.index_axis_move(Axis(0), row as usize);
                row.to_slice().map_or_else(|| row.to_vec().into(), Cow::Borrowed)
            }
            Self::Sparse(rows) => {
                let mut whole = vec![0.0; rows.len()];
                rows[row as usize].iter().for_each(|&(column, weight)| whole[column as usize] = weight);
                whole.into()
            }
        }
    }

    /// Calls `add` with each of a row's weights and the sum of its column. Zeros may be passed over.
    #[inline]
    pub fn add_row<T>(self, row: Item, sums: &mut [T], add: impl Fn(&mut T, f32)) {
        match self {
            Self::Dense(_) => sums.iter_mut().zip(self.row(row).iter()).for_each(|(sum, &weight)| add(sum, weight)),
            Self::Sparse(rows) => {
                rows[row as usize].iter().for_each(|&(column, weight)| add(&mut sums[column as usize], weight));
            }
        }
    }
}
