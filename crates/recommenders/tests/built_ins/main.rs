//! The built-in recommenders, against their definitions and on data with planted tastes.

use std::{collections::HashMap, sync::Arc, sync::Mutex};

use ndarray::{Array1, Array2};
use rand::Rng;
use whyso_core::{
    Cache, ErrorCode, Event, Histories, History, Item, NoCache, Recommender, Result, Seed, Silent, Structure,
};
use whyso_learn::least_squares;
use whyso_recommenders::{Alignment, BuiltIn, allowance, held_out_recall, probe_recall};
use whyso_testing::Cancelled;

const ALL: [BuiltIn; 3] = [
    BuiltIn::Ease { lambda: 20.0 },
    BuiltIn::ItemKnn { neighbours: 20 },
    BuiltIn::Vae { hidden: 48, latent: 16, epochs: 60 },
];

/// Users and items fall into five tastes, and users mostly like their own.
fn simulated(users: usize, items: usize) -> Histories {
    let mut random = Seed::new(3).random();
    let history = |user: usize| {
        let liked = (0..items).filter(|item| random.random_bool(if item % 5 == user % 5 { 0.5 } else { 0.02 }));
        let events = liked.map(|item| Event { item: item as Item, rating: None, time: None }).collect();
        History { user: user.to_string(), events }
    };
    Histories::new((0..users).map(history).collect())
}

fn matrix(histories: &Histories, items: usize) -> Array2<f64> {
    let mut matrix = Array2::zeros((histories.all().len(), items));
    for (user, history) in histories.all().iter().enumerate() {
        history.events.iter().for_each(|event| matrix[[user, event.item as usize]] = 1.0);
    }
    matrix
}

fn fit(model: &BuiltIn, histories: &Histories, items: usize) -> Arc<dyn Recommender> {
    model.fit(histories, items, &NoCache, Seed::new(1), &Silent).unwrap()
}

fn weights(model: &dyn Recommender) -> Array2<f64> {
    let Structure::ItemToItem(weights) = model.structure() else { panic!("not item to item") };
    Array2::from_shape_fn((model.items(), model.items()), |(i, j)| weights.at(i as Item, j as Item).into())
}

/// A model whose scores are put in the order of some columns, and multiplied by a sign.
struct Mapped(Arc<dyn Recommender>, Vec<usize>, f32);

impl Recommender for Mapped {
    fn items(&self) -> usize {
        self.0.items()
    }

    fn score(&self, histories: &[&[Item]]) -> Result<Array2<f32>> {
        Ok(self.0.score(histories)?.select(ndarray::Axis(1), &self.1) * self.2)
    }
}

#[test]
fn a_shifted_id_map_is_told_from_a_right_and_a_shuffled_one() {
    use rand::seq::SliceRandom;
    let (histories, items) = (simulated(200, 300), 300);
    let model = fit(&ALL[0], &histories, items);
    let alignment = |columns: Vec<usize>, sign: f32| {
        probe_recall(&Mapped(model.clone(), columns, sign), &histories, Seed::new(1), 200).unwrap().alignment
    };
    let slipped = |from: usize, by: isize| {
        (0..items)
            .map(|line| if line < from { line } else { (line + items).wrapping_add_signed(-by) % items })
            .collect()
    };
    assert_eq!(alignment(slipped(0, 0), 1.0), Alignment::Right);
    for (start, shift) in [(0, 1), (0, -1), (200, 1), (100, -1)] {
        let found = alignment(slipped(start, shift), 1.0);
        let is_near = |from: Item| from as usize + 20 >= start && (from as usize) < start + 100;
        assert!(matches!(found, Alignment::Shifted { by, from } if by == shift && is_near(from)), "{start}: {found:?}");
    }
    assert_eq!(alignment(slipped(0, 0), -1.0), Alignment::Unclear, "a model that shuns what is liked is not shifted");
    for seed in 0..10 {
        let mut columns: Vec<usize> = (0..items).collect();
        columns.shuffle(&mut Seed::new(seed).random());
        assert_eq!(alignment(columns, 1.0), Alignment::Unclear, "{seed}");
    }
}

#[derive(Default)]
struct Kept(Mutex<HashMap<String, Vec<u8>>>);

