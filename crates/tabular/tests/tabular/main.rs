//! The searches against brute force, on small random models.

mod wachter;

use std::sync::Arc;

use rand::{Rng, seq::IndexedRandom};
use serde_json::json;
use whyso_core::{Answers, Classifier, Field, Profile, Result, Seed, Table};
use whyso_tabular::*;
use whyso_trees::{Ensemble, Input, Link, Node, Scorer, Slope, Split, Step, Tree};

/// The first five may move, and `band` follows `years`.
const NAMES: [&str; 7] = ["debt", "rate", "hours", "job", "years", "band", "age"];
const MISSING: f64 = 4.0;

struct Model(Scorer, Vec<String>);

impl Classifier for Model {
    fn labels(&self) -> &[String] {
        &self.1
    }

    fn columns(&self) -> Vec<usize> {
        (0..NAMES.len()).collect()
    }

    fn answers(&self, rows: &[Profile]) -> Result<Answers> {
        Ok(Answers { scores: self.0.scores(rows), decided: None })
    }
}

fn table(random: &mut impl Rng) -> Table {
    let mut fields = NAMES.map(|name| Field { name: name.into(), ..Field::default() });
    (fields[0].missing, fields[3].levels) = (vec![MISSING], ["a", "b", "c"].map(String::from).into());
    let row = |_| {
        let [debt, rate, hours, job, years, age] =
            [9, 8, 10, 3, 3, 9].map(|count| f64::from(random.random_range(0..count)));
        let [rate, age] = [rate / 10.0, age].map(|value| if random.random_bool(0.15) { f64::NAN } else { value });
        vec![debt, rate, hours, job, 2.0 * years, [5.0, 1.0, 7.0][years as usize], age]
    };
    Table { fields: fields.into(), rows: (0..200).map(row).collect() }
}

/// Boosters, forests whose votes tie, and linear models; with two classes or three.
fn model(random: &mut impl Rng, table: &Table, kind: u64) -> Ensemble {
    let (is_forest, is_linear, outputs) = (kind % 3 == 1, kind % 3 == 2, if kind % 4 == 3 { 3 } else { 1 });
    let mut inputs: Vec<Input> = (0..NAMES.len()).map(|column| Input::plain(column).then([Step::Single])).collect();
    inputs.push(Input::plain(3).then([Step::lookup([(1.0, 1.0)], Some(0.0))]));
    let (mut trees, mut slopes) = (Vec::new(), Vec::new());
    for at in 0..if is_linear { 0 } else { 12 } {
        let fork = |at: usize| {
            let input = random.random_range(0..inputs.len());
            let limit = inputs[input].value(table.rows.choose(random).unwrap()[inputs[input].column]).max(0.0);
            let split = match input {
                3 => Split::among(3, [0.0, 1.0, 2.0].into_iter().filter(|_| random.random()).collect(), false),
                _ => Split::at_most(input, limit, random.random()),
            };
            Node::Fork(split, [2 * at + 1, 2 * at + 2])
        };
        let mut nodes: Vec<Node> = (0..7).map(fork).collect();
        let leaf = |_| if is_forest { f64::from(random.random_bool(0.35)) } else { random.random_range(-1.2..1.0) };
        nodes.extend((0..8).map(leaf).map(Node::Leaf));
        trees.push(Tree { output: at % outputs, nodes });
    }
    for input in 0..if is_linear { inputs.len() } else { 0 } {
        inputs[input].steps.push(Step::lookup([(f64::NAN, 0.3)], None));
        slopes.extend((0..outputs).map(|output| Slope { output, input, weight: random.random_range(-0.5..0.5) }));
    }
    let (link, scale) = match outputs {
        _ if is_forest => (Link::Share, outputs as f64 / 12.0),
        1 => (Link::Logistic, 1.0),
        _ => (Link::Softmax, 1.0),
    };
    Ensemble { inputs, trees, slopes, outputs, scale, link, is_single: random.random() }
}

/// Every change that the rules allow, written out without the product's paths.
fn changes(person: &[f64], rules: &Rules) -> Vec<Vec<f64>> {
    let counted = |count: u32, by: f64| (0..count).map(|at| f64::from(at) / by).collect::<Vec<_>>();
    let mut values = [counted(9, 1.0), counted(8, 10.0), counted(10, 1.0), counted(3, 1.0), counted(5, 1.0)];
    values[0].retain(|&debt| debt != MISSING && person[0] != MISSING);
    values[1].retain(|&rate| rate < person[1]);
    values[2].retain(|&hours| (hours - person[2]) % 3.0 == 0.0);
    let mut all = vec![Vec::new()];
    for (values, &own) in values.iter().zip(person) {
        let values = || values.iter().copied().filter(|&value| value != own).chain([own]);
        all = all.iter().flat_map(|target| values().map(move |value| [target, &[value][..]].concat())).collect();
    }
    let moves = |target: &[f64]| (0..5).filter(|&at| !same(target[at], person[at])).count();
    let excess = |row: &[f64]| row[2] - 0.5 * row[0] - 3.0;
    all.retain(|target| moves(target) <= rules.most_changes.unwrap_or(5));
    all.retain(|target| rules.limits.is_empty() || person[0] == MISSING || excess(target) <= excess(person).max(0.0));
    all
}

