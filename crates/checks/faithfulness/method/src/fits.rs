//! How well one sentence fits each of some items. An item that the judge could not grade may fit or
//! not, and leaves every mean a range.

use whyso_core::{Bounded, Item, Judge, Outcome, Result};

/// A sentence describes an item that it fits by more than this.
const DESCRIBES: f64 = 0.5;

pub(crate) struct Fits {
    scores: Vec<(Item, Outcome<f64>)>,
    pub calls: Vec<String>,
}

impl Fits {
    pub fn ask(judge: &dyn Judge, text: &str, items: &[Item]) -> Result<Self> {
        let mut fits = Self { scores: Vec::with_capacity(items.len()), calls: Vec::new() };
        for (&item, judged) in items.iter().zip(judge.fit(text, items)?) {
            // A judge's abstention is the sentence's doing, whatever the judge calls it.
            let fit = match judged.score {
                Outcome::NotApplicable(reason) => Outcome::Unscored(reason),
                fit => fit,
            };
            fits.scores.push((item, fit));
            fits.calls.extend(judged.calls);
        }
        Ok(fits)
    }

    /// It is unscored, for the reason `if_none`, where there are no items.
    pub fn mean(&self, if_none: &str) -> Bounded {
        mean(self.scores.iter().map(|(_, fit)| fit.clone()), if_none)
    }

    pub fn mean_over(&self, items: &[Item]) -> Bounded {
        let own = self.scores.iter().filter(|(item, _)| items.contains(item));
        mean(own.map(|(_, fit)| fit.clone()), "there is nothing to compare the set with")
    }

    /// The mean fit on the causes, less that on the others.
    pub fn informativeness(&self, causes: &[Item], others: &[Item]) -> Bounded {
        self.mean_over(causes).less(&self.mean_over(others))
    }

    /// Each item, with its fit if it was graded.
    pub fn all(&self) -> impl Iterator<Item = (Item, Option<f64>)> {
        self.scores.iter().map(|(item, fit)| (*item, fit.value().copied()))
    }

    pub fn described(&self) -> Vec<Item> {
        self.those(|fit| fit.is_some_and(|fit| fit > DESCRIBES))
    }

    pub fn missed(&self, among: &[Item]) -> Vec<Item> {
        let missed = self.those(|fit| fit.is_some_and(|fit| fit <= DESCRIBES));
        missed.into_iter().filter(|item| among.contains(item)).collect()
    }

    pub fn ungraded(&self) -> Vec<Item> {
        self.those(|fit| fit.is_none())
    }

    /// The mean gap between two judges' fits, over the items that both were asked about.
    pub fn disagreement(&self, other: &Self) -> Bounded {
        let gap = |(item, fit): &(Item, Outcome<f64>)| {
            let (_, theirs) = other.scores.iter().find(|(theirs, _)| theirs == item)?;
            Some(fit.as_ref().zip(theirs.as_ref()).map(|(own, theirs)| (own - theirs).abs()))
        };
        mean(self.scores.iter().filter_map(gap), "no item was put to both judges")
    }

    fn those(&self, holds: impl Fn(Option<f64>) -> bool) -> Vec<Item> {
        self.all().filter(|&(_, fit)| holds(fit)).map(|(item, _)| item).collect()
    }
}

/// A false reason that is listed beside a true one costs no fit, so for its share the fit vouches for nothing.
pub(crate) fn discounted(mut fit: Bounded, idle_alternatives: f64) -> Bounded {
    if fit.bounds.least > 0.0 {
        fit.bounds.least *= 1.0 - idle_alternatives;
        fit.bounds.unscored = fit.bounds.unscored.max(idle_alternatives);
    }
    fit
}

pub(crate) fn share(value: Outcome<f64>) -> Bounded {
    Bounded::new(value, 0.0, 1.0)
}

fn mean(shares: impl Iterator<Item = Outcome<f64>>, if_none: &str) -> Bounded {
    let mean = Bounded::mean(shares.map(share), if_none);
    if mean.value.applies() { mean } else { share(Outcome::unscored(if_none)) }
}
