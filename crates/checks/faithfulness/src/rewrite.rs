//! Explains the top pick of an edited history afresh.

use std::sync::Arc;

use ndarray::Array2;
use whyso_core::{Error, Event, History, Item, NoCache, Outcome, Recommender, Result, Silent, TopN};
use whyso_explainers::{Explainers, Method, Rule, Status};
use whyso_faithfulness::{RecommendationRow, briefs};
use whyso_models::ItemView;

use crate::{live::Live, requests::Rewritten};

/// A model that never recommends some items: under the strict rule, those that the edit removed.
struct Hiding {
    model: Arc<dyn Recommender>,
    hidden: Vec<Item>,
}

impl Hiding {
    fn hide(&self, mut scores: Array2<f32>) -> Array2<f32> {
        self.hidden.iter().for_each(|&item| scores.column_mut(item as usize).fill(f32::NEG_INFINITY));
        scores
    }
}

impl Recommender for Hiding {
    fn items(&self) -> usize {
        self.model.items()
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        Ok(self.hide(self.model.score(histories)?))
    }

    fn top_n(&self) -> Option<TopN> {
        self.model.top_n()
    }

    fn score_excluding(&self, histories: &[&[Item]], excluded: &[&[Item]]) -> Result<Array2<f32>> {
        let excluded: Vec<Vec<Item>> = excluded.iter().map(|items| [items, &self.hidden[..]].concat()).collect();
        let excluded: Vec<&[Item]> = excluded.iter().map(Vec::as_slice).collect();
        Ok(self.hide(self.model.score_excluding(histories, &excluded)?))
    }

    fn columns(&self) -> usize {
        self.model.columns()
    }

    fn window(&self) -> Option<usize> {
        self.model.window()
    }
}

impl Live {
    /// The causes are found by `smallest`. Calls are kept in the project; no result changes.
    pub fn rewrite(
        &self,
        case: &RecommendationRow,
        narrator: &str,
        removed: &[String],
        added: &[String],
    ) -> Result<Rewritten> {
        if self.logs.iter().any(|log| log == narrator) {
            return Err(Error::unsupported(
                format!("{narrator} is a log, and can't be asked about an edited history."),
                "Choose another writer.",
            ));
        }
        let (removed, goal) = (self.items(removed)?, self.explainers.goal());
        let mut events = self.past(case)?.history.events;
        events.retain(|event| !removed.contains(&event.item));
        for item in self.items(added)? {
            events.retain(|event| event.item != item);
            events.push(Event { item, rating: None, time: None });
        }
        let history = History { user: case.user.clone(), events };
        let model = match goal.rule == Rule::Strict && !removed.is_empty() {
            true => Arc::new(Hiding { model: self.model.clone(), hidden: removed }),
            false => self.model.clone(),
        };
        let seed = self.seed.child("rewrite").child(&case.user);
        let explainers = Explainers::prepare(
            model,
            self.timelines.histories.clone(),
            &[Method::Smallest],
            goal,
            &NoCache,
            seed,
            &Silent,
        )?;
        let mut rewritten = Rewritten::default();
        let recommendation = match explainers.recommend(&history.items())? {
            Outcome::Scored(recommendation) => recommendation,
            Outcome::Unscored(reason) | Outcome::NotApplicable(reason) => {
                return Ok(Rewritten { reason: Some(reason), ..rewritten });
            }
        };
        rewritten.target = Some(ItemView::of(&self.catalogue, recommendation.target));
        let removal = explainers.explain(Method::Smallest, &recommendation, seed)?;
        if removal.status != Status::Found {
            return Ok(Rewritten { reason: Some("no removal set was found for it".into()), ..rewritten });
        }
        rewritten.causes = removal.removed.iter().map(|&item| ItemView::of(&self.catalogue, item)).collect();
        let briefs = briefs(&history, recommendation.target, &removal.removed, 0, seed);
        let narration = self
            .clients
            .narrator(narrator)?
            .narrate(&briefs)?
            .pop()
            .ok_or_else(|| Error::internal("a narrator said nothing"))?;
        Ok(Rewritten {
            text: narration.text.value().cloned(),
            reason: narration.text.reason().map(Into::into),
            calls: narration.calls,
            ..rewritten
        })
    }
}
