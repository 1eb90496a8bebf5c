//! Slopes by finite differences, for a model that takes fractions of items but shows no gradient.

use ndarray::{Array2, ArrayView1, ArrayView2};
use whyso_core::{Item, Result};

/// Wide, because scores have only seven digits.
const STEP: f32 = 1.0 / 32.0;
const BATCH: usize = 64;

/// Gives a value for each row of weights.
type Function<'a> = dyn Fn(ArrayView2<'_, f32>) -> Result<Vec<f32>> + 'a;

/// The slope of `ask` along each of `items` at `point`.
/// Each step goes towards ½, so that no weight leaves 0 to 1.
pub(crate) fn slopes(point: ArrayView1<'_, f32>, items: &[Item], ask: &Function<'_>) -> Result<Vec<f32>> {
    let step = |item: Item| if point[item as usize] > 0.5 { -STEP } else { STEP };
    let moves: Vec<Option<Item>> = std::iter::once(None).chain(items.iter().copied().map(Some)).collect();
    let mut values = Vec::with_capacity(moves.len());
    for batch in moves.chunks(BATCH) {
        let mut rows = Array2::zeros((batch.len(), point.len()));
        for (mut row, &moved) in rows.rows_mut().into_iter().zip(batch) {
            row.assign(&point);
            if let Some(item) = moved {
                row[item as usize] += step(item);
            }
        }
        values.extend(ask(rows.view())?);
    }
    Ok(items.iter().zip(&values[1..]).map(|(&item, moved)| (moved - values[0]) / step(item)).collect())
}
