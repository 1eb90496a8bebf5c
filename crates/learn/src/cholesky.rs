//! Solving with a symmetric positive definite matrix, through faer's Cholesky factorisation.

use faer::{
    Mat, MatMut, Par,
    dyn_stack::{MemBuffer, MemStack},
    linalg::cholesky::llt::{factor, solve},
};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

pub struct Cholesky {
    lower: Mat<f64>,
}

impl Cholesky {
    /// Reads the lower triangle only. `None` if the matrix is not positive definite.
    pub fn of(matrix: ArrayView2<'_, f64>) -> Option<Self> {
        let size = matrix.nrows();
        let mut lower = Mat::from_fn(size, size, |row, column| if column <= row { matrix[[row, column]] } else { 0.0 });
        let mut scratch = MemBuffer::new(factor::cholesky_in_place_scratch::<f64>(size, Par::Seq, Default::default()));
        let stack = MemStack::new(&mut scratch);
        factor::cholesky_in_place(lower.as_mut(), Default::default(), Par::Seq, stack, Default::default()).ok()?;
        Some(Self { lower })
    }

    pub fn solve(&self, right: ArrayView1<'_, f64>) -> Array1<f64> {
        let mut solution = right.to_vec();
        self.solve_columns(&mut solution, 1);
        solution.into()
    }

    pub fn inverse(&self) -> Array2<f64> {
        let size = self.lower.nrows();
        let mut inverse = Array2::eye(size);
        self.solve_columns(inverse.as_slice_mut().expect("a new matrix is row-major"), size);
        inverse
    }

    fn solve_columns(&self, values: &mut [f64], count: usize) {
        let columns = MatMut::from_column_major_slice_mut(values, self.lower.nrows(), count);
        solve::solve_in_place(self.lower.as_ref(), columns, Par::Seq, MemStack::new(&mut []));
    }
}
