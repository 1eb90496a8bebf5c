//! A recommender that gives only its best few items.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use serde_json::{Value, json};

use crate::{
    recommenders::{by_genre, served_plan},
    server::Server,
    support::{Desk, FILM_PLAN, finding},
};

/// The best `most` of [`by_genre`] that the request does not exclude.
fn lists(request: &Value, noise: f64, most: usize, has_scores: bool) -> Value {
    let scores = by_genre(request, noise).1;
    let list = |(row, excluded): (&Value, &Value)| {
        let mut films: Vec<(usize, f64)> =
            row.as_array().unwrap().iter().map(|x| x.as_f64().unwrap()).enumerate().collect();
        films.retain(|(film, _)| !excluded.as_array().unwrap().contains(&json!(film.to_string())));
        films.sort_by(|a, b| b.1.total_cmp(&a.1));
        films.truncate(most.min(request["top"].as_u64().unwrap() as usize));
        let entry = |(film, score): (usize, f64)| match has_scores {
            true => json!({ "item": film.to_string(), "score": score }),
            false => json!({ "item": film }),
        };
        films.into_iter().map(entry).collect::<Vec<_>>()
    };
    let rows = scores["scores"].as_array().unwrap().iter().zip(request["exclude"].as_array().unwrap());
    json!({ "top": rows.map(list).collect::<Vec<_>>() })
}

fn plan(server: &Server, rest: &str) -> String {
    format!("{FILM_PLAN}model = '{}'\nusers = 5\n{rest}", server.url)
}

/// The ranking by the server's own rule once a set is gone.
fn after(desk: &Desk, row: &Value, is_strict: bool) -> Vec<Value> {
    let cases = desk.table("p", "recommendations");
    let history = cases.iter().find(|case| case["user"] == row["user"]).unwrap()["history"].as_array().unwrap();
    let kept: Vec<&Value> = history.iter().filter(|id| !row["removed"].as_array().unwrap().contains(id)).collect();
    let request =
        json!({ "histories": [kept], "top": 5, "exclude": [if is_strict { json!(history) } else { json!(kept) }] });
    lists(&request, 0.0, 5, true)["top"][0].as_array().unwrap().iter().map(|entry| entry["item"].clone()).collect()
}

#[test]
fn a_list_gives_the_sets_that_whole_rows_do_and_methods_that_need_more_say_so() {
    let (whole, desk) = (Server::start(|request| by_genre(request, 0.0)), Desk::with_films());
    for (most, has_scores, rule) in [(20, true, "strict"), (20, false, "strict"), (5, true, "paper")] {
        let check = format!("rule = '{rule}'\nmethods = ['smallest', 'accent', 'cosine', 'lime']\nfidelity = true");
        desk.audit(&format!("{}\n{check}", served_plan(&desk, &whole).replace("users = 12", "users = 5")), "whole")
            .ok();
        let server = Server::start(move |request| (200, lists(request, 0.0, most, has_scores)));
        desk.audit(&plan(&server, &format!("[faithfulness]\n{check}")), "p").ok();
        for (row, full) in desk.table("p", "removals").iter().zip(desk.table("whole", "removals")) {
            assert_eq!(row["target"], full["target"]);
            let method = row["method"].as_str().unwrap();
            if method == "lime" || (method == "accent" && !has_scores) {
                assert!(row["status"] == "unscored" && row["reason"].as_str().unwrap().contains("needs"), "{row}");
            } else if method != "accent" {
                let size = |row: &Value| row["removed"].as_array().unwrap().len();
                assert_eq!((&row["status"], size(row)), (&full["status"], size(&full)), "{row}");
                assert!(row["status"] != "found" || !after(&desk, row, rule == "strict").contains(&row["target"]));
                assert!(row["rank_after"].is_null() || row["rank_after"].as_u64().unwrap() <= most as u64);
            }
        }
        let curve = |project, metric| {
            finding(&desk.table(project, "findings"), &[("metric", metric), ("method", "cosine")])["estimate"].clone()
        };
        assert_eq!((curve("p", "pos"), curve("p", "del")), (curve("whole", "pos"), Value::Null));
        desk.run(&["doctor", "plan.toml"]).says(0, &[&format!("its top {most}"), "no       Method shap"]);
        desk.run(&["verify", "p"]).says(0, &["it may have changed since"]);
    }
}

#[test]
fn items_that_no_file_names_compete_and_a_window_cuts_what_is_sent() {
    // Everyone's first two places go to promotions, and a third of them get one at the very top.
    let server = Server::start(|request| {
        let mut reply = lists(request, 0.0, 20, false);
        for (list, excluded) in
            reply["top"].as_array_mut().unwrap().iter_mut().zip(request["exclude"].as_array().unwrap())
        {
            let at = usize::from(excluded.as_array().unwrap().len() % 3 != 0);
            list.as_array_mut().unwrap().splice(at..at, [json!({ "item": "promo-a" }), json!({ "item": "promo-b" })]);
        }
        (200, reply)
    });
    let desk = Desk::with_films();
    let checks = "[faithfulness]\nmethods = ['smallest']\n[stability]\nrepeats = 1\nlevels = [1]";
    desk.audit(&plan(&server, &format!("window = 6\n{checks}")), "p").ok();
    let (unnamed, named): (Vec<Value>, Vec<Value>) =
        desk.table("p", "removals").into_iter().partition(|row| row["target"].is_null());
    assert!(!unnamed.is_empty() && unnamed.iter().all(|row| row["reason"].as_str().unwrap().contains("files names")));
    assert!(named.iter().all(|row| row["top"].as_array().unwrap().len() == 3));
    assert!(named.iter().any(|row| row["status"] == "found"));
    // The first two requests only find out what kind of server it is.
    let sent =
        server.asked().into_iter().skip(2).flat_map(|(request, _)| request["histories"].as_array().unwrap().clone());
    assert_eq!(sent.map(|history| history.as_array().unwrap().len()).max(), Some(6));
}

