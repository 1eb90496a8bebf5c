//! Audits through a mock language model: calls are counted, capped, kept, and never made twice.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use serde_json::{Value, json};

use crate::{
    server::Server,
    support::{Desk, FILM_PLAN, GENRES, Ran, finding, number},
};

/// Narrates by the commonest genre among the key films. As a judge it gives everything top marks.
fn chat(request: &Value) -> (u16, Value) {
    let prompt = request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap();
    let text = match prompt.split_once("Key films:") {
        Some((_, causes)) => format!(
            "Because you watched {} films",
            GENRES.iter().max_by_key(|genre| causes.matches(**genre).count()).unwrap()
        ),
        None => "3".into(),
    };
    let usage = json!({ "prompt_tokens": request["messages"].to_string().len() / 4, "completion_tokens": 6 });
    (
        200,
        json!({ "model": "what-really-answered", "choices": [{ "message": { "content": text }, "finish_reason": "stop" }], "usage": usage }),
    )
}

fn plan(server: &Server, llm: &str, faithfulness: &str) -> String {
    let llm = format!("[llm.local]\nurl = '{}/v1'\nmodel = 'asked-for'\n{llm}", server.url);
    format!(
        "{FILM_PLAN}users = 30\n{llm}\n[faithfulness]\nmethods = ['smallest']\nnarrators = ['local']\n{faithfulness}"
    )
}

#[test]
fn calls_are_announced_kept_and_never_made_twice() {
    let (desk, server) = (Desk::with_films(), Server::start(chat));
    desk.write("plan.toml", &plan(&server, "", ""));
    let announced =
        format!("{} (local, on this machine) will get up to about 30 calls", &server.url["http://".len()..]);
    desk.run(&["audit", "plan.toml", "--project", "p", "--dry-run"]).says(0, &[&announced]);
    assert!(server.calls() == 0 && !desk.path("p").exists());

    desk.audit(&plan(&server, "", ""), "p").says(0, &[&announced, "local: beats chance"]);
    let (made, calls) = (server.calls(), desk.table("p", "calls"));
    assert!(made > 20 && made <= 30 && calls.len() == made);
    assert!(server.asked().iter().all(|(request, _)| !request.to_string().contains("Film ")), "titles are withheld");
    for narrative in desk.table("p", "narratives").iter().filter(|row| row["status"] == "written") {
        let call = calls.iter().find(|call| call["key"] == narrative["calls"][0]).unwrap();
        assert_eq!(
            (&call["model"], &call["reply_tokens"], &call["text"]),
            (&json!("what-really-answered"), &json!(6), &narrative["text"])
        );
    }

    let before = desk.exports("p");
    desk.audit(&plan(&server, "", ""), "p").says(0, &["already finished"]);
    assert_eq!((server.calls(), desk.exports("p")), (made, before));
}

#[test]
fn another_judge_grades_the_stored_narratives() {
    let (desk, server) = (Desk::with_films(), Server::start(chat));
    let few = |more: &str| plan(&server, "", more).replace("users = 30", "users = 4");
    desk.audit(&few(""), "p").ok();
    let (narrated, narratives) = (server.calls(), desk.table("p", "narratives"));
    desk.audit(&few("other_judges = ['local']"), "p").says(0, &["Where judges disagree"]);
    assert_eq!(desk.table("p", "narratives"), narratives);
    assert!(server.asked()[narrated..].iter().all(|(request, _)| !request.to_string().contains("Key films")));

    let findings = desk.table("p", "findings");
    assert_eq!(finding(&findings, &[("metric", "informativeness"), ("judge", "local")])["estimate"], 0.0);
    assert!(number(&finding(&findings, &[("metric", "informativeness"), ("judge", "rules")])["estimate"]) > 0.3);
    assert!(number(&finding(&findings, &[("metric", "disagreement")])["estimate"]) > 0.3);
}

#[test]
fn a_cap_or_a_failing_server_pauses_and_the_run_resumes() {
    let failing = Arc::new(AtomicBool::new(false));
    let fails = failing.clone();
    let server =
        Server::start(move |request| if fails.load(Ordering::Relaxed) { (503, json!({})) } else { chat(request) });
    let (desk, impatient) = (Desk::with_films(), "retries = 0\nmax_wait_seconds = 0");
    desk.audit(&plan(&server, impatient, "[limits]\ncalls = 10"), "p").says(4, &["cap on calls"]);
    assert_eq!(server.calls(), 10);
    failing.store(true, Ordering::Relaxed);
    desk.audit(&plan(&server, impatient, ""), "p").says(4, &["paused"]);
    failing.store(false, Ordering::Relaxed);
    desk.audit(&plan(&server, impatient, ""), "p").ok();
    desk.audit(&plan(&server, impatient, ""), "unbroken").ok();
    assert_eq!(desk.exports("p"), desk.exports("unbroken"));
}

