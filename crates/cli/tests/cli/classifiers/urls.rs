//! Classifiers behind a URL, and trials of any classifier.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use serde_json::json;
use whyso_models::{TrialKeys, try_classifier};

use super::{
    python::{applicants, assert_advised, plan},
    *,
};
use crate::server::Server;

const KEYS: &str = "inputs = ['income', 'job']\nwanted = '1'";

fn chance(income: f64, job: &str) -> f64 {
    (income + if job == "clerk" { 30.0 } else { 0.0 } + 0.5) / 160.0
}

fn wins(person: &Person) -> bool {
    chance(person.number("income"), person.text("job")) > 0.5
}

/// Of a request by either protocol.
fn chances(request: &Value) -> Vec<f64> {
    let of = |income: &Value, job: &Value| chance(number(income), job.as_str().unwrap_or_default());
    if let Some(rows) = request["dataframe_split"]["data"].as_array() {
        return rows.iter().map(|row| of(&row[0], &row[1])).collect();
    }
    let [income, job] = [0, 1].map(|at| request["inputs"][at]["data"].as_array().unwrap());
    income.iter().zip(job).map(|(income, job)| of(income, job)).collect()
}

#[test]
fn each_form_of_answer_gives_the_same_people() {
    let desk = Desk::new();
    let people = applicants(&desk);
    type Form = fn(f64) -> Value;
    let forms: [(&str, Form); 7] = [
        ("1", |chance| json!(chance)),
        ("1", |chance| json!([1.0 - chance, chance])),
        ("1", |chance| json!(u8::from(chance > 0.5))),
        ("1", |chance| json!(8.0 * (chance - 0.5))),
        ("yes", |chance| json!(if chance > 0.5 { "yes" } else { "no" })),
        ("good", |chance| json!({ "p_good": chance, "p_bad": 1.0 - chance })),
        ("a", |chance| json!({ "label": if chance > 0.5 { "a" } else { "b" }, "scores": [1.0 - chance, chance] })),
    ];
    for (wanted, form) in forms {
        let server = Server::start(move |request| {
            (200, json!({ "predictions": Vec::from_iter(chances(request).into_iter().map(form)) }))
        });
        plan(&desk, &format!("{}/invocations", server.url), &KEYS.replace('1', wanted));
        desk.run(&["audit", "plan.toml", "--project", "p"]).ok();
        assert_advised(&desk, &people, wins);
    }
}

#[test]
fn an_inference_server_gets_its_own_key_and_nothing_from_a_dry_run_or_verify() {
    let server = Server::start(|request| match request.get("outputs") {
        Some(_) => (400, json!({ "error": "no such output" })),
        None => (200, json!({ "outputs": [{ "name": "output-0", "data": chances(request) }] })),
    });
    let desk = Desk::new();
    let people = applicants(&desk);
    plan(&desk, &format!("{}/v2/models/lender/infer", server.url), KEYS);
    desk.run(&["audit", "plan.toml", "--dry-run"]).says(0, &["will get the table's rows"]);
    assert_eq!(server.calls(), 0);

    let secret = "Token made-up-0123456789";
    let headers = json!({ server.url.trim_start_matches("http://"): { "Authorization": secret }, "other.test": { "Authorization": "no" } });
    let mut audit = desk.command(&["audit", "plan.toml", "--project", "p"]);
    Ran::from(audit.env("WHYSO_MODEL_HEADERS", headers.to_string()).output().unwrap()).ok();
    assert_advised(&desk, &people, wins);
    assert!(server.asked().iter().all(|(_, key)| key == secret));
    assert!(desk.files("").values().all(|bytes| !String::from_utf8_lossy(bytes).contains("made-up-01")));

    let calls = server.calls();
    desk.run(&["verify", "p"]).says(0, &["verifying calls no server"]);
    assert_eq!(server.calls(), calls);
}

