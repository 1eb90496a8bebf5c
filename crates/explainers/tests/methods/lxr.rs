use std::sync::{Arc, Mutex};

use ndarray::Array2;
use rand::seq::IteratorRandom;
use whyso_core::{Cache, ErrorCode, Item, NoCache, Progress, Result, Seed, Silent};
use whyso_explainers::{Explainers, Goal, Method};
use whyso_testing::Cancelled;

use crate::models::{Access, Model, histories};

const ITEMS: usize = 24;

/// Item i, below 4, is the one cause of item 20 + i. The rest speak a little against those.
fn prepare(access: Access, cache: &dyn Cache, progress: &dyn Progress) -> Result<Explainers> {
    let weights = Array2::from_shape_fn((ITEMS, ITEMS), |(item, scored)| match (item, scored) {
        (..4, _) if scored == 20 + item => 3.0,
        (_, 20..) => -0.1,
        _ => 0.0,
    });
    let model = Arc::new(Model::linear(weights, access));
    let users = histories((0..48).map(history));
    Explainers::prepare(model, users, &[Method::Lxr], Goal::default(), cache, Seed::new(1), progress)
}

fn history(user: Item) -> Vec<Item> {
    let mut items = (4..20).choose_multiple(&mut Seed::new(user.into()).random(), 4);
    items.push(user % 4);
    items
}

fn rankings(explainers: &Explainers) -> Vec<Vec<Item>> {
    let rank = |user| {
        let recommendation = explainers.recommend(&history(user)).unwrap().value().unwrap().clone();
        explainers.explain(Method::Lxr, &recommendation, Seed::new(1)).unwrap().ranking.unwrap()
    };
    (100..120).map(rank).collect()
}

#[test]
fn it_learns_planted_causes_for_new_users_however_it_gets_slopes() {
    for access in [Access::ItemToItem, Access::Dense, Access::Fractions] {
        let firsts: Vec<Item> =
            rankings(&prepare(access, &NoCache, &Silent).unwrap()).iter().map(|all| all[0]).collect();
        assert_eq!(firsts, (100..120).map(|user| user % 4).collect::<Vec<_>>(), "{access:?}");
    }
}

#[derive(Default)]
struct OneThing(Mutex<Option<Vec<u8>>>);

impl Cache for OneThing {
    fn keep(&self, _: &str, make: &mut dyn FnMut() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
        let mut kept = self.0.lock().unwrap();
        let bytes = kept.take().map_or_else(make, Ok)?;
        Ok(kept.insert(bytes).clone())
    }
}

#[test]
fn training_can_be_cancelled_is_cached_and_ignores_threads() {
    let (first, second) = (OneThing::default(), OneThing::default());
    assert_eq!(prepare(Access::Dense, &first, &Cancelled).err().unwrap().code, ErrorCode::Cancelled);
    let [trained, _] = [(1, &first), (3, &second)].map(|(threads, cache)| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| prepare(Access::Dense, cache, &Silent).unwrap())
    });
    assert!(*first.0.lock().unwrap() == *second.0.lock().unwrap());
    assert_eq!(rankings(&prepare(Access::Dense, &first, &Cancelled).unwrap()), rankings(&trained));
}
