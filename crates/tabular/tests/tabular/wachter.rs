//! `wachter` by gradients and by differences, where the least cost is known.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use rand::Rng;
use whyso_core::{Answers, Classifier, Profile, Result, Seed};
use whyso_tabular::*;
use whyso_trees::{Curve, Input, Network, Unit};

use crate::{model, table, wide};

/// It counts the rows that it is asked about.
struct Counted(Arc<Network>, Vec<String>, AtomicUsize);

impl Classifier for Counted {
    fn labels(&self) -> &[String] {
        &self.1
    }

    fn columns(&self) -> Vec<usize> {
        (0..60).collect()
    }

    fn answers(&self, rows: &[Profile]) -> Result<Answers> {
        self.2.fetch_add(rows.len(), Ordering::Relaxed);
        Ok(Answers { scores: rows.iter().flat_map(|row| self.0.scores(row)).collect(), decided: None })
    }
}

/// The cost of the answer and the rows asked about, with sight of the network and without.
fn both_ways(
    space: &Space,
    network: Network,
    threshold: Option<f64>,
    price: &dyn Fn(&[f64]) -> f64,
) -> [(f64, usize); 2] {
    let network = Arc::new(network);
    [Some(network.clone()), None].map(|seen| {
        let model = Arc::new(Counted(network.clone(), vec!["no".into(), "yes".into()], AtomicUsize::new(0)));
        let decision = &Decision::new(model.clone(), "yes", threshold).unwrap().with_network(seen);
        let problem = Problem { space, decision, person: &[0.0; 60], price, is_sum: true, budget: 200_000 };
        let answer = problem.run(Search::Wachter, &Precedents::default()).unwrap();
        let Answer::Found { target, optimal: false } = answer else { panic!("{answer:?}") };
        (price(&target), model.2.load(Ordering::Relaxed))
    })
}

#[test]
fn a_linear_models_gradient_is_its_differences() {
    for seed in (2..40).step_by(3) {
        let random = &mut Seed::new(seed).random();
        let table = table(random);
        let ensemble = Arc::new(model(random, &table, seed));
        let (network, scorer) = (Network::linear(&ensemble).unwrap(), whyso_trees::Scorer::new(ensemble.clone()));
        let weights: Vec<f64> = (0..ensemble.classes()).map(|class| f64::from(class == 1)).collect();
        for row in &table.rows[..20] {
            let ends = [0.01, -0.01].map(|step| [&row[..2], &[row[2] + step], &row[3..]].concat());
            let (scores, gradient) = (scorer.scores(&ends), network.gradient(row, &weights));
            let own = gradient.effect(2, ends[0][2]) - gradient.effect(2, ends[1][2]);
            assert!((own - (scores[1] - scores[weights.len() + 1])).abs() < 2e-7, "seed {seed}");
        }
        assert!(Network::linear(&model(random, &table, seed + 1)).is_none());
    }
}

#[test]
fn it_comes_near_the_least_cost_and_with_gradients_hardly_asks_the_model() {
    for seed in 0..6 {
        let random = &mut Seed::new(seed).random();
        let weights: Vec<f64> = (0..8).map(|_| random.random_range(1e-4..1e-3)).collect();
        let (intercept, threshold) = (random.random_range(-12.0..-5.0), (seed % 2 == 0).then_some(0.8));
        let (space, _, ensemble) = wide(&weights, intercept);
        // The point of a plane that is nearest to 0.
        let needed = threshold.map_or(0.0, |_| 4_f64.ln()) - intercept;
        let least = needed.powi(2) / weights.iter().map(|weight| (weight * 1e4).powi(2)).sum::<f64>();
        let price = |target: &[f64]| target.iter().map(|value| (value / 1e4).powi(2)).sum();
        let [seen, unseen] = both_ways(&space, Network::linear(&ensemble).unwrap(), threshold, &price);
        assert!(seen.0 >= least && seen.0 < 1.03 * least && unseen.0 < 1.25 * least, "{seen:?} {unseen:?} {least}");
        assert!(seen.1 * 50 < unseen.1, "{seen:?} {unseen:?}");
    }
}

#[test]
fn where_the_gradient_is_zero_differences_find_the_way() {
    let mut network = Network::default();
    let input = network.add(Unit::Input(Input::plain(0)));
    let awake = network.add(Unit::Curve(Curve::Clip(3000.0, f64::INFINITY), input));
    let logits = network.extend([-1.0, 1.0].map(|sign| Unit::Sum(vec![(awake, sign * 1e-3)], sign * -4.95)));
    network.classes = network.curved(Curve::Sigmoid, &logits);
    let costs = both_ways(&wide(&[1.0], 0.0).0, network, None, &|target| target[0] / 1e4).map(|way| way.0);
    assert_eq!(costs, [0.5; 2]);
}
