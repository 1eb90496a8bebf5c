//! A large symmetric matrix, of which only the lower half is stored, and its inverse in place.

use ndarray::{Array2, s};
use rayon::prelude::*;
use whyso_core::Result;

use crate::{
    Cholesky,
    product::{add_product, product_of},
};

/// Strips of [`Self::STRIP`] rows, each as wide as it takes to reach the diagonal.
pub struct Symmetric {
    size: usize,
    strips: Vec<Array2<f64>>,
}

impl Symmetric {
    pub const STRIP: usize = 256;

    /// `fill(n, row)` writes the first `row.len()` entries of row n, which start at zero.
    pub fn from_rows(size: usize, fill: &(dyn Fn(usize, &mut [f64]) + Sync)) -> Self {
        let strip = |first: usize| {
            let end = size.min(first + Self::STRIP);
            let mut strip = Array2::zeros((end - first, end));
            for (row, mut values) in (first..).zip(strip.rows_mut()) {
                fill(row, values.as_slice_mut().expect("a new matrix is row-major"));
            }
            strip
        };
        Self { size, strips: (0..size).into_par_iter().step_by(Self::STRIP).map(strip).collect() }
    }

    pub fn into_strips(self) -> Vec<Array2<f64>> {
        self.strips
    }

    /// The inverse, by sweeping one block of columns at a time (Beaton 1964). That takes no second
    /// matrix, and `step(done, total)` can stop it. `None` if the matrix is not positive definite.
    pub fn inverse(mut self, step: &dyn Fn(u64, u64) -> Result<()>) -> Result<Option<Self>> {
        let blocks = self.strips.len();
        for block in 0..blocks {
            step(block as u64, blocks as u64)?;
            if self.sweep(block).is_none() {
                return Ok(None);
            }
        }
        // Sweeping every block leaves minus the inverse.
        self.strips.par_iter_mut().for_each(|strip| strip.mapv_inplace(|value| -value));
        step(blocks as u64, blocks as u64)?;
        Ok(Some(self))
    }

    /// With P the pivot block and V its columns: A −= V P⁻¹ Vᵀ, then V becomes V P⁻¹, and P, −P⁻¹.
    fn sweep(&mut self, block: usize) -> Option<()> {
        let (first, end) = (block * Self::STRIP, self.strips[block].ncols());
        let rows_of = |strip: &Array2<f64>| strip.ncols() - strip.nrows()..strip.ncols();
        let mut columns = Array2::zeros((self.size, end - first));
        columns.slice_mut(s![..end, ..]).assign(&self.strips[block].t());
        for strip in &self.strips[block + 1..] {
            columns.slice_mut(s![rows_of(strip), ..]).assign(&strip.slice(s![.., first..end]));
        }

        let pivot = Cholesky::of(columns.slice(s![first..end, ..]))?.inverse();
        let mut swept = product_of(columns.view(), pivot.view());
        self.strips.par_iter_mut().enumerate().filter(|(at, _)| *at != block).for_each(|(_, strip)| {
            let rows = rows_of(strip);
            add_product(strip, -1.0, swept.slice(s![rows.clone(), ..]), columns.slice(s![..rows.end, ..]).t());
        });

        swept.slice_mut(s![first..end, ..]).assign(&-pivot);
        self.strips[block].assign(&swept.slice(s![..end, ..]).t());
        for strip in &mut self.strips[block + 1..] {
            let rows = rows_of(strip);
            strip.slice_mut(s![.., first..end]).assign(&swept.slice(s![rows, ..]));
        }
        Some(())
    }
}
