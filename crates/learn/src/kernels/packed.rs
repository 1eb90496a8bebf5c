//! A weight matrix laid out once for many products with short batches of rows.
//!
//! A general library packs its operands on every call and multiplies by zeros. Here the batches are
//! a few similar histories, whose rectified units are mostly off together, so both costs matter.

use ndarray::{Array2, ArrayView2};

use super::{
    tile::{HEIGHT, Strip, WIDTH, accumulate},
    vector::{mark_columns, partial_dots},
};

/// Inputs × outputs, in panels of 64 outputs. The weights must be finite.
#[derive(Clone)]
pub struct Packed {
    inputs: usize,
    outputs: usize,
    strips: Vec<Strip>,
}

impl Packed {
    /// `weights` is inputs × outputs, in any memory order.
    pub fn new(weights: ArrayView2<'_, f32>) -> Self {
        let (inputs, outputs) = weights.dim();
        if let Some(columns) = weights.t().to_slice().filter(|_| inputs > 0) {
            return Self::from_columns(inputs, columns.chunks_exact(inputs));
        }
        let mut packed = Self::zeros(inputs, outputs);
        let weights = weights.as_standard_layout();
        for (k, row) in weights.as_slice().expect("standard layout").chunks_exact(outputs.max(1)).enumerate() {
            for (panel, part) in row.chunks(WIDTH).enumerate() {
                packed.strips[panel * inputs + k].0[..part.len()].copy_from_slice(part);
            }
        }
        packed
    }

    /// From the `inputs` weights of each output.
    pub fn from_columns<'a>(inputs: usize, columns: impl ExactSizeIterator<Item = &'a [f32]>) -> Self {
        let mut packed = Self::zeros(inputs, columns.len());
        let columns: Vec<&[f32]> = columns.collect();
        // A few strips at a time, which stay in the nearest cache while every column passes.
        const BLOCK: usize = 16;
        for (panel, columns) in packed.strips.chunks_exact_mut(inputs.max(1)).zip(columns.chunks(WIDTH)) {
            for (first, strips) in (0..).step_by(BLOCK).zip(panel.chunks_mut(BLOCK)) {
                for (output, column) in (0..WIDTH).zip(columns) {
                    strips.iter_mut().zip(&column[first..]).for_each(|(strip, &weight)| strip.0[output] = weight);
                }
            }
        }
        packed
    }

    fn zeros(inputs: usize, outputs: usize) -> Self {
        Self { inputs, outputs, strips: vec![Strip::ZERO; inputs * outputs.div_ceil(WIDTH)] }
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// `rows` × the weights, plus `bias` in each row.
    pub fn product(&self, rows: ArrayView2<'_, f32>, bias: Option<&[f32]>) -> Array2<f32> {
        assert_eq!(rows.ncols(), self.inputs);
        let rows = rows.as_standard_layout();
        let flat = self.apply(rows.as_slice().expect("standard layout"), bias);
        Array2::from_shape_vec((rows.nrows(), self.outputs), flat).expect("one output row for each input row")
    }

    /// [`Self::product`] for rows that lie end to end.
    pub fn apply(&self, rows: &[f32], bias: Option<&[f32]>) -> Vec<f32> {
        let (inputs, outputs) = (self.inputs, self.outputs);
        assert!(inputs > 0 && rows.len().is_multiple_of(inputs));
        let mut result = vec![0.0; rows.len() / inputs * outputs];
        let active: Vec<Vec<u32>> = rows.chunks(HEIGHT * inputs).map(|block| active_inputs(block, inputs)).collect();
        // Panels outermost: each is read from memory once, and then serves every row from the cache.
        for (first, panel) in (0..outputs).step_by(WIDTH).zip(self.strips.chunks_exact(inputs)) {
            let width = WIDTH.min(outputs - first);
            let mut start = Strip::ZERO;
            if let Some(bias) = bias {
                start.0[..width].copy_from_slice(&bias[first..first + width]);
            }
            let blocks = rows.chunks(HEIGHT * inputs).zip(result.chunks_mut(HEIGHT * outputs));
            for ((block, result), active) in blocks.zip(&active) {
                let tile = Tile { block, active, panel, start: &start, first, width };
                match block.len() / inputs {
                    1 => tile.write::<1>(result),
                    2 => tile.write::<2>(result),
                    3 => tile.write::<3>(result),
                    4 => tile.write::<4>(result),
                    5 => tile.write::<5>(result),
                    _ => tile.write::<HEIGHT>(result),
                }
            }
        }
        result
    }

    /// The weights × one column: a backward step that reads the same cache lines as the forward one.
    /// With `gate`, inputs where it is zero are skipped and given as zero.
    pub fn apply_transposed(&self, column: &[f32], gate: Option<&[f32]>) -> Vec<f32> {
        assert_eq!(column.len(), self.outputs);
        let mut vector = vec![Strip::ZERO; self.outputs.div_ceil(WIDTH)];
        for (strip, part) in vector.iter_mut().zip(column.chunks(WIDTH)) {
            strip.0[..part.len()].copy_from_slice(part);
        }
        let wanted = gate.map_or_else(|| (0..self.inputs as u32).collect(), |gate| active_inputs(gate, self.inputs));
        let mut result = vec![0.0; self.inputs];
        let mut parts = [[0.0; 16]; 32];
        for wanted in wanted.chunks(parts.len()) {
            partial_dots(&self.strips, &vector, wanted, &mut parts);
            for (&input, part) in wanted.iter().zip(&parts) {
                let four: [f32; 4] =
                    std::array::from_fn(|at| (part[at] + part[at + 8]) + (part[at + 4] + part[at + 12]));
                result[input as usize] = (four[0] + four[2]) + (four[1] + four[3]);
            }
        }
        result
    }
}

struct Tile<'a> {
    block: &'a [f32],
    active: &'a [u32],
    panel: &'a [Strip],
    start: &'a Strip,
    first: usize,
    width: usize,
}

impl Tile<'_> {
    fn write<const R: usize>(&self, result: &mut [f32]) {
        let inputs = self.panel.len();
        let mut sums = [*self.start; R];
        accumulate(std::array::from_fn(|r| &self.block[r * inputs..][..inputs]), self.active, self.panel, &mut sums);
        for (row, sum) in result.chunks_exact_mut(result.len() / R).zip(&sums) {
            row[self.first..][..self.width].copy_from_slice(&sum.0[..self.width]);
        }
    }
}

/// The inputs that are not zero in some row of the block.
fn active_inputs(block: &[f32], inputs: usize) -> Vec<u32> {
    let mut active = vec![0; inputs];
    mark_columns(block, &mut active);
    // Compacted in place without a branch, which would be mispredicted half the time.
    let mut count = 0;
    for k in 0..inputs {
        let mark = active[k];
        active[count] = k as u32;
        count += mark as usize;
    }
    active.truncate(count);
    active
}
