//! Holds each kind of noise to its definition.

use std::collections::HashSet;

use proptest::prelude::*;
use whyso_core::{Catalogue, Event, Item, Seed, Value};
use whyso_stability::{Categories, Edited, Kind, Perturber};

use crate::world::{ITEMS, catalogue, events, genre};

const TARGET: Item = 0;

/// A quarter of the histories are empty, and a quarter have one event.
fn history() -> impl Strategy<Value = Vec<Event>> {
    let items = |length| proptest::sample::subsequence((1..ITEMS).collect::<Vec<_>>(), length).prop_shuffle();
    prop_oneof![items(0..1), items(1..2), items(2..8), items(8..60)].prop_map(|items| events(&items))
}

fn perturb(catalogue: &Catalogue, history: &[Event], kind: Kind, level: u8, seed: u64) -> Option<Edited> {
    let edit = Perturber::new(&Categories::new(catalogue), history, TARGET).draw(kind, level, Seed::new(seed));
    edit.value().map(|edit| edit.apply(history))
}

/// max(1, ⌊n·r⌋), from the published shares.
fn places(shares: [f64; 5], level: u8, history: &[Event]) -> usize {
    ((history.len() as f64 * shares[level as usize - 1] + 1e-9) as usize).max(1)
}

/// Checks what noise and dilution share, and gives the new items.
fn inserted(history: &[Event], edited: &Edited, count: usize) -> Vec<Item> {
    let (old, new): (Vec<Event>, Vec<Event>) =
        edited.events.iter().partition(|event| history.iter().any(|old| old.item == event.item));
    assert_eq!(old, history);
    let items: HashSet<Item> = new.iter().map(|event| event.item).collect();
    assert_eq!((new.len(), items.len()), (count, count));
    assert!(!items.contains(&TARGET) && edited.events.is_sorted_by_key(|event| event.time));
    assert!(edited.events.iter().zip(&edited.marks).all(|(event, mark)| mark.is_some() == items.contains(&event.item)));
    items.into_iter().collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: proptest::test_runner::RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn noise_inserts_unseen_items(history in history(), level in 1..=5_u8, seed: u64) {
        let edited = perturb(&catalogue(), &history, Kind::Noise, level, seed).unwrap();
        inserted(&history, &edited, places([0.05, 0.1, 0.2, 0.35, 0.5], level, &history));
    }

    #[test]
    fn dilution_inserts_from_the_least_used_categories(history in history(), level in 1..=5_u8, seed: u64) {
        let count = places([0.1, 0.2, 0.3, 0.4, 0.5], level, &history);
        let edited = perturb(&catalogue(), &history, Kind::Dilution, level, seed).unwrap();
        let uses = |item: Item| history.iter().filter(|event| genre(event.item) == genre(item)).count();
        for item in inserted(&history, &edited, count) {
            let unseen = (1..ITEMS).filter(|&other| history.iter().all(|event| event.item != other));
            prop_assert!(unseen.filter(|&other| uses(other) < uses(item)).count() < count);
        }
    }

    #[test]
    fn shuffle_moves_that_many_events(history in history(), level in 1..=5_u8, seed: u64) {
        let edited = perturb(&catalogue(), &history, Kind::Shuffle, level, seed);
        prop_assert_eq!(edited.is_none(), history.len() < 2);
        if let Some(Edited { events, .. }) = edited {
            let moved = events.iter().zip(&history).filter(|(new, old)| new.item != old.item).count();
            prop_assert_eq!(moved, places([0.1, 0.25, 0.5, 0.75, 1.0], level, &history).max(2));
            prop_assert!(events.iter().map(|event| event.time).eq(history.iter().map(|event| event.time)));
            prop_assert!(history.iter().all(|old| events.iter().any(|new| (new.item, new.rating) == (old.item, old.rating))));
        }
    }

    #[test]
    fn drift_replaces_by_other_categories(history in history(), level in 1..=5_u8, seed: u64) {
        let edited = perturb(&catalogue(), &history, Kind::Drift, level, seed);
        prop_assert_eq!(edited.is_none(), history.is_empty());
        if let Some(Edited { events, .. }) = edited {
            let changed: Vec<_> = events.iter().zip(&history).filter(|(new, old)| new != old).collect();
            prop_assert_eq!(changed.len(), places([0.1, 0.2, 0.3, 0.4, 0.5], level, &history));
            prop_assert_eq!(events.iter().map(|event| event.item).collect::<HashSet<_>>().len(), history.len());
            for (new, old) in changed {
                prop_assert!(genre(new.item) != genre(old.item) && (new.rating, new.time) == (old.rating, old.time));
                prop_assert!(new.item != TARGET && history.iter().all(|event| event.item != new.item));
            }
        }
    }

    #[test]
    fn missing_blanks_one_field_of_that_many_events(history in history(), level in 1..=5_u8, seed: u64) {
        let edited = perturb(&catalogue(), &history, Kind::Missing, level, seed);
        prop_assert_eq!(edited.is_none(), history.is_empty());
        if let Some(edited) = edited {
            let blanks = |event: &Event| {
                [event.rating.is_none(), event.time.is_none(), edited.blanked().contains(&event.item)].map(usize::from).iter().sum()
            };
            let blanks: Vec<usize> = edited.events.iter().map(blanks).collect();
            prop_assert!(blanks.iter().all(|&count| count <= 1));
            prop_assert_eq!(blanks.iter().sum::<usize>(), places([0.1, 0.2, 0.35, 0.5, 0.7], level, &history));
            prop_assert!(edited.events.iter().map(|event| event.item).eq(history.iter().map(|event| event.item)));
        }
    }

    #[test]
    fn a_seed_fixes_the_draw(history in history(), kind in proptest::sample::select(&Kind::ALL[..]), seed: u64) {
        prop_assert_eq!(perturb(&catalogue(), &history, kind, 3, seed), perturb(&catalogue(), &history, kind, 3, seed));
    }
}

#[test]
fn noise_that_cannot_be_made_is_not_made() {
    let mut bare = catalogue();
    bare.entries.iter_mut().for_each(|entry| entry.values[1] = Value::Missing);
    let clicks: Vec<Event> = (1..9).map(|item| Event { item, rating: None, time: None }).collect();
    let made = Kind::ALL.map(|kind| perturb(&bare, &clicks, kind, 1, 0).is_some());
    assert_eq!(made, [true, true, false, false, false]);
    let nearly_all = events(&(1..ITEMS - 3).collect::<Vec<_>>());
    assert!(perturb(&catalogue(), &nearly_all, Kind::Noise, 5, 0).is_none());
}