fn rules(seed: u64) -> Rules {
    let features = json!({"debt": {}, "rate": {"direction": "down"}, "hours": {"step": 3}, "job": {}, "years": {"linked": ["band"]}});
    let limit = json!({"sum": {"hours": 1, "debt": -0.5}, "at_most": 3});
    Rules {
        features: serde_json::from_value(features).unwrap(),
        most_changes: [None, None, None, Some(1), Some(2)][seed as usize % 5],
        limits: (seed % 7 < 3).then(|| serde_json::from_value(limit).unwrap()).into_iter().collect(),
        ..Rules::default()
    }
}

#[test]
fn the_exact_search_equals_brute_force_and_its_advice_holds() {
    let (mut found, mut impossible, mut bounded, mut roomy, mut others) = (0, 0, 0, 0, 0);
    for seed in 0..120 {
        let (random, rules, precedents) = (&mut Seed::new(seed).random(), rules(seed), &Precedents::default());
        let table = table(random);
        let (space, ensemble) = (&Space::new(&table, &[], &rules).unwrap(), Arc::new(model(random, &table, seed)));
        let labels = (0..ensemble.classes()).map(|class| class.to_string()).collect();
        let model = Arc::new(Model(Scorer::new(ensemble.clone()), labels));
        let (wanted, threshold) =
            (["0", "1"].choose(random).unwrap(), [None, Some(0.5), Some(0.75), Some(0.93)].choose(random));
        let decision = &Decision::new(model, wanted, *threshold.unwrap()).unwrap().seeing(Some(ensemble));
        let curves: Vec<[f64; 3]> =
            (0..5).map(|_| [0.0..0.2, 0.1..1.0, 0.5..2.0].map(|all| random.random_range(all))).collect();
        for person in table.rows.iter().filter(|row| !decision.rule_on(row).unwrap().accepted).take(4) {
            let price = &|target: &[f64]| {
                let moves = (0..5).filter(|&at| !same(target[at], person[at]));
                let step = |at: usize| space.features[at].distance(person[at], target[at]);
                moves.map(|at| curves[at][0] + curves[at][1] * step(at).powf(curves[at][2])).sum::<f64>()
            };
            let all = changes(person, &rules);
            let rulings =
                decision.rule(&all.iter().map(|target| space.apply(person, target)).collect::<Vec<_>>()).unwrap();
            let winning = all.iter().zip(&rulings).filter(|pair| pair.1.accepted).map(|pair| price(pair.0));
            let least = winning.reduce(f64::min);
            let problem = Problem { space, decision, person, price, is_sum: true, budget: 100_000 };
            if let (hasty, Some(bound)) =
                (Problem { budget: 1, ..problem }).run_bounded(Search::Cheapest, precedents).unwrap()
            {
                assert!(bound <= least.unwrap_or(f64::MAX) + 1e-9, "seed {seed}");
                assert!(matches!(hasty, Answer::Found { optimal: false, .. } | Answer::NotFound));
                bounded += 1;
            }
            let answer = problem.run(Search::Cheapest, precedents).unwrap();
            let Some(least) = least else {
                assert_eq!(answer, Answer::NoneExists, "seed {seed}");
                impossible += 1;
                continue;
            };
            let Answer::Found { target, optimal: true } = answer else { panic!("seed {seed}: {answer:?}") };
            assert!((price(&target) - least).abs() < 1e-8, "seed {seed}: {target:?}, against {least}");
            found += 1;

            let advice = problem.advise(&target, 3, Search::Cheapest, precedents).unwrap();
            assert!(price(&advice[0].target) <= 1.02 * least + 1e-9);
            let moved = |advice: &Advice| Vec::from_iter((0..5).filter(|&at| !same(advice.target[at], person[at])));
            for (at, own @ Advice { target, ends, .. }) in advice.iter().enumerate() {
                assert!(advice[..at].iter().all(|earlier| moved(earlier).iter().any(|at| !moved(own).contains(at))));
                let is_within = |other: &[f64]| {
                    (0..5).all(|at| {
                        same(other[at], target[at]) || (other[at] - target[at]) * (other[at] - ends[at]) <= 0.0
                    })
                };
                let within: Vec<_> =
                    changes(person, &Rules::default()).into_iter().filter(|other| is_within(other)).collect();
                let wins = |other: &Vec<f64>| decision.rule_on(&space.apply(person, other)).unwrap().accepted;
                assert!(
                    !within.is_empty() && within.iter().all(|other| wins(other) && space.is_legal(person, other)),
                    "seed {seed}"
                );
                roomy += usize::from(within.len() > 1);
            }
            others += advice.len() - 1;
        }
    }
    let counts = [found, impossible, bounded, roomy, others];
    assert!(counts.iter().all(|&count| count > 30), "{counts:?}");
}

