use whyso_core::{Classifier, Seed, Table};
use whyso_recourse::*;
use whyso_stats::spearman;

use crate::world::*;

#[test]
fn a_planted_cost_is_recovered_for_people_never_seen() {
    let mut table = table();
    let strangers = Table { rows: table.rows.split_off(1000), fields: table.fields.clone() };
    let (space, seed, decision) = (space(&table, &rules(1.0)), Seed::new(7), decision(lender));
    let judged = noisy_comparisons(&table, &space, 2000, seed);
    assert_eq!(judged.duels.len(), 2000);
    let mut random = seed.child("held out").random();
    let changes: Vec<_> = (0..1000).filter_map(|_| Change::draw(&strangers, &space, &mut random)).collect();
    let truth: Vec<f64> = changes.iter().map(|change| planted(&strangers.rows[change.row], &change.target)).collect();
    let refused = || strangers.rows.iter().filter(|person| lender(person) < 0.0).take(40);

    let [plain, additive, tree, mlp] = CostModel::ALL.map(|model| {
        let cost = Cost::fit(model, &table, &space, &judged.changes, &judged.duels, seed);
        let mut learned = Vec::new();
        for Change { row, target } in &changes {
            let (person, mut twin) = (&strangers.rows[*row], strangers.rows[*row].clone());
            twin[SEX] = 1.0 - twin[SEX];
            learned.push(cost.of(&space, person, target));
            assert_eq!(learned.last(), Some(&cost.of(&space, &twin, target)));
        }
        let effort = |person: &Vec<f64>| {
            let problem = Problem {
                space: &space,
                decision: &decision,
                person,
                price: &*cost.price(&space, person),
                is_sum: cost.is_sum(),
                budget: 20_000,
            };
            let Answer::Found { target, .. } = problem.run(Search::Cheapest, &Precedents::default()).unwrap() else {
                panic!()
            };
            planted(person, &target)
        };
        let (rho, effort) = (spearman(&learned, &truth).unwrap(), refused().map(effort).sum::<f64>() / 40.0);
        let accuracy = held_out_accuracy(model, &table, &space, &judged, seed).estimate.unwrap();
        println!(
            "{}: Spearman {rho:.3}, held-out accuracy {accuracy:.3}, planted cost of its recourses {effort:.2}",
            model.name()
        );
        (rho, accuracy, effort)
    });
    assert!(additive.0 >= 0.9 && mlp.0 >= 0.9);
    assert!([additive, tree, mlp].iter().all(|learned| learned.0 > plain.0 && learned.1 > plain.1));
    assert!(additive.2 < plain.2 && mlp.2 < plain.2);
}

#[test]
fn no_cost_falls_as_a_step_grows_even_when_fitted_to_nonsense() {
    let table = table();
    let (space, seed) = (space(&table, &rules(1.0)), Seed::new(3));
    let mut judged = noisy_comparisons(&table, &space, 400, seed);
    let sensible = judged.duels.clone();
    judged.duels.iter_mut().for_each(|duel| duel.outcome = 1.0 - duel.outcome);
    for (model, duels) in CostModel::ALL.into_iter().flat_map(|model| [(model, &sensible), (model, &judged.duels)]) {
        let cost = Cost::fit(model, &table, &space, &judged.changes, duels, seed);
        for Change { row, target } in &judged.changes {
            let person = &table.rows[*row];
            let price = cost.price(&space, person);
            assert_eq!(price(&space.start(person)), 0.0);
            for (at, feature) in space.features.iter().enumerate() {
                for chain in feature.chains(person[at]) {
                    let along = [person[at]].into_iter().chain(chain).map(|value| {
                        let mut target = target.clone();
                        target[at] = value;
                        price(&target)
                    });
                    assert!(along.is_sorted_by(|a, b| *a <= b + 1e-12), "{model:?}");
                }
            }
        }
    }
}

#[test]
fn the_built_in_classifier_learns_a_linear_rule_without_protected_columns() {
    let mut table = table();
    table.fields.push(whyso_core::Field { name: "repaid".into(), ..Default::default() });
    table.rows.iter_mut().for_each(|row| row.push(f64::from(lender(row) > 0.0)));
    let model = Logistic::fit(&table, 7, "1", &[SEX]).unwrap();
    assert!(model.accuracy.0 > 0.97 && model.accuracy.1 < 0.9);
    assert_eq!(model.columns(), [0, 1, 2, 3, 4, 5]);
    assert!(Logistic::fit(&table, 7, "yes", &[]).is_err());
}

#[test]
fn a_column_that_gives_away_a_protected_one_is_named() {
    let mut table = table();
    assert_eq!(proxies(&table, &space(&table, &rules(1.0))), [""; 0]);
    table.rows.iter_mut().for_each(|row| row[CHILDREN] += 3.0 * row[SEX]);
    let warnings = proxies(&table, &space(&table, &rules(1.0)));
    assert!(warnings.len() == 1 && warnings[0].starts_with("\"children\""), "{warnings:?}");
}