#[test]
fn a_model_that_changes_is_never_pooled_and_noise_is_no_change() {
    let (left, draws) = (Arc::new(AtomicUsize::new(40)), AtomicUsize::new(0));
    let counted = left.clone();
    let server = Server::start(move |request| {
        let shift =
            if counted.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok() { 0.0 } else { 0.0625 };
        let noisy = |chance: f64| chance + shift + (draws.fetch_add(1, Relaxed) % 7) as f64 * 1e-7;
        (200, json!({ "predictions": Vec::from_iter(chances(request).into_iter().map(noisy)) }))
    });
    let desk = Desk::new();
    let people = applicants(&desk);
    plan(&desk, &format!("{}/invocations", server.url), KEYS);
    let audit = || desk.run(&["audit", "plan.toml", "--project", "p"]);
    audit().says(2, &["has changed since this audit began"]);
    assert!(!audit().ok().err.contains("Resuming"));
    assert_advised(&desk, &people, |person| chance(person.number("income") + 10.0, person.text("job")) > 0.5);
    audit().says(0, &["already finished"]);

    left.store(usize::MAX, Relaxed);
    audit().says(0, &["Resuming"]);
    assert_advised(&desk, &people, wins);
    desk.run(&["lock", "plan.toml", "--project", "p"]).ok();
    audit().ok();
    left.store(0, Relaxed);
    audit().says(2, &["gives other scores"]);
}

#[test]
fn a_wrong_address_or_answer_is_refused_with_its_cause() {
    let desk = Desk::new();
    applicants(&desk);
    for (path, (code, reply), status, phrase) in [
        ("/predict", (200, json!({})), 2, "no protocol that Whyso speaks"),
        ("/invocations?api_key=1234", (200, json!({})), 2, "holds a password or key"),
        ("/invocations", (401, json!({ "message": "who?" })), 1, "WHYSO_MODEL_KEY"),
        ("/invocations", (400, json!({ "message": "missing inputs" })), 1, "missing inputs"),
        ("/invocations", (200, json!({ "predictions": [0.5] })), 2, "no answer for each of 90 rows"),
        ("/invocations", (200, json!({ "predictions": vec![1; ROWS] })), 2, "every row the same answer"),
    ] {
        let server = Server::start(move |_| (code, reply.clone()));
        plan(&desk, &format!("{}{path}", server.url), KEYS);
        desk.run(&["audit", "plan.toml", "--project", "p"]).says(status, &[phrase]);
    }
}

#[test]
fn a_trial_shows_the_rows_that_differ_from_the_log_first() {
    let Some(lender) = shared("data/lender") else { return };
    let (desk, table) = (Desk::new(), std::fs::read_to_string(lender.join("applicants.csv")).unwrap());
    let trial = |table: &str, wanted: Option<&str>| {
        desk.write("people.csv", table);
        let keys = TrialKeys {
            table: desk.path("people.csv").display().to_string(),
            model: lender.join("model.onnx").display().to_string(),
            id: Some("id".into()),
            logged: Some("score".into()),
            ignore: Some(vec!["sex".into()]),
            wanted: wanted.map(Into::into),
            threshold: Some(0.8),
            ..TrialKeys::default()
        };
        serde_json::to_value(try_classifier(keys).unwrap()).unwrap()
    };
    let sound = trial(&table, None);
    assert_eq!(
        ["kind", "labels", "wanted", "unread", "differing", "problem"].map(|key| sound[key].clone()),
        [json!("onnx"), json!(["0", "1"]), json!("1"), json!(["sex", "score"]), json!(0), Value::Null]
    );
    assert!(trial(&table, Some("good"))["problem"]["message"].as_str().unwrap().contains("never answers"));

    let line = table.lines().nth(100).unwrap();
    let (before, score) = line.rsplit_once(',').unwrap();
    let altered = trial(&table.replace(line, &format!("{before},0.0001")), None);
    let shown = altered["shown"].as_array().unwrap();
    assert_eq!(Vec::from_iter(shown.iter().map(|row| row["agrees"] == true)), [false, true, true, true, true]);
    assert_eq!([&shown[0]["id"], &shown[0]["logged"]], ["A00099", "0.0001"]);
    assert!((number(&shown[0]["score"]) - score.parse::<f64>().unwrap()).abs() < 1e-4);
    assert!(altered["differing"] == 1 && altered["problem"]["message"].as_str().unwrap().contains("A00099"));
}
