//! All eight methods for 256 users on two threads, with training timed apart.
//!
//! usage: bench-methods [RATINGS MIN_RATING MODEL]
//!
//! Without arguments it explains a 512/128 VAE, trained for few epochs on generated data of
//! MovieLens-1M's size. Prints one line of JSON.

mod ratings;

use std::{env, error::Error, fs, sync::Arc, time::Instant};

use rand::{Rng, seq::SliceRandom};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};
use whyso_core::{Event, Histories, History, NoCache, Random, Seed, Silent};
use whyso_explainers::{Explainers, Goal, Method, Recommendation, Removal, Status};
use whyso_recommenders::BuiltIn;

const USERS: usize = 6000;
const ITEMS: usize = 3400;
const TASTES: usize = 18;
const EPOCHS: usize = 10;
const EXPLAINED: usize = 256;
const USAGE: &str = "usage: bench-methods [RATINGS MIN_RATING MODEL]";

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global()?;
    let seed = Seed::new(7);
    let ((histories, items), built_in) = match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => ((generated(&mut seed.random()), ITEMS), BuiltIn::Vae { hidden: 512, latent: 128, epochs: EPOCHS }),
        [path, min_rating, model] => (ratings::read(path, min_rating.parse()?)?, BuiltIn::named(model).ok_or(USAGE)?),
        _ => return Err(USAGE.into()),
    };
    let histories = Arc::new(histories);
    let (model, fitting) = timed(|| built_in.fit(&histories, items, &NoCache, seed, &Silent))?;
    let (explainers, preparing) = timed(|| {
        Explainers::prepare(model, histories.clone(), &Method::ALL, Goal::default(), &NoCache, seed, &Silent)
    })?;

    let mut users: Vec<&History> = histories.all().iter().filter(|history| !history.events.is_empty()).collect();
    let lengths: Vec<usize> = users.iter().map(|history| history.events.len()).collect();
    users.shuffle(&mut seed.child("users").random());
    users.truncate(EXPLAINED);
    let recommend = |user: &&History| explainers.recommend(&user.items()).map(|outcome| outcome.value().cloned());
    let (recommendations, mut all) = timed(|| users.par_iter().map(recommend).collect::<Result<Vec<_>, _>>())?;
    let recommendations: Vec<Recommendation> = recommendations.into_iter().flatten().collect();
    let mut methods = Vec::new();
    for method in Method::ALL {
        let explain =
            |(at, recommendation): (usize, _)| explainers.explain(method, recommendation, seed.child(at.to_string()));
        let (removals, took) = timed(|| recommendations.par_iter().enumerate().map(explain).collect())?;
        methods.push(summary(method, removals, took));
        all.seconds += took.seconds;
        all.cpu_seconds = all.cpu_seconds.zip(took.cpu_seconds).map(|(all, more)| all + more);
    }
    let figures = json!({
        "model": format!("{built_in:?}"),
        "users": lengths.len(),
        "items": items,
        "mean_history": lengths.iter().sum::<usize>() as f64 / lengths.len() as f64,
        "longest_history": lengths.iter().max(),
        "explained": recommendations.len(),
        "fitting": fitting,
        "lxr_training": preparing,
        "all": all,
        "methods": methods,
    });
    println!("{figures}");
    Ok(())
}

/// Seconds on the clock and, where Linux tells, of CPU, which other programs' load disturbs less.
#[derive(Clone, Copy, Serialize)]
struct Took {
    seconds: f64,
    cpu_seconds: Option<f64>,
}

fn timed<T>(work: impl FnOnce() -> whyso_core::Result<T>) -> whyso_core::Result<(T, Took)> {
    let cpu = || -> Option<f64> {
        let status = fs::read_to_string("/proc/self/stat").ok()?;
        let user_and_system = status.rsplit(')').next()?.split_whitespace().skip(11).take(2);
        user_and_system.map(|hundredths| Some(hundredths.parse::<f64>().ok()? / 100.0)).sum()
    };
    let (started, before) = (Instant::now(), cpu());
    let result = work()?;
    let cpu_seconds = cpu().zip(before).map(|(after, before)| after - before);
    Ok((result, Took { seconds: started.elapsed().as_secs_f64(), cpu_seconds }))
}

fn summary(method: Method, removals: Vec<Removal>, took: Took) -> Value {
    let found = removals.iter().filter(|removal| removal.status == Status::Found).count() as f64;
    let total = |of: fn(&Removal) -> usize| removals.iter().map(of).sum::<usize>() as f64;
    json!({
        "method": method.name(),
        "success": found / removals.len() as f64,
        "size": total(|removal| removal.removed.len()) / found,
        "queries": total(|removal| removal.queries) / removals.len() as f64,
        "took": took,
    })
}

/// Simulated users with two tastes each and log-normal history lengths, over items whose popularity
/// has a long tail.
fn generated(random: &mut Random) -> Histories {
    let history = |user: usize| {
        let normal = (0..12).map(|_| random.random::<f64>()).sum::<f64>() - 6.0;
        let length = (58.0 * normal.exp()).clamp(5.0, 1400.0) as usize;
        let tastes = [random.random_range(0..TASTES), random.random_range(0..TASTES)];
        // The least of exponential draws over weights are a weighted sample without replacement.
        let draw = |item: usize| {
            let weight = if tastes.contains(&(item % TASTES)) { 8.0 } else { 1.0 } / (item as f64 + 30.0).powf(1.2);
            (-(1.0 - random.random::<f64>()).ln() / weight, item as u32)
        };
        let mut draws: Vec<(f64, u32)> = (0..ITEMS).map(draw).collect();
        draws.sort_by(|a, b| a.0.total_cmp(&b.0));
        let events = draws[..length].iter().map(|&(_, item)| Event { item, rating: None, time: None }).collect();
        History { user: user.to_string(), events }
    };
    Histories::new((0..USERS).map(history).collect())
}
