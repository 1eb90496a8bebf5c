//! Outside servers and models as they really behave, under default settings.

use serde_json::{Value, json};
use whyso_testing::shared;

use crate::{
    server::Server,
    support::{Desk, FILM_PLAN, Ran, finding, number},
};

fn says(text: &str) -> (u16, Value) {
    (200, json!({ "model": "m", "choices": [{ "message": { "content": text }, "finish_reason": "stop" }] }))
}

fn llm(server: &Server) -> String {
    format!("[llm.local]\nurl = '{}/v1'\nmodel = 'm'\n", server.url)
}

/// How many labels a judge with these replies, by the text that it is asked about, gets right and wrong.
fn agreement(labels: &str, replies: Value) -> [f64; 2] {
    let server = Server::start(move |request| {
        let mut known = replies.as_object().unwrap().iter();
        says(known.find(|(text, _)| request.to_string().contains(*text)).unwrap().1.as_str().unwrap())
    });
    let desk = Desk::new();
    desk.write("labels.csv", labels);
    desk.write("plan.toml", &llm(&server));
    let rows = desk
        .run(&["calibrate", "labels.csv", "--task", "match", "--judge", "local", "--plan", "plan.toml"])
        .ok()
        .rows();
    let count = |metric: String| finding(&rows, &[("metric", metric.as_str())])["count"].as_f64().unwrap_or(0.0);
    ["true", "false"].map(|kind| count(format!("{kind}_positive")) + count(format!("{kind}_negative")))
}

#[test]
fn the_number_of_a_list_is_no_grade() {
    let Some(folder) = shared("cases/judge-digit") else { return };
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let case: Value = serde_json::from_str(&read("case.json")).unwrap();
    assert_eq!(agreement(&read("labels.csv"), case["replies"].clone()), [7.0, 0.0]);
}

#[test]
fn neither_is_an_echo_of_the_scale_nor_the_mark_for_one_reason() {
    let replies = [
        ("westerns", 0, "3 - fully\n2 - mostly\n1 - slightly\n0 - not at all\n\n**Grade:** 0"),
        ("musicals", 0, "3: fully, 0: not at all. This one does not fit."),
        ("thrillers", 1, "0 of its genres are missing, so I would give it a 3."),
        ("comedies", 1, "Mood\nScore: 0\nGenre\nScore: 3\nOverall score: 3"),
        ("romances", 1, r#"{"explanation": "1) The genre matches", "rating": 3}"#),
    ];
    let rows = replies.map(|(text, label, _)| format!("{text},\"{{year=1990, genres=\"\"Drama\"\"}}\",{label}\n"));
    let replies = replies.iter().map(|(text, _, reply)| (text.to_string(), json!(reply))).collect();
    assert_eq!(agreement(&format!("text,item,label\n{}", rows.concat()), Value::Object(replies)), [4.0, 0.0]);
}

#[test]
fn the_concept_check_runs_on_a_model_that_refuses_log_probabilities_and_reads_its_words() {
    let refusal = json!({ "error": { "message": "You are not allowed to request logprobs from this model" } });
    let server = Server::start(move |request| {
        if request["logprobs"] == true { (403, refusal.clone()) } else { says("A. Hardly.\nB. Perhaps.\nAnswer: C") }
    });
    let (desk, concepts) = (Desk::new(), "[concepts]\ntexts = 3\npool = 8\nmodel = 'local'\nmethods = ['propagate']");
    desk.audit(&(llm(&server) + concepts), "p").says(0, &["local gives no log-probabilities"]);
    let texts = desk.table("p", "test_texts");
    assert!(texts.len() == 3 && texts.iter().all(|text| number(&text["prediction"][2]) > 0.99), "{texts:?}");
}

#[test]
fn the_doctor_fails_a_model_that_answers_with_nothing() {
    for (text, status, phrase) in [("", 2, "gave no answer to a simple question"), ("Yes", 0, "answered in")] {
        let (desk, server) = (Desk::with_films(), Server::start(move |_| says(text)));
        desk.write("plan.toml", &format!("{FILM_PLAN}{}[faithfulness]", llm(&server)));
        desk.run(&["doctor", "plan.toml"]).says(status, &[phrase]);
    }
}

#[test]
fn further_fields_reach_the_server_from_a_plan() {
    let (desk, server) = (Desk::with_films(), Server::start(|_| says("dramas")));
    let fields = "reasoning_effort = 'low'\nextra_body = { top_p = 0.9, provider = { order = ['one'] } }\n";
    let plan = format!("{FILM_PLAN}users = 2\n{}{fields}[faithfulness]\nnarrators = ['local']", llm(&server));
    desk.audit(&plan, "p").ok();
    let request = &server.asked()[0].0;
    assert!(
        request["reasoning_effort"] == "low" && request["top_p"] == 0.9 && request["provider"]["order"][0] == "one"
    );
    desk.audit(&plan, "p").says(0, &["already finished"]);
    desk.run(&["verify", "p"]).ok();
}

#[test]
fn the_products_key_goes_only_to_its_hosts_whatever_the_command() {
    let server = Server::start(|_| (401, json!({ "detail": "Not authenticated" })));
    let (desk, host) = (Desk::with_films(), &server.url["http://".len()..]);
    desk.write("ids.txt", "0\n1\n2\n");
    desk.write("plan.toml", &format!("{FILM_PLAN}model = '{}'\nitem_ids = 'ids.txt'\n[faithfulness]", server.url));
    for command in ["audit plan.toml --project p --dry-run", "lock plan.toml --project p", "doctor plan.toml"] {
        for (hosts, sent) in [("models.example", ""), (host, "Bearer a-made-up-key")] {
            let (before, variables) =
                (server.calls(), [("WHYSO_MODEL_KEY", "a-made-up-key"), ("WHYSO_MODEL_KEY_HOST", hosts)]);
            let ran = Ran::from(desk.command(&Vec::from_iter(command.split(' '))).envs(variables).output().unwrap());
            assert!((ran.out + &ran.err).contains("WHYSO_MODEL_KEY_HOST"), "{command}");
            assert!(server.calls() > before && server.asked()[before..].iter().all(|(_, header)| header == sent));
        }
    }
}
