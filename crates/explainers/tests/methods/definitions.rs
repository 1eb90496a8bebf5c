use ndarray::{Array1, Array2};
use whyso_core::{Item, Seed};
use whyso_explainers::{Goal, Method, Status};

use crate::models::{Access, Model, case, falling, noise, ranking};

/// Items 0 to `effects.len()` add their effects to the last item, and nothing to any other.
fn planted(effects: &[f32], items: usize, access: Access) -> Model {
    let mut weights = Array2::zeros((items, items));
    effects.iter().enumerate().for_each(|(item, &effect)| weights[[item, items - 1]] = effect);
    Model::linear(weights, access)
}

#[test]
fn jaccard_and_cosine_weigh_a_niche_item_differently() {
    // Of the target's 9 users, item 0 has 2 and no others, and item 1 has 4 and 7 others. Nobody has item 2.
    let mut users = vec![vec![0, 19]; 2];
    users.extend([vec![vec![1, 19]; 4], vec![vec![19]; 3], vec![vec![1]; 7]].concat());
    let case = case(&planted(&[1.0; 3], 20, Access::WholeItems), &[2, 1, 0], users, Goal::default());
    assert_eq!(ranking(&case, Method::Jaccard, 0), [1, 0, 2], "4/16 against 2/9");
    assert_eq!(ranking(&case, Method::Cosine, 0), [0, 1, 2], "2/√18 against 4/√99");
}

#[test]
fn lime_recovers_planted_effects_in_any_size_of_catalogue() {
    for items in [12, 400] {
        let model = planted(&[1.0, 4.0, -2.0, 2.5, 0.0], items, Access::WholeItems);
        let case = case(&model, &[0, 1, 2, 3, 4], Vec::new(), Goal::default());
        assert_eq!(ranking(&case, Method::Lime, 1), [1, 3, 0, 4, 2]);
    }
}

#[test]
fn random_methods_follow_their_seed() {
    let model = Model::curved(90, Access::Dense, &mut Seed::new(1).random());
    let others = (0..90).map(|first| (first..90).collect()).collect();
    let case = case(&model, &(0..40).collect::<Vec<_>>(), others, Goal::default());
    for method in [Method::Lime, Method::Shap, Method::Spinrec] {
        assert_eq!(ranking(&case, method, 1), ranking(&case, method, 1));
        assert_ne!(ranking(&case, method, 1), ranking(&case, method, 2));
    }
}

#[test]
fn spinrec_ranks_by_the_mean_slope_along_the_path_with_or_without_gradients() {
    // Everyone has items 6 to 9 and nobody has another, so the baseline is just those.
    let (history, baseline): ([Item; 7], Vec<Item>) = ([0, 1, 2, 3, 4, 5, 6], vec![6, 7, 8, 9]);
    for (seed, access) in (0..6).flat_map(|seed| [(seed, Access::Dense), (seed, Access::Fractions)]) {
        let model = Model::curved(20, access, &mut Seed::new(seed).random());
        let case = case(&model, &history, vec![baseline.clone()], Goal::default());
        let target = case.1.target;
        let slope = |item: Item, along: f32, step: f32| {
            let mut point = Array1::from_shape_fn(20, |at| {
                let in_baseline = baseline.contains(&(at as Item)) && at as Item != target;
                (1.0 - along) * f32::from(in_baseline) + along * f32::from(at < 7)
            });
            point[item as usize] += step;
            f64::from(model.run(point)[target as usize] / (2.0 * step))
        };
        let central = |item, point: u8| [0.01, -0.01].map(|step| slope(item, f32::from(point) / 50.0, step));
        let means = history.map(|item| (1..=50).flat_map(|point| central(item, point)).sum::<f64>() / 50.0);
        let spread = means.iter().fold(0.0, |most: f64, mean| most.max(mean.abs()));
        let allowed = spread * if access == Access::Dense { 1e-3 } else { 3e-2 };
        let order = ranking(&case, Method::Spinrec, 1);
        assert!(order.windows(2).all(|pair| means[pair[0] as usize] > means[pair[1] as usize] - allowed), "{means:?}");
    }
}

#[test]
fn on_a_linear_model_slopes_and_shapley_values_are_its_weights() {
    let weights = noise(60, 60, &mut Seed::new(4).random());
    let history: Vec<Item> = (5..35).collect();
    for access in [Access::ItemToItem, Access::Dense, Access::Fractions] {
        let case = case(&Model::linear(weights.clone(), access), &history, Vec::new(), Goal::default());
        let wanted = falling(&history, |item| f64::from(weights[[item as usize, case.1.target as usize]]));
        assert_eq!(ranking(&case, Method::Spinrec, 1), wanted);
        assert_eq!(ranking(&case, Method::Shap, 1), wanted);
    }
}

#[test]
fn what_a_method_cannot_do_is_unscored_with_a_reason() {
    let reason = |model: &Model, method| {
        let (explainers, recommendation) = case(model, &[0, 1], Vec::new(), Goal::default());
        let removal = explainers.explain(method, &recommendation, Seed::new(1)).unwrap();
        assert_eq!(removal.status, Status::Unscored);
        removal.reason.unwrap()
    };
    for method in [Method::Lxr, Method::Spinrec] {
        assert!(reason(&planted(&[1.0, 1.0], 20, Access::WholeItems), method).contains("whole items only"));
    }
    let vetoed = planted(&[1.0, 1.0, f32::NEG_INFINITY], 20, Access::WholeItems);
    assert!(reason(&vetoed, Method::Lime).contains("rules the recommended item out"));
}
