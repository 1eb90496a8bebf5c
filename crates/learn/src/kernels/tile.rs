//! The inner loop of a matrix product: a few rows against one panel of weights, in registers.

// Vector loads, and calls into code for one kind of processor, have no safe form.
#![allow(unsafe_code)]

/// Columns in a panel: four AVX-512 registers.
pub(super) const WIDTH: usize = 64;
/// Rows in a tile: with 24 sums and 4 weights it nearly fills AVX-512's 32 registers.
pub(super) const HEIGHT: usize = 6;

/// One row of a panel, on whole cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Strip(pub [f32; WIDTH]);

impl Strip {
    pub const ZERO: Self = Self([0.0; WIDTH]);
}

/// Adds `rows[r][k] * panel[k]` to `sums[r]` for each k in `active`, in that order.
pub(super) fn accumulate<const R: usize>(rows: [&[f32]; R], active: &[u32], panel: &[Strip], sums: &mut [Strip; R]) {
    #[cfg(target_arch = "x86_64")]
    {
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has just been found to have the feature.
            return unsafe { x86::avx512(rows, active, panel, sums) };
        }
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            // SAFETY: as above.
            return unsafe { x86::avx2(rows, active, panel, sums) };
        }
    }
    portable(rows, active, panel, sums);
}

fn portable<const R: usize>(rows: [&[f32]; R], active: &[u32], panel: &[Strip], sums: &mut [Strip; R]) {
    const STEP: usize = 16;
    for part in 0..WIDTH / STEP {
        let mut held: [[f32; STEP]; R] = std::array::from_fn(|r| sums[r].0.as_chunks().0[part]);
        for &k in active {
            let weights: &[f32; STEP] = &panel[k as usize].0.as_chunks().0[part];
            for (held, row) in held.iter_mut().zip(rows) {
                let input = row[k as usize];
                for (sum, &weight) in held.iter_mut().zip(weights) {
                    // Where the processor cannot fuse the two steps, `mul_add` is a slow library call.
                    *sum =
                        if cfg!(target_arch = "aarch64") { input.mul_add(weight, *sum) } else { input * weight + *sum };
                }
            }
        }
        for (sum, held) in sums.iter_mut().zip(held) {
            sum.0.as_chunks_mut().0[part] = held;
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Strip, WIDTH};

    /// Steps by which weights are fetched before their use.
    const AHEAD: usize = 16;

    macro_rules! tile {
        ($name:ident, $features:literal, $vector:ty, $lanes:literal, $across:literal, $splat:ident, $fused:ident) => {
            #[target_feature(enable = $features)]
            pub fn $name<const R: usize>(mut rows: [&[f32]; R], active: &[u32], panel: &[Strip], sums: &mut [Strip; R]) {
                type Parts = [[$vector; $across]; WIDTH / ($lanes * $across)];
                const { assert!(size_of::<Parts>() == size_of::<Strip>() && align_of::<Parts>() <= align_of::<Strip>()) };
                // SAFETY: both types are nothing but floats, and their sizes and alignments are checked above.
                let (panel, sums) = unsafe {
                    (
                        std::slice::from_raw_parts(panel.as_ptr().cast::<Parts>(), panel.len()),
                        &mut *std::ptr::from_mut(sums).cast::<[Parts; R]>(),
                    )
                };
                // With equal lengths, one bounds check a step serves the panel and all the rows.
                for row in &mut rows {
                    *row = &row[..panel.len()];
                }
                for part in 0..WIDTH / ($lanes * $across) {
                    let mut held = [[$splat(0.0); $across]; R];
                    for r in 0..R {
                        held[r] = sums[r][part];
                    }
                    for (step, &k) in active.iter().enumerate() {
                        // The processor cannot guess which strips will be skipped.
                        if let Some(&soon) = active.get(step + AHEAD) {
                            let strip = panel.as_ptr().wrapping_add(soon as usize).cast::<i8>();
                            for line in (0..size_of::<[$vector; $across]>()).step_by(64) {
                                _mm_prefetch::<_MM_HINT_T0>(strip.wrapping_add(part * size_of::<[$vector; $across]>() + line));
                            }
                        }
                        let weights = panel[k as usize][part];
                        for r in 0..R {
                            let input = $splat(rows[r][k as usize]);
                            for v in 0..$across {
                                held[r][v] = $fused(input, weights[v], held[r][v]);
                            }
                        }
                    }
                    for r in 0..R {
                        sums[r][part] = held[r];
                    }
                }
            }
        };
    }

    tile!(avx512, "avx512f", __m512, 16, 4, _mm512_set1_ps, _mm512_fmadd_ps);
    tile!(avx2, "avx2,fma", __m256, 8, 2, _mm256_set1_ps, _mm256_fmadd_ps);
}

#[cfg(test)]
mod tests {
    use super::*;

    type Kernel = unsafe fn([&[f32]; 3], &[u32], &[Strip], &mut [Strip; 3]);

    /// Other tests meet only the widest kernel that the machine has.
    #[test]
    fn every_kernel_gives_the_plain_sums() {
        let mut kernels: Vec<Kernel> = vec![portable, accumulate];
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
            kernels.push(x86::avx2);
        }
        // Small whole numbers add up exactly, fused or not.
        let panel: Vec<Strip> =
            (0..40).map(|k| Strip(std::array::from_fn(|c| ((k * 7 + c * c) % 11) as f32))).collect();
        let rows: [Vec<f32>; 3] = std::array::from_fn(|r| (0..40).map(|k| ((k * k + r) % 5) as f32 - 2.0).collect());
        let active: Vec<u32> = (0..40).filter(|k| k % 3 != 1).collect();
        for kernel in kernels {
            let mut sums = [Strip([1.0; WIDTH]); 3];
            // SAFETY: only kernels that this processor can run are listed.
            unsafe { kernel(rows.each_ref().map(Vec::as_slice), &active, &panel, &mut sums) };
            for (row, sum) in rows.iter().zip(sums) {
                let plain =
                    |c: usize| 1.0 + active.iter().map(|&k| row[k as usize] * panel[k as usize].0[c]).sum::<f32>();
                assert_eq!(sum.0, std::array::from_fn(plain));
            }
        }
    }
}
