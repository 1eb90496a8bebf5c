//! The faithfulness check: is the explanation true? After Cahlik, Mohammadi, Alves, Kordik and
//! Zangerle, *From Counterfactual Edits to Human Narratives* (arXiv 2611.13914).
//!
//! A case is one user's top recommendation. Each method finds a removal set for it, each narrator
//! puts that set into words, and each judge grades the words, always beside random sets of the
//! same size. Internal to Whyso.

mod grading;
mod metrics;
mod narratives;
mod rows;
mod sets;
mod settings;
mod summary;

use std::sync::Arc;

use whyso_core::{
    Catalogue, Check, Error, Finding, Histories, History, Item, Judge, Metric, Narrator, Observations, Observed,
    Outcome, Progress, Recommender, Result, Seed, Shelf,
};
use whyso_explainers::{Explainers, Recommendation};

pub use self::{
    rows::{GradeRow, NarrativeRow, NarrativeStatus, RecommendationRow, RemovalRow},
    sets::curve_step,
    settings::Settings,
};

pub struct Faithfulness {
    pub settings: Settings,
    pub model: Arc<dyn Recommender>,
    pub histories: Arc<Histories>,
    /// Aligned with the model's columns.
    pub catalogue: Arc<Catalogue>,
    /// Whose recommendations to audit.
    pub users: Vec<String>,
    pub narrators: Vec<(String, Arc<dyn Narrator>)>,
    /// The plan's own judge first.
    pub judges: Vec<(String, Arc<dyn Judge>)>,
}

/// What the steps of observing one case have in common.
struct Case<'a> {
    check: &'a Faithfulness,
    explainers: &'a Explainers,
    history: &'a History,
    recommendation: Outcome<Recommendation>,
    seed: Seed,
}

impl Case<'_> {
    fn id(&self, item: Item) -> String {
        self.check.catalogue[item].id.clone()
    }

    fn ids(&self, items: &[Item]) -> Vec<String> {
        items.iter().map(|&item| self.id(item)).collect()
    }

    fn target(&self) -> Option<String> {
        self.recommendation.value().map(|recommendation| self.id(recommendation.target))
    }

    /// For each removal, whether it pushes the recommended item out of the top k.
    fn displaces(&self, recommendation: &Recommendation, removals: &[Vec<Item>]) -> Result<Vec<bool>> {
        let ranks = self.explainers.ranks(recommendation, removals)?;
        Ok(ranks.into_iter().map(|rank| rank > self.check.settings.top_k).collect())
    }
}

fn yes_or_no(yes: bool) -> f64 {
    f64::from(u8::from(yes))
}

fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

impl Check for Faithfulness {
    const NAME: &'static str = "faithfulness";
    const METRICS: &'static [Metric] = metrics::METRICS;

    type Shared = Explainers;

    fn prepare(&self, shelf: &dyn Shelf, seed: Seed, progress: &dyn Progress) -> Result<Explainers> {
        let Settings { methods, .. } = &self.settings;
        Explainers::prepare(
            self.model.clone(),
            self.histories.clone(),
            methods,
            self.settings.goal(),
            shelf,
            seed,
            progress,
        )
    }

    fn cases(&self) -> Vec<String> {
        self.users.clone()
    }

    fn observe(&self, explainers: &Explainers, user: &str, seed: Seed) -> Result<Observed> {
        let history = self.histories.of(user).ok_or_else(|| Error::internal(format!("user {user} has no history")))?;
        let recommendation = explainers.recommend(&history.items())?;
        let case = Case { check: self, explainers, history, recommendation, seed };
        let top = case.recommendation.value().map_or(&[][..], |recommendation| &recommendation.top);
        let mut observed = Observed {
            title: top.first().map_or_else(|| "No recommendation".into(), |&target| self.catalogue[target].name()),
            source: user.into(),
            ..Observed::default()
        };
        let row = RecommendationRow {
            user: user.into(),
            target: case.target(),
            top: case.ids(top),
            reason: case.recommendation.reason().map(Into::into),
            history: case.ids(&history.items()),
            ratings: history.events.iter().map(|event| event.rating).collect(),
            times: history.events.iter().map(|event| event.time).collect(),
        };
        observed.record(RecommendationRow::TABLE, &row);
        for &method in &self.settings.methods {
            let removal = sets::observe(&case, method, &mut observed)?;
            narratives::observe(&case, method, &removal, &mut observed)?;
        }
        sets::observe_random_order(&case, &mut observed)?;
        Ok(observed)
    }

    fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
        summary::summarise(observations, seed)
    }
}
