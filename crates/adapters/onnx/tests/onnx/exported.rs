//! Models that PyTorch exported, on real ratings.

use std::{collections::HashMap, fs, sync::Arc, thread};

use serde_json::Value;
use whyso_core::{Item, NoCache, Recommender, Seed, Silent, Structure};
use whyso_explainers::{Explainers, Goal, Method, Rule, Status};
use whyso_onnx::OnnxRecommender;
use whyso_recommenders::DensePath;
use whyso_testing::shared;

struct Fixture {
    model: Arc<OnnxRecommender>,
    /// Histories, each with PyTorch's top five.
    users: Vec<(Vec<Item>, Vec<Item>)>,
}

fn fixture(name: &str, ids: &str) -> Option<Fixture> {
    let folder = shared("models/recommenders")?;
    let model = Arc::new(crate::open(&folder.join(name), &folder.join(ids)).unwrap());
    let columns: HashMap<&str, Item> = model.item_ids().iter().map(String::as_str).zip(0..).collect();
    let expected: Value = serde_json::from_slice(&fs::read(folder.join("expected_top5.json")).unwrap()).unwrap();
    let ratings = fs::read_to_string(shared("data/ml-latest-small/ratings.csv")?).unwrap();
    let user = |(user, top): (&String, &Value)| {
        let prefix = format!("{user},");
        let mut rows: Vec<Vec<&str>> =
            ratings.lines().filter(|line| line.starts_with(&prefix)).map(|line| line.split(',').collect()).collect();
        rows.sort_by_key(|row| row[3].parse::<i64>().unwrap());
        let liked = rows.iter().filter(|row| row[2].parse::<f32>().unwrap() >= 4.0);
        let top = top.as_array().unwrap().iter().map(|id| columns[id.as_str().unwrap()]);
        (liked.filter_map(|row| columns.get(row[1]).copied()).collect(), top.collect())
    };
    let users = expected[name].as_object().unwrap().iter().map(user).collect();
    Some(Fixture { model, users })
}

fn check(name: &str, ids: &str, is_dense: bool) {
    let Some(Fixture { model, users }) = fixture(name, ids) else { return };
    assert_eq!((model.items(), users.len()), (1956, 11));
    let histories: Vec<&[Item]> = users.iter().map(|(history, _)| &history[..]).collect();
    let scores = model.score(&histories).unwrap();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(model.score(&histories).unwrap(), scores));
        }
    });
    assert_eq!(matches!(model.structure(), Structure::Dense(_)), is_dense, "{}", model.describe());
    if let Structure::Dense(network) = model.structure() {
        let fast = DensePath::new(network).score(&histories);
        assert!(fast.iter().zip(&scores).all(|(ours, theirs)| (ours - theirs).abs() <= 1e-4 * theirs + 3e-7));
    }

    for rule in Rule::ALL {
        let (goal, seed) = (Goal { rule, ..Goal::default() }, Seed::new(0));
        let explainers =
            Explainers::prepare(model.clone(), Arc::default(), &[], goal, &NoCache, seed, &Silent).unwrap();
        let mut found = 0;
        for (history, top) in &users {
            let recommendation = explainers.recommend(history).unwrap().value().unwrap().clone();
            assert_eq!(&recommendation.top, top);
            let [accent, smallest] = [Method::Accent, Method::Smallest]
                .map(|method| explainers.explain(method, &recommendation, seed).unwrap());
            if accent.status == Status::Found {
                assert!(smallest.status == Status::Found && smallest.removed.len() <= accent.removed.len());
            }
            for removal in [accent, smallest].iter().filter(|removal| removal.status == Status::Found) {
                let kept: Vec<Item> = history.iter().copied().filter(|item| !removal.removed.contains(item)).collect();
                assert_eq!(kept.len() + removal.removed.len(), history.len());
                let (row, hidden) = (
                    model.score(&[&kept]).unwrap().row(0).to_vec(),
                    if rule == Rule::Strict { history } else { &kept },
                );
                let ahead = (0..)
                    .zip(&row)
                    .filter(|&(item, &score)| score > row[top[0] as usize] && !hidden.contains(&item))
                    .count();
                assert!(ahead >= 5 && removal.rank_after == Some(ahead + 1), "{removal:?}");
                found += 1;
            }
        }
        assert!(found >= users.len(), "only {found} sets were replayed");
    }
}

#[test]
fn a_vae_with_external_weights() {
    check("vae.onnx", "item_ids.txt", true);
}

#[test]
fn factors_with_a_fixed_batch_of_one() {
    check("factors_batch1.onnx", "item_ids.txt", true);
}

#[test]
fn attention_over_a_padded_sequence() {
    check("sequence.onnx", "item_ids_padded.txt", false);
}
