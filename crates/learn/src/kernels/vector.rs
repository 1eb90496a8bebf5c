//! Loops over one vector, each compiled for the widest registers that the processor has.

use whyso_core::Activation;

use super::tile::Strip;

/// Partial sums kept side by side. Their number is fixed, so every processor rounds alike.
const LANES: usize = 32;

macro_rules! widest {
    ($($(#[$doc:meta])* $access:vis fn $name:ident($($arg:ident: $kind:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$doc])*
        #[allow(unsafe_code)]
        $access fn $name($($arg: $kind),*) $(-> $result)? {
            #[cfg(target_arch = "x86_64")]
            {
                #[target_feature(enable = "avx512f")]
                fn avx512($($arg: $kind),*) $(-> $result)? $body
                #[target_feature(enable = "avx2")]
                fn avx2($($arg: $kind),*) $(-> $result)? $body
                if is_x86_feature_detected!("avx512f") {
                    // SAFETY: the processor has just been found to have the feature.
                    return unsafe { avx512($($arg),*) };
                }
                if is_x86_feature_detected!("avx2") {
                    // SAFETY: as above.
                    return unsafe { avx2($($arg),*) };
                }
            }
            $body
        }
    )*};
}

widest! {
    /// `sum += scale * row`.
    pub fn add_scaled(sum: &mut [f32], row: &[f32], scale: f32) {
        for (sum, value) in sum.iter_mut().zip(row) {
            *sum += scale * value;
        }
    }

    pub fn dot(left: &[f32], right: &[f32]) -> f32 {
        assert_eq!(left.len(), right.len());
        let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
        let mut sums = [0.0; LANES];
        for (left, right) in left.iter().zip(right) {
            for lane in 0..LANES {
                sums[lane] += left[lane] * right[lane];
            }
        }
        total(sums) + left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum::<f32>()
    }

    /// For each of the `wanted` rows of the panels, 16 parts of its product with `vector`.
    pub(super) fn partial_dots(panels: &[Strip], vector: &[Strip], wanted: &[u32], parts: &mut [[f32; 16]]) {
        let rows = panels.len() / vector.len();
        for (&row, part) in wanted.iter().zip(parts) {
            let mut sums = [0.0; 16];
            for (panel, values) in vector.iter().enumerate() {
                let (w, v) = (&panels[panel * rows + row as usize].0, &values.0);
                for (at, sum) in sums.iter_mut().enumerate() {
                    *sum += (w[at] * v[at] + w[at + 16] * v[at + 16]) + (w[at + 32] * v[at + 32] + w[at + 48] * v[at + 48]);
                }
            }
            *part = sums;
        }
    }

    /// One bit for each of the block's columns: whether it is other than zero in some row.
    pub(super) fn mark_columns(block: &[f32], marks: &mut [u32]) {
        for row in block.chunks_exact(marks.len()) {
            for (mark, &value) in marks.iter_mut().zip(row) {
                *mark |= u32::from(value != 0.0);
            }
        }
    }

    /// How many values are strictly greater than `level`.
    pub fn count_above(values: &[f32], level: f32) -> usize {
        values.iter().map(|&value| u32::from(value > level)).sum::<u32>() as usize
    }

    pub fn activate(values: &mut [f32], activation: Activation) {
        match activation {
            Activation::Identity => {}
            Activation::Relu => change(values, |x| if x > 0.0 { x } else { 0.0 }),
            Activation::LeakyRelu(leak) => change(values, |x| if x > 0.0 { x } else { leak * x }),
            Activation::Tanh => change(values, tanh),
            Activation::Sigmoid => change(values, sigmoid),
        }
    }

    /// Multiplies `deltas` by the activation's slope where it gave `outputs`. A leak must not be negative.
    pub fn scale_by_slope(deltas: &mut [f32], outputs: &[f32], activation: Activation) {
        match activation {
            Activation::Identity => {}
            Activation::Relu => scale(deltas, outputs, |y| if y > 0.0 { 1.0 } else { 0.0 }),
            Activation::LeakyRelu(leak) => scale(deltas, outputs, |y| if y > 0.0 { 1.0 } else { leak }),
            Activation::Tanh => scale(deltas, outputs, |y| 1.0 - y * y),
            Activation::Sigmoid => scale(deltas, outputs, |y| y * (1.0 - y)),
        }
    }

    /// Turns logits into probabilities, and returns the log of the sum of their exponentials.
    pub fn softmax(values: &mut [f32]) -> f32 {
        let greatest = greatest(values);
        for value in values.iter_mut() {
            *value = exp(*value - greatest);
        }
        let (chunks, rest) = values.as_chunks::<LANES>();
        let mut sums = [0.0; LANES];
        for chunk in chunks {
            for lane in 0..LANES {
                sums[lane] += chunk[lane];
            }
        }
        let sum = total(sums) + rest.iter().sum::<f32>();
        let share = 1.0 / sum;
        change(values, |x| x * share);
        greatest + sum.ln()
    }
}

pub fn log_sum_exp(values: &[f32]) -> f32 {
    softmax(&mut values.to_vec())
}

#[inline(always)]
fn change(values: &mut [f32], function: impl Fn(f32) -> f32) {
    for value in values {
        *value = function(*value);
    }
}

#[inline(always)]
fn scale(values: &mut [f32], others: &[f32], factor: impl Fn(f32) -> f32) {
    for (value, &other) in values.iter_mut().zip(others) {
        *value *= factor(other);
    }
}

/// Out of line, or the compiler narrows the caller's loop to suit this sum.
#[inline(never)]
fn total(mut sums: [f32; LANES]) -> f32 {
    for half in [16, 8, 4] {
        for lane in 0..half {
            sums[lane] += sums[lane + half];
        }
    }
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}

#[inline(always)]
fn greatest(values: &[f32]) -> f32 {
    // Flipping the magnitude of negative floats orders them as integers, whose maximum vectorises.
    let flip = |bits: i32| bits ^ ((bits >> 31) & i32::MAX);
    let mut greatest = flip(f32::MIN.to_bits().cast_signed());
    for value in values {
        greatest = greatest.max(flip(value.to_bits().cast_signed()));
    }
    f32::from_bits(flip(greatest).cast_unsigned())
}

/// e^x to about one part in ten million, without a call or a branch: 2^n times a series in the rest.
#[inline(always)]
fn exp(x: f32) -> f32 {
    /// Adding 1.5 × 2^23 rounds to a whole number and leaves it in the low bits.
    const ROUND: f32 = 12_582_912.0;
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (std::f64::consts::LN_2 - 355.0 / 512.0) as f32;
    let held = x.clamp(-87.0, 88.0);
    let shifted = held * std::f32::consts::LOG2_E + ROUND;
    let n = shifted - ROUND;
    let rest = held - n * LN_2_HIGH - n * LN_2_LOW;
    let mut series = 1.0 / 5040.0;
    for term in [1.0 / 720.0, 1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series * rest + term;
    }
    let power = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
    if x < -87.0 { 0.0 } else { series * power }
}

#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[inline(always)]
fn tanh(x: f32) -> f32 {
    // Near zero the exponential form cancels, and the series is exact to the last place.
    let square = x * x;
    let series = x * (1.0 + square * (-1.0 / 3.0 + square * (2.0 / 15.0 - square * (17.0 / 315.0))));
    if square < 0.03 { series } else { 1.0 - 2.0 / (1.0 + exp(2.0 * x)) }
}
