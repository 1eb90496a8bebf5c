//! One recommendation: the history as it stood, what the model makes of it, and its removal sets.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Mutex, PoisonError},
};

use rand::seq::IndexedRandom;
use whyso_core::{Error, Event, History, Item, Outcome, Past, Result, Seed, Showing, Subject};
use whyso_explainers::{Explainers, Method, Recommendation, Removal};

use crate::Faithfulness;

pub struct Shared {
    explainers: Option<Explainers>,
    /// Each case's place among the subjects.
    pub(crate) places: HashMap<String, usize>,
    /// The places of each known user's cases, by the number that the user draws for a sample.
    lots: BTreeMap<u64, Vec<usize>>,
    longest_history: usize,
    /// A case's set also serves as another's control, and is searched for once.
    removals: Mutex<HashMap<(usize, &'static str), Removal>>,
}

impl Shared {
    pub(crate) fn new(check: &Faithfulness, explainers: Option<Explainers>) -> Self {
        let lengths = check.timelines.histories.all().iter().map(|history| history.events.len());
        let mut lots = BTreeMap::<u64, Vec<usize>>::new();
        for (place, Subject { user, .. }) in check.subjects.iter().enumerate() {
            if check.timelines.histories.of(user).is_some() {
                lots.entry(check.sample_seed.child(user).number()).or_default().push(place);
            }
        }
        Self {
            explainers,
            lots,
            places: check.subjects.iter().map(|subject| subject.case.clone()).zip(0..).collect(),
            longest_history: lengths.max().unwrap_or(1),
            removals: Mutex::default(),
        }
    }
}

pub(crate) struct Case<'a> {
    pub check: &'a Faithfulness,
    shared: &'a Shared,
    place: usize,
    pub subject: &'a Subject,
    /// Whether the history can be told. It is empty if not.
    pub known: Outcome<()>,
    pub history: History,
    /// A logged item is the target even where the model would not recommend it.
    pub target: Option<Item>,
    /// The user's row for the target, if `min_rating` keeps it out of the history.
    pub seen: Option<Event>,
    pub recommendation: Outcome<Recommendation>,
    pub seed: Seed,
}

impl Faithfulness {
    pub(crate) fn past(&self, subject: &Subject) -> Outcome<Past> {
        match subject.shown.as_ref().and_then(|shown| shown.fault.as_ref()) {
            Some(fault) => Outcome::unscored(fault),
            None => self.timelines.at(&subject.user, subject.time()),
        }
    }
}

impl<'a> Case<'a> {
    pub fn new(check: &'a Faithfulness, shared: &'a Shared, place: usize) -> Result<Self> {
        let subject = &check.subjects[place];
        let empty = || History { user: subject.user.clone(), events: Vec::new() };
        let (known, Past { history, unliked }) = match check.past(subject).into_value() {
            Ok(past) => (Outcome::Scored(()), past),
            Err(lack) => (lack, Past { history: empty(), unliked: Vec::new() }),
        };
        let recommendation = match (known.clone().into_value(), &shared.explainers, &subject.shown) {
            (Err(lack), ..) => lack,
            (_, None, _) => Outcome::not_applicable("the plan has no model"),
            (_, _, None) if history.events.is_empty() => Outcome::not_applicable("the history is empty"),
            (_, Some(explainers), None) => explainers.recommend(&history.items())?,
            (_, Some(explainers), Some(Showing { column: Some(item), .. })) => {
                explainers.recommend_item(&history.items(), *item)?
            }
            _ => Outcome::unscored("the model does not know this item"),
        };
        let target = match &subject.shown {
            Some(shown) => shown.column,
            None => recommendation.value().map(|recommendation| recommendation.target),
        };
        let seen = unliked.into_iter().find(|event| Some(event.item) == target);
        let seed = check.seed.child(subject.source());
        Ok(Self { check, shared, place, subject, known, history, target, seen, recommendation, seed })
    }

    pub fn title(&self) -> String {
        match (self.target, self.target()) {
            (Some(target), _) => self.check.catalogue[target].name(),
            (None, Some(id)) => format!("Item {id}"),
            (None, None) => "No recommendation".into(),
        }
    }

    pub fn ids(&self, items: &[Item]) -> Vec<String> {
        items.iter().map(|&item| self.check.catalogue[item].id.clone()).collect()
    }

    pub fn target(&self) -> Option<String> {
        self.ids(self.target.as_slice()).pop().or_else(|| self.subject.shown.as_ref()?.item.clone())
    }

    /// The most items that a removal set could hold.
    pub fn most_removed(&self) -> usize {
        self.known.value().map_or(self.shared.longest_history, |()| self.history.events.len().max(1))
    }

    /// What there is nothing to measure for. A log can bring that about by naming an earlier time
    /// or a lower pick, and there it is unscored.
    pub fn nothing<T>(&self, reason: &str) -> Outcome<T> {
        let whole = self.check.timelines.histories.of(&self.subject.user);
        let is_first = self.recommendation.value().is_some_and(|found| found.rank_of(found.target) == 1);
        match self.subject.shown.is_none() || (is_first && whole == Some(&self.history)) {
            true => Outcome::not_applicable(reason),
            false => Outcome::unscored(reason),
        }
    }

    pub fn explainers(&self) -> Result<&'a Explainers> {
        self.shared.explainers.as_ref().ok_or_else(|| Error::internal("a set was asked of no model"))
    }

    pub fn removal(&self, method: Method) -> Result<Outcome<Removal>> {
        let recommendation = match self.recommendation.as_ref().into_value() {
            Ok(recommendation) => recommendation,
            Err(lack) => return Ok(lack),
        };
        let (key, settings) = ((self.place, method.name()), &self.check.settings);
        let kept = || self.shared.removals.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(removal) = kept().get(&key) {
            return Ok(Outcome::Scored(removal.clone()));
        }
        let mut removal = self.explainers()?.explain(method, recommendation, self.seed.child(method.name()))?;
        removal.ranking = removal.ranking.filter(|_| settings.fidelity);
        if !settings.narrators.is_empty() {
            kept().insert(key, removal.clone());
        }
        Ok(Outcome::Scored(removal))
    }

    /// For each removal, whether it pushes the recommended item out of the top k.
    pub fn displaces(&self, recommendation: &Recommendation, removals: &[Vec<Item>]) -> Result<Vec<bool>> {
        let ranks = self.explainers()?.ranks(recommendation, removals)?;
        Ok(ranks.into_iter().map(|rank| rank > self.check.settings.top_k).collect())
    }

    /// The place of one case of each other audited user. Were strangers drawn from everyone, one sentence
    /// shown to a whole segment would beat chance just by describing the segment. Those who drew a lower
    /// number come first: any sample that holds this user holds them, so its size changes no result.
    pub fn strangers(&self) -> impl Iterator<Item = usize> {
        let (lots, own) = (&self.shared.lots, self.check.sample_seed.child(&self.subject.user).number());
        let mut random = self.seed.child("strangers").random();
        let others = lots.range(..own).rev().chain(lots.range(own..)).filter(move |&(&lot, _)| lot != own);
        others.filter_map(move |(_, places)| places.choose(&mut random).copied())
    }

    pub fn other(&self, place: usize) -> Result<Self> {
        Self::new(self.check, self.shared, place)
    }
}
