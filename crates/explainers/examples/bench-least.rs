//! How often, and how fast, `smallest` proves its set least on a built-in linear model.
//!
//! usage: bench-least RATINGS MIN_RATING [ease|item-knn]
//!
//! Prints a line of JSON for each rule. Users are searched one at a time, on one thread.

mod ratings;

use std::{env, error::Error, sync::Arc, time::Instant};

use whyso_core::{NoCache, Outcome, Seed, Silent};
use whyso_explainers::{Explainers, Goal, Method, Rule, Status};
use whyso_recommenders::BuiltIn;

const MAX_USERS: usize = 1000;
const USAGE: &str = "usage: bench-least RATINGS MIN_RATING [ease|item-knn]";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [path, min_rating, rest @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let (histories, items) = ratings::read(path, min_rating.parse()?)?;
    let (histories, seed) = (Arc::new(histories), Seed::new(7));
    let model = BuiltIn::named(rest.first().map_or("ease", String::as_str)).ok_or(USAGE)?;
    let model = model.fit(&histories, items, &NoCache, seed, &Silent)?;

    for rule in Rule::ALL {
        let goal = Goal { rule, ..Goal::default() };
        let explainers = Explainers::prepare(model.clone(), histories.clone(), &[], goal, &NoCache, seed, &Silent)?;
        let (mut removals, mut times) = (Vec::new(), Vec::new());
        for history in histories.all().iter().take(MAX_USERS) {
            let Outcome::Scored(recommendation) = explainers.recommend(&history.items())? else { continue };
            let started = Instant::now();
            removals.push(explainers.explain(Method::Smallest, &recommendation, seed)?);
            times.push(1000.0 * started.elapsed().as_secs_f64());
        }
        times.sort_by(f64::total_cmp);
        let users = times.len();
        let [found, none_exists, not_found] = [Status::Found, Status::NoneExists, Status::NotFound]
            .map(|status| removals.iter().filter(|removal| removal.status == status).count());
        let figures = serde_json::json!({
            "rule": rule.name(),
            "items": items,
            "users": users,
            "found": found,
            "none_exists": none_exists,
            "not_found": not_found,
            "proved": removals.iter().filter(|removal| removal.optimal).count(),
            "mean_size": removals.iter().map(|removal| removal.removed.len()).sum::<usize>() as f64 / found as f64,
            "median_ms": times.get(users / 2),
            "mean_ms": times.iter().sum::<f64>() / users as f64,
            "slowest_ms": times.last(),
        });
        println!("{figures}");
    }
    Ok(())
}
