//! Recall on held-out items: hide a fifth of a history, and count what comes back in the top k.

use ndarray::{Array1, ArrayView1};
use rand::seq::{SliceRandom, index};
use whyso_core::{Cache, Error, Histories, Item, NoCache, Progress, Recommender, Result, Seed};

use crate::{Alignment, BuiltIn, alignment::Ranks, likes::Likes};

const USUAL_K: usize = 20;
const HELD_OUT_USERS: usize = 2000;
const BATCH: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Recall {
    /// 20, or a tenth of a small catalogue, or the length of a shorter top N.
    pub k: usize,
    /// The share of each tried user's hidden items that came back.
    pub per_user: Vec<f64>,
    /// The mean recall of a random ranking.
    pub chance: f64,
    /// The mean recall of recommending the most popular items.
    pub popularity: f64,
    /// Of the id map with the model's columns. A built-in model's is right by construction.
    pub alignment: Alignment,
}

/// Fits `model` afresh without the hidden items. Only the result is cached.
pub fn held_out_recall(
    model: &BuiltIn,
    histories: &Histories,
    items: usize,
    cache: &dyn Cache,
    seed: Seed,
    progress: &dyn Progress,
) -> Result<Recall> {
    let settings = format!("{model:?}").replace(|letter: char| !letter.is_alphanumeric() && letter != '.', "-");
    let bytes = cache.keep(&format!("recall-1-items-{items}-{settings}"), &mut || {
        let split = Split::new(histories, cutoff(items), seed, HELD_OUT_USERS)?;
        let stage = format!("Fitting {} without held-out items", model.label());
        let likes = Likes::new(split.shown.iter().cloned(), items);
        let fitted = model.fit_likes(&likes, &NoCache, seed, &|done, total| progress.step(&stage, done, total))?;
        let recall = split.recall(&*fitted)?;
        let numbers = [recall.chance, recall.popularity].into_iter().chain(recall.per_user);
        Ok(numbers.flat_map(f64::to_le_bytes).collect())
    })?;
    let numbers: Vec<f64> = bytes.as_chunks().0.iter().map(|&eight| f64::from_le_bytes(eight)).collect();
    let [chance, popularity, ref per_user @ ..] = numbers[..] else {
        let hint = "The project is damaged. Run the plan into a new project folder.";
        return Err(Error::bad_project("The recall kept in the project is cut short.", hint));
    };
    Ok(Recall { k: cutoff(items), per_user: per_user.to_vec(), chance, popularity, alignment: Alignment::Right })
}

/// For a model trained elsewhere. It may have seen the hidden items, so a high recall proves
/// nothing about its quality; one at chance shows that the ids or the model are wrong.
pub fn probe_recall(model: &dyn Recommender, histories: &Histories, seed: Seed, max_users: usize) -> Result<Recall> {
    let k = cutoff(model.items()).min(model.top_n().map_or(usize::MAX, |top| top.length));
    Split::new(histories, k, seed, max_users)?.recall(model)
}

fn cutoff(items: usize) -> usize {
    (items / 10).clamp(1, USUAL_K)
}

struct Split {
    k: usize,
    /// Every history, less its hidden items.
    shown: Vec<Vec<Item>>,
    /// The position of each tried user, and their hidden items: never more than k.
    hidden: Vec<(usize, Vec<Item>)>,
}

impl Split {
    fn new(histories: &Histories, k: usize, seed: Seed, max_users: usize) -> Result<Self> {
        let mut random = seed.child("recall").random();
        let mut shown: Vec<Vec<Item>> = histories.all().iter().map(|history| history.items()).collect();
        let mut tried: Vec<usize> = (0..shown.len()).filter(|&user| shown[user].len() >= 2).collect();
        tried.shuffle(&mut random);
        tried.truncate(max_users.max(1));
        tried.sort_unstable();
        if tried.is_empty() {
            let message = "No user has two items that the model knows, so none can be held out.";
            let hint = "Lower min_rating, or check that the model's item ids are those of the interactions.";
            return Err(Error::unsupported(message, hint));
        }
        let hide = |user: usize| {
            let history = &mut shown[user];
            let places = index::sample(&mut random, history.len(), (history.len() / 5).clamp(1, k));
            let hidden: Vec<Item> = places.into_iter().map(|at| history[at]).collect();
            history.retain(|item| !hidden.contains(item));
            (user, hidden)
        };
        let hidden = tried.into_iter().map(hide).collect();
        Ok(Self { k, shown, hidden })
    }

    fn recall(&self, model: &dyn Recommender) -> Result<Recall> {
        let (mut per_user, mut ranks) = (Vec::new(), Ranks::new(model.items()));
        for batch in self.hidden.chunks(BATCH) {
            let shown: Vec<&[Item]> = batch.iter().map(|&(user, _)| self.shown[user].as_slice()).collect();
            let scores = model.score_excluding(&shown, &shown)?;
            for (tried, scores) in batch.iter().zip(scores.rows()) {
                per_user.push(self.share_back(tried, scores));
                // A list names its items, so there are no columns to slip.
                if model.top_n().is_none() {
                    ranks.add(&self.shown[tried.0], &tried.1, scores);
                }
            }
        }
        let mean = |scores: &Array1<f32>| {
            self.hidden.iter().map(|tried| self.share_back(tried, scores.view())).sum::<f64>() / per_user.len() as f64
        };
        let mut counts = Array1::zeros(model.items());
        let chance = mean(&counts);
        self.shown.iter().flatten().for_each(|&item| counts[item as usize] += 1.0);
        Ok(Recall { k: self.k, chance, popularity: mean(&counts), per_user, alignment: ranks.alignment() })
    }

    /// Tied items share the places that are left, so that equal scores everywhere give chance.
    fn share_back(&self, (user, hidden): &(usize, Vec<Item>), scores: ArrayView1<'_, f32>) -> f64 {
        let mut scores = scores.to_vec();
        // NaN is neither above nor equal to anything.
        self.shown[*user].iter().for_each(|&item| scores[item as usize] = f32::NAN);
        let back = hidden.iter().map(|&item| {
            let own = scores[item as usize];
            let above = scores.iter().filter(|&&score| score > own).count() as f64;
            let tied = scores.iter().filter(|&&score| score == own).count() as f64;
            ((self.k as f64 - above) / tied.max(1.0)).clamp(0.0, 1.0)
        });
        back.sum::<f64>() / hidden.len() as f64
    }
}
