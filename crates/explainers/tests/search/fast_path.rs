use ndarray::Array2;
use rand::Rng;
use whyso_core::{Item, Output, Seed};
use whyso_learn::kernels::{self, Packed};
use whyso_recommenders::DensePath;

use crate::networks::{history, logits, multi_hot, network, outputs};

/// One layer alone, and widths on both sides of a panel's.
const SHAPES: [&[usize]; 4] = [&[21, 21], &[70, 9, 70], &[65, 64, 5, 65], &[40, 130, 17, 66, 40]];

fn assert_close(ours: impl IntoIterator<Item = f32>, theirs: &[f64], tolerance: f64) {
    let ours: Vec<f32> = ours.into_iter().collect();
    let size = theirs.iter().fold(1e-3, |size: f64, x| size.max(x.abs()));
    assert_eq!(ours.len(), theirs.len());
    for (&ours, theirs) in ours.iter().zip(theirs) {
        assert!((f64::from(ours) - theirs).abs() <= tolerance * size, "{ours} is not {theirs}");
    }
}

fn fractions(seed: u64, rows: usize, items: usize) -> Array2<f32> {
    let mut random = Seed::new(seed).random();
    Array2::from_shape_simple_fn((rows, items), || {
        if random.random_bool(0.4) { random.random_range(0.1..1.0) } else { 0.0 }
    })
}

#[test]
fn packed_products_equal_plain_ones_in_both_directions() {
    for (rows, inputs, outputs) in [(1, 1, 1), (5, 33, 64), (13, 70, 65), (8, 3, 200)] {
        let (left, weights) = (fractions(1, rows, inputs), fractions(2, inputs, outputs) - 0.3);
        let wide = weights.mapv(f64::from);
        let expected = left.mapv(f64::from).dot(&wide);
        let by_columns = weights.t().as_standard_layout().into_owned();
        for packed in [Packed::new(weights.view()), Packed::new(by_columns.t())] {
            assert_close(
                packed.apply(left.as_slice().unwrap(), None),
                &expected.iter().copied().collect::<Vec<_>>(),
                1e-5,
            );
            let column = fractions(3, 1, outputs).row(0).to_owned();
            assert_close(
                packed.apply_transposed(&column.to_vec(), None),
                &wide.dot(&column.mapv(f64::from)).to_vec(),
                1e-5,
            );
        }
    }
}

#[test]
fn softmax_keeps_its_precision_over_the_whole_range() {
    let logits: Vec<f32> =
        (0..500).map(|step| 1000.0 - 0.16 * step as f32).chain([-5000.0, f32::NEG_INFINITY]).collect();
    let total: f64 = logits.iter().map(|&x| f64::from(x - 1000.0).exp()).sum();
    let mut chances = logits.clone();
    assert!((f64::from(kernels::softmax(&mut chances)) - 1000.0 - total.ln()).abs() < 1e-3);
    for (logit, chance) in logits.iter().zip(chances) {
        let expected = f64::from(logit - 1000.0).exp() / total;
        assert!((f64::from(chance) - expected).abs() <= 2e-6 * expected, "{logit}");
    }
}

#[test]
fn scores_equal_the_definition_and_do_not_depend_on_the_batch() {
    for (seed, shape) in (0..48).zip(SHAPES.iter().cycle()) {
        let (network, items) = (network(seed, shape), shape[0]);
        let path = DensePath::new(&network);
        let histories: Vec<Vec<Item>> = (0..8).map(|length| history(seed + length as u64, items, length)).collect();
        let together = path.score(&histories.iter().map(Vec::as_slice).collect::<Vec<_>>());
        for (history, row) in histories.iter().zip(together.rows()) {
            assert_close(row.to_vec(), &outputs(&network, &multi_hot(history, items)), 5e-5);
            assert_eq!(path.score(&[&history.repeat(2)]).row(0), row);
        }
        let weights = fractions(seed, 2, items);
        for (weights, row) in weights.rows().into_iter().zip(path.score_weights(weights.view()).rows()) {
            assert_close(row.to_vec(), &outputs(&network, &weights.mapv(f64::from).to_vec()), 5e-5);
        }
    }
}

