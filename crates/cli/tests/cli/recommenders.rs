//! Every kind of recommender, and the preflight.

use serde_json::{Value, json};
use whyso_testing::shared;

use crate::{
    server::Server,
    support::{Desk, FILM_PLAN, FILMS, MovieLens, finding},
};

const ALL: &str = "[faithfulness]\nmethods = ['smallest', 'accent', 'jaccard', 'cosine', 'lime', 'shap', 'lxr', 'spinrec']\nnarrators = []";

#[test]
fn every_method_that_fits_runs_on_the_onnx_models_and_replays() {
    for (model, misfits) in
        [("vae.onnx", &[][..]), ("factors_batch1.onnx", &[]), ("sequence.onnx", &["lxr", "spinrec"])]
    {
        let Some(mut data) = MovieLens::with(model) else { return };
        // The first users alone, so that lxr trains in moments.
        let desk = Desk::new();
        let ratings = std::fs::read_to_string(&data.ratings).unwrap();
        desk.write("ratings.csv", &ratings[..ratings.find("\n41,").unwrap()]);
        data.ratings = desk.path("ratings.csv");
        desk.audit(&format!("{}users = 12\n{ALL}", data.plan()), "p").ok();
        let removals = desk.run(&["export", "p", "removals"]).ok();
        data.counterfactuals("check", &removals.out).says(0, &["\n0 false of"]);
        for row in removals.rows() {
            let unsupported_reason = misfits.contains(&row["method"].as_str().unwrap());
            assert_eq!(row["status"] == "unscored", unsupported_reason, "{model}: {row}");
            assert!(!unsupported_reason || row["reason"].is_string());
        }
    }
}

#[test]
fn ease_runs_on_movietweetings_with_its_ids_unchanged() {
    let Some(data) = shared("data/movietweetings-100k") else { return };
    let desk = Desk::new();
    let files = format!("interactions = {:?}\nitems = {:?}", data.join("ratings.dat"), data.join("movies.dat"));
    desk.audit(
        &format!(
            "[recommender]\n{files}\nmin_rating = 8\nmin_item_users = 20\nusers = 60\n{}",
            ALL.replace("'lxr', ", "")
        ),
        "p",
    )
    .ok();
    let removals = desk.table("p", "removals");
    assert!(removals.iter().all(|row| row["target"].as_str().unwrap().len() == 7 && row["status"] != "unscored"));
    assert!(removals.iter().any(|row| row["target"].as_str().unwrap().starts_with('0')));
    assert!(
        removals
            .iter()
            .filter(|row| row["method"] == "smallest")
            .all(|row| row["optimal"] == true || row["status"] == "none_exists")
    );
}

#[test]
fn a_built_in_model_exported_to_onnx_gives_the_same_audit() {
    let desk = Desk::with_films();
    for model in ["ease", "item-knn", "vae"] {
        let rest = "users = 15\n[recommender.vae]\nhidden = 32\nlatent = 8\n[faithfulness]\nmethods = ['accent']";
        desk.audit(&format!("{FILM_PLAN}model = '{model}'\n{rest}"), model).ok();
        desk.run(&["train", "recommender", "plan.toml", "-o", "m.onnx"])
            .says(0, &["Held-out recall", "m.item_ids.txt"]);
        desk.audit(&format!("{FILM_PLAN}model = 'm.onnx'\nitem_ids = 'm.item_ids.txt'\n{rest}"), "onnx").ok();
        assert_eq!(desk.table("onnx", "recommendations"), desk.table(model, "recommendations"), "{model}");
    }
}

/// Scores a film by how many of the history share its genre, with a fixed nudge to break ties.
pub fn by_genre(request: &Value, noise: f64) -> (u16, Value) {
    let row = |history: &Value| {
        let seen: Vec<usize> =
            history.as_array().unwrap().iter().map(|id| id.as_str().unwrap().parse().unwrap()).collect();
        let score = |film: usize| {
            seen.iter().filter(|&&other| other % 4 == film % 4).count() as f64 + film as f64 * (0.001 + noise)
        };
        (0..FILMS).map(score).collect::<Vec<f64>>()
    };
    (200, json!({ "scores": request["histories"].as_array().unwrap().iter().map(row).collect::<Vec<_>>() }))
}

