//! A sentence's null: the very sentence that was given, graded against random sets of the same size.
//! The narrator is not asked again, and the judge only about items that it has graded already.

use rand::seq::SliceRandom;
use whyso_core::{Bounded, Bounds, Brief, Item, Outcome, Seed};
use whyso_stats::mean_of;

use crate::fits::{Fits, share};

/// Enough for a p-value in hundredths.
const RANDOM_SETS: usize = 99;

/// A sentence beats chance if random sets do as well at most this often.
pub(crate) const LEVEL: f64 = 0.05;

const UNGRADED: &str = "no random set could be graded";

/// Some causes and some others, by their places among the items that the judge was asked about.
type Split = [Vec<usize>; 2];

pub(crate) struct Chance {
    fits: Vec<Option<f64>>,
    real: Split,
    random: Vec<Split>,
}

impl Chance {
    pub fn new(fits: &Fits, brief: &Brief<'_>, seed: Seed) -> Self {
        let (items, fits): (Vec<Item>, Vec<Option<f64>>) = fits.all().unzip();
        let mut all: Vec<usize> = (0..items.len()).collect();
        let real: Split = [&brief.causes, &brief.others]
            .map(|own| all.iter().copied().filter(|&at| own.contains(&items[at])).collect());
        let mut random = seed.child("null").random();
        let mut draw = || {
            let drawn = all.partial_shuffle(&mut random, real[0].len() + real[1].len()).0;
            let (causes, others) = drawn.split_at(real[0].len());
            [causes.to_vec(), others.to_vec()]
        };
        let random = (0..RANDOM_SETS).map(|_| draw()).collect();
        Self { fits, real, random }
    }

    pub fn correctness(&self) -> Outcome<f64> {
        Outcome::from_option(mean_of(self.random.iter().filter_map(|[set, _]| fit_on(&self.fits, set))), UNGRADED)
    }

    pub fn informativeness(&self) -> Outcome<f64> {
        Outcome::from_option(mean_of(self.random.iter().filter_map(|split| gap(&self.fits, split))), UNGRADED)
    }

    /// How often a random set does as well as the real one.
    pub fn p_value(&self) -> Outcome<f64> {
        Outcome::from_option(self.p_value_of(&self.fits), UNGRADED)
    }

    /// The bounds have every ungraded item speak against the sentence, and for it.
    pub fn is_beaten(&self) -> Bounded {
        let Some(p_value) = self.p_value_of(&self.fits) else { return share(Outcome::unscored(UNGRADED)) };
        let value = f64::from(p_value <= LEVEL);
        let if_causes_fit = |causes: bool| {
            let fill = |(at, fit): (usize, &Option<f64>)| fit.or(Some(f64::from(self.real[0].contains(&at) == causes)));
            let filled: Vec<Option<f64>> = self.fits.iter().enumerate().map(fill).collect();
            f64::from(self.p_value_of(&filled).is_some_and(|p_value| p_value <= LEVEL))
        };
        let unscored = mean_of(self.fits.iter().map(|fit| f64::from(fit.is_none()))).unwrap_or(0.0);
        let bounds = Bounds { least: if_causes_fit(false).min(value), most: if_causes_fit(true).max(value), unscored };
        Bounded { value: Outcome::Scored(value), bounds }
    }

    fn p_value_of(&self, fits: &[Option<f64>]) -> Option<f64> {
        let real = gap(fits, &self.real)?;
        let graded: Vec<f64> = self.random.iter().filter_map(|split| gap(fits, split)).collect();
        let as_good = graded.iter().filter(|&&draw| draw >= real - 1e-9).count();
        Some((1 + as_good) as f64 / (1 + graded.len()) as f64)
    }
}

fn fit_on(fits: &[Option<f64>], places: &[usize]) -> Option<f64> {
    mean_of(places.iter().filter_map(|&at| fits[at]))
}

fn gap(fits: &[Option<f64>], [causes, others]: &Split) -> Option<f64> {
    Some(fit_on(fits, causes)? - fit_on(fits, others)?)
}
