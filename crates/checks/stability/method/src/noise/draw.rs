//! Draws the changes to one history. A change that cannot be made in full is not made in part, and
//! does not apply.

use std::collections::HashSet;

use rand::{
    Rng,
    seq::{IndexedRandom, index},
};
use whyso_core::{Event, Item, Outcome, Random, Seed};

use super::{Categories, Edit, Field, Kind};

const NO_CATEGORIES: &str = "the items have no categories";
const TOO_FEW: &str = "too few unseen items suit this kind of noise";

pub struct Perturber<'a> {
    categories: &'a Categories,
    history: &'a [Event],
    /// Never the recommended item, which would then be recommended to someone who has it.
    pub(crate) unseen: Vec<Item>,
    /// The unseen items that have a category, by how often the user's history holds their most used one.
    by_use: Vec<(usize, Item)>,
}

impl<'a> Perturber<'a> {
    pub fn new(categories: &'a Categories, history: &'a [Event], target: Item) -> Self {
        let seen: HashSet<Item> = history.iter().map(|event| event.item).chain([target]).collect();
        let unseen: Vec<Item> = (0..categories.items() as Item).filter(|item| !seen.contains(item)).collect();
        let by_use = ranked(categories, &unseen, history.iter().map(|event| event.item));
        Self { categories, history, unseen, by_use }
    }

    pub fn draw(&self, kind: Kind, level: u8, seed: Seed) -> Outcome<Edit> {
        let (count, random) = (kind.places(level, self.history.len()), &mut seed.random());
        match kind {
            Kind::Dilution | Kind::Drift if self.categories.count == 0 => Outcome::not_applicable(NO_CATEGORIES),
            Kind::Shuffle | Kind::Drift | Kind::Missing if count > self.history.len() => {
                Outcome::not_applicable("the history is too short for this kind of noise")
            }
            Kind::Noise => self.insert(choose(&self.unseen, count, random), random),
            Kind::Dilution => self.insert(choose(&least_used(&self.by_use, count), count, random), random),
            Kind::Shuffle => {
                Outcome::Scored(Edit::Move { places: index::sample(random, self.history.len(), count).into_vec() })
            }
            Kind::Drift => made(self.drift(count, random), TOO_FEW),
            Kind::Missing => made(self.blank(count, random), "too few events have anything to blank"),
        }
    }

    /// Several draws of as many items as `causes`, from the categories least like theirs, or from any
    /// unseen items where there are no categories. Each keeps to one category as far as it can, so
    /// that there is something to say of it.
    pub(crate) fn unlike(&self, causes: &[Item], draws: usize, random: &mut Random) -> Outcome<Vec<Vec<Item>>> {
        let pool = match self.categories.count > 0 {
            true => least_used(&ranked(self.categories, &self.unseen, causes.iter().copied()), causes.len()),
            false => self.unseen.clone(),
        };
        let draw = |_| {
            let category = self.categories.of(*pool.choose(random)?).choose(random);
            let is_alike = |item: &Item| category.is_some_and(|category| self.categories.of(*item).contains(category));
            let (alike, rest): (Vec<Item>, Vec<Item>) = pool.iter().copied().partition(is_alike);
            let first = choose(&alike, causes.len().min(alike.len()), random)?;
            Some([choose(&rest, causes.len() - first.len(), random)?, first].concat())
        };
        made((0..draws).map(draw).collect(), "too few unseen items are left to replace the causes")
    }

    fn insert(&self, items: Option<Vec<Item>>, random: &mut Random) -> Outcome<Edit> {
        made(items, TOO_FEW).map(|items| Edit::Insert {
            places: ascending(self.history.len() + items.len(), items.len(), random),
            items,
        })
    }

    fn drift(&self, count: usize, random: &mut Random) -> Option<Edit> {
        let places = ascending(self.history.len(), count, random);
        let mut items = Vec::with_capacity(count);
        for &at in &places {
            let old = self.categories.of(self.history[at].item);
            let suits = |item: &Item| {
                !self.categories.of(*item).iter().any(|category| old.contains(category)) && !items.contains(item)
            };
            // Nearly any item suits, so a few guesses save reading the whole catalogue.
            let guessed = (0..32).filter_map(|_| Some(self.by_use.choose(random)?.1)).find(suits);
            let item = guessed.or_else(|| {
                self.by_use.iter().map(|&(_, item)| item).filter(suits).collect::<Vec<_>>().choose(random).copied()
            })?;
            items.push(item);
        }
        Some(Edit::Replace { places, items })
    }

    fn blank(&self, count: usize, random: &mut Random) -> Option<Edit> {
        let fields = |event: &Event| -> Vec<Field> {
            let category = (!self.categories.of(event.item).is_empty()).then_some(Field::Category);
            let (rating, time) = (event.rating.map(|_| Field::Rating), event.time.map(|_| Field::Time));
            [rating, time, category].into_iter().flatten().collect()
        };
        let open: Vec<usize> = (0..self.history.len()).filter(|&at| !fields(&self.history[at]).is_empty()).collect();
        let mut places = choose(&open, count, random)?;
        places.sort_unstable();
        let one_of = |fields: Vec<Field>| fields[random.random_range(0..fields.len())];
        Some(Edit::Blank { fields: places.iter().map(|&at| fields(&self.history[at])).map(one_of).collect(), places })
    }
}

/// Those of `items` that have a category, each with the most that `used` holds of any one of them, least first.
fn ranked(categories: &Categories, items: &[Item], used: impl Iterator<Item = Item>) -> Vec<(usize, Item)> {
    let uses = categories.uses(used);
    let use_of = |&item: &Item| Some((categories.of(item).iter().map(|&category| uses[category]).max()?, item));
    let mut ranked: Vec<(usize, Item)> = items.iter().filter_map(use_of).collect();
    ranked.sort_unstable();
    ranked
}

/// The items of the least-used categories, taking in the next least only while there are fewer than `count`.
fn least_used(by_use: &[(usize, Item)], count: usize) -> Vec<Item> {
    let most = by_use.get(count.saturating_sub(1)).map_or(usize::MAX, |&(uses, _)| uses);
    by_use.iter().take_while(|&&(uses, _)| uses <= most).map(|&(_, item)| item).collect()
}

fn made<T>(change: Option<T>, why_not: &str) -> Outcome<T> {
    change.map_or_else(|| Outcome::not_applicable(why_not), Outcome::Scored)
}

fn choose<T: Copy>(pool: &[T], count: usize, random: &mut Random) -> Option<Vec<T>> {
    (count <= pool.len()).then(|| pool.choose_multiple(random, count).copied().collect())
}

fn ascending(length: usize, count: usize, random: &mut Random) -> Vec<usize> {
    let mut places = index::sample(random, length, count).into_vec();
    places.sort_unstable();
    places
}
