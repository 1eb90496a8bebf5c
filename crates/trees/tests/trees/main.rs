//! The scorer against a plain walk, and the readers against damage. The fixtures are simulated, and were saved by
//! LightGBM 4.7 and XGBoost 3.2.

use std::sync::Arc;

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use whyso_trees::*;

const LIGHTGBM: &str = include_str!("../fixtures/lightgbm.txt");
const XGBOOST: &str = include_str!("../fixtures/xgboost.json");
const UBJSON: &[u8] = include_bytes!("../fixtures/xgboost.ubj");

fn inputs() -> Vec<Input> {
    let scaled = [Step::Single, Step::Add(-0.3), Step::Single, Step::Multiply(-0.7), Step::Single];
    vec![
        Input::plain(0),
        Input::plain(1).then([Step::Single]),
        Input::plain(2).then([Step::lookup([(f64::NAN, 1.5), (0.1, f64::NAN)], None)]).then(scaled),
        Input::plain(3).then([Step::Truncate, Step::lookup([(2.0, 1.0)], Some(0.0))]),
        Input::plain(3).then([Step::Divide(0.3), Step::Truncate]),
    ]
}

fn value(random: &mut ChaCha8Rng) -> f64 {
    let round = f64::from(random.random_range(-40..40)) / 10.0;
    *[round, round, round.next_up(), round.next_down(), f64::from(round as f32), f64::NAN].choose(random).unwrap()
}

/// Its splits lie on the very values that rows have.
fn tree(random: &mut ChaCha8Rng, output: usize, leaves: usize) -> Tree {
    let (mut nodes, mut open, inputs) = (vec![Node::Leaf(0.25)], vec![0], inputs());
    while open.len() < leaves {
        let (at, input) = (open.swap_remove(random.random_range(0..open.len())), random.random_range(0..inputs.len()));
        let split = match inputs[input].value(value(random)) {
            limit if !limit.is_nan() => Split::at_most(input, limit, random.random()),
            _ => Split::among(input, (0..9).filter(|_| random.random()).map(f64::from).collect(), random.random()),
        };
        nodes[at] = Node::Fork(split, [nodes.len(), nodes.len() + 1]);
        open.extend([nodes.len(), nodes.len() + 1]);
        nodes.extend([(); 2].map(|()| Node::Leaf(random.random_range(-1.0..1.0))));
    }
    Tree::gather(output, 0, nodes.len(), |at| Some(nodes[at].clone())).unwrap()
}

fn walked(ensemble: &Ensemble, row: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; ensemble.outputs];
    for tree in &ensemble.trees {
        let (mut at, sum) = (0, &mut sums[tree.output]);
        while let Node::Fork(split, [left, right]) = &tree.nodes[at] {
            let input = &ensemble.inputs[split.input];
            let value = input.value(row[input.column]);
            let is_within = split.ranges.iter().any(|range| (range[0]..=range[1]).contains(&value));
            at = if is_within || (value.is_nan() && split.blank_passes) { *left } else { *right };
        }
        let Node::Leaf(leaf) = tree.nodes[at] else { unreachable!() };
        *sum = if ensemble.is_single { f64::from(*sum as f32 + leaf as f32) } else { *sum + leaf };
    }
    sums
}

#[test]
fn the_scorer_equals_a_walk_to_the_last_bit() {
    for seed in 0..48 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (most, outputs) = ([2, 32, 33, 64, 65, 300][seed as usize % 6], random.random_range(1..4));
        let count = random.random_range(1..150);
        let trees = (0..count).map(|at| tree(random, at % outputs, [most, 1, most / 2][at % 3])).collect();
        let (inputs, is_single) = (inputs(), random.random());
        let ensemble = Ensemble { inputs, trees, slopes: Vec::new(), outputs, scale: 1.0, link: Link::Raw, is_single };
        let mut rows = vec![vec![0.0; 4]];
        for at in 0..300 {
            // Runs of rows that differ in one column, and of rows that differ in all.
            let mut row = rows[at].clone();
            row[if at / 40 % 2 == 0 { 0..4 } else { 1..2 }].fill_with(|| value(random));
            rows.push(row);
        }
        let expected: Vec<f64> = rows.iter().flat_map(|row| walked(&ensemble, row)).collect();
        assert_eq!(Scorer::new(Arc::new(ensemble)).sums(&rows), expected, "seed {seed}");
    }
}

#[test]
fn json_and_ubjson_are_one_model() {
    let booster = Booster::read(XGBOOST.as_bytes()).unwrap();
    assert_eq!(booster.features[1].categories, ["trade", "clerk", "nurse", "self employed"]);
    assert_eq!(Booster::read(UBJSON), Ok(booster));
}

#[test]
fn trees_after_the_best_iteration_count_as_in_the_interface_that_saved_them() {
    let with = |attributes: &str| {
        let file = XGBOOST.replacen(r#""attributes":{"#, &format!(r#""attributes":{{{attributes}"#), 1);
        Booster::read(file.as_bytes())
            .map(|booster| (booster.ensemble.trees.len() - 1, booster.note.is_some()))
            .unwrap()
    };
    assert_eq!(with(""), (4, false));
    assert_eq!(with(r#""best_iteration":"1""#), (4, true));
    assert_eq!(with(r#""best_iteration":"1","scikit_learn":"{\"missing\": NaN}","best_score":NaN"#), (2, true));
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    for (file, from, to, named) in [
        (LIGHTGBM, "is_linear=0", "is_linear=1", "linear_tree"),
        (LIGHTGBM, "binary sigmoid:1", "lambdarank", "\"lambdarank\""),
        (LIGHTGBM, "binary sigmoid:1", "regression sqrt", "\"regression sqrt\""),
        (LIGHTGBM, "left_child=", "left_child=0 ", "tree 0"),
        (LIGHTGBM, "end of trees", "", "cut short"),
        (XGBOOST, "binary:logistic", "rank:ndcg", "\"rank:ndcg\""),
        (XGBOOST, "\"gbtree\"", "\"gblinear\"", "gblinear"),
        (XGBOOST, "\"size_leaf_vector\":\"1\"", "\"size_leaf_vector\":\"3\"", "multi_output_tree"),
        (XGBOOST, "\"num_target\":\"1\"", "\"num_target\":\"2\"", "several targets"),
        (XGBOOST, "\"learner\"", "\"tree_info\"", "save_model"),
    ] {
        let refusal = Booster::read(file.replacen(from, to, 1).as_bytes()).unwrap_err();
        assert!(refusal.what.contains(named), "{refusal:?}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_scored() {
    let (random, mut refused) = (&mut ChaCha8Rng::seed_from_u64(1), 0);
    for file in [LIGHTGBM.as_bytes(), XGBOOST.as_bytes(), UBJSON].repeat(150) {
        let (mut file, at) = (file.to_vec(), random.random_range(0..file.len()));
        file[at] = *b"09-9 \n[{#\xff".choose(random).unwrap();
        match Booster::read(&file) {
            Ok(Booster { ensemble, .. }) => {
                let (row, classes) = (vec![1.0; ensemble.inputs.len()], ensemble.classes());
                assert_eq!(Scorer::new(Arc::new(ensemble)).scores(&[row]).len(), classes);
            }
            Err(_) => refused += 1,
        }
    }
    assert!((100..400).contains(&refused), "{refused}");
}
