//! The faithfulness check: is the explanation true? After Cahlik, Mohammadi, Alves, Kordik and
//! Zangerle, *From Counterfactual Edits to Human Narratives* (arXiv 2611.13914).
//!
//! A case is one recommendation to one user. Each method finds a removal set for it, each narrator
//! puts that set into words, and each judge grades the words, against the set and against random
//! sets of the same size. Internal to Whyso.

mod case;
mod chance;
mod describability;
mod fits;
mod grading;
mod metrics;
mod narratives;
mod rows;
mod sets;
mod settings;
mod shown;

mod summary;

use std::{collections::HashSet, sync::Arc};

use whyso_core::{
    Cache, Catalogue, Error, Experiment, Finding, Judge, Metric, Narrator, Observations, Observed, Progress,
    Recommender, Result, Seed, Subject, Timelines,
};
use whyso_explainers::Explainers;

use self::case::Case;
pub use self::{
    case::Shared,
    narratives::briefs,
    rows::{GradeRow, NarrativeRow, NarrativeStatus, RecommendationRow, RemovalRow},
    sets::curve_step,
    settings::Settings,
};

pub struct Faithfulness {
    pub settings: Settings,
    /// Without one, only logged explanations can be audited.
    pub model: Option<Arc<dyn Recommender>>,
    pub timelines: Arc<Timelines>,
    /// Aligned with the model's columns.
    pub catalogue: Arc<Catalogue>,
    pub subjects: Vec<Subject>,
    pub narrators: Vec<(String, NarratorSource)>,
    /// The plan's own judge first.
    pub judges: Vec<(String, Arc<dyn Judge>)>,
    /// The rules narrator and judge, which measure how describable a method's sets are.
    pub rules: (Arc<dyn Narrator>, Arc<dyn Judge>),
    /// Draws come from this and the user. They don't come from the case's id, which a log's other
    /// rows can change.
    pub seed: Seed,
    /// Each user draws a number from this, and a sample takes those with the least.
    pub sample_seed: Seed,
}

/// Where a narrator's sentences come from.
pub enum NarratorSource {
    Live(Arc<dyn Narrator>),
    /// Its place in [`Showing::texts`].
    Log(usize),
}

/// Each key once, where it first occurs.
fn distinct(mut keys: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    keys.retain(|key| seen.insert(key.clone()));
    keys
}

impl Experiment for Faithfulness {
    const NAME: &'static str = "faithfulness";
    const METRICS: &'static [Metric] = metrics::METRICS;

    type Shared = Shared;

    fn prepare(&self, cache: &dyn Cache, seed: Seed, progress: &dyn Progress) -> Result<Shared> {
        let (methods, goal, histories) = (&self.settings.methods, self.settings.goal(), &self.timelines.histories);
        let prepare = |model| Explainers::prepare(model, histories.clone(), methods, goal, cache, seed, progress);
        Ok(Shared::new(self, self.model.clone().map(prepare).transpose()?))
    }

    fn cases(&self) -> Vec<String> {
        self.subjects.iter().map(|subject| subject.case.clone()).collect()
    }

    fn observe(&self, shared: &Shared, case: &str, _: Seed) -> Result<Observed> {
        let place = shared.places.get(case).ok_or_else(|| Error::internal(format!("no case {case}")))?;
        let case = Case::new(self, shared, *place)?;
        let mut observed =
            Observed { title: case.title(), source: case.subject.source().into(), ..Observed::default() };
        observed.record(RecommendationRow::TABLE, &RecommendationRow::new(&case));
        shown::observe(&case, &mut observed)?;
        if self.model.is_some() {
            for &method in &self.settings.methods {
                let removal = sets::observe(&case, method, &mut observed)?;
                narratives::observe(&case, method, &removal, &mut observed)?;
            }
            sets::observe_random_order(&case, &mut observed)?;
        }
        Ok(observed)
    }

    fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
        summary::summarise(observations, seed)
    }
}
