use whyso_core::Seed;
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
                let quest = Quest { space: &space, decision: &decision, person, price: &*price, budget: 100_000 };
                match quest.run(search, &precedents).unwrap() {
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
        let quest = Quest {
            space: &space,
            decision,
            person: &person,
            price: &|target| space.distance(&person, target),
            budget: 2000,
        };
        quest.run(Search::Cheapest, &Precedents::default()).unwrap()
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
