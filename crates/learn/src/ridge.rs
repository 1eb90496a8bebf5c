//! Weighted least squares with a ridge penalty (Hoerl and Kennard 1970).

use ndarray::{Array1, Array2, ArrayView1, Axis};

use crate::{Cholesky, product::product_of};

/// A fitted plane.
#[derive(Clone, Debug, PartialEq)]
pub struct Ridge {
    pub coefficients: Array1<f64>,
    pub intercept: f64,
}

impl Ridge {
    /// Minimises Σ weight · (target − intercept − row · β)² + `penalty` · |β|². The intercept is
    /// not penalised. `None` if that has no single minimum.
    pub fn fit(
        mut rows: Array2<f64>,
        targets: ArrayView1<'_, f64>,
        weights: ArrayView1<'_, f64>,
        penalty: f64,
    ) -> Option<Self> {
        let total = Some(weights.sum()).filter(|&total| total > 0.0)?;
        let (mean_row, mean_target) = (weights.dot(&rows) / total, weights.dot(&targets) / total);
        rows -= &mean_row;
        let coefficients = least_squares(rows, (&targets - mean_target).view(), weights, penalty)?;
        Some(Self { intercept: mean_target - mean_row.dot(&coefficients), coefficients })
    }
}

/// The β that minimises Σ weight · (target − row · β)² + `penalty` · |β|², with no intercept.
/// `None` if that has no single minimum.
pub fn least_squares(
    mut rows: Array2<f64>,
    targets: ArrayView1<'_, f64>,
    weights: ArrayView1<'_, f64>,
    penalty: f64,
) -> Option<Array1<f64>> {
    let roots = weights.mapv(f64::sqrt);
    rows *= &roots.view().insert_axis(Axis(1));
    let targets = &targets * &roots;
    let penalised = |mut gram: Array2<f64>| {
        gram.diag_mut().mapv_inplace(|value| value + penalty);
        Cholesky::of(gram.view())
    };
    // With fewer rows than columns, the dual form solves the smaller system.
    if rows.nrows() < rows.ncols() && penalty > 0.0 {
        Some(penalised(product_of(rows.view(), rows.t()))?.solve(targets.view()).dot(&rows))
    } else {
        Some(penalised(product_of(rows.t(), rows.view()))?.solve(targets.dot(&rows).view()))
    }
}
