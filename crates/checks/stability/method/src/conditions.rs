//! Sets up what narrators are asked about one user: each changed history, where the recommended
//! item then stands, and its causes.
//!
//! None of this may add noise of its own. The search has one seed for all of a user's histories, and
//! the items that a narrator is shown are drawn by lots that each item keeps.

use std::collections::HashMap;

use rand::{RngCore, seq::IndexedRandom};
use whyso_core::{Brief, Histories, History, Item, Outcome, Recommender, Result, Seed};
use whyso_explainers::{Method, Recommendation, Status};

use crate::{Edit, Edited, Perturber, Purpose, Shared, Stability, Trial, reason::Reader, responding::Replacement};

/// A narrator is shown at most this many of the causes, and as many of the rest.
const SHOWN: usize = 20;

/// How many decoys of each kind a response is graded against, and how many unseen items.
const DECOYS: usize = 16;
const UNSEEN: usize = 200;

pub(crate) struct Case<'a> {
    pub check: &'a Stability,
    shared: &'a Shared,
    pub history: &'a History,
    pub target: Outcome<Item>,
    pub causes: Outcome<Vec<Item>>,
    seed: Seed,
}

pub(crate) struct Condition {
    pub trial: Trial,
    pub input: Outcome<Input>,
    pub replacement: Outcome<Replacement>,
}

pub(crate) struct Input {
    target: Item,
    pub edit: Option<Edit>,
    history: Edited,
    /// The recommended item's, from 1.
    pub rank: Outcome<usize>,
    pub causes: Outcome<Vec<Item>>,
}

/// The target's rank and causes, for each list of items that the model has been given.
type Known = HashMap<Vec<Item>, (Outcome<usize>, Outcome<Vec<Item>>)>;

impl Condition {
    fn new(trial: Trial, input: Outcome<Input>) -> Self {
        Self { trial, input, replacement: Outcome::not_applicable("the causes were not replaced") }
    }
}

impl<'a> Case<'a> {
    pub fn new(check: &'a Stability, shared: &'a Shared, user: &str) -> Result<Self> {
        let (history, seed) = (check.history(user)?, shared.seed.child(user));
        let recommendation = match history.events.is_empty() {
            true => Outcome::not_applicable("the history is empty"),
            false => shared.explainers.recommend(&shared.as_searched(history.items()))?,
        };
        let target = recommendation.as_ref().map(|recommendation| recommendation.target);
        let causes = shared.causes(check.settings.method, &recommendation, seed)?;
        Ok(Self { causes, check, shared, history, target, seed })
    }

    /// Repeat by repeat, each opening with its original and that asked again.
    pub fn conditions(&self) -> Result<Vec<Condition>> {
        let (settings, events) = (&self.check.settings, &self.history.events);
        let perturber = self.target.as_ref().map(|&target| Perturber::new(&self.shared.categories, events, target));
        let mut known =
            Known::from([(self.shared.as_searched(self.history.items()), (Outcome::Scored(1), self.causes.clone()))]);
        let mut conditions = Vec::new();
        for repeat in 1..=settings.repeats {
            conditions.extend([Purpose::Original, Purpose::Repeat].map(|purpose| self.unchanged(purpose, repeat)));

            let trial = Trial::control(Purpose::Responsiveness, repeat);
            let drawn = self.causes.as_ref().zip(perturber.as_ref());
            let replacement = drawn.and_then(|(causes, perturber)| self.replace(perturber, causes, trial));
            let edit = replacement.as_ref().map(|Replacement { old, new, .. }| Edit::Replace {
                places: (0..events.len()).filter(|&at| old.contains(&events[at].item)).collect(),
                items: new.clone(),
            });
            conditions.push(Condition { replacement, ..self.changed(trial, edit, &mut known)? });

            for &kind in &settings.kinds {
                for level in settings.ascending_levels() {
                    let trial = Trial { purpose: Purpose::Variant, kind: Some(kind), level: Some(level), repeat };
                    let edit =
                        perturber.as_ref().and_then(|perturber| perturber.draw(kind, level, self.draw_seed(trial)));
                    conditions.push(self.changed(trial, edit, &mut known)?);
                }
            }
        }
        Ok(conditions)
    }

    pub fn unchanged(&self, purpose: Purpose, repeat: usize) -> Condition {
        let input = self.target.as_ref().map(|&target| Input {
            target,
            edit: None,
            history: Edited::unchanged(&self.history.events),
            rank: Outcome::Scored(1),
            causes: self.causes.clone(),
        });
        Condition::new(Trial::control(purpose, repeat), input)
    }

    /// `None` also where the item is off a top N's list.
    pub fn exact_rank(&self, input: &Input) -> Option<usize> {
        input.rank.value().copied().filter(|&rank| self.shared.explainers.is_exact(rank))
    }

