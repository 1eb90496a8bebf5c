//! Times `accent` and `smallest` on one thread, under both rules, and prints the sets as JSON.
//!
//! Usage: bench-search RATINGS MODEL IDS [USERS [RULE]]
//!
//! The users are the first 200, by id, of those with five or more ratings of 4 and up. A user's time
//! includes the recommendation and the confirmation, both through ONNX Runtime.

use std::{error::Error, fs, path::Path, sync::Arc};

use cpu_time::ProcessTime;
use serde_json::{Value, json};
use whyso_core::{Histories, Item, NoCache, Outcome, Seed, Silent};
use whyso_explainers::{Explainers, Goal, Method, Rule};
use whyso_onnx::OnnxRecommender;

type Failure = Box<dyn Error>;

fn main() -> Result<(), Failure> {
    whyso_onnx::disable_telemetry();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [ratings, model, ids, rest @ ..] = &arguments[..] else {
        return Err("usage: bench-search RATINGS MODEL IDS [USERS [RULE]]".into());
    };
    let columns = fs::read_to_string(ids)?.lines().map(String::from).collect();
    let model = Arc::new(OnnxRecommender::open(Path::new(model), columns, Path::new(ids))?);
    let mut users = histories(&fs::read_to_string(ratings)?, model.item_ids())?;
    users.truncate(rest.first().map_or(Ok(200), |count| count.parse())?);

    let mut runs = Vec::new();
    for rule in Rule::ALL.into_iter().filter(|rule| rest.get(1).is_none_or(|name| name == rule.name())) {
        for method in [Method::Accent, Method::Smallest] {
            runs.push(run(&model, &users, method, rule)?);
        }
    }
    println!("{}", json!({ "model": model.describe(), "runs": runs }));
    Ok(())
}

fn run(model: &Arc<OnnxRecommender>, users: &[(u64, Vec<Item>)], method: Method, rule: Rule) -> Result<Value, Failure> {
    let (goal, seed) = (Goal { rule, ..Goal::default() }, Seed::new(0));
    let started = ProcessTime::now();
    let explainers =
        Explainers::prepare(model.clone(), Arc::<Histories>::default(), &[method], goal, &NoCache, seed, &Silent)?;
    let mut answers = Vec::new();
    for (user, history) in users {
        match explainers.recommend(history)? {
            Outcome::Scored(recommendation) => {
                answers.push((user, recommendation.target, explainers.explain(method, &recommendation, seed)?));
            }
            Outcome::Unscored(reason) | Outcome::NotApplicable(reason) => {
                return Err(format!("user {user}: {reason}").into());
            }
        }
    }
    let milliseconds = 1000.0 * started.elapsed().as_secs_f64() / users.len() as f64;

    let id = |item: &Item| &model.item_ids()[*item as usize];
    let cases = answers.iter().map(|(user, target, removal)| {
        json!({
            "user": user.to_string(),
            "method": method,
            "target": id(target),
            "status": removal.status,
            "removed": removal.removed.iter().map(id).collect::<Vec<_>>(),
            "optimal": removal.optimal,
            "queries": removal.queries,
        })
    });
    Ok(json!({ "method": method, "rule": rule, "ms_per_user": milliseconds, "cases": cases.collect::<Vec<_>>() }))
}

/// MovieLens ratings, as each user's history in order of time.
fn histories(text: &str, ids: &[String]) -> Result<Vec<(u64, Vec<Item>)>, Failure> {
    let columns: std::collections::HashMap<&str, Item> = ids.iter().map(String::as_str).zip(0..).collect();
    let mut liked: Vec<(u64, i64, Item)> = Vec::new();
    for line in text.lines().filter(|line| line.starts_with(|first: char| first.is_ascii_digit())) {
        let fields: Vec<&str> = line.split([',', ':', '\t']).filter(|field| !field.is_empty()).collect();
        let [user, item, rating, time] = fields[..] else { return Err(format!("not four fields: {line}").into()) };
        if let (Some(&item), true) = (columns.get(item), rating.parse::<f32>()? >= 4.0) {
            liked.push((user.parse()?, time.parse()?, item));
        }
    }
    liked.sort_by_key(|&(user, time, _)| (user, time));
    let users = liked.chunk_by(|a, b| a.0 == b.0).filter(|rows| rows.len() >= 5);
    Ok(users.map(|rows| (rows[0].0, rows.iter().map(|row| row.2).collect())).collect())
}
