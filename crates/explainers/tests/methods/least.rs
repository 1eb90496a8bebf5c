use ndarray::{Array1, Array2};
use proptest::prelude::*;
use rand::Rng;
use whyso_core::{Activation, DenseLayer, Item, Output, Random, Seed};
use whyso_explainers::{Goal, Method, Removal, Rule, Status};

use crate::models::{Access, Model, case, cases, noise};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Weights {
    Signed,
    /// Small whole numbers, which tie often.
    Whole,
    /// Mostly zero and never negative, as item-kNN's.
    Sparse,
    /// Tenths, whose sums tie on paper and differ by rounding.
    Tenths,
    /// Huge terms that cancel, and take the small ones' last digits with them.
    Cancelling,
}

impl Weights {
    fn draw(self, rows: usize, columns: usize, random: &mut Random) -> Array2<f32> {
        noise(rows, columns, random).mapv(|value| match self {
            Self::Signed => value + 0.3,
            Self::Whole => (2.0 * value).round(),
            Self::Sparse => (value - 0.4).max(0.0),
            Self::Tenths => (4.0 * value).round() / 10.0,
            Self::Cancelling => [value, value, 3e6, -3e6][random.random_range(0..4)],
        })
    }
}

fn weights() -> impl Strategy<Value = Weights> {
    prop::sample::select(&[Weights::Signed, Weights::Whole, Weights::Sparse, Weights::Tenths, Weights::Cancelling][..])
}

fn goals() -> impl Strategy<Value = Goal> {
    (prop::sample::select(&Rule::ALL[..]), 1..=5_usize).prop_map(|(rule, top_k)| Goal { rule, top_k, max_removals: 50 })
}

/// Checks every claim of the answer against all parts of the history, and returns it.
fn checked(model: &Model, length: usize, goal: Goal) -> Removal {
    let history: Vec<Item> = (0..length as Item).collect();
    let (explainers, recommendation) = case(model, &history, Vec::new(), goal);
    let works = |bits: u32| {
        let scores = model.scores(&history.iter().copied().filter(|item| bits >> item & 1 == 0).collect::<Vec<_>>());
        let competes = |item: usize| item >= length || (goal.rule == Rule::Paper && bits >> item & 1 == 1);
        let above = |&item: &usize| scores[item] > scores[recommendation.target as usize] && competes(item);
        (0..scores.len()).filter(above).count() >= goal.top_k
    };
    let mut parts: Vec<u32> = (1..1 << length).collect();
    parts.sort_by_key(|bits| bits.count_ones());
    let least = parts.into_iter().find(|&bits| works(bits)).map(|bits| bits.count_ones() as usize);

    let removal = explainers.explain(Method::Smallest, &recommendation, Seed::new(1)).unwrap();
    match removal.status {
        Status::Found => assert!(works(removal.removed.iter().map(|item| 1 << item).sum())),
        Status::NoneExists => assert_eq!(least, None),
        status => assert_eq!(status, Status::NotFound),
    }
    assert!(!removal.optimal || least == Some(removal.removed.len()), "{removal:?}, but the least is {least:?}");
    assert!(least.is_none() || removal.bound <= least, "{removal:?}, but the least is {least:?}");
    removal
}

fn is_settled(removal: &Removal) -> bool {
    removal.optimal || removal.status == Status::NoneExists
}

proptest! {
    #![proptest_config(cases(600))]

    #[test]
    fn item_to_item_answers_equal_brute_force(
        kind in weights(), goal in goals(), length in 1..=9_usize, spare in 1..20_usize, seed: u64,
    ) {
        let items = length + goal.top_k + spare;
        let model = Model::linear(kind.draw(items, items, &mut Seed::new(seed).random()), Access::ItemToItem);
        let removal = checked(&model, length, goal);
        prop_assert!(is_settled(&removal) || !matches!(kind, Weights::Signed | Weights::Sparse));
    }

    #[test]
    fn factor_models_answers_equal_brute_force(
        kind in weights(), goal in goals(), length in 1..=7_usize, spare in 1..12_usize, seed: u64,
        output in prop::sample::select(&[Output::Identity, Output::Sigmoid][..]), depth in 1..=3_usize,
    ) {
        let (items, random) = (length + goal.top_k + spare, &mut Seed::new(seed).random());
        let widths = [&[items][..], &vec![3; depth - 1], &[items]].concat();
        let layer = |pair: &[usize]| DenseLayer {
            weights: kind.draw(pair[0], pair[1], random),
            bias: Array1::from_iter(kind.draw(1, pair[1], random)),
            activation: Activation::Identity,
        };
        let mut model = Model::linear(Array2::zeros((0, 0)), Access::Dense);
        (model.network.layers, model.network.output) = (widths.windows(2).map(layer).collect(), output);
        let removal = checked(&model, length, goal);
        prop_assert!(is_settled(&removal) || (kind != Weights::Signed && kind != Weights::Sparse));
    }
}

/// Item `length` leads by much, and each rival gains from other removals, so the bound alone is weak.
fn contested(length: usize, rivals: usize, lead: f32, seed: u64) -> Model {
    let items = length + 1 + rivals;
    let mut weights = noise(items, items, &mut Seed::new(seed).random());
    for column in length..items {
        let mean = (0..length).map(|item| weights[[item, column]]).sum::<f32>() / length as f32;
        weights.column_mut(column).mapv_inplace(|weight| if column == length { lead } else { weight - mean });
    }
    Model::linear(weights, Access::ItemToItem)
}

#[test]
fn rivals_that_pull_apart_need_branching_and_still_equal_brute_force() {
    let goal = Goal::default();
    let removals: Vec<Removal> = (0..12).map(|seed| checked(&contested(12, 8, 0.2, seed), 12, goal)).collect();
    assert!(removals.iter().all(is_settled));
    assert!(removals.iter().any(|removal| removal.removed.len() >= 5));
}

#[test]
fn a_search_that_runs_out_of_work_gives_its_bound_and_claims_no_proof() {
    let history: Vec<Item> = (0..120).collect();
    let (explainers, recommendation) = case(&contested(120, 200, 0.15, 1), &history, Vec::new(), Goal::default());
    let removal = explainers.explain(Method::Smallest, &recommendation, Seed::new(1)).unwrap();
    assert_eq!((removal.status, removal.optimal), (Status::Found, false));
    assert!((15..removal.removed.len()).contains(&removal.bound.unwrap()), "{removal:?}");
}
