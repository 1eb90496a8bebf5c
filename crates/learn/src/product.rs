//! Matrix products through faer, on all cores. The work is split by the shapes alone, never by
//! the number of threads, so a product has the same bits on one core as on many.

use std::borrow::Cow;

use faer::{Accum, MatMut, MatRef, Par, linalg::matmul::matmul, traits::ComplexField};
use ndarray::{Array2, ArrayView2, Axis, CowArray, Ix2};

/// Multiply-adds below which a product is not worth splitting.
const GRAIN: usize = 1 << 26;

/// `left` × `right`. Either may be a transposed view.
pub fn product(left: ArrayView2<'_, f32>, right: ArrayView2<'_, f32>) -> Array2<f32> {
    product_of(left, right)
}

/// A row as the slice that the kernels take. It is copied only if the matrix is not row-major.
pub fn row_of(matrix: ArrayView2<'_, f32>, row: usize) -> Cow<'_, [f32]> {
    let row = matrix.index_axis_move(Axis(0), row);
    row.to_slice().map_or_else(|| row.to_vec().into(), Cow::Borrowed)
}

pub(crate) fn product_of<T: ComplexField + Copy>(left: ArrayView2<'_, T>, right: ArrayView2<'_, T>) -> Array2<T> {
    let mut result = Array2::from_elem((left.nrows(), right.ncols()), T::zero_impl());
    add_product(&mut result, T::one_impl(), left, right);
    result
}

/// `sum` += `scale` · `left` × `right`.
pub(crate) fn add_product<T: ComplexField + Copy>(
    sum: &mut Array2<T>,
    scale: T,
    left: ArrayView2<'_, T>,
    right: ArrayView2<'_, T>,
) {
    let (left, right) = (contiguous(left), contiguous(right));
    split(as_faer_mut(sum), scale, as_faer(&left), as_faer(&right));
}

fn split<T: ComplexField + Copy>(sum: MatMut<'_, T>, scale: T, left: MatRef<'_, T>, right: MatRef<'_, T>) {
    let (rows, columns) = sum.shape();
    if rows * columns * left.ncols() <= GRAIN || rows.max(columns) < 256 {
        return matmul(sum, Accum::Add, left, right, scale, Par::Seq);
    }
    let half = (rows.max(columns) / 2).next_multiple_of(64);
    let (sums, lefts, rights) = if rows >= columns {
        (sum.split_at_row_mut(half), left.split_at_row(half), (right, right))
    } else {
        (sum.split_at_col_mut(half), (left, left), right.split_at_col(half))
    };
    rayon::join(|| split(sums.0, scale, lefts.0, rights.0), || split(sums.1, scale, lefts.1, rights.1));
}

fn contiguous<T: Clone>(matrix: ArrayView2<'_, T>) -> CowArray<'_, T, Ix2> {
    if matrix.is_standard_layout() || matrix.t().is_standard_layout() {
        matrix.into()
    } else {
        matrix.as_standard_layout().into_owned().into()
    }
}

fn as_faer<'a, T>(matrix: &'a CowArray<'_, T, Ix2>) -> MatRef<'a, T> {
    let (rows, columns) = matrix.dim();
    let values = matrix.as_slice_memory_order().expect("the matrix is contiguous");
    if matrix.is_standard_layout() {
        MatRef::from_row_major_slice(values, rows, columns)
    } else {
        MatRef::from_column_major_slice(values, rows, columns)
    }
}

fn as_faer_mut<T>(matrix: &mut Array2<T>) -> MatMut<'_, T> {
    let (rows, columns) = matrix.dim();
    MatMut::from_row_major_slice_mut(matrix.as_slice_mut().expect("the matrix is row-major"), rows, columns)
}