/// Sixty columns of cents up to 10,000, and a logistic model with these weights on the first.
fn wide(weights: &[f64], intercept: f64) -> (Space, Decision, Arc<Ensemble>) {
    let fields: Vec<Field> = (0..60).map(|at| Field { name: format!("x{at}"), ..Field::default() }).collect();
    let features = fields[..weights.len()].iter().map(|field| (field.name.clone(), Constraints::default())).collect();
    let table = Table { fields, rows: [0.0, 0.01, 10_000.0].map(|value| vec![value; 60]).into() };
    let slopes = weights.iter().enumerate().map(|(input, &weight)| Slope { output: 0, input, weight }).collect();
    let (inputs, trees) = ((0..60).map(Input::plain).collect(), vec![Tree::constant(0, intercept)]);
    let ensemble =
        Arc::new(Ensemble { inputs, trees, slopes, outputs: 1, scale: 1.0, link: Link::Logistic, is_single: false });
    let model = Arc::new(Model(Scorer::new(ensemble.clone()), vec!["no".into(), "yes".into()]));
    let space = Space::new(&table, &[], &Rules { features, ..Rules::default() }).unwrap();
    (space, Decision::new(model, "yes", None).unwrap(), ensemble)
}

#[test]
fn on_a_wide_linear_model_the_steepest_features_move_first_to_the_cent() {
    for seed in 0..6 {
        let random = &mut Seed::new(seed).random();
        let mut weights: Vec<f64> = (0..60).map(|_| random.random_range(-1e-4..1e-4)).collect();
        let mut needed = random.random_range(0.1..10.0);
        let ((space, decision, ensemble), person) =
            (wide(&weights, -needed - 5000.0 * weights.iter().sum::<f64>()), &[5000.0; 60]);
        weights.sort_by(|a, b| b.abs().total_cmp(&a.abs()));
        let steps = weights.iter().map(|weight| {
            let step = (needed / weight.abs()).clamp(0.0, 5000.0);
            needed -= step * weight.abs();
            step / 10_000.0
        });
        let (least, price) = (steps.sum::<f64>(), &|target: &[f64]| space.distance(person, target));
        let decision = &decision.seeing(Some(ensemble));
        let problem = Problem { space: &space, decision, person, price, is_sum: true, budget: 200_000 };
        let answer = problem.run(Search::Cheapest, &Precedents::default()).unwrap();
        let Answer::Found { target, optimal: true } = answer else { panic!("seed {seed}: {answer:?}") };
        assert!((0.0..1e-6 + 5e-6 * least.max(1.0)).contains(&(price(&target) - least)), "seed {seed}");
    }
}

#[test]
fn advice_is_round_has_a_region_and_tells_of_falling_short() {
    let ((space, decision, ensemble), person) = (wide(&[1e-3], -3.961_234), &[0.0; 60]);
    let (decision, price) = (&decision.seeing(Some(ensemble)), &|target: &[f64]| space.distance(person, target));
    let problem = Problem { space: &space, decision, person, price, is_sum: true, budget: 1000 };
    let answer = problem.run(Search::Cheapest, &Precedents::default()).unwrap();
    assert_eq!(answer, Answer::Found { target: vec![3961.24], optimal: true });
    let advice = problem.advise(&[3961.24], 3, Search::Cheapest, &Precedents::default()).unwrap();
    let [Advice { target, ends, shortfall: Some((spare, short)) }] = &advice[..] else { panic!("{advice:?}") };
    assert_eq!(space.steps_within(person, target, ends), ["raise x0 from 0 to 4,000 or more"]);
    assert_eq!(*spare, 0.0);
    assert!((short.chance - 1.0 / (1.0 + 0.361_234_f64.exp())).abs() < 1e-9);
}

#[test]
fn without_sight_of_the_model_an_answer_is_refined_between_the_steps() {
    let ((space, decision, _), person) = (wide(&[1e-3, 1e-3], -7.777), &[0.0; 60]);
    // Least where the first is three times the second.
    let price = &|target: &[f64]| (target[0].powi(2) + 3.0 * target[1].powi(2)) / 7777_f64.powi(2);
    let problem = Problem { space: &space, decision: &decision, person, price, is_sum: true, budget: 200_000 };
    let answer = problem.run(Search::Cheapest, &Precedents::default()).unwrap();
    let Answer::Found { target, optimal: false } = answer else { panic!("{answer:?}") };
    assert!((0.75..0.7501).contains(&price(&target)), "{target:?}");
}
