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
mod shown;
mod summary;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use whyso_core::{
    Catalogue, Check, Error, Finding, Histories, History, Item, Judge, Metric, Narrator, Observations, Observed,
    Outcome, Progress, Recommender, Result, Seed, Shelf,
};
use whyso_explainers::{Explainers, Recommendation};

pub use self::{
    narratives::briefs,
    rows::{GradeRow, NarrativeRow, NarrativeStatus, RecommendationRow, RemovalRow},
    sets::curve_step,
    settings::Settings,
    shown::Log,
};

pub struct Faithfulness {
    pub settings: Settings,
    /// Without one, only logged explanations can be audited.
    pub model: Option<Arc<dyn Recommender>>,
    pub histories: Arc<Histories>,
    /// Aligned with the model's columns.
    pub catalogue: Arc<Catalogue>,
    pub subjects: Vec<Subject>,
    pub narrators: Vec<(String, Arc<dyn Narrator>)>,
    /// Those of the narrators that are logs.
    pub logs: Vec<(String, Arc<Log>)>,
    /// The plan's own judge first.
    pub judges: Vec<(String, Arc<dyn Judge>)>,
}

/// A recommendation to audit.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Subject {
    /// The id of its case.
    pub case: String,
    pub user: String,
    /// The item that a log says was recommended. `None` takes the model's first choice.
    pub item: Option<Item>,
}

pub struct Shared {
    explainers: Option<Explainers>,
    subjects: HashMap<String, Subject>,
}

/// What the steps of observing one case have in common.
struct Case<'a> {
    check: &'a Faithfulness,
    explainers: &'a Explainers,
    history: &'a History,
    /// A logged item is the target even where the model would not recommend it.
    target: Option<Item>,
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
        self.target.map(|item| self.id(item))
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

/// Each key once, where it first occurs.
fn distinct(mut keys: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    keys.retain(|key| seen.insert(key.clone()));
    keys
}

fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

impl Check for Faithfulness {
    const NAME: &'static str = "faithfulness";
    const METRICS: &'static [Metric] = metrics::METRICS;

    type Shared = Shared;

    fn prepare(&self, shelf: &dyn Shelf, seed: Seed, progress: &dyn Progress) -> Result<Shared> {
        let (methods, goal) = (&self.settings.methods, self.settings.goal());
        let prepare = |model| Explainers::prepare(model, self.histories.clone(), methods, goal, shelf, seed, progress);
        let subjects = self.subjects.iter().map(|subject| (subject.case.clone(), subject.clone())).collect();
        Ok(Shared { explainers: self.model.clone().map(prepare).transpose()?, subjects })
    }

    fn cases(&self) -> Vec<String> {
        self.subjects.iter().map(|subject| subject.case.clone()).collect()
    }

    fn observe(&self, shared: &Shared, case: &str, seed: Seed) -> Result<Observed> {
        let Subject { user, item, .. } =
            shared.subjects.get(case).ok_or_else(|| Error::internal(format!("no case {case}")))?;
        let unknown = History { user: user.clone(), events: Vec::new() };
        let history = self.histories.of(user).unwrap_or(&unknown);
        let recommendation = match (&shared.explainers, *item) {
            (Some(explainers), Some(item)) => explainers.recommend_item(&history.items(), item)?,
            (Some(explainers), None) => explainers.recommend(&history.items())?,
            (None, _) => Outcome::unscored("the plan has no model"),
        };
        let target = item.or(recommendation.value().map(|recommendation| recommendation.target));
        let mut observed = Observed {
            title: target.map_or_else(|| "No recommendation".into(), |target| self.catalogue[target].name()),
            source: user.clone(),
            ..Observed::default()
        };
        observed.record(
            RecommendationRow::TABLE,
            &RecommendationRow::new(&self.catalogue, history, target, &recommendation),
        );
        if let Some(item) = *item {
            shown::observe(self, history, item, seed, &mut observed)?;
        }
        if let Some(explainers) = &shared.explainers {
            let case = Case { check: self, explainers, history, target, recommendation, seed };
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
