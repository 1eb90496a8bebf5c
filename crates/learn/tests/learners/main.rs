//! The learners, against their definitions.

use ndarray::{Array1, Array2, array, s};
use proptest::prelude::*;
use rand::Rng;
use whyso_core::{Activation, Error, Seed};
use whyso_learn::{Adam, Cholesky, Learner, Ridge, Symmetric, least_squares, pack, product, unpack};

fn noise(rows: usize, columns: usize, seed: u64) -> Array2<f64> {
    let mut random = Seed::new(seed).random();
    Array2::from_shape_simple_fn((rows, columns), || random.random_range(-1.0..1.0))
}

fn single(rows: usize, columns: usize, seed: u64) -> Array2<f32> {
    noise(rows, columns, seed).mapv(|value| value as f32)
}

#[test]
fn products_take_any_layout_and_any_size() {
    for (rows, inner, columns) in [(0, 3, 2), (3, 0, 2), (1, 1, 1), (5, 7, 3), (300, 400, 700), (700, 400, 300)] {
        let (left, right) = (single(inner, rows, 1), single(inner, 2 * columns, 2));
        let (left, right) = (left.t(), right.slice(s![.., ..;2]));
        let result = product(left, right);
        assert_eq!(result.dim(), (rows, columns));
        for ((row, column), value) in result.indexed_iter().step_by(97) {
            assert!((value - left.row(row).dot(&right.column(column))).abs() < 1e-3);
        }
    }
}

#[test]
fn a_symmetric_matrix_of_several_strips_is_inverted() {
    let size = 2 * Symmetric::STRIP + 37;
    let entry = |row: usize, column: usize| 0.9_f64.powi(row.abs_diff(column) as i32) + 0.5;
    let fill = |row: usize, values: &mut [f64]| (0..).zip(values).for_each(|(at, value)| *value = entry(row, at));
    let strips = Symmetric::from_rows(size, &fill).inverse(&|_, _| Ok(())).unwrap().unwrap().into_strips();
    let inverse = |a: usize, b: usize| strips[a.max(b) / Symmetric::STRIP][[a.max(b) % Symmetric::STRIP, a.min(b)]];
    for row in (0..size).step_by(31) {
        for column in (0..size).step_by(62) {
            let unit: f64 = (0..size).map(|at| entry(row, at) * inverse(at, column)).sum();
            assert!((unit - f64::from(row == column)).abs() < 1e-9, "{row} {column} {unit}");
        }
    }
    assert!(Symmetric::from_rows(size, &fill).inverse(&|_, _| Err(Error::cancelled())).is_err());
}

#[test]
fn a_matrix_that_is_not_positive_definite_is_refused() {
    assert!(Cholesky::of(array![[1.0, 2.0], [2.0, 1.0]].view()).is_none());
    assert!(least_squares(Array2::zeros((3, 2)), Array1::ones(3).view(), Array1::ones(3).view(), 0.0).is_none());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn ridge_is_where_its_loss_is_flat(rows in 1..12_usize, columns in 1..12_usize, penalty in 0.01..5.0, seed: u64) {
        let (design, extra) = (noise(rows, columns, seed), noise(2, rows, seed ^ 1));
        let (targets, weights) = (extra.row(0), extra.row(1).mapv(|value| value + 1.1));
        let fit = Ridge::fit(design.clone(), targets, weights.view(), penalty).unwrap();
        let residuals = (&targets - &design.dot(&fit.coefficients) - fit.intercept) * &weights;
        prop_assert!(residuals.sum().abs() < 1e-9);
        prop_assert!((residuals.dot(&design) - penalty * &fit.coefficients).iter().all(|slope| slope.abs() < 1e-9));
    }
}

#[test]
fn adam_starts_with_a_step_of_its_rate_and_reaches_a_minimum() {
    let (mut adam, mut point) = (Adam::new(2, 0.1), [3.0_f32, -2.0]);
    adam.step(&mut point, &[500.0, -0.01]);
    assert!((point[0] - 2.9).abs() < 1e-4 && (point[1] + 1.9).abs() < 1e-4);
    let mut adam = Adam::new(2, 0.1);
    for _ in 0..500 {
        let gradient = point.map(|value| value - 1.0);
        adam.step(&mut point, &gradient);
    }
    assert!(point.iter().all(|value| (value - 1.0).abs() < 1e-2), "{point:?}");
}

#[test]
fn backpropagation_agrees_with_differences() {
    use Activation::*;
    for activation in [Identity, Relu, LeakyRelu(0.1), Tanh, Sigmoid] {
        let mut learner = Learner::new(4, 3, activation, 0.01, &mut Seed::new(1).random());
        let (inputs, slopes) = (single(2, 4, 3), single(2, 3, 4));
        let loss = |inputs: &Array2<f32>| (learner.forward(inputs.view()) * &slopes).sum();
        let differences = Array2::from_shape_fn((2, 4), |at| {
            let mut moved = inputs.clone();
            moved[at] += 1e-3;
            (loss(&moved) - loss(&inputs)) / 1e-3
        });
        let gradient = learner.learn(inputs.view(), learner.forward(inputs.view()).view(), slopes);
        assert!((gradient - differences).iter().all(|gap| gap.abs() < 2e-3), "{activation:?}");
    }
}

#[test]
fn two_layers_learn_exclusive_or_and_survive_packing() {
    let random = &mut Seed::new(2).random();
    let mut first = Learner::new(2, 8, Activation::Tanh, 0.05, random);
    let mut second = Learner::new(8, 1, Activation::Sigmoid, 0.05, random);
    let inputs = [vec![], vec![(0, 1.0)], vec![(1, 1.0)], vec![(0, 1.0), (1, 1.0)]];
    let wanted = array![[0.0], [1.0], [1.0], [0.0]];
    for _ in 0..400 {
        let hidden = first.forward_sparse(&inputs);
        let outputs = second.forward(hidden.view());
        let at_hidden = second.learn(hidden.view(), outputs.view(), &outputs - &wanted);
        first.learn_sparse(&inputs, hidden.view(), at_hidden);
    }
    assert!((second.forward(first.forward_sparse(&inputs).view()) - wanted).iter().all(|gap| gap.abs() < 0.1));

    let (layers, shapes) = ([first.layer, second.layer], [(2, 8, Activation::Tanh), (8, 1, Activation::Sigmoid)]);
    assert_eq!(unpack(&pack(&layers), &shapes).unwrap(), layers);
    assert!(unpack(&pack(&layers)[4..], &shapes).is_err());
}
