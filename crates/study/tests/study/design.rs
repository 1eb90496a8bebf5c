use std::collections::HashSet;

use proptest::prelude::*;
use whyso_core::Seed;
use whyso_stats::{components, connected_pairs};
use whyso_study::{Design, Item, Pool, Purpose, Settings, Side, Turn, precision, read_reply};

use crate::{BETTER, FIT, HARDER, design};

fn ratings(slot: &[Turn]) -> impl Iterator<Item = &Turn> {
    slot.iter().filter(|turn| turn.purpose == Purpose::Rating)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_item_gets_its_ratings_from_different_raters_on_balanced_sides(
        items in 1..80_usize, wanted in 1..6_usize, per_rater in 1..40_usize, attention_checks in 0..4_usize,
    ) {
        let settings = Settings { items, ratings: wanted, per_rater, attention_checks, ..Settings::default() };
        let design = design(BETTER, settings, 1);
        let mut sides = vec![[0_usize; 2]; items];
        for slot in &design.slots {
            let own: HashSet<usize> = ratings(slot).map(|turn| turn.item).collect();
            prop_assert!(own.len() == ratings(slot).count() && own.len() <= per_rater);
            prop_assert_eq!(slot.len(), 1 + own.len() + attention_checks);
            prop_assert_eq!(slot[0].purpose, Purpose::Practice);
            prop_assert!((2 * ratings(slot).filter(|turn| turn.flipped).count()).abs_diff(own.len()) <= 1);
            ratings(slot).for_each(|turn| sides[turn.item][usize::from(turn.flipped)] += 1);
        }
        prop_assert!(sides.iter().all(|[first, second]| first + second == wanted && first.abs_diff(*second) <= 1));
    }
}

#[test]
fn a_seed_fixes_the_draw_and_the_sample_is_spread_over_subjects_and_sources() {
    let drawn = design(FIT, Settings::default(), 1);
    assert_eq!(drawn, design(FIT, Settings::default(), 1));
    assert_ne!(drawn.items, design(FIT, Settings::default(), 2).items);
    for subject in crate::SYSTEMS {
        let sources: HashSet<_> =
            drawn.items.iter().filter(|item| item.subjects() == [subject]).map(|item| &item.source).collect();
        assert_eq!(sources.len(), 30);
    }
    assert!(drawn.asked[0].estimates.iter().all(|estimate| (estimate.mean - 0.7).abs() < 1e-9));
}

#[test]
fn the_first_raters_join_all_changes_in_one_graph() {
    let pairs = connected_pairs(&[0; 31], 90, Seed::new(1));
    let item = |&(a, b): &(usize, usize)| {
        Item::new(HARDER, "", Vec::new(), [a, b].map(|at| Side::new(at.to_string(), "")).into())
    };
    let pool = Pool { items: pairs.iter().map(item).collect(), alternatives: Vec::new() };
    let design = Design::draw(Settings::default(), vec![(HARDER, pool)], Seed::new(1));
    assert_eq!(components(31, ratings(&design.slots[0]).map(|turn| pairs[turn.item])), 1);
}

#[test]
fn a_study_of_the_size_asked_for_reaches_the_precision() {
    let needed = precision(&design(FIT, Settings::default(), 1), 0.1);
    assert!(needed.margin > 0.1);
    let larger = design(FIT, Settings { items: needed.items_needed, ..Settings::default() }, 1);
    assert_eq!(larger.slots.len(), needed.raters_needed);
    assert!((0.098..=0.1).contains(&precision(&larger, 0.1).margin));
}

#[test]
fn a_reply_counts_only_if_it_names_one_option() {
    let read = |question, reply| {
        let design = design(question, Settings::default(), 1);
        read_reply(&design.screen(design.slots[0][0]), reply).value().copied()
    };
    for (reply, place) in [
        ("Yes.", 0),
        ("Yes, no doubt", 0),
        ("**No**, it does not", 1),
        ("Answer: no", 1),
        ("I cannot tell", 2),
        ("Can’t tell", 2),
    ] {
        assert_eq!(read(FIT, reply), Some(place), "{reply}");
    }
    for (reply, place) in [("A", 0), ("- B is better", 2), ("I think they are about the same.", 1)] {
        assert_eq!(read(BETTER, reply), Some(place), "{reply}");
    }
    for reply in ["", "Nothing fits", "There is no doubt of it", "Yes or no?", "No way to tell", "No, I can't tell"] {
        assert_eq!(read(FIT, reply), None, "{reply}");
    }
    let reasoned = "1. Genre: yes.\n2. Decade: wrong.";
    assert_eq!((read(FIT, reasoned), read(FIT, "Genre: yes.\nAnswer: No")), (None, Some(1)));
    for reply in [
        "I doubt that A is better",
        "A is shorter",
        "Either A is better or B is better",
        "- A is better\n- About the same\n- B is better",
    ] {
        assert_eq!(read(BETTER, reply), None, "{reply}");
    }
}

#[test]
fn no_one_key_passes_both_attention_checks() {
    for slot in design(FIT, Settings { ratings: 10, ..Settings::default() }, 1).slots {
        let checks: Vec<_> = slot.iter().filter(|turn| matches!(turn.purpose, Purpose::Attention(_))).collect();
        assert_ne!(checks[0].purpose, checks[1].purpose);
    }
}
