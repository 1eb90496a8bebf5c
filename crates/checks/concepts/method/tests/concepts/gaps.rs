//! What a method can't know is unscored, and its findings' ranges hold whatever it might have said.

use std::sync::Arc;

use rand::Rng;
use whyso_concepts::{
    Claim, ClaimedEffect, Concepts, Link, Method, Reader, Reading, Source, World, WorldFile, chance_of_order,
    chances_by_head,
};
use whyso_core::{End, Experiment, Observations, Observed, Outcome, Result, Seed, Series};

use crate::support::{check, findings, found, simulated, world};

/// Has 40 random states for each text, and the given function of them as a logit.
struct Head(fn(&[f64]) -> f64);

impl Reader for Head {
    fn identity(&self) -> String {
        String::new()
    }

    fn read(&self, texts: &[&str]) -> Result<Vec<Outcome<Reading>>> {
        let read = |text: &&str| {
            let mut random = Seed::new(0).child(*text).random();
            let states: Vec<f64> = (0..40).map(|_| random.random_range(-1.0..1.0)).collect();
            Outcome::Scored(Reading { chances: chances_by_head([self.0(&states), 0.0, 0.0], &[3]), states })
        };
        Ok(texts.iter().map(read).collect())
    }
}

#[test]
fn leace_is_scored_only_with_a_head_that_holds_on_new_texts() {
    let reason = |head: Head, pool: usize| {
        let mut check = check(simulated(world("cv"), [0, pool, 4]), &[Method::Leace]);
        check.models[0].source = Source::Given(Arc::new(head));
        found(&findings(&check), "leace", "error_distance").reason.clone()
    };
    assert_eq!(reason(Head(|states| states[0] - states[1]), 100), None);
    assert!(reason(Head(|states| states[0] * states[1]), 100).unwrap().contains("not a linear function"));
    assert!(reason(Head(|states| states[0] * states[1]), 35).unwrap().contains("pool is too small"));
}

#[test]
fn a_concept_with_one_value_in_the_pool_is_neither_erased_nor_ranked() {
    let mut file = WorldFile::built_in("cv").unwrap();
    file.concept.iter_mut().find(|concept| concept.name == "gender").unwrap().shares = vec![1.0, 0.0];
    let mut check = check(simulated(World::new(file).unwrap(), [0, 100, 30]), &[Method::Leace, Method::ConceptShap]);
    check.models[0].source = Source::Given(Arc::new(Head(|states| states[0])));
    let findings = findings(&check);
    for method in ["leace", "concept-shap"] {
        let own = findings
            .iter()
            .filter(|one| one.summary.estimate.is_some())
            .map(|one| &one.series)
            .filter(|one| one.subject == method && one.metric == "importance");
        let ranked: Vec<_> = own.filter_map(|one| one.group.as_deref()).collect();
        assert!(ranked.contains(&"age") && !ranked.contains(&"gender"), "{method}: {ranked:?}");
    }
}

/// Over all its changes `a` matters more than `b`, but the vendor states only the small one, and exactly.
#[test]
fn an_order_and_its_baseline_are_graded_on_the_changes_that_were_estimated() {
    let changes = ["a: 0 → 1", "a: 0 → 2", "b: 0 → 1", "c: 0 → 1"];
    let said: [(Series, &[f64]); 3] = [
        (Series::about("model", "m"), &[0.1, 0.9, 0.3, 0.8]),
        (Series::about("method", "pool-mean"), &[0.4, 0.9, 0.3, 0.8]),
        (Series::about("method", "vendor"), &[0.1, f64::NAN, 0.3]),
    ];
    let (mut observed, mut observations) = (Observed::default(), Observations::default());
    for (series, sizes) in said {
        for (&change, &size) in changes.iter().zip(sizes).filter(|(_, size)| size.is_finite()) {
            observed.observe(
                &Series { group: Some(change.into()), ..series.clone() },
                "effect_0",
                Outcome::Scored(size),
            );
        }
    }
    observations.push("1", observed.observations);
    let findings = Concepts::summarise(&observations, Seed::new(0));
    let [vendor, unmatched] = ["vendor", "pool-mean"].map(|name| found(&findings, name, "global_order_faithfulness"));
    assert_eq!((vendor.estimate, vendor.baseline, unmatched.estimate), (Some(1.0), Some(0.0), Some(1.0)));
}

/// A vendor with a random claim for every change withholds each with some chance.
#[test]
fn the_range_of_a_partial_claim_holds_the_figure_of_the_whole_one() {
    let mut check = check(simulated(world("cv"), [200, 60, 40]), &[]);
    let (graph, mut random) = (check.truth.graph().clone(), Seed::new(4).random());
    let mut effects = Vec::new();
    for node in graph.concepts().map(|at| &graph.nodes[at]) {
        for (at, from) in node.values.iter().enumerate() {
            effects.extend(node.values[..at].iter().map(|to| ClaimedEffect {
                concept: node.name.clone(),
                from: Some(from.clone()),
                to: Some(to.clone()),
                effect: [("recommended".into(), random.random_range(-1.0..1.0))].into(),
            }));
        }
    }
    for (name, share) in [("whole", 1.0), ("most", 0.9), ("half", 0.5), ("few", 0.1)] {
        let effects = effects.iter().filter(|_| random.random_bool(share)).cloned().collect();
        check.claims.push((
            name.into(),
            Claim { order: Vec::new(), effects }.checked(&graph, graph.classes(), Link::Softmax).unwrap(),
        ));
    }
    let findings = findings(&check);
    let metrics = "error_distance cosine_distance l2_distance norm_difference order_faithfulness ties error_difference \
        order_difference global_order_faithfulness";
    for metric in metrics.split_whitespace() {
        let whole = found(&findings, "whole", metric).estimate.unwrap();
        for name in ["most", "half", "few"] {
            let own = found(&findings, name, metric);
            let [least, most] = [End::Least, End::Most].map(|end| own.at(end).estimate.unwrap());
            assert!(
                least - 1e-9 <= whole && whole <= most + 1e-9 && least < most && (most - least).is_finite(),
                "{name} {metric}: {own:?}"
            );
        }
    }
}

#[test]
fn the_chance_of_an_order_is_that_of_counting_permutations() {
    // Of the 120 orders of five, 1, 4 and 9 have no, one and two pairs wrong.
    for (concepts, share, chance) in
        [(2, 1.0, 0.5), (3, 1.0, 1.0 / 6.0), (4, 1.0, 1.0 / 24.0), (5, 0.8, 14.0 / 120.0), (32, 0.0, 1.0)]
    {
        assert!((chance_of_order(concepts, share) - chance).abs() < 1e-12, "{concepts}");
    }
}
