//! `smallest` on models that it can't see into: sequences with a window, and lists of the best few.

use std::sync::{Arc, Mutex};

use itertools::Itertools;
use ndarray::Array2;
use whyso_core::{Item, NoCache, Recommender, Result, Seed, Silent, TopN};
use whyso_explainers::{Explainers, Goal, Method, Rule, Status};

use crate::networks::{Model, history, network, recommend};

const ITEMS: usize = 40;

struct Opaque {
    model: Arc<Model>,
    window: Option<usize>,
    top_n: Option<TopN>,
    /// Each history as the model got it, and for a list what was excluded.
    asked: Mutex<Vec<[Vec<Item>; 2]>>,
}

impl Opaque {
    fn latest<'a>(&self, history: &'a [Item]) -> &'a [Item] {
        &history[history.len().saturating_sub(self.window.unwrap_or(usize::MAX))..]
    }

    /// What is not excluded, best first, with its score.
    fn ranking(&self, history: &[Item], excluded: &[Item]) -> Vec<(Item, f32)> {
        let scored = (0..).zip(self.model.row(self.latest(history))).filter(|(item, _)| !excluded.contains(item));
        scored.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect()
    }
}

impl Recommender for Opaque {
    fn items(&self) -> usize {
        ITEMS
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        self.score_excluding(histories, histories)
    }

    fn score_excluding(&self, histories: &[&[Item]], excluded: &[&[Item]]) -> Result<Array2<f32>> {
        let mut rows = Array2::from_elem((histories.len(), ITEMS), f32::NEG_INFINITY);
        for ((history, &excluded), mut row) in histories.iter().zip(excluded).zip(rows.rows_mut()) {
            let excluded = if self.top_n.is_some() { excluded } else { &[] };
            self.asked.lock().unwrap().push([self.latest(history).to_vec(), excluded.to_vec()]);
            let TopN { length, has_scores } = self.top_n.unwrap_or(TopN { length: ITEMS, has_scores: true });
            for (place, (item, score)) in (1..=length).zip(self.ranking(history, excluded)) {
                row[item as usize] = if has_scores { score } else { -(place as f32).ln() };
            }
        }
        Ok(rows)
    }

    fn top_n(&self) -> Option<TopN> {
        self.top_n
    }

    fn window(&self) -> Option<usize> {
        self.window
    }
}

#[test]
fn proofs_agree_with_brute_force_and_nothing_is_asked_twice() {
    let (mut proved, mut at_once) = (0, 0);
    for seed in 0..108_u64 {
        let pick = |step: u64, of: u64| (seed / step % of) as usize;
        let goal = Goal { rule: Rule::ALL[pick(1, 2)], top_k: [1, 4][pick(18, 2)], ..Goal::default() };
        let top_n = [None, Some((10, true)), Some((4, false))][pick(2, 3)];
        let mut network = network(seed, &[ITEMS, 8, ITEMS]);
        network.output = whyso_core::Output::Identity;
        let model = Arc::new(Opaque {
            model: Model::new(network, None),
            window: [None, Some(2), Some(5)][pick(6, 3)],
            top_n: top_n.map(|(length, has_scores)| TopN { length, has_scores }),
            asked: Mutex::default(),
        });
        let explainers =
            Explainers::prepare(model.clone(), Arc::default(), &[], goal, &NoCache, Seed::new(0), &Silent).unwrap();
        let history = history(seed, ITEMS, [4, 8, 20][pick(36, 3)]);
        let recommendation = recommend(&explainers, &history);
        let removal = explainers.explain(Method::Smallest, &recommendation, Seed::new(0)).unwrap();

        let asked = model.asked.lock().unwrap().clone();
        assert!(asked.iter().all_unique() && asked.len() == 1 + removal.queries, "{seed}");
        let works = |removed: &[Item]| {
            let kept = history.iter().copied().filter(|item| !removed.contains(item)).collect_vec();
            let ranking = model.ranking(&kept, if goal.rule == Rule::Strict { &history } else { &kept });
            ranking[..goal.top_k].iter().all(|&(item, _)| item != recommendation.target)
        };
        assert!(removal.status != Status::Found || works(&removal.removed), "{seed}");
        let bound = if removal.status == Status::NoneExists { history.len() + 1 } else { removal.bound.unwrap() };
        assert!(
            (1..bound).flat_map(|size| history.iter().copied().combinations(size)).all(|set| !works(&set)),
            "{seed}"
        );
        assert!(history.len() > 8 || removal.optimal || removal.status == Status::NoneExists, "{seed}");
        proved += usize::from(removal.optimal && bound > 1);
        if history.len() == 20 && works(&history[19..]) {
            assert!(removal.queries <= 4, "{seed}");
            at_once += 1;
        }
    }
    assert!(proved > 10 && at_once > 3, "{proved} and {at_once}");
}
