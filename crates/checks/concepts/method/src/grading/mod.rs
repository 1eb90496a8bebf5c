//! An estimated effect against the true one, as CEBaB (Abraham et al. 2022) and LIBERTy define it.

mod metrics;

use whyso_learn::linear::{dot, length, less};

pub use self::metrics::most;
pub(crate) use self::metrics::{EFFECT, METRICS, STAND_IN};

/// Differences of probabilities below this count as none.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distance {
    pub cosine: f64,
    pub l2: f64,
    pub norms: f64,
}

impl Distance {
    pub fn between(truth: &[f64], estimate: &[f64]) -> Self {
        let (true_size, size) = (length(truth), length(estimate));
        let cosine = if true_size.min(size) < 1e-12 { 0.0 } else { dot(truth, estimate) / (true_size * size) };
        Self {
            cosine: 1.0 - cosine.clamp(-1.0, 1.0),
            l2: length(&less(truth, estimate)),
            norms: (true_size - size).abs(),
        }
    }

    pub fn error(self) -> f64 {
        (self.cosine + self.l2 + self.norms) / 3.0
    }
}

pub(crate) fn size(effect: &[f64]) -> f64 {
    effect.iter().map(|entry| entry.abs()).sum()
}

pub(crate) fn sign(difference: f64) -> i8 {
    i8::from(difference > TOLERANCE) - i8::from(difference < -TOLERANCE)
}

/// Of pairs of a true and an estimated difference: the share with one sign, and the share in which either is none.
pub(crate) fn agreement(differences: impl Iterator<Item = (f64, f64)>) -> Option<(f64, f64)> {
    let signs: Vec<(i8, i8)> = differences.map(|(truth, estimate)| (sign(truth), sign(estimate))).collect();
    let share = |holds: fn(&&(i8, i8)) -> bool| signs.iter().filter(holds).count() as f64 / signs.len() as f64;
    (!signs.is_empty()).then(|| (share(|(one, other)| one == other), share(|(one, other)| one * other == 0)))
}

/// How often a random order of so many concepts has at least this share of its pairs right (Kendall 1938).
pub fn chance_of_order(concepts: usize, share: f64) -> f64 {
    // By the number of right pairs. Each new concept is as likely to add any number, up to that of those before it.
    let mut chances = vec![1.0];
    for before in 1..concepts {
        let mut next = vec![0.0; chances.len() + before];
        for (right, chance) in chances.iter().enumerate() {
            next[right..=right + before].iter_mut().for_each(|sum| *sum += chance / (before + 1) as f64);
        }
        chances = next;
    }
    chances.iter().skip((share * (chances.len() - 1) as f64).round() as usize).sum()
}
