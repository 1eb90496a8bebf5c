//! Removal sets: the part of a history without which its top recommendation leaves the top k.
//!
//! Seven published methods rank the history, and items are removed in that order; `smallest`
//! searches. Whatever path found a set, the model itself confirms it.
//!
//! To add a method: write a file with a `rank` function, as in `accent.rs`, and name it in
//! [`Method`] and in [`Explainers::explain`].

mod accent;
mod answers;
mod audience;
mod cosine;
mod differences;
mod fidelity;
mod jaccard;
mod least;
mod lime;
mod lxr;
mod method;
mod probe;
mod recommendation;
mod removal;
mod shap;
mod smallest;
mod spinrec;
mod target_score;

use std::sync::{Arc, OnceLock};

use audience::Audiences;
pub use fidelity::Fidelity;
use lxr::Lxr;
pub use method::{Goal, Method, Rule};
use probe::{Probe, ask_excluding};
pub use recommendation::{Recommendation, Standing};
use recommendation::{best, distinct, flags};
pub use removal::{Removal, Status};
use whyso_core::{Cache, Error, Histories, Item, Outcome, Progress, Recommender, Result, Seed, Structure, TopN};
use whyso_recommenders::DensePath;

/// One model, and what the chosen methods share between users.
pub struct Explainers {
    model: Arc<dyn Recommender>,
    goal: Goal,
    dense: OnceLock<Option<DensePath>>,
    audiences: Audiences,
    lxr: Option<Lxr>,
}

impl Explainers {
    pub fn prepare(
        model: Arc<dyn Recommender>,
        histories: Arc<Histories>,
        methods: &[Method],
        goal: Goal,
        cache: &dyn Cache,
        seed: Seed,
        progress: &dyn Progress,
    ) -> Result<Self> {
        if goal.top_k == 0 {
            return Err(Error::bad_plan("No item can leave a top 0.", "Set top_k to 1 or more."));
        }
        if let Some(TopN { length, .. }) = model.top_n().filter(|top| top.length < goal.top_k) {
            return Err(Error::bad_plan(
                format!(
                    "The model gives only its top {length}, which can't show an item leaving the top {}.",
                    goal.top_k
                ),
                "Lower `top_k`, or have longer lists sent: `top` under [recommender] says how many are asked for.",
            ));
        }
        let audiences = Audiences::new(&histories, model.items());
        let mut explainers = Self { model, goal, dense: OnceLock::new(), audiences, lxr: None };
        if methods.contains(&Method::Lxr) && Method::Lxr.unsupported_reason(&*explainers.model).is_none() {
            let trainer =
                lxr::Trainer { model: &*explainers.model, dense: explainers.dense(), histories: &histories, progress };
            explainers.lxr = Some(Lxr::prepare(&trainer, cache, seed.child("lxr"))?);
        }
        Ok(explainers)
    }

    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// False for a rank beyond a top N's list, which is only the least that it can be.
    pub fn is_exact(&self, rank: usize) -> bool {
        self.model.top_n().is_none_or(|top| rank <= top.length)
    }

    /// The model's own recommendation for a history, oldest item first.
    pub fn recommend(&self, history: &[Item]) -> Result<Outcome<Recommendation>> {
        Ok(self.ranking(history)?.and_then(|found| match (found.target as usize) < self.model.items() {
            true => Outcome::Scored(found),
            false => Outcome::unscored("the model recommends an item that none of the plan's files names"),
        }))
    }

    /// The same, for asking where other items stand: its target may be a top N's spare column.
    pub fn ranking(&self, history: &[Item]) -> Result<Outcome<Recommendation>> {
        if history.is_empty() {
            return Ok(Outcome::unscored("the history is empty"));
        }
        self.check_known(history)?;
        let history = distinct(history);
        let scores = ask_excluding(&*self.model, &[&history], &[&history])?;
        Ok(Recommendation::new(&*self.model, history, scores, self.goal.top_k))
    }

    /// The same with a given item as the target, which must be among the top k.
    pub fn recommend_item(&self, history: &[Item], item: Item) -> Result<Outcome<Recommendation>> {
        let absent = || Outcome::unscored(format!("the model does not put this item in the top {}", self.goal.top_k));
        let found = self.ranking(history)?;
        Ok(found.and_then(|found| if found.top.contains(&item) { found.about(item) } else { absent() }))
    }

