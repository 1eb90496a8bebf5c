//! A model that changes behind its URL.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use serde_json::{Value, json};
use whyso_core::Seed;

use crate::{
    recommenders::{by_genre, served_plan},
    server::Server,
    support::{Desk, FILM_PLAN},
};

const NEVER: usize = usize::MAX;

/// A server whose first model answers so many more requests, and whose second answers the rest.
struct Changing {
    server: Server,
    left: Arc<AtomicUsize>,
}

impl Changing {
    fn start(answer: impl Fn(&Value, bool) -> Value + Send + Sync + 'static) -> Self {
        let left = Arc::new(AtomicUsize::new(NEVER));
        let counted = left.clone();
        let is_second = move || counted.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_err();
        Self { server: Server::start(move |request| (200, answer(request, is_second()))), left }
    }

    /// The second breaks ties the other way. Both differ from themselves in the last digits.
    fn recommender() -> Self {
        let draws = AtomicUsize::new(0);
        Self::start(move |request, is_second| {
            let mut reply = by_genre(request, if is_second { -0.002 } else { 0.0 }).1;
            for score in reply["scores"].as_array_mut().unwrap().iter_mut().flat_map(|row| row.as_array_mut().unwrap())
            {
                let noise = (Seed::new(draws.fetch_add(1, Relaxed) as u64).number() % 2001) as f64 / 1000.0 - 1.0;
                *score = json!(score.as_f64().unwrap() * (1.0 + 1e-6 * noise));
            }
            reply
        })
    }

    fn change_after(&self, requests: usize) {
        self.left.store(requests, Relaxed);
    }
}

fn desk_of(model: &Changing) -> Desk {
    let desk = Desk::with_films();
    desk.write("plan.toml", &format!("{}\nmethods = ['accent']\n", served_plan(&desk, &model.server)));
    desk
}

/// The first model recommends the last films of a genre, and the second the first.
fn targets(desk: &Desk, project: &str) -> Vec<Value> {
    desk.table(project, "recommendations").iter().map(|row| row["target"].clone()).collect()
}

#[test]
fn a_second_run_or_a_resumed_one_holds_one_recommender() {
    let model = Changing::recommender();
    let desk = desk_of(&model);
    let audit = |project| desk.run(&["audit", "plan.toml", "--project", project]);
    audit("p").ok();
    let (first, requests) = (targets(&desk, "p"), model.server.calls());
    audit("p").says(0, &["already finished"]);
    assert_eq!(desk.table("p", "runs").len(), 1);

    model.change_after(0);
    assert!(!audit("p").says(0, &["/score changed since the last run"]).err.contains("already finished"));
    let second = targets(&desk, "p");
    assert!(first.iter().zip(&second).all(|(first, second)| first != second));
    audit("p").says(0, &["already finished"]);
    model.change_after(NEVER);
    audit("p").says(0, &["already finished"]);
    assert_eq!(targets(&desk, "p"), first);

    for (project, then, expected) in [("rolled-back", NEVER, &first), ("replaced", 0, &second)] {
        model.change_after(requests * 2 / 3);
        audit(project).says(2, &["has changed since this audit began"]);
        assert!(targets(&desk, project).iter().all(|target| first.contains(target)));
        model.change_after(then);
        audit(project).ok();
        assert_eq!(&targets(&desk, project), expected);
    }
    let asked = model.server.calls();
    desk.run(&["verify", "replaced"]).says(0, &["it may have changed since"]);
    assert_eq!(model.server.calls(), asked);
}

#[test]
fn a_lock_and_a_merge_notice_another_recommender_and_not_noise() {
    let model = Changing::recommender();
    let desk = desk_of(&model);
    let shard = |folder, shard| desk.run(&["audit", "plan.toml", "--project", folder, "--shard", shard]).ok();
    desk.run(&["lock", "plan.toml", "--project", "p"]).ok();
    shard("s/0", "0/2");
    shard("s/1", "1/2");
    desk.run(&["merge", "p", "s/0", "s/1"]).ok();
    desk.run(&["audit", "plan.toml", "--project", "p"]).says(0, &["already finished"]);
    desk.run(&["merge", "unlocked", "s/0", "s/1"]).ok();

    model.change_after(0);
    desk.run(&["audit", "plan.toml", "--project", "p"]).says(2, &["is locked", "/score gives other scores"]);
    shard("s/new-0", "0/2");
    shard("s/new-1", "1/2");
    desk.run(&["merge", "mixed", "s/0", "s/new-1"]).says(2, &["other scores for fixed probes"]);
    desk.run(&["merge", "unlocked", "s/new-0", "s/new-1"]).says(2, &["is not the one whose cases"]);
    shard("s/1", "1/2");
    desk.run(&["merge", "mixed", "s/0", "s/1"]).says(2, &["behind their URL has changed"]);
    assert!(!desk.path("mixed").exists());
    desk.run(&["lock", "plan.toml", "--project", "p", "--reason", "A new release"]).says(0, &["Amendment 1"]);
    desk.run(&["audit", "plan.toml", "--project", "p"]).says(0, &["changed since the last run"]);
}

#[test]
fn two_language_models_or_narrators_under_one_name_are_never_pooled() {
    let model = Changing::start(|_, is_second| {
        let (text, name) = ("Because you watched westerns", if is_second { "m-june" } else { "m-may" });
        json!({ "model": name, "text": text, "choices": [{ "message": { "content": text }, "finish_reason": "stop" }] })
    });
    let url = &model.server.url;
    for table in [format!("[llm.ours]\nurl = '{url}/v1'\nmodel = 'm'"), format!("[narrator.ours]\nurl = '{url}'")] {
        let desk = Desk::with_films();
        let plan =
            format!("{FILM_PLAN}users = 12\n{table}\n[faithfulness]\nmethods = ['accent']\nnarrators = ['ours']");
        let both = ["Two models have answered", "m-may", "m-june"];
        model.change_after(NEVER);
        desk.audit(&format!("{plan}\n[limits]\ncalls = 5"), "p").says(4, &[]);
        desk.write("plan.toml", &plan);
        desk.run(&["audit", "plan.toml", "--project", "s/0", "--shard", "0/2"]).ok();

        model.change_after(0);
        desk.audit(&plan, "p").says(2, &both);
        assert!(desk.table("p", "calls").iter().all(|call| call["model"] == "m-may"));
        desk.run(&["audit", "plan.toml", "--project", "s/1", "--shard", "1/2"]).ok();
        desk.run(&["merge", "mixed", "s/0", "s/1"]).says(2, &both);
        assert!(!desk.path("mixed").exists());

        model.change_after(NEVER);
        desk.audit(&plan, "p").ok();
    }
}
