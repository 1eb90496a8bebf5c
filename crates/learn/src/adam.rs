//! Adam (Kingma and Ba 2015), with the paper's default decay rates.

use rayon::prelude::*;

const FIRST_DECAY: f32 = 0.9;
const SECOND_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;
/// A moment that sees no gradient decays into subnormal numbers, on which processors crawl.
const NEGLIGIBLE: f32 = 1e-30;
const CHUNK: usize = 1 << 16;

/// The optimiser's state for one block of parameters.
#[derive(Clone, Debug)]
pub struct Adam {
    rate: f32,
    steps: i32,
    first: Vec<f32>,
    second: Vec<f32>,
}

impl Adam {
    pub fn new(parameters: usize, rate: f32) -> Self {
        Self { rate, steps: 0, first: vec![0.0; parameters], second: vec![0.0; parameters] }
    }

    pub fn step(&mut self, parameters: &mut [f32], gradient: &[f32]) {
        assert!(parameters.len() == self.first.len() && gradient.len() == self.first.len());
        self.steps = self.steps.saturating_add(1);
        let rate = self.rate / (1.0 - FIRST_DECAY.powi(self.steps));
        let correction = (1.0 - SECOND_DECAY.powi(self.steps)).recip();
        let flushed = |moment: f32| if moment.abs() < NEGLIGIBLE { 0.0 } else { moment };
        let moments = (self.first.par_chunks_mut(CHUNK), self.second.par_chunks_mut(CHUNK));
        let chunks = (parameters.par_chunks_mut(CHUNK), gradient.par_chunks(CHUNK), moments.0, moments.1);
        chunks.into_par_iter().for_each(|(parameters, gradient, first, second)| {
            for (((parameter, &slope), first), second) in parameters.iter_mut().zip(gradient).zip(first).zip(second) {
                *first = flushed(FIRST_DECAY * *first + (1.0 - FIRST_DECAY) * slope);
                *second = flushed(SECOND_DECAY * *second + (1.0 - SECOND_DECAY) * slope * slope);
                *parameter -= rate * *first / ((*second * correction).sqrt() + EPSILON);
            }
        });
    }
}