pub fn served_plan(desk: &Desk, server: &Server) -> String {
    desk.write("ids.txt", &(0..FILMS).map(|film| format!("{film}\n")).collect::<String>());
    format!("{FILM_PLAN}model = '{}/score'\nitem_ids = 'ids.txt'\nusers = 12\n[faithfulness]", server.url)
}

#[test]
fn an_endpoint_s_planted_causes_are_found() {
    let (desk, server) = (Desk::with_films(), Server::start(|request| by_genre(request, 0.0)));
    desk.audit(&served_plan(&desk, &server), "p").says(0, &["will get users' histories"]);
    let genre = |id: &Value| id.as_str().unwrap().parse::<usize>().unwrap() % 4;
    for row in desk.table("p", "removals").iter().filter(|row| row["method"] == "smallest") {
        assert_eq!(row["status"], "found");
        assert!(row["removed"].as_array().unwrap().iter().all(|id| genre(id) == genre(&row["target"])), "{row}");
    }
    assert_eq!(
        finding(&desk.table("p", "findings"), &[("metric", "correctness"), ("method", "smallest")])["estimate"],
        1.0
    );
}

#[test]
fn the_doctor_catches_models_that_sample_or_ignore_the_history() {
    let desk = Desk::with_films();
    let calls = std::sync::atomic::AtomicU32::new(0);
    let noisy = Server::start(move |request| {
        by_genre(request, 0.01 * f64::from(calls.fetch_add(1, std::sync::atomic::Ordering::Relaxed)))
    });
    let deaf = Server::start(|request| {
        by_genre(&json!({ "histories": vec![["1"]; request["histories"].as_array().unwrap().len()] }), 0.0)
    });
    for (server, phrase) in [(noisy, "FAILED   Repeatability"), (deaf, "FAILED   Edits move the scores")] {
        desk.write("plan.toml", &served_plan(&desk, &server));
        desk.run(&["doctor", "plan.toml"]).says(2, &[phrase, "no       Removal sets"]);
        let refused = phrase.contains("Repeatability");
        desk.run(&["audit", "plan.toml", "--project", "p"])
            .says(if refused { 2 } else { 0 }, &[if refused { "other scores" } else { "Warning. Edits" }]);
        assert_ne!(desk.path("p").exists(), refused);
    }
}

#[test]
fn the_doctor_tells_a_wrong_id_map_from_the_right_one() {
    let desk = Desk::new();
    for model in ["vae.onnx", "factors_batch1.onnx", "sequence.onnx"] {
        let Some(mut data) = MovieLens::with(model) else { return };
        desk.write("plan.toml", &data.plan());
        desk.run(&["doctor", "plan.toml"]).says(0, &["ok       Held-out recall", "covers 85%"]);
        let text = std::fs::read_to_string(&data.ids).unwrap();
        let ids: Vec<&str> = text.lines().collect();
        let (pad, half) = (usize::from(ids[0] == "[PAD]"), ids.len() / 2);
        let mut sorted = ids.clone();
        sorted.sort_by_key(|id| id.parse::<u32>().unwrap_or(0));
        let mut scrambled = ids.clone();
        scrambled[half..].sort_by_key(|id| whyso_core::Seed::new(0).child(id).number());
        let wrong = [
            (scrambled, "at chance, and elsewhere well"),
            ([&ids[..half], &ids[half + 5..], &ids[half..half + 5]].concat(), "5 lines further down"),
            (sorted, "FAILED   Held-out recall"),
            ([&ids[..pad], &["spare"], &ids[pad..ids.len() - 1]].concat(), "one line further up"),
            ([&ids[..half], &ids[half + 1..], &["spare"]].concat(), "one line further down"),
        ];
        data.ids = desk.path("wrong.txt");
        let plan = format!("{}users = 1\n[faithfulness]\nmethods = ['accent']", data.plan());
        desk.write("plan.toml", &plan);
        for (ids, phrase) in wrong {
            desk.write("wrong.txt", &ids.join("\n"));
            desk.run(&["doctor", "plan.toml"]).says(2, &[phrase]);
        }
        desk.audit(&plan, "p").says(2, &["The id map is shifted"]);
        assert!(!desk.path("p").exists());
    }
}

#[test]
fn the_doctor_says_what_a_user_only_model_allows() {
    let Some(data) = MovieLens::with("user_only.onnx") else { return };
    let desk = Desk::new();
    desk.write("plan.toml", &data.plan());
    desk.run(&["doctor", "plan.toml"]).says(2, &["no       Removal sets", "yes      Logged explanations"]);
}