#[test]
fn blank_replies_are_unscored() {
    let server =
        Server::start(|_| (200, json!({ "choices": [{ "message": { "content": null }, "finish_reason": "length" }] })));
    let desk = Desk::with_films();
    desk.audit(&plan(&server, "", ""), "p").ok();
    assert!(desk.table("p", "narratives").iter().all(|row| row["status"] == "unscored" && row["reason"].is_string()));
    let findings = desk.table("p", "findings");
    let correctness = finding(&findings, &[("metric", "correctness")]);
    assert_eq!((&correctness["estimate"], &correctness["unscored"]), (&Value::Null, &json!(30)));
}

#[test]
fn a_key_reaches_the_server_and_nothing_else() {
    const KEY: &str = "sk-a-key-for-this-test";
    let server = Server::start(|request| {
        let mut reply = chat(request).1;
        reply["echo"] = KEY.into();
        (200, reply)
    });
    let desk = Desk::with_films();
    desk.write("plan.toml", &plan(&server, "key_env = 'WHYSO_TEST_KEY'", ""));
    let ran =
        Ran::from(desk.command(&["audit", "plan.toml", "--project", "p"]).env("WHYSO_TEST_KEY", KEY).output().unwrap())
            .ok();
    assert!(server.asked().iter().all(|(_, header)| *header == format!("Bearer {KEY}")));
    assert!(!ran.out.contains(KEY) && !ran.err.contains(KEY));
    assert!(desk.files("p").values().all(|bytes| !String::from_utf8_lossy(bytes).contains(KEY)));
}

#[test]
fn an_edited_prompt_is_used_and_a_broken_one_refused() {
    let (desk, server) = (Desk::with_films(), Server::start(chat));
    let plan = plan(&server, "prompts = { narrate = 'mine.txt' }", "");
    desk.write("mine.txt", "[user]\nBe brief. Key films: {couses}");
    desk.audit(&plan, "p").says(2, &["couses"]);
    desk.write("mine.txt", "[user]\r\nBe brief. Key films: {causes}\r\n");
    desk.audit(&plan, "p").ok();
    assert!(server.calls() > 0 && server.asked().iter().all(|(request, _)| request.to_string().contains("Be brief")));
}

#[test]
fn a_run_that_fails_at_once_hides_no_finished_audit() {
    let (desk, server) = (Desk::with_films(), Server::start(|_| (401, json!({ "error": "no such key" }))));
    desk.audit(&format!("{FILM_PLAN}users = 3\n[faithfulness]"), "p").ok();
    let before = desk.exports("p");
    let failed = desk.audit(&plan(&server, "", ""), "p");
    assert!(failed.status != 0 && failed.err.contains("This was at case"), "{}", failed.err);
    assert_eq!(desk.exports("p"), before);
}

#[test]
fn an_endpoint_may_decline_a_user() {
    let server =
        Server::start(
            |request| if request["user"] == "2" { (422, json!({})) } else { (200, json!({ "text": "Dramas" })) },
        );
    let (desk, shop) = (
        Desk::with_films(),
        format!("{FILM_PLAN}users = [1, 2]\n[narrator.shop]\nurl = '{}'\n[faithfulness]", server.url),
    );
    desk.audit(&shop, "p").says(0, &["No check names [narrator.shop]"]);
    desk.audit(&format!("{shop}\nmethods = ['smallest']\nnarrators = ['shop']"), "p")
        .says(0, &["too few cases to say"]);
    assert_eq!(
        desk.table("p", "narratives").iter().map(|row| row["status"].clone()).collect::<Vec<_>>(),
        ["written", "unscored"]
    );
}

#[test]
fn the_log_tells_the_stages_and_holds_no_key_and_no_data() {
    let (desk, server) = (Desk::with_films(), Server::start(chat));
    desk.write("plan.toml", &plan(&server, "key_env = 'SOME_KEY'", ""));
    let mut command = desk.command(&["audit", "plan.toml", "--project", "p", "-v"]);
    Ran::from(
        command
            .env("SOME_KEY", "sk-very-secret")
            .env("SOME_KEY_HOST", &server.url["http://".len()..])
            .output()
            .unwrap(),
    )
    .says(0, &["request=\"Audit\""]);
    let log = desk.read("home/whyso.log");
    assert!(log.contains("Checking faithfulness"), "{log}");
    assert!(["very-secret", "Film", "Because", "ratings.csv"].iter().all(|private| !log.contains(private)), "{log}");
}