impl Cache for Kept {
    fn keep(&self, name: &str, make: &mut dyn FnMut() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        // Unlocked meanwhile, since making one thing may shelve others.
        let kept = self.0.lock().unwrap().get(name).cloned();
        let bytes = kept.map_or_else(make, Ok)?;
        self.0.lock().unwrap().insert(name.into(), bytes.clone());
        Ok(bytes)
    }
}

#[test]
fn ease_regresses_each_item_on_the_others_in_both_forms() {
    for (users, items) in [(60, 25), (12, 45), (200, 300), (270, 560), (1, 1)] {
        let mut histories = simulated(users, items).all().to_vec();
        histories[0].events = vec![Event { item: 0, rating: None, time: None }];
        let histories = Histories::new(histories);
        let (fitted, likes) = (weights(&*fit(&ALL[0], &histories, items)), matrix(&histories, items));
        for item in [0, items / 2, items - 1] {
            let mut others = likes.clone();
            others.column_mut(item).fill(0.0);
            let wanted = least_squares(others, likes.column(item), Array1::ones(users).view(), 20.0).unwrap();
            assert!((wanted - fitted.column(item)).iter().all(|gap| gap.abs() < 1e-6), "{users} × {items}");
        }
    }
}

#[test]
fn item_knn_keeps_each_items_greatest_cosines() {
    let histories = simulated(80, 30);
    let (fitted, likes) = (weights(&*fit(&BuiltIn::ItemKnn { neighbours: 4 }, &histories, 30)), matrix(&histories, 30));
    let overlaps = likes.t().dot(&likes);
    for item in 0..30 {
        let cosine =
            |other: usize| overlaps[[other, item]] / (overlaps[[other, other]] * overlaps[[item, item]]).sqrt();
        let (kept, left): (Vec<_>, Vec<_>) = (0..30).partition(|&other| fitted[[other, item]] != 0.0);
        assert!(kept.len() == 4 && !kept.contains(&item));
        for near in kept {
            assert!((fitted[[near, item]] - cosine(near)).abs() < 1e-6);
            assert!(left.iter().all(|&far| far == item || cosine(far) <= cosine(near) + 1e-6));
        }
    }
}

#[test]
fn every_model_finds_planted_tastes_and_popularity_does_not() {
    let histories = simulated(400, 100);
    for model in &ALL {
        let cache = Kept::default();
        let recall = held_out_recall(model, &histories, 100, &cache, Seed::new(1), &Silent).unwrap();
        let mean = recall.per_user.iter().sum::<f64>() / 400.0;
        assert_eq!((recall.k, recall.per_user.len()), (10, 400));
        assert!(mean > 0.55 && mean < 0.9, "{model:?} {mean}");
        assert!((recall.chance - 10.0 / 90.0).abs() < 0.01 && recall.popularity < 0.2, "{recall:?}");
        assert_eq!(held_out_recall(model, &histories, 100, &cache, Seed::new(1), &Cancelled).unwrap(), recall);
        assert_eq!(cache.0.lock().unwrap().len(), 1);
    }
}

#[test]
fn a_wrong_id_map_brings_probed_recall_down_to_chance() {
    let histories = simulated(400, 100);
    let model = fit(&ALL[0], &histories, 100);
    let mut shuffled = histories.all().to_vec();
    shuffled.iter_mut().flat_map(|history| &mut history.events).for_each(|e| e.item = e.item % 5 * 20 + e.item / 5);
    let lift = |histories: &Histories| {
        let recall = probe_recall(&*model, histories, Seed::new(1), 200).unwrap();
        assert_eq!(recall.per_user.len(), 200);
        recall.per_user.iter().sum::<f64>() / 200.0 / recall.chance
    };
    assert!(lift(&histories) > 5.0);
    assert!(lift(&Histories::new(shuffled)) < 1.3);
}

#[test]
fn threads_change_no_bit_and_weights_of_one_are_a_history() {
    let histories = simulated(330, 600);
    for model in [ALL[0].clone(), ALL[1].clone(), BuiltIn::Vae { hidden: 900, latent: 8, epochs: 1 }] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| fit(&model, &histories, 600))
        });
        let scores = one.score(&[&[7, 2, 400], &[]]).unwrap();
        assert!(scores.iter().all(|score| score.is_finite()));
        assert_eq!(scores, three.score(&[&[2, 400, 7], &[]]).unwrap());
        let ones = Array2::from_shape_fn((2, 600), |at| f32::from([(0, 2), (0, 7), (0, 400)].contains(&at)));
        assert_eq!(scores, one.score_weights(ones.view()).unwrap());
    }
}

