//! The model of a stored run, loaded again to answer edits of a history. Exploring stores nothing.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use rand::seq::IteratorRandom;
use whyso_core::{Catalogue, Error, Item, NoCache, Outcome, Past, Recommender, Result, Seed, Silent, Timelines};
use whyso_explainers::{Explainers, Recommendation};
use whyso_faithfulness::RecommendationRow;
use whyso_models::{Clients, Inputs, ItemView};
use whyso_project::{Run, Store};
use whyso_report::{Axis, Chart, Line, Lines, Point, Width, lines};

use crate::{
    plan::settings,
    requests::{Pick, WhatIf},
};

const PICKS: usize = 10;

/// A longer path is drawn from this many evenly spaced points.
const PATH_POINTS: usize = 40;

pub(crate) struct Live {
    pub(crate) model: Arc<dyn Recommender>,
    pub(crate) explainers: Explainers,
    pub(crate) timelines: Arc<Timelines>,
    pub(crate) catalogue: Arc<Catalogue>,
    pub(crate) clients: Clients,
    /// The names of the narrators that are logs.
    pub(crate) logs: Vec<String>,
    pub(crate) seed: Seed,
    columns: HashMap<String, Item>,
}

impl Live {
    pub fn load(store: &Store, run: &Run) -> Result<Self> {
        let inputs = Inputs::of_recommender(&run.plan, &Silent)?;
        inputs.require_same_as(&run.inputs)?;
        let model = inputs.model(inputs.cache(Some(store.folder()), &Silent).as_ref(), &Silent)?;
        let (goal, seed) = (settings(&run.plan)?.goal(), inputs.seed);
        let explainers =
            Explainers::prepare(model.clone(), inputs.histories.clone(), &[], goal, &NoCache, seed, &Silent)?;
        let clients = Clients::new(&run.plan, &inputs, store.folder(), Arc::default())?;
        let columns = inputs.catalogue.entries.iter().map(|entry| entry.id.clone()).zip(0..).collect();
        let logs = run.plan.logs().map(|(name, ..)| name.clone()).collect();
        Ok(Self {
            model,
            explainers,
            timelines: inputs.timelines,
            catalogue: inputs.catalogue,
            clients,
            logs,
            seed,
            columns,
        })
    }

    pub fn effects(&self, case: &RecommendationRow) -> Result<Vec<f32>> {
        if self.model.top_n().is_some_and(|top| !top.has_scores || top.length <= self.explainers.goal().top_k) {
            return Err(Error::unsupported(
                "They need the scores of the top k and of the next item, which this model does not give.",
                "Untick items to see how the ranks move.",
            ));
        }
        self.explainers.effects(&self.recommendation(case)?)
    }

    pub fn what_if(&self, case: &RecommendationRow, removed: &[String], added: &[String]) -> Result<WhatIf> {
        let before = self.recommendation(case)?;
        let after = self.explainers.top_after(&before, &self.items(removed)?, &self.items(added)?, PICKS)?;
        let fallen = (!after.top.contains(&before.target)).then_some((before.target, after.target_rank));
        let is_known = |&(item, _): &(Item, usize)| (item as usize) < self.model.items();
        let picks = after.top.into_iter().zip(1..).filter(is_known).chain(fallen).map(|(item, rank)| Pick {
            item: ItemView::of(&self.catalogue, item),
            rank,
            rank_before: (!before.history.contains(&item)).then(|| before.rank_of(item)),
        });
        let listed = self.model.top_n().map(|top| top.length);
        Ok(WhatIf { picks: picks.collect(), target_rank: after.target_rank, ties: after.ties, listed })
    }

    pub fn stray_click(&self, case: &RecommendationRow, added: &[String]) -> Result<ItemView> {
        let (before, added) = (self.recommendation(case)?, self.items(added)?);
        let unliked: Vec<Item> = self.past(case)?.unliked.iter().map(|event| event.item).collect();
        let taken: HashSet<&Item> =
            before.history.iter().chain(&unliked).chain(&added).chain([&before.target]).collect();
        let unseen = (0..self.model.items() as Item).filter(|item| !taken.contains(item));
        let seed = self.seed.child("stray click").child(&case.user).child(format!("{added:?}"));
        let item = unseen.choose(&mut seed.random()).ok_or_else(|| {
            Error::not_found("No unseen item is left to add.", "Take out one of those that you added.")
        })?;
        Ok(ItemView::of(&self.catalogue, item))
    }

    pub fn rank_path(&self, case: &RecommendationRow, removed: &[String]) -> Result<Chart> {
        let (recommendation, removed) = (self.recommendation(case)?, self.items(removed)?);
        let step = removed.len().div_ceil(PATH_POINTS).max(1);
        // With no history left, a model may score all items alike, and then no rank means anything.
        let is_void = !removed.is_empty()
            && recommendation.history.iter().all(|item| removed.contains(item))
            && self.explainers.top_after(&recommendation, &removed, &[], PICKS)?.ties > 0;
        let last = removed.len() - usize::from(is_void);
        let prefixes: Vec<Vec<Item>> =
            (0..last).step_by(step).chain([last]).map(|length| removed[..length].to_vec()).collect();
        let ranks = self.explainers.ranks(&recommendation, &prefixes)?;
        let points = prefixes.iter().zip(ranks).map(|(gone, rank)| {
            let at = format!("Rank {rank}{}", if self.explainers.is_exact(rank) { "" } else { " or lower" });
            let tooltip = match gone[..] {
                [] => format!("{at} with the whole history"),
                [only] => format!("{at} without {}", self.catalogue[only].name()),
                [.., last] => {
                    format!("{at} without {} and the {} before it", self.catalogue[last].name(), gone.len() - 1)
                }
            };
            Point { x: gone.len() as f64, y: rank as f64, tooltip, ..Point::default() }
        });
        let top_k = self.explainers.goal().top_k;
        lines(&Lines {
            series: vec![Line { label: self.catalogue[recommendation.target].name(), points: points.collect() }],
            x_axis: Axis::Count,
            y_axis: Axis::Count,
            x_label: "Items removed".into(),
            y_label: "Rank".into(),
            rules: vec![(top_k as f64 + 0.5, format!("top {top_k}"))],
            rank_scale: true,
            width: Width::Narrow,
        })
    }

    /// The user's rows as they stood at the case's time.
    pub(crate) fn past(&self, case: &RecommendationRow) -> Result<Past> {
        editable(self.timelines.at(&case.user, case.time))
    }

    fn recommendation(&self, case: &RecommendationRow) -> Result<Recommendation> {
        editable(match (&case.reason, &case.target) {
            (None, Some(target)) => {
                let target = self.items(std::slice::from_ref(target))?[0];
                self.explainers.recommend_item(&self.past(case)?.history.items(), target)?
            }
            (reason, _) => Outcome::unscored(reason.clone().unwrap_or_default()),
        })
    }

    pub(crate) fn items(&self, ids: &[String]) -> Result<Vec<Item>> {
        let unknown = |id: &String| {
            Error::not_found(format!("The model knows no item \"{id}\"."), "Choose an item that it was trained on.")
        };
        ids.iter().map(|id| self.columns.get(id).copied().ok_or_else(|| unknown(id))).collect()
    }
}

fn editable<T>(outcome: Outcome<T>) -> Result<T> {
    outcome.into_value::<()>().map_err(|lack| {
        let message = format!("This case can't be edited: {}.", lack.reason().unwrap_or_default());
        Error::unsupported(message, "Choose another case.")
    })
}