#[test]
fn edits_and_shortlists_equal_a_fresh_pass() {
    for (seed, shape) in (0..24).zip(SHAPES.iter().cycle()) {
        let (network, items) = (network(seed, shape), shape[0]);
        let (path, all) = (DensePath::new(&network), history(seed, items, 9));
        let whole = path.encode(&all[..7]);
        let pass = path.pass(vec![path.edited(&whole, &all[..3], &all[7..]), path.edited(&whole, &all[..7], &[])]);
        let ours = path.logits(&pass);
        assert_close(ours[..items].to_vec(), &logits(&network, &multi_hot(&all[3..], items)), 5e-5);
        assert_close(ours[items..].to_vec(), &logits(&network, &multi_hot(&[], items)), 5e-5);
        assert_eq!(path.logits_of(&path.shortlist(&[20, 3]), &pass), [20, 3, items + 20, items + 3].map(|at| ours[at]));
    }
}

#[test]
fn gradients_equal_central_differences() {
    for (seed, shape) in (0..32).zip(SHAPES.iter().cycle()) {
        let (network, items) = (network(seed, shape), shape[0]);
        let (path, weights, targets) = (DensePath::new(&network), fractions(seed, 2, items), [4, 11]);
        let columns: Vec<Item> = history(seed, items, 8);
        let mut logged = network.clone();
        logged.output = if network.output == Output::Sigmoid { Output::Sigmoid } else { Output::Softmax };
        for is_log in [false, true] {
            let gradients = if is_log { DensePath::log_gradients } else { DensePath::gradients };
            let some = gradients(&path, weights.view(), &targets, Some(&columns));
            let all = gradients(&path, weights.view(), &targets, None);
            for (row, target) in targets.into_iter().enumerate() {
                let value = |item: Item, step: f64| {
                    let mut moved = weights.row(row).mapv(f64::from).to_vec();
                    moved[item as usize] += step;
                    if is_log {
                        outputs(&logged, &moved)[target as usize].ln()
                    } else {
                        outputs(&network, &moved)[target as usize]
                    }
                };
                // Upwards only from zero, where the L1 norm has a corner.
                let below = |item: Item| if weights[[row, item as usize]] == 0.0 { 0.0 } else { -1e-7 };
                let slope = |&item: &Item| (value(item, 1e-7) - value(item, below(item))) / (1e-7 - below(item));
                let expected: Vec<f64> = columns.iter().map(slope).collect();
                assert_close(some.row(row).to_vec(), &expected, 2e-3);
                assert_close(columns.iter().map(|&item| all[[row, item as usize]]), &expected, 2e-3);
            }
        }
    }
}

#[test]
fn toggles_are_exact_where_the_first_layer_barely_moves() {
    for (seed, shape) in (0..24).zip(SHAPES.iter().cycle()) {
        let (mut network, items) = (network(seed, shape), shape[0]);
        network.layers[0].weights *= 1e-5;
        let (path, all) = (DensePath::new(&network), history(seed, items, 8));
        let blend = |history: &[Item]| {
            let logits = logits(&network, &multi_hot(history, items));
            logits[2] - 0.5 * logits[7]
        };
        let (kept, gone) = all.split_at(6);
        let removals = (0..6).map(|at| [&kept[..at], &kept[at + 1..]].concat());
        let edits = removals.chain(gone.iter().map(|&item| [kept, &[item]].concat()));
        let expected: Vec<f64> = edits.map(|edited| 1e5 * (blend(&edited) - blend(kept))).collect();
        let pass = path.pass(vec![path.encode(gone), path.encode(kept)]);
        let ours = path.toggles(&pass, 1, &[(2, 1.0), (7, -0.5)], kept, gone);
        assert_close(ours.into_iter().map(|change| 1e5 * change), &expected, 1e-2);
    }
}