#[test]
fn lists_that_cannot_be_trusted_are_refused() {
    let desk = Desk::with_films();
    let refused = |server: Server, keys: &str, phrase: &str| {
        desk.audit(&plan(&server, &format!("{keys}\n[faithfulness]")), "p").says(2, &[phrase]);
    };
    let calls = AtomicUsize::new(0);
    let sampling =
        move |request: &Value| (200, lists(request, -0.002 * (calls.fetch_add(1, Relaxed) % 2) as f64, 20, false));
    refused(Server::start(sampling), "", "when asked again");
    let heedless = |request: &Value| {
        let nothing = vec![json!([]); request["histories"].as_array().unwrap().len()];
        (200, lists(&json!({ "histories": request["histories"], "top": 20, "exclude": nothing }), 0.0, 20, true))
    };
    refused(Server::start(heedless), "", "which the request excludes");
    refused(Server::start(|request| by_genre(request, 0.0)), "", "Set `item_ids`");
    refused(Server::start(|request| (200, lists(request, 0.0, 0, true))), "", "listed no item");
    refused(Server::start(|request| (200, lists(request, 0.0, 20, true))), "padding_id = 0", "Remove `padding_id`");
    refused(Server::start(|request| (200, lists(request, 0.0, 20, true))), "top = 3", "Lower `top_k`");

    let deaf = Server::start(|request| {
        let same = vec![["1"]; request["histories"].as_array().unwrap().len()];
        (200, lists(&json!({ "histories": same, "top": 20, "exclude": request["exclude"] }), 0.0, 20, false))
    });
    desk.write("plan.toml", &plan(&deaf, "[faithfulness]"));
    desk.run(&["doctor", "plan.toml"]).says(2, &["FAILED   Edits move the scores"]);
}

#[test]
fn another_model_behind_the_url_is_noticed_and_rounding_is_not() {
    for has_scores in [true, false] {
        let (is_second, calls) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
        let flag = is_second.clone();
        let server = Server::start(move |request| {
            let rounding = 1e-9 * (calls.fetch_add(1, Relaxed) % 3) as f64;
            (200, lists(request, rounding + if flag.load(Relaxed) { -0.002 } else { 0.0 }, 20, has_scores))
        });
        let (desk, plan) = (Desk::with_films(), plan(&server, "[faithfulness]\nmethods = ['cosine']"));
        desk.audit(&plan, "p").ok();
        desk.audit(&plan, "p").says(0, &["already finished"]);
        is_second.store(true, Relaxed);
        desk.audit(&plan, "p").says(0, &["changed since the last run"]);
    }
}

#[test]
fn a_dry_run_says_about_how_many_queries_an_audit_takes() {
    let (desk, server) = (Desk::with_films(), Server::start(|request| (200, lists(request, 0.0, 10, true))));
    desk.write("plan.toml", &plan(&server, "[faithfulness]"));
    let said = desk.run(&["audit", "plan.toml", "--dry-run"]).says(0, &["queries"]).out;
    let said: f64 = said.split("about ").nth(1).unwrap().split(' ').next().unwrap().replace(',', "").parse().unwrap();
    desk.run(&["audit", "plan.toml", "--project", "p"]).ok();
    let taken: f64 = desk.table("p", "removals").iter().map(|row| row["queries"].as_f64().unwrap()).sum();
    assert!((0.5..4.0).contains(&(said / taken)), "{said} for {taken}");
}

#[test]
fn reasons_are_not_convicted_by_a_list_without_scores_and_verifying_calls_no_server() {
    let (desk, server) = (Desk::with_films(), Server::start(|request| (200, lists(request, 0.0, 20, false))));
    desk.audit(&plan(&server, "[faithfulness]"), "picks").ok();
    let id = |id: &Value| id.as_str().unwrap().to_owned();
    let row = |case: &Value| format!("{},{},{}\n", id(&case["user"]), id(&case["target"]), id(&case["history"][0]));
    desk.write(
        "log.csv",
        &format!("user,item,cited\n{}", desk.table("picks", "recommendations").iter().map(row).collect::<String>()),
    );
    desk.audit(&plan(&server, "[[reasons]]\nshown.app = 'log.csv'"), "p").says(0, &["effects are rough"]);
    let rows = desk.table("p", "reasons");
    assert!(rows.len() == 5 && rows.iter().all(|row| row["names_top"] != false), "{rows:?}");
    let calls = server.calls();
    desk.run(&["verify", "p"]).says(0, &["calls no server"]);
    assert_eq!(server.calls(), calls);
}
