//! The reasons check: did what was named really decide it? It undoes what an explanation names, asks the model
//! again, and sets the effect against the best possible and against chance. After FinRegLab and Stanford's 2022
//! study of adverse action notices, and Matton, Ness, Guttag and Kıcıman, *Walk the Talk?* (2025).
//! Internal to Whyso.

mod decisions;
mod grading;
mod maker;
mod metrics;
mod reading;
mod rows;
mod summary;

use std::collections::HashMap;

use whyso_core::{Cache, Error, Experiment, Finding, Metric, Observations, Observed, Progress, Result, Seed};

pub use self::{
    decisions::*,
    maker::{Case, Maker},
    reading::{Encode, EncoderReader, Factor, LlmReader, Mark, Reader, Reading, Statement, Wordings},
    rows::{AdviceRow, DecisionRow, FactorEffect, ReasonRow},
};

/// The facet that names whose explanations are graded.
pub const SYSTEM: &str = "system";

pub struct Reasons {
    makers: Vec<Maker>,
    /// Each case's maker, and its place among that one's cases.
    places: HashMap<String, (usize, usize)>,
}

impl Reasons {
    /// No two cases may have one name.
    pub fn new(makers: Vec<Maker>) -> Self {
        let of_maker = |(at, maker): (usize, &Maker)| {
            Vec::from_iter(maker.cases.iter().zip(0..).map(|(case, place)| (case.name.clone(), (at, place))))
        };
        Self { places: makers.iter().enumerate().flat_map(of_maker).collect(), makers }
    }

    pub fn find(&self, case: &str) -> Result<(&Maker, &Case)> {
        let &(maker, place) = self
            .places
            .get(case)
            .ok_or_else(|| Error::not_found(format!("There is no case \"{case}\"."), "Choose one from the list."))?;
        Ok((&self.makers[maker], &self.makers[maker].cases[place]))
    }
}

impl Experiment for Reasons {
    const NAME: &'static str = "reasons";
    const METRICS: &'static [Metric] = metrics::METRICS;
    type Shared = ();

    fn prepare(&self, _: &dyn Cache, _: Seed, _: &dyn Progress) -> Result<()> {
        Ok(())
    }

    fn cases(&self) -> Vec<String> {
        self.makers.iter().flat_map(|maker| maker.cases.iter()).map(|case| case.name.clone()).collect()
    }

    /// A case's draws come from its maker's seed, so that a what-if or a replay can make them again.
    fn observe(&self, _: &(), case: &str, _: Seed) -> Result<Observed> {
        let (maker, case) = self.find(case)?;
        grading::observe(maker, case)
    }

    fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
        summary::summarise(observations, seed)
    }
}