    pub fn explain(&self, method: Method, recommendation: &Recommendation, seed: Seed) -> Result<Removal> {
        if let Some(reason) = method.unsupported_reason(&*self.model) {
            return Ok(Removal::unscored(reason));
        }
        let probe = self.probe(recommendation);
        let probe = if method == Method::Smallest { probe.remembering() } else { probe };
        let follow = |ranking| match ranking {
            Outcome::Scored(ranking) => probe.remove_in_order(ranking),
            Outcome::Unscored(reason) | Outcome::NotApplicable(reason) => Ok(Removal::unscored(reason)),
        };
        let removal = match method {
            Method::Smallest => least::search(&probe, |probe| smallest::search(probe, &self.audiences))?,
            Method::Accent => probe.remove_in_order(accent::rank(&probe)?)?,
            Method::Jaccard => probe.remove_in_order(self.audiences.rank(recommendation, jaccard::similarity))?,
            Method::Cosine => probe.remove_in_order(self.audiences.rank(recommendation, cosine::similarity))?,
            Method::Lime => follow(lime::rank(&probe, seed)?)?,
            Method::Shap => follow(shap::rank(&probe, seed)?)?,
            Method::Lxr => {
                let lxr = self.lxr.as_ref().ok_or_else(|| Error::internal("lxr was asked for, but not prepared"))?;
                probe.remove_in_order(lxr.rank(recommendation))?
            }
            Method::Spinrec => follow(spinrec::rank(&probe, &self.audiences, seed)?)?,
        };
        let rank_after = removal.rank_after.filter(|&rank| self.is_exact(rank));
        Ok(Removal { queries: probe.queries(), rank_after, ..removal })
    }

    /// The target's rank, from 1, after each removal. It may come from the fast path.
    pub fn ranks(&self, recommendation: &Recommendation, removals: &[Vec<Item>]) -> Result<Vec<usize>> {
        let removals: Vec<Vec<Item>> = removals.iter().map(|removed| recommendation.among_history(removed)).collect();
        let probe = self.probe(recommendation);
        let mut ranks = Vec::with_capacity(removals.len());
        probe.scan(&removals, |at, row| ranks.push(probe.rank_in(row, &removals[at])))?;
        Ok(ranks)
    }

    /// The best `count` items on the model itself after an edit. Added items come last in the
    /// history, and are not recommended.
    pub fn top_after(
        &self,
        recommendation: &Recommendation,
        removed: &[Item],
        added: &[Item],
        count: usize,
    ) -> Result<Standing> {
        self.check_known(added)?;
        let history = distinct(&[&recommendation.without(removed), added].concat());
        let excluded = match self.goal.rule {
            Rule::Strict => distinct(&[&recommendation.history, added].concat()),
            Rule::Paper => history.clone(),
        };
        let scores = ask_excluding(&*self.model, &[&history], &[&excluded])?;
        let mut hidden = flags(&excluded, scores.len());
        if self.model.top_n().is_some() {
            hidden.iter_mut().zip(&scores).for_each(|(hidden, score)| *hidden |= score.is_infinite());
        }
        let level = scores[recommendation.target as usize];
        let target_rank = 1 + scores.iter().zip(&hidden).filter(|&(&score, &hidden)| score > level && !hidden).count();
        let mut top = best(&scores, &hidden, count);
        // The target wins its ties, so that its place in the list is its rank.
        if target_rank <= top.len() && !hidden[recommendation.target as usize] {
            let length = top.len();
            top.retain(|&item| item != recommendation.target);
            top.insert(target_rank - 1, recommendation.target);
            top.truncate(length);
        }
        let level_with = scores.iter().zip(&hidden).filter(|&(&score, &hidden)| score == level && !hidden).count();
        Ok(Standing { top, target_rank, ties: level_with.saturating_sub(1) })
    }

    /// For each item of the history, how much its removal alone narrows the target's lead over the
    /// k-th rival, as a fraction of that lead: above 1, the target leaves. The lead is in logits
    /// where the model's are known.
    pub fn effects(&self, recommendation: &Recommendation) -> Result<Vec<f32>> {
        let probe = self.probe(recommendation);
        let removals: Vec<&[Item]> = std::iter::once(&[][..]).chain(recommendation.history.chunks(1)).collect();
        let mut leads = Vec::with_capacity(removals.len());
        probe.scan(&removals, |at, row| leads.push(probe.lead(row, removals[at])))?;
        // A tie leaves no lead to measure by, so the greatest change stands in.
        let greatest =
            leads.iter().map(|lead| lead.abs()).filter(|lead| lead.is_finite()).fold(f32::MIN_POSITIVE, f32::max);
        let unit = if leads[0] > 0.0 { leads[0] } else { greatest };
        let effect = |&lead: &f32| if lead == leads[0] { 0.0 } else { 1.0 - lead / unit - f32::from(leads[0] <= 0.0) };
        let bounded = |effect: f32| if effect.is_nan() { 1.0 } else { effect.clamp(-1e6, 1e6) };
        Ok(leads[1..].iter().map(effect).map(bounded).collect())
    }

    fn dense(&self) -> Option<&DensePath> {
        let pack = || match self.model.structure() {
            Structure::Dense(network) => Some(DensePath::new(network)),
            _ => None,
        };
        self.dense.get_or_init(pack).as_ref()
    }

    fn probe<'a>(&'a self, recommendation: &'a Recommendation) -> Probe<'a> {
        Probe { model: &*self.model, dense: self.dense(), goal: self.goal, recommendation, state: Default::default() }
    }

    fn check_known(&self, items: &[Item]) -> Result<()> {
        match items.iter().find(|&&item| item as usize >= self.model.items()) {
            Some(item) => Err(Error::internal(format!("the model has no column {item}"))),
            None => Ok(()),
        }
    }
}
