use ndarray::Array1;
use whyso_core::{Item, Output};
use whyso_explainers::{Goal, Rule};

use crate::networks::{Model, history, network, recommend};

#[test]
fn a_history_with_nothing_to_explain_is_unscored() {
    let explainers = Model::new(network(1, &[12, 4, 12]), None).explainers(Goal::default());
    assert_eq!(explainers.recommend(&[]).unwrap().reason(), Some("the history is empty"));
    assert!(explainers.recommend(&history(1, 12, 7)).unwrap().reason().unwrap().contains("too few unseen items"));
    assert_eq!(recommend(&explainers, &[3, 1, 3, 0, 2, 4, 5]).history, [1, 3, 0, 2, 4, 5]);
    assert!(explainers.recommend(&[12]).is_err());
}

#[test]
fn ranks_and_standings_follow_the_rule() {
    for seed in 0..16 {
        let (network, rule) = (network(seed, &[50, 8, 50]), Rule::ALL[seed as usize / 2 % 2]);
        let model = Model::new(network.clone(), (seed % 2 == 0).then_some(network));
        let (explainers, history) = (model.explainers(Goal { rule, ..Goal::default() }), history(seed, 50, 12));
        let recommendation = recommend(&explainers, &history);
        assert_eq!(
            recommendation.top.iter().map(|&item| recommendation.rank_of(item)).collect::<Vec<_>>(),
            [1, 2, 3, 4, 5]
        );

        let removals: Vec<Vec<Item>> = (0..=12).map(|size| history[..size].repeat(2)).collect();
        for (removed, rank) in removals.iter().zip(explainers.ranks(&recommendation, &removals).unwrap()) {
            assert_eq!(rank, model.rank(&recommendation, removed, rule));
            let standing = explainers.top_after(&recommendation, removed, &[], 100).unwrap();
            assert_eq!((standing.target_rank, standing.top[rank - 1]), (rank, recommendation.target));
            assert_eq!(standing.top.len(), if rule == Rule::Paper { 38 + removed.len() / 2 } else { 38 });
        }

        let added = recommendation.top[1];
        let longer = recommend(&explainers, &[&history[..], &[added]].concat());
        assert_eq!(explainers.top_after(&recommendation, &[], &[added], 5).unwrap().top, longer.top);
    }
}

#[test]
fn an_effect_is_the_share_of_the_lead_that_an_item_gives() {
    let mut network = network(0, &[4, 4]);
    (network.normalise, network.output) = (whyso_core::Normalise::None, Output::Identity);
    network.layers[0].bias = Array1::zeros(4);
    network.layers[0].weights = ndarray::array![[0., 0., 6., 0.], [0., 0., 1., 3.], [0., 0., 0., 0.], [0., 0., 0., 0.]];
    for claimed in [None, Some(network.clone())] {
        let explainers = Model::new(network.clone(), claimed).explainers(Goal { top_k: 1, ..Goal::default() });
        assert_eq!(explainers.effects(&recommend(&explainers, &[0, 1])).unwrap(), [1.5, -0.5]);
    }
}
