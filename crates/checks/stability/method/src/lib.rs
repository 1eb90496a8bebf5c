//! The stability check: does the explanation hold under noise? After *RobustExplain* (arXiv
//! 2601.19120).
//!
//! A case is one user, whose recommended item is held fixed. Each narrator explains it for the
//! history as it is and for noisy variants, and the texts are compared. The paper's score can't tell
//! sampling from sensitivity, and rewards boilerplate. So Whyso reads the reason that each text names,
//! asks the same thing twice, and asks with the real causes replaced. Internal to Whyso.

mod comparing;
mod conditions;
mod metrics;
mod noise;
mod observing;
mod reason;
mod responding;
mod rows;
mod settings;
mod similarity;
mod summary;

use std::{collections::HashMap, sync::Arc};

use rand::seq::SliceRandom;
use whyso_core::{
    Cache, Catalogue, Error, Experiment, Finding, Histories, History, Item, Metric, Narrator, Observations, Observed,
    Progress, Recommender, Result, Seed,
};
use whyso_explainers::Explainers;

use self::conditions::{Case, Condition};
pub use self::{
    comparing::Embedder,
    noise::{Categories, Edit, Edited, Field, Kind, LEVELS, Mark, Perturber},
    reason::Reasons,
    rows::{HistoryRow, OriginalRow, Purpose, RetellingRow, Trial, VariantRow, Written},
    settings::Settings,
    similarity::{Preset, Similarity, Wording, nouns},
};

pub struct Stability {
    pub settings: Settings,
    pub model: Arc<dyn Recommender>,
    pub histories: Arc<Histories>,
    /// Aligned with the model's columns.
    pub catalogue: Arc<Catalogue>,
    /// Whose recommendations to audit.
    pub users: Vec<String>,
    pub narrators: Vec<(String, Arc<dyn Narrator>)>,
    pub reasons: Box<dyn Reasons>,
    pub embedder: Option<Box<dyn Embedder>>,
}

pub struct Shared {
    explainers: Explainers,
    categories: Categories,
    ignores_order: bool,
    /// For each user, the other whose explanation gives the `unrelated` floor.
    strangers: HashMap<String, String>,
    /// A user's seed comes from this one, so that a stranger's call is the very one that their own case makes.
    seed: Seed,
}

impl Stability {
    fn history(&self, user: &str) -> Result<&History> {
        self.histories.of(user).ok_or_else(|| Error::internal(format!("user {user} has no history")))
    }

    fn id(&self, item: &Item) -> String {
        self.catalogue[*item].id.clone()
    }

    fn ids(&self, items: Option<&Vec<Item>>) -> Vec<String> {
        items.into_iter().flatten().map(|item| self.id(item)).collect()
    }

    /// Each audited user's neighbour in a random ring. One who is audited alone gets any other user.
    fn strangers(&self, seed: Seed) -> HashMap<String, String> {
        let has_events = |user: &&String| self.histories.of(user).is_some_and(|history| !history.events.is_empty());
        let mut ring: Vec<&String> = self.users.iter().filter(has_events).collect();
        if let [alone] = ring[..] {
            let others = self.histories.all().iter().map(|history| &history.user);
            ring.extend(others.filter(has_events).find(|&other| other != alone));
        }
        ring.shuffle(&mut seed.random());
        let pairs = ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(user, next)| user != next);
        pairs.map(|(&user, &next)| (user.clone(), next.clone())).collect()
    }

    fn record_conditions(&self, case: &Case<'_>, conditions: &[Condition], observed: &mut Observed) {
        let History { user, events } = case.history;
        let row = HistoryRow {
            user: user.clone(),
            target: case.target.value().map(|target| self.id(target)),
            reason: case.target.reason().map(Into::into),
            history: events.iter().map(|event| self.id(&event.item)).collect(),
            ratings: events.iter().map(|event| event.rating).collect(),
            times: events.iter().map(|event| event.time).collect(),
            causes: self.ids(case.causes.value()),
        };
        observed.record(HistoryRow::TABLE, &row);
        for condition in conditions.iter().filter(|condition| !condition.trial.is_unchanged()) {
            let input = condition.input.value();
            let row = VariantRow {
                user: user.clone(),
                trial: condition.trial,
                edit: input.and_then(|input| input.edit.as_ref()).map(|edit| edit.map(|item| self.id(item))),
                reason: condition.input.reason().map(Into::into),
                rank: input.and_then(|input| case.exact_rank(input)),
                causes: self.ids(input.and_then(|input| input.causes.value())),
            };
            observed.record(VariantRow::TABLE, &row);
        }
    }
}

impl Experiment for Stability {
    const NAME: &'static str = "stability";
    const METRICS: &'static [Metric] = metrics::METRICS;

    type Shared = Shared;

    fn prepare(&self, cache: &dyn Cache, seed: Seed, progress: &dyn Progress) -> Result<Shared> {
        let (model, histories, settings) = (self.model.clone(), self.histories.clone(), &self.settings);
        Ok(Shared {
            ignores_order: conditions::ignores_order(&*model, &histories)?,
            explainers: Explainers::prepare(
                model,
                histories,
                &[settings.method],
                settings.goal(),
                cache,
                seed,
                progress,
            )?,
            categories: Categories::new(&self.catalogue),
            strangers: self.strangers(seed.child("strangers")),
            seed: seed.child("users"),
        })
    }

    fn cases(&self) -> Vec<String> {
        self.users.clone()
    }

    fn observe(&self, shared: &Shared, user: &str, _: Seed) -> Result<Observed> {
        let case = Case::new(self, shared, user)?;
        let stranger = shared.strangers.get(user).map(|other| Case::new(self, shared, other)).transpose()?;
        let conditions = case.conditions()?;
        let title = case.target.value().map_or_else(|| "No recommendation".into(), |&item| self.catalogue[item].name());
        let mut observed = Observed { title, source: user.into(), ..Observed::default() };
        self.record_conditions(&case, &conditions, &mut observed);
        let reader = case.reader(&conditions, stranger.as_ref());
        for (name, narrator) in &self.narrators {
            observing::observe(&case, &conditions, stranger.as_ref(), &reader, (name, &**narrator), &mut observed)?;
        }
        Ok(observed)
    }

    fn summarise(observations: &Observations, seed: Seed) -> Vec<Finding> {
        summary::summarise(observations, seed)
    }
}
