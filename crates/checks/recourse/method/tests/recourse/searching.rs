use std::sync::atomic::{AtomicU64, Ordering};

use rand::Rng;
use whyso_core::{Experiment, Field, NoCache, Seed, Silent, Table};
use whyso_recourse::*;

use crate::world::*;

fn bumpy(row: &[f64]) -> f64 {
    lender(row) + (row[HOURS] / 3.0).sin() * (row[SAVINGS] / 4.0).cos() - 4.0 * f64::from(row[CHILDREN] == 3.0) - 1.5
}

/// Every legal target with steps of 5, written out without the product's grid.
fn grid(person: &[f64]) -> Vec<Vec<f64>> {
    let mut grid = Vec::new();
    for savings in (person[SAVINGS] as u32..=40).step_by(5) {
        for hours in (10..=60).filter(|hours| hours % 5 == person[HOURS] as u32 % 5) {
            for school in person[SCHOOL] as u32..=16 {
                grid.extend((0..3).map(|job| [savings, hours, school, job].map(f64::from).to_vec()));
            }
        }
    }
    grid
}

#[test]
fn cheapest_equals_brute_force_and_no_search_beats_it_or_cheats() {
    let table = table();
    let (space, seed, decision) = (space(&table, &rules(5.0)), Seed::new(2), decision(bumpy));
    let judged = noisy_comparisons(&table, &space, 600, seed);
    let precedents = Precedents::gather(&table, &space, &decision.rule(&table.rows).unwrap(), seed);
    let (mut impossible, mut found) = (0, [0; 3]);
    for model in CostModel::ALL {
        let cost = Cost::fit(model, &table, &space, &judged.changes, &judged.duels, seed);
        for person in table.rows.iter().filter(|person| bumpy(person) < 0.0).take(40) {
            let (price, mut winning) = (cost.price(&space, person), grid(person));
            winning.retain(|target| bumpy(&[target, &person[4..]].concat()) > 0.0);
            let least = winning.iter().map(|target| price(target)).reduce(f64::min);
            for (at, search) in Search::ALL.into_iter().enumerate() {
                let problem = Problem {
                    space: &space,
                    decision: &decision,
                    person,
                    price: &*price,
                    is_sum: cost.is_sum(),
                    budget: 100_000,
                };
                match problem.run(search, &precedents).unwrap() {
                    Answer::Found { target, optimal } => {
                        assert!(winning.contains(&target));
                        assert_eq!(optimal, search == Search::Cheapest);
                        assert!(!optimal || (price(&target) - least.unwrap()).abs() < 1e-12);
                        found[at] += 1;
                    }
                    Answer::NoneExists => {
                        assert_eq!(least, None);
                        impossible += 1;
                    }
                    Answer::NotFound => assert_ne!(search, Search::Cheapest),
                }
            }
        }
    }
    assert!(impossible > 0 && found[1] > found[0] / 2 && found[2] > 0, "{impossible} {found:?}");
}

#[test]
fn a_spent_budget_proves_nothing() {
    let table = table();
    let (space, person) = (space(&table, &rules(1.0)), [0.0, 20.0, 8.0, 0.0, 0.0, 30.0, 0.0]);
    let ask = |decision| {
        let problem = Problem {
            space: &space,
            decision,
            person: &person,
            price: &|target| space.distance(&person, target),
            is_sum: true,
            budget: 2000,
        };
        problem.run(Search::Cheapest, &Precedents::default()).unwrap()
    };
    let (usual, never) = (decision(lender), decision(|_| -1.0));
    assert!(matches!(ask(&usual), Answer::Found { optimal: false, .. }));
    assert_eq!(ask(&never), Answer::NotFound);
}

#[test]
fn missing_values_stay_and_linked_columns_follow() {
    let (mut table, mut rules) = (table(), rules(1.0));
    table.fields[HOURS].missing = vec![12.0];
    table.rows.iter_mut().for_each(|row| row[5] = 10.0 * row[SCHOOL]);
    rules.features.get_mut("school").unwrap().linked = vec!["commute".into()];
    let space = space(&table, &rules);
    assert!(space.features[HOURS].chains(12.0).is_empty());
    assert_eq!(space.features[HOURS].chains(14.0)[1], [13.0, 11.0, 10.0]);
    assert_eq!(space.features[HOURS].chains(99.0)[0][..2], [60.0, 59.0]);
    let changes = space.changes(&[0.0, 20.0, 8.0, 0.0, 0.0, 80.0, 0.0], &[0.0, 20.0, 10.0, 2.0]);
    assert_eq!(serde_json::Value::from(changes), serde_json::json!({"school": 10, "job": "trade", "commute": 100}));

    rules.protected.push("hours".into());
    assert!(Space::new(&table, &[], &rules).unwrap_err().message.contains("protected"));
}