    /// A reader that knows the title of every item that a narrator is shown.
    pub fn reader(&self, conditions: &[Condition], stranger: Option<&Self>) -> Reader<'a> {
        let own = conditions.iter().filter_map(|condition| condition.input.value()).map(|input| &input.history.events);
        let shown = own.chain(stranger.map(|stranger| &stranger.history.events)).flatten().map(|event| event.item);
        Reader::new(&*self.check.reasons, &self.check.catalogue, shown.collect(), self.target.value().copied())
    }

    fn replace(&self, perturber: &Perturber<'_>, causes: &[Item], trial: Trial) -> Outcome<Replacement> {
        let items = self.history.events.iter().map(|event| event.item);
        let (old, rest): (Vec<Item>, Vec<Item>) = items.partition(|item| causes.contains(item));
        let random = &mut self.draw_seed(trial).random();
        perturber.unlike(&old, 1 + DECOYS, random).map(|mut drawn| {
            let new = drawn.swap_remove(0);
            let of_rest = (0..DECOYS).map(|_| rest.choose_multiple(random, new.len()).copied().collect()).collect();
            let unseen = perturber.unseen.choose_multiple(random, UNSEEN).copied().collect();
            Replacement { old, new, others: [rest, unseen], decoys: [drawn, of_rest] }
        })
    }

    fn draw_seed(&self, trial: Trial) -> Seed {
        self.seed.child("noise").child(trial.label())
    }

    fn changed(&self, trial: Trial, edit: Outcome<Edit>, known: &mut Known) -> Result<Condition> {
        let (target, edit) = match self.target.clone().zip(edit).into_value() {
            Ok(both) => both,
            Err(lack) => return Ok(Condition::new(trial, lack)),
        };
        let history = edit.apply(&self.history.events);
        let items = self.shared.as_searched(history.events.iter().map(|event| event.item).collect());
        let (rank, causes) = match (&edit, known.get(&items)) {
            // Without its causes the item is seldom still recommended, so the newcomers are given as its causes.
            (Edit::Replace { items: new, .. }, _) if trial.purpose == Purpose::Responsiveness => {
                (self.shared.explainers.ranking(&items)?.map(|now| now.rank_of(target)), Outcome::Scored(new.clone()))
            }
            (_, Some(both)) => both.clone(),
            (_, None) => {
                let both = self.rank_and_causes(&items, target)?;
                known.insert(items, both.clone());
                both
            }
        };
        Ok(Condition::new(trial, Outcome::Scored(Input { target, edit: Some(edit), history, rank, causes })))
    }

    fn rank_and_causes(&self, items: &[Item], target: Item) -> Result<(Outcome<usize>, Outcome<Vec<Item>>)> {
        let now = self.shared.explainers.ranking(items)?;
        let rank = now.as_ref().map(|now| now.rank_of(target));
        let causes = match self.check.narrators.iter().any(|(_, narrator)| narrator.uses_causes()) {
            true if rank.value().is_some_and(|&rank| rank > self.check.settings.top_k) => {
                Outcome::not_applicable("recommendation moved")
            }
            true => {
                self.shared.causes(self.check.settings.method, &now.and_then(|now| now.about(target)), self.seed)?
            }
            false => Outcome::not_applicable("no narrator uses the causes"),
        };
        Ok((rank, causes))
    }

    /// Every trial has its own seed and key, so each is a fresh call even if it asks the same thing.
    pub fn brief<'b>(&'b self, condition: &'b Condition, uses_causes: bool) -> Outcome<Brief<'b>> {
        condition.input.as_ref().and_then(|input| {
            let shown = match uses_causes {
                true => input.causes.as_ref().map(|causes| {
                    let items = input.history.events.iter().map(|event| event.item);
                    let (set, rest) = items.partition(|item| causes.contains(item));
                    (self.by_lot(set), self.by_lot(rest))
                }),
                false => Outcome::Scored((Vec::new(), Vec::new())),
            };
            let repeat = condition.trial.label();
            shown.map(|(causes, others)| Brief {
                user: &self.history.user,
                target: input.target,
                history: &input.history.events,
                causes,
                others,
                blanked: input.history.blanked(),
                seed: self.seed.child("calls").child(&repeat),
                repeat,
            })
        })
    }

    /// An item's lot is the same in every variant, so two lists differ only where their items do.
    fn by_lot(&self, mut items: Vec<Item>) -> Vec<Item> {
        let mut lots = self.seed.child("lots").random();
        items.sort_by_cached_key(|&item| {
            lots.set_word_pos(item.into());
            (lots.next_u32(), item)
        });
        items.truncate(SHOWN);
        items
    }
}

impl Shared {
    /// Whether there is a removal set is settled before any narrator is asked.
    fn causes(&self, method: Method, about: &Outcome<Recommendation>, seed: Seed) -> Result<Outcome<Vec<Item>>> {
        let removal = match about.as_ref().into_value() {
            Ok(recommendation) => self.explainers.explain(method, recommendation, seed.child("search"))?,
            Err(lack) => return Ok(lack),
        };
        Ok(match removal.status {
            Status::Found => Outcome::Scored(removal.removed),
            Status::NotFound => Outcome::not_applicable("no removal set was found"),
            Status::NoneExists => Outcome::not_applicable("no removal set exists"),
            Status::Unscored => Outcome::Unscored(removal.reason.unwrap_or_else(|| "the method could not run".into())),
        })
    }

    /// A search breaks ties by the order of the history. Where the model ignores that order, so must we,
    /// or a shuffle would change the causes.
    fn as_searched(&self, mut items: Vec<Item>) -> Vec<Item> {
        if self.ignores_order {
            items.sort_unstable();
        }
        items
    }
}

/// Whether the longest few histories score the same backwards, but for rounding.
pub(crate) fn ignores_order(model: &dyn Recommender, histories: &Histories) -> Result<bool> {
    let mut longest: Vec<&History> = histories.all().iter().filter(|history| history.events.len() > 1).collect();
    longest.sort_by_key(|history| std::cmp::Reverse(history.events.len()));
    for history in longest.iter().take(4) {
        let forwards = history.items();
        let backwards: Vec<Item> = forwards.iter().rev().copied().collect();
        let scores = model.score(&[&forwards, &backwards])?;
        let scale = scores.iter().filter(|score| score.is_finite()).fold(0.0_f32, |most, score| most.max(score.abs()));
        if scores.row(0).iter().zip(scores.row(1)).any(|(a, b)| a != b && (a - b).abs() > 1e-4 * scale) {
            return Ok(false);
        }
    }
    Ok(!longest.is_empty())
}