#[test]
fn fitting_can_be_cancelled_and_a_cached_vae_is_not_trained_again() {
    let (histories, cache) = (simulated(50, 20), Kept::default());
    for model in &ALL {
        let stopped = model.fit(&histories, 20, &cache, Seed::new(1), &Cancelled);
        assert_eq!(stopped.err().unwrap().code, ErrorCode::Cancelled);
    }
    let trained = ALL[2].fit(&histories, 20, &cache, Seed::new(1), &Silent).unwrap();
    let kept = ALL[2].fit(&histories, 20, &cache, Seed::new(1), &Cancelled).unwrap();
    assert_eq!(trained.score(&[&[1, 6]]).unwrap(), kept.score(&[&[1, 6]]).unwrap());
}

#[test]
fn ease_is_cached_only_when_it_is_large() {
    let (cache, seed) = (Kept::default(), Seed::new(1));
    ALL[0].fit(&simulated(50, 20), 20, &cache, seed, &Silent).unwrap();
    assert!(cache.0.lock().unwrap().is_empty());

    let event = |item: Item| Event { item: item % 5000, rating: None, time: None };
    let history = |user: Item| History { user: user.to_string(), events: [user, 7 * user + 1].map(event).into() };
    let histories = Histories::new((0..3000).map(history).collect());
    let scores = |progress| ALL[0].fit(&histories, 5000, &cache, seed, progress).unwrap().score(&[&[700]]).unwrap();
    let fitted = scores(&Silent);
    assert!(fitted[[0, 4901]] > 0.04);
    assert_eq!(fitted, scores(&Cancelled));
    assert!(cache.0.lock().unwrap().values().map(Vec::len).sum::<usize>() < 5000 * 5000 * 4 * 6 / 10);
}

#[test]
fn what_cannot_be_fitted_is_refused_with_a_hint() {
    let ease = BuiltIn::named("ease").unwrap();
    assert!(ease.check_size(6000, 3400).is_ok() && BuiltIn::named("als").is_none());
    let refusal = ease.check_size(500_000, 90_000).unwrap_err();
    assert!(refusal.message.contains("64.8 GB") && refusal.hint.contains("min_item_users"), "{refusal}");
    assert!(BuiltIn::named("item-knn").unwrap().check_size(10, usize::MAX).is_err());
    BuiltIn::named("item-knn").unwrap().check_size(10, 200_000).unwrap();

    let refusal = |model: BuiltIn, histories| model.fit(&histories, 20, &NoCache, Seed::new(1), &Silent).err().unwrap();
    assert!(refusal(BuiltIn::Ease { lambda: f64::NAN }, simulated(9, 20)).message.contains("lambda"));
    assert!(refusal(ease, Histories::default()).hint.contains("min_rating"));
}

/// Files in a folder stand in for the kernel's.
#[test]
fn the_tightest_cap_on_memory_holds() {
    let allowed = |files: &[(&str, &str)]| {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [("proc/meminfo", "MemTotal:  8000000 kB\n")].iter().chain(files) {
            std::fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(name), text).unwrap();
        }
        allowance(root.path(), 2) / 0.75
    };
    assert_eq!(allowed(&[]), 8_192e6);
    let slurm = [
        ("proc/self/cgroup", "0::/slurm/job_7/step_0\n"),
        ("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max\n"),
        ("sys/fs/cgroup/slurm/job_7/memory.max", "2000000000\n"),
        ("sys/fs/cgroup/slurm/job_7/memory.stat", "anon 500000000\nfile 900000000\n"),
    ];
    assert_eq!(allowed(&slurm), 1.5e9);
    let container = [
        ("proc/self/cgroup", "5:cpu:/docker/ab\n4:memory:/docker/ab\n0::/\n"),
        ("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000000000\n"),
    ];
    assert_eq!(allowed(&container), 1e9);
    let ulimit = [
        (
            "proc/self/limits",
            "Max data size  unlimited  unlimited  bytes\nMax address space  3024000000  unlimited  bytes\n",
        ),
        ("sys/devices/system/cpu/cpu0/cache/index3/size", "25000K\n"),
        ("proc/self/status", "VmSize:\t 1000000 kB\n"),
    ];
    assert_eq!(allowed(&ulimit), 2e9 - 102.4e6);
}