/// Columns of whole numbers from 0 to 1000, the first `free` of which may change.
fn wide(columns: usize, free: usize, seed: Seed) -> (Table, Space) {
    let mut random = seed.random();
    let mut rows: Vec<Vec<f64>> =
        (0..60).map(|_| (0..columns).map(|_| f64::from(random.random_range(0..=1000))).collect()).collect();
    rows.extend([vec![0.0; columns], vec![1000.0; columns]]);
    let fields = (0..columns).map(|at| Field { name: format!("x{at}"), ..Field::default() }).collect();
    let features = (0..free).map(|at| (format!("x{at}"), Constraints::default())).collect();
    let table = Table { fields, rows };
    let space = space(&table, &Rules { features, ..Rules::default() });
    (table, space)
}

fn cheapest(table: &Table, space: &Space, decision: &Decision, person: &[f64], budget: usize) -> Answer {
    let precedents = Precedents::borderline(table, &decision.rule(&table.rows).unwrap());
    let problem =
        Problem { space, decision, person, price: &|target| space.distance(person, target), is_sum: true, budget };
    problem.run(Search::Cheapest, &precedents).unwrap()
}

#[test]
fn on_a_logistic_model_every_recourse_is_found_however_many_columns_are_free() {
    let mut found = [0; 4];
    for seed in (0..4).map(Seed::new) {
        // The steepest of these round most chances to 0.
        let mut random = seed.child("weights").random();
        let steepness = [0.001, 0.01, 0.3][random.random_range(0..3)];
        let weights: Vec<f64> = (0..100).map(|_| steepness * random.random_range(-1.0..1.0)).collect();
        let logit = move |row: &[f64]| row.iter().zip(&weights).map(|(x, weight)| (x - 500.0) * weight).sum::<f64>();
        let decision = decision(logit.clone());
        for (at, free) in [2, 10, 40, 100].into_iter().enumerate() {
            let (table, space) = wide(100, free, seed);
            let best_for = |person: &[f64], sign: f64, columns: usize| {
                let mut best = person.to_vec();
                for column in 0..columns {
                    let [low, high] =
                        [0.0, 1000.0].map(|end| logit(&[&best[..column], &[end], &best[column + 1..]].concat()));
                    best[column] = if sign * high > sign * low { 1000.0 } else { 0.0 };
                }
                best
            };
            let worst = best_for(&table.rows[0], -1.0, 100);
            for person in table.rows.iter().filter(|person| logit(person) < 0.0).take(4).chain([&worst]) {
                let is_found = matches!(cheapest(&table, &space, &decision, person, 2000), Answer::Found { .. });
                assert_eq!(is_found, logit(&best_for(person, 1.0, free)) > 0.0, "{free} free");
                found[at] += usize::from(is_found);
            }
        }
    }
    assert!(found.is_sorted() && found[0] < 20 && found[3] == 20, "{found:?}");
}

#[test]
fn a_default_step_proves_nothing_of_the_values_between() {
    let (table, space) = wide(3, 2, Seed::new(1));
    let (person, budget) = ([0.0; 3], 20_000);
    let narrow = decision(|row: &[f64]| if row[0] == 333.0 { 1.0 } else { -1.0 });
    assert_eq!(cheapest(&table, &space, &narrow, &person, budget), Answer::NotFound);
    let slope = decision(|row: &[f64]| row[0] + 2.0 * row[1] - 2.5);
    let unproved = Answer::Found { target: vec![0.0, 2.0], optimal: false };
    assert_eq!(cheapest(&table, &space, &slope, &person, budget), unproved);

    // Where every whole number fits the budget, all are tried.
    let (table, space) = wide(3, 1, Seed::new(1));
    assert_eq!(
        cheapest(&table, &space, &narrow, &person, budget),
        Answer::Found { target: vec![333.0], optimal: true }
    );
    assert_eq!(cheapest(&table, &space, &decision(|_: &[f64]| -1.0), &person, budget), Answer::NoneExists);
}

#[test]
fn a_model_that_decides_by_lot_is_refused() {
    let (table, draws) = (table(), AtomicU64::new(0));
    let by_lot = move |_: &[f64]| (Seed::new(draws.fetch_add(1, Ordering::Relaxed)).number() % 10) as f64 - 8.5;
    let check = Recourse {
        ids: Vec::new(),
        space: space(&table, &rules(1.0)),
        table: table.into(),
        decision: decision(by_lot),
        people: vec![0],
        groups: Vec::new(),
        costs: vec![CostModel::L1],
        searches: vec![Search::Cheapest],
        budget: 1000,
        answers: 1,
        comparison_source: ComparisonSource::None,
        wishes: Vec::new(),
    };
    assert!(check.prepare(&NoCache, Seed::new(1), &Silent).is_err_and(|error| error.message.contains("asked again")));
}
