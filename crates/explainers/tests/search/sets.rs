use std::sync::atomic::Ordering;

use whyso_core::{Item, Seed};
use whyso_explainers::{Explainers, Goal, Method, Recommendation, Removal, Rule, Status};

use crate::networks::{Model, history, network, recommend};

fn both(explainers: &Explainers, recommendation: &Recommendation) -> [Removal; 2] {
    [Method::Accent, Method::Smallest].map(|method| explainers.explain(method, recommendation, Seed::new(0)).unwrap())
}

fn goal(seed: u64) -> Goal {
    Goal { rule: Rule::ALL[seed as usize / 2 % 2], top_k: [5, 1, 9][seed as usize % 3], ..Goal::default() }
}

/// Every set replays, and `smallest` is never behind `accent`.
fn check(model: &Model, recommendation: &Recommendation, goal: Goal, [accent, smallest]: &[Removal; 2]) {
    for removal in [accent, smallest].into_iter().filter(|removal| removal.status == Status::Found) {
        let rank = model.rank(recommendation, &removal.removed, goal.rule);
        assert!(rank > goal.top_k && removal.rank_after == Some(rank), "{removal:?}");
        let held = recommendation.history.iter().filter(|item| removal.removed.contains(item));
        assert_eq!(held.count(), removal.removed.len());
    }
    if accent.status == Status::Found {
        assert!(smallest.status == Status::Found && smallest.removed.len() <= accent.removed.len(), "{smallest:?}");
    }
}

#[test]
fn short_histories_get_the_answer_of_brute_force() {
    let mut none = 0;
    for seed in 0..150 {
        let mut network = network(seed, &[24, 8, 6, 24]);
        if seed % 5 == 0 {
            network.layers[2].bias *= 12.0;
        }
        let (model, goal) = (Model::new(network.clone(), (seed % 2 == 0).then_some(network)), goal(seed));
        let (explainers, history) = (model.explainers(goal), history(seed, 24, 1 + seed as usize % 8));
        let recommendation = recommend(&explainers, &history);
        let subset = |bits: u32| {
            (0..).zip(&history).filter(|(at, _)| bits >> at & 1 == 1).map(|(_, &item)| item).collect::<Vec<Item>>()
        };
        let works = |&bits: &u32| model.rank(&recommendation, &subset(bits), goal.rule) > goal.top_k;
        let least = (1..1 << history.len()).filter(works).map(|bits| bits.count_ones() as usize).min();

        let answers = both(&explainers, &recommendation);
        check(&model, &recommendation, goal, &answers);
        let smallest = &answers[1];
        match least {
            Some(least) => assert_eq!(
                (smallest.removed.len(), smallest.optimal, smallest.bound),
                (least, true, Some(least)),
                "{seed}"
            ),
            None => assert_eq!(smallest.status, Status::NoneExists, "{seed}"),
        }
        none += usize::from(least.is_none());
    }
    assert!((10..100).contains(&none), "both kinds of answer should be met, but {none} had no set");
}

#[test]
fn long_histories_get_smaller_sets_than_accents_in_bounded_queries() {
    let mut sizes = [[0; 2]; 2];
    for seed in 0..24 {
        let (network, is_dense) = (network(seed, &[150, 12, 150]), seed % 2 == 0);
        let (model, goal) =
            (Model::new(network.clone(), is_dense.then_some(network)), Goal { top_k: 20, ..goal(seed) });
        let explainers = model.explainers(goal);
        let recommendation = recommend(&explainers, &history(seed, 150, 60));
        let answers = both(&explainers, &recommendation);
        let (asked, queries) = (model.asked.load(Ordering::Relaxed), answers[0].queries + answers[1].queries);
        assert!(if is_dense { asked <= 5 } else { asked == 1 + queries && queries < 4000 }, "{asked} of {queries}");
        check(&model, &recommendation, goal, &answers);
        assert!(answers[1].bound.is_some_and(|bound| answers[1].optimal == (bound == answers[1].removed.len())));
        if answers[0].status == Status::Found {
            (0..2).for_each(|method| sizes[usize::from(is_dense)][method] += answers[method].removed.len());
        }
    }
    assert!(sizes.iter().all(|[accent, smallest]| smallest < accent), "{sizes:?}");
}

#[test]
fn accent_follows_its_definition_up_to_the_cap() {
    for seed in 0..20 {
        let network = network(seed, &[60, 10, 60]);
        let goal = Goal { max_removals: 3, ..Goal::default() };
        let model = Model::new(network.clone(), (seed % 2 == 0).then_some(network));
        let (explainers, history) = (model.explainers(goal), history(seed, 60, 14));
        let recommendation = recommend(&explainers, &history);
        let accent = explainers.explain(Method::Accent, &recommendation, Seed::new(0)).unwrap();
        let (ranking, before) = (accent.ranking.unwrap(), model.row(&history));
        let score = |&item: &Item| {
            let after = model.row(&history.iter().copied().filter(|&other| other != item).collect::<Vec<_>>());
            let influence = |item: Item| before[item as usize] - after[item as usize];
            recommendation.top[1..]
                .iter()
                .map(|&rival| influence(recommendation.target) - influence(rival))
                .sum::<f32>()
        };
        assert_eq!(ranking.len(), history.len());
        assert!(ranking.iter().map(score).is_sorted_by(|a, b| a + 1e-4 >= *b));
        let size = (1..=3).find(|&size| model.rank(&recommendation, &ranking[..size], goal.rule) > goal.top_k);
        assert_eq!(accent.removed, ranking[..size.unwrap_or(0)]);
        assert_eq!(accent.status, if size.is_some() { Status::Found } else { Status::NotFound });
    }
}

#[test]
fn the_model_has_the_last_word_when_the_fast_path_is_wrong() {
    let mut found = 0;
    for seed in 0..30 {
        let network = network(seed, &[40, 8, 40]);
        let mut claimed = network.clone();
        let (honest, goal) = (Model::new(network.clone(), None), goal(seed));
        let recommendation = recommend(&honest.explainers(goal), &history(seed, 40, 14));
        claimed.layers[1].bias[recommendation.target as usize] -= 0.4;
        let model = Model::new(network, Some(claimed));
        let answers = both(&model.explainers(goal), &recommendation);
        check(&model, &recommendation, goal, &answers);
        found += usize::from(answers[1].status == Status::Found);
    }
    assert!(found >= 20, "{found}");
}

#[test]
fn a_model_that_ignores_the_history_has_no_set() {
    let mut network = network(1, &[60, 4, 60]);
    network.layers[0].weights.fill(0.0);
    let mut level = network.clone();
    level.layers[1].weights.fill(0.0);
    level.layers[1].bias.fill(0.0);
    for network in [network, level] {
        for claimed in [None, Some(network.clone())] {
            let explainers = Model::new(network.clone(), claimed).explainers(Goal::default());
            for (length, status) in [(5, Status::NoneExists), (30, Status::NotFound)] {
                let recommendation = recommend(&explainers, &history(1, 60, length));
                let [accent, smallest] = both(&explainers, &recommendation);
                assert_eq!((accent.status, smallest.status, smallest.optimal), (Status::NotFound, status, false));
                assert_eq!(explainers.effects(&recommendation).unwrap(), vec![0.0; length]);
            }
        }
    }
}
