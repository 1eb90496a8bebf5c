//! Every method on real ratings and on models that PyTorch exported.

use std::{collections::HashMap, fs, sync::Arc};

use whyso_core::{Event, Histories, History, Item, NoCache, Recommender, Seed, Silent};
use whyso_explainers::{Explainers, Goal, Method, Rule, Status};
use whyso_testing::shared;

/// The model, and the histories of the first `users` users.
fn load(model: &str, ids: &str, users: usize) -> Option<(Arc<dyn Recommender>, Arc<Histories>)> {
    let folder = shared("models/recommenders")?;
    let model = crate::open(&folder.join(model), &folder.join(ids)).unwrap();
    let columns: HashMap<&str, Item> = model.item_ids().iter().map(String::as_str).zip(0..).collect();
    let mut all: Vec<History> = (1..=users).map(|user| History { user: user.to_string(), events: vec![] }).collect();
    for line in fs::read_to_string(shared("data/ml-latest-small/ratings.csv")?).unwrap().lines().skip(1) {
        let fields: Vec<&str> = line.split(',').collect();
        let Some(history) = all.get_mut(fields[0].parse::<usize>().unwrap() - 1) else { break };
        if let Some(&item) = columns.get(fields[1]).filter(|_| fields[2].parse::<f32>().unwrap() >= 4.0) {
            history.events.push(Event { item, rating: None, time: fields[3].parse().ok() });
        }
    }
    all.iter_mut().for_each(|history| history.events.sort_by_key(|event| event.time));
    Some((Arc::new(model), Arc::new(Histories::new(all))))
}

#[test]
fn every_method_that_fits_finds_sets_that_replay() {
    for (file, ids) in [
        ("vae.onnx", "item_ids.txt"),
        ("factors_batch1.onnx", "item_ids.txt"),
        ("sequence.onnx", "item_ids_padded.txt"),
    ] {
        let Some((model, histories)) = load(file, ids, 10) else { return };
        let (goal, seed) = (Goal::default(), Seed::new(1));
        let explainers =
            Explainers::prepare(model.clone(), histories.clone(), &Method::ALL, goal, &NoCache, seed, &Silent).unwrap();
        for method in Method::ALL {
            let fits = file != "sequence.onnx" || !matches!(method, Method::Lxr | Method::Spinrec);
            let mut found = 0;
            for history in histories.all().iter().map(History::items) {
                let recommendation = explainers.recommend(&history).unwrap().value().unwrap().clone();
                let removal = explainers.explain(method, &recommendation, seed).unwrap();
                assert_eq!(removal.status != Status::Unscored, fits, "{file} {method:?} {removal:?}");
                if removal.status == Status::Found {
                    let kept: Vec<Item> =
                        history.iter().copied().filter(|item| !removal.removed.contains(item)).collect();
                    let scores = model.score(&[&kept]).unwrap();
                    let level = scores[[0, recommendation.target as usize]];
                    let above = (0..).zip(&scores).filter(|&(item, &score)| score > level && !history.contains(&item));
                    assert!(above.count() >= goal.top_k, "{file} {method:?} {removal:?}");
                    found += 1;
                }
            }
            assert_eq!(found > 0, fits, "{file} {method:?}");
        }
    }
}

#[test]
fn sets_are_proved_least_through_a_final_sigmoid() {
    let Some((model, histories)) = load("factors_batch1.onnx", "item_ids.txt", 100) else { return };
    for rule in Rule::ALL {
        let (goal, seed) = (Goal { rule, ..Goal::default() }, Seed::new(1));
        let explainers =
            Explainers::prepare(model.clone(), histories.clone(), &[], goal, &NoCache, seed, &Silent).unwrap();
        let mut settled = 0;
        for history in histories.all() {
            let Some(recommendation) = explainers.recommend(&history.items()).unwrap().value().cloned() else {
                continue;
            };
            let [least, accent] = [Method::Smallest, Method::Accent]
                .map(|method| explainers.explain(method, &recommendation, seed).unwrap());
            if accent.status == Status::Found {
                assert!((1..=accent.removed.len()).contains(&least.removed.len()), "{least:?} {accent:?}");
            }
            settled += usize::from(least.optimal || least.status == Status::NoneExists);
        }
        assert!(settled >= 95, "{rule:?} {settled}");
    }
}
