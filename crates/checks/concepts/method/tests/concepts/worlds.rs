//! Worlds against the published figures, and their texts.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;
use whyso_concepts::{BUILT_IN_WORLDS, Split, World, WorldFile};
use whyso_core::{NoCache, Seed, Silent};
use whyso_learn::TfIdf;

use crate::support::{numbers, reference, simulated, world};

#[test]
fn the_built_in_worlds_give_the_published_sensitivities_and_the_reference_shares() {
    let Some(reference) = reference("scm_monte_carlo.json") else { return };
    let mut compared = 0;
    for (name, _) in BUILT_IN_WORLDS {
        let (world, expected, random) = (world(name), &reference[name], &mut Seed::new(5).random());
        let nodes = &world.graph().nodes;
        for (concept, size) in world.true_sensitivity(100_000, random) {
            let known = &expected["true_sensitivity"][&nodes[concept].name];
            let Some(published) = known["published"].as_f64() else { continue };
            assert!((size - published).abs() < 0.05, "{name} {}: {size}", nodes[concept].name);
            assert!((size - numbers::<f64>(&known["mean_over_examples"])).abs() < 0.015);
            compared += 1;
        }
        let people: Vec<_> = (0..40_000).map(|_| world.values(&world.draw(random), None)).collect();
        for (at, node) in nodes.iter().enumerate() {
            for (value, share) in numbers::<Vec<f64>>(&expected["marginals"][&node.name]).iter().enumerate() {
                let own = people.iter().filter(|person| person[at] == value).count() as f64 / 40_000.0;
                assert!((own - share).abs() < 0.012, "{name} {}: {own}", node.name);
            }
        }
    }
    assert_eq!(compared, 15);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_change_reaches_only_descendants_and_no_change_gives_the_same_text(which in 0..3_usize, case in 1..500_usize, pick in 0..99_usize) {
        let truth = simulated(world(BUILT_IN_WORLDS[which].0), [0, 0, 500]);
        let (graph, case, seed) = (truth.graph(), case.to_string(), Seed::new(9));
        let trial = truth.trial(&case, None, seed).unwrap();
        for (change, after) in &trial.edits {
            prop_assert_eq!(after.values[change.concept], Some(change.to));
            prop_assert_ne!(&after.text, &trial.original.text);
            let reached = graph.descendants(change.concept);
            for node in (0..graph.nodes.len()).filter(|node| *node != change.concept && !reached.contains(node)) {
                prop_assert_eq!(after.values[node], trial.original.values[node]);
            }
        }
        let concept = graph.concepts().cycle().nth(pick).unwrap();
        let same = truth.trial(&case, Some((concept, trial.original.values[concept].unwrap())), seed).unwrap();
        prop_assert_eq!(&same.edits[0].1, &trial.original);
    }
}

#[test]
fn no_value_can_be_read_off_one_keyword() {
    for (name, _) in BUILT_IN_WORLDS {
        let truth = simulated(world(name), [0, 1500, 1]);
        let texts = truth.texts(Split::Pool, &NoCache, Seed::new(4), &Silent).unwrap();
        let mut having = HashMap::<String, Vec<usize>>::new();
        for (at, row) in texts.iter().enumerate() {
            BTreeSet::from_iter(TfIdf::words(&row.text))
                .into_iter()
                .for_each(|word| having.entry(word).or_default().push(at));
        }
        for concept in truth.graph().concepts() {
            for value in (0..truth.graph().nodes[concept].values.len()).map(Some) {
                let all = texts.iter().filter(|row| row.values[concept] == value).count() as f64;
                for (word, places) in &having {
                    // Youden's index: 1 if the word stands in just those texts that have the value, −1 if in just the others.
                    let hits = places.iter().filter(|&&at| texts[at].values[concept] == value).count() as f64;
                    let index = hits / all - (places.len() as f64 - hits) / (texts.len() as f64 - all);
                    assert!(index.abs() < 0.65, "{word:?} gives away {}: {index}", truth.graph().nodes[concept].name);
                }
            }
        }
    }
}

#[test]
fn a_world_survives_being_written_and_a_faulty_one_is_refused_by_name() {
    for (name, _) in BUILT_IN_WORLDS {
        let file = WorldFile::built_in(name).unwrap();
        assert_eq!(WorldFile::parse(&file.to_toml().unwrap()).unwrap(), file);
    }
    let refusal = |keys: &str| {
        let concept =
            |name: &str, keys: &str| format!("[[concept]]\nname = '{name}'\nvalues = ['no', 'yes']\n{keys}\n");
        let text = [
            "outcome = 'c'\n".into(),
            concept("a", keys),
            concept("b", "weights.a = 1"),
            concept("c", "weights.b = 1"),
        ];
        WorldFile::parse(&text.concat()).and_then(World::new).unwrap_err().to_string()
    };
    for (keys, words) in [
        ("weights.c = 1", "cycle: a → b → c → a."),
        ("weights.a = 1", "cycle: a → a."),
        ("weights.d = 1", "no concept called \"d\""),
        ("shares = [0.5, 0.7]", "adding up to 1"),
        ("noise = -1", "below 0"),
        ("shares = [0.5, 0.5]\nnoise = 0", "no noise"),
        ("intercept = nan", "not finite"),
        ("phrases.maybe = ['Hm.']", "no value of a called \"maybe\""),
        ("wieghts.b = 1", "Line 5"),
    ] {
        assert!(refusal(keys).contains(words), "{}", refusal(keys));
    }
}

#[test]
fn an_intercept_alone_is_rounded_and_shares_hold_at_any_noise() {
    for (keys, middle) in [("intercept = 1", 0.683), ("shares = [0.8, 0.1, 0.1]\nnoise = 0.2", 0.1), ("", 0.333)] {
        let text = format!(
            "outcome = 'y'\n[[concept]]\nname = 'a'\nvalues = ['low', 'medium', 'high']\n{keys}\n\
             [[concept]]\nname = 'y'\nvalues = ['no', 'yes']\nweights.a = 1"
        );
        let (world, random) = (World::new(WorldFile::parse(&text).unwrap()).unwrap(), &mut Seed::new(1).random());
        let count = (0..10_000).filter(|_| world.values(&world.draw(random), None)[0] == 1).count();
        assert!((count as f64 / 10_000.0 - middle).abs() < 0.02, "{keys}: {count}");
    }
}
