use proptest::prelude::*;
use whyso_core::{Item, Seed};
use whyso_explainers::Goal;

use crate::models::{Access, Model, case, cases};

/// Ours, and the mean gain of adding each item over all orders.
fn estimated_and_exact(length: usize, access: Access, seed: u64) -> (Vec<f64>, Vec<f64>) {
    let model = Model::curved(20, access, &mut Seed::new(seed).random());
    let history: Vec<Item> = (0..length as Item).collect();
    let (explainers, recommendation) = case(&model, &history, Vec::new(), Goal::default());
    let worth = |bits: usize| {
        let part: Vec<Item> = history.iter().copied().filter(|item| bits >> item & 1 == 1).collect();
        f64::from(model.scores(&part)[recommendation.target as usize])
    };
    let worths: Vec<f64> = (0..1 << length).map(worth).collect();
    let factorial = |count: usize| (1..=count).product::<usize>() as f64;
    let shapley = |item: usize| {
        let gain = |bits: usize| {
            let size = bits.count_ones() as usize;
            factorial(size) * factorial(length - size - 1) / factorial(length)
                * (worths[bits | 1 << item] - worths[bits])
        };
        (0..1 << length).filter(|bits| bits >> item & 1 == 0).map(gain).sum()
    };
    let values = explainers.shapley_values(&recommendation, Seed::new(seed)).unwrap();
    (values.value().unwrap().clone(), (0..length).map(shapley).collect())
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn short_histories_get_exact_shapley_values(length in 1..=8_usize, dense: bool, seed: u64) {
        let (ours, exact) = estimated_and_exact(length, if dense { Access::Dense } else { Access::WholeItems }, seed);
        prop_assert!(ours.iter().zip(&exact).all(|(ours, exact)| (ours - exact).abs() < 1e-6), "{ours:?} {exact:?}");
    }
}

#[test]
fn sampled_values_add_up_and_come_close() {
    for seed in 0..4 {
        let (ours, exact) = estimated_and_exact(11, Access::Dense, seed);
        assert!((ours.iter().sum::<f64>() - exact.iter().sum::<f64>()).abs() < 1e-6);
        let error: f64 = ours.iter().zip(&exact).map(|(ours, exact)| (ours - exact).powi(2)).sum();
        assert!(error < 0.01 * exact.iter().map(|exact| exact * exact).sum::<f64>(), "{ours:?} {exact:?}");
    }
}
