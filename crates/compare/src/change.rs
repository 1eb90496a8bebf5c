//! The change in a mean between two samples that share all of their people, some, or none.
//!
//! Its variance is the sum of each person's squared influence on it. With everyone shared that gives the paired
//! t test, and with nobody Welch's.

use statrs::distribution::{ContinuousCDF, StudentsT};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    pub new: f64,
    pub old: f64,
    /// The standard error of their difference.
    error: f64,
    /// The size of the smaller sample.
    fewest: f64,
}

impl Change {
    /// Each person has a new value, an old one, or both. `None` unless each sample has two.
    pub fn of(people: &[[Option<f64>; 2]]) -> Option<Self> {
        let values = |side: usize| people.iter().filter_map(move |person| person[side]);
        let sizes = [0, 1].map(|side| values(side).count() as f64);
        let fewest = Some(sizes[0].min(sizes[1])).filter(|&size| size >= 2.0)?;
        let means = [0, 1].map(|side| values(side).sum::<f64>() / sizes[side]);
        let squares = |side: usize| values(side).map(|value| (value - means[side]).powi(2)).sum::<f64>();
        let pooled_variance = (squares(0) + squares(1)) / (sizes[0] + sizes[1] - 2.0);
        let scales = sizes.map(|size| (size * (size - 1.0)).sqrt());

        let (mut shared, mut own, mut pooled) = (0.0, 0.0, 0.0);
        for person in people {
            match [0, 1].map(|side| person[side].map(|value| (value - means[side]) / scales[side])) {
                [Some(new), Some(old)] => shared += (new - old).powi(2),
                influences => {
                    for (influence, size) in influences.into_iter().zip(sizes).filter_map(|(own, n)| Some((own?, n))) {
                        own += influence.powi(2);
                        pooled += pooled_variance / size.powi(2);
                    }
                }
            }
        }
        // A small sample may happen to hold none of a rare fault, and so seem to have no variance. Hence the
        // pooled variance where that is larger, and one more person who differs by 1.
        let variance = shared + f64::max(own, pooled) + fewest.powi(-2);
        Some(Self { new: means[0], old: means[1], error: variance.sqrt(), fewest })
    }

    /// Of the new mean less the old. The truth lies beyond either end with the chance `risk`.
    pub fn interval(&self, risk: f64) -> (f64, f64) {
        let student = StudentsT::new(0.0, 1.0, self.fewest - 1.0).expect("each sample has two");
        let reach = student.inverse_cdf(1.0 - risk) * self.error;
        (self.new - self.old - reach, self.new - self.old + reach)
    }
}
