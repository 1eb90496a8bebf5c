use std::{thread, time::Duration};

use serde_json::{Value, json};

use super::{Served, audited, by_genre};

#[test]
fn answers_are_stored_once_survive_a_kill_and_can_be_undone() {
    let desk = audited();
    desk.study("new p s --ask better --items 4 --ratings 1").says(0, &["0 of 1 slots"]);
    let served = Served::start(&desk);
    let rater = served.rater(1);
    assert_eq!(rater.send("look")["kind"], "consent");
    assert!(desk.study_rows("s", "raters").is_empty(), "nothing is stored before consent");
    let first = rater.send("join");
    assert_eq!(first, rater.send("join"));
    let second = rater.answer(&first, 0);
    assert_eq!((&second["stage"]["step"], &second), (&json!(1), &rater.answer(&first, 0)));
    assert_eq!(rater.answer(&first, 2)["overtaken"], true);
    assert_eq!(rater.answer(&second["stage"], 9)["code"], "usage");
    assert_eq!(rater.send("finish"), second["stage"], "there is no code before the end");

    drop(served);
    let served = Served::start(&desk);
    let rater = served.rater(1);
    assert_eq!(rater.send("look"), second["stage"]);
    rater.answer(&second["stage"], 1);
    let undo = || rater.attempt(json!({ "kind": "undo", "turn": 2 })).1["stage"].clone();
    let (undone, again) = (undo(), undo());
    assert_eq!((&undone["screen"], &undone), (&second["stage"]["screen"], &again));
    assert_eq!(rater.answer(&second["stage"], 1)["stage"], undone, "a late copy does not bring the answer back");
    assert_eq!(desk.study_rows("s", "answers").len(), 1);

    let end = rater.complete(true, |_| 3);
    assert_eq!((&end["kind"], &end["return_url"]), (&json!("finished"), &Value::Null));
    assert_eq!(rater.send("withdraw"), end);
    let counted: Vec<Value> =
        desk.study_rows("s", "answers").into_iter().filter(|row| row["counted"] == true).collect();
    assert!(counted.len() == 4 && counted.iter().all(|row| row["answer"] == "cannot_tell"));
}

#[test]
fn slots_are_given_out_again_and_exclusion_is_apart_from_payment() {
    let desk = audited();
    desk.study("new p s --ask fit --items 4 --ratings 2").ok();
    desk.study("set p s --code C0DE").ok();
    let served = Served::start(&desk);
    let from_prolific = |number: usize, session: &str| {
        let prolific = json!({ "participant": "5f0c0ffee0ddba11", "study": "abc", "session": session });
        super::Rater { prolific, ..served.rater(number) }
    };
    let idle = served.rater(1);
    idle.send("join");
    let begun = from_prolific(2, "one").send("join");
    assert_eq!(served.rater(3).send("join")["kind"], "unavailable");
    assert_eq!(from_prolific(4, "another").send("look")["kind"], "unavailable");
    assert_eq!(from_prolific(5, "one").send("look"), begun, "the same session goes on in another browser");
    assert_eq!(from_prolific(6, "{{%SESSION_ID%}}").attempt(json!({ "kind": "look" })).0, 400);
    let end = from_prolific(5, "one").complete(false, by_genre);
    assert_eq!(end["return_url"], "https://app.prolific.com/submissions/complete?cc=C0DE");

    // The inattentive rater's slot is free at once, and the idle one's after half an hour.
    served.rater(3).complete(true, by_genre);
    assert_eq!(served.rater(7).send("look")["kind"], "unavailable");
    let database = rusqlite::Connection::open(desk.path("p/project.sqlite")).unwrap();
    database.execute("UPDATE raters SET seen = seen - 1800 WHERE NOT finished", []).unwrap();
    drop(database);
    served.rater(7).complete(true, by_genre);
    let raters = desk.study_rows("s", "raters");
    let column = |name: &str| json!(raters.iter().map(|row| &row[name]).collect::<Vec<_>>());
    assert_eq!(column("status"), json!(["abandoned", "finished", "finished", "finished"]));
    assert_eq!(column("pay"), json!([false, true, true, true]));
    assert_eq!(column("excluded"), json!([null, "failed attention checks", null, null]));
    desk.study("show p s").says(0, &["2 of 2 slots", "8 ratings by 2 raters", "leaving out 1"]);
    desk.study("exclude p s 5f0c0ffee0ddba11 --undo").ok();
    desk.study("show p s").says(0, &["12 ratings by 3 raters"]);

    desk.study("set p s --open false").ok();
    assert_eq!(served.rater(8).send("join")["why"], "This study is closed.");
    assert_eq!(idle.complete(true, by_genre)["code"], "C0DE", "someone who comes back is still paid");

    let holds_the_id =
        || desk.files("p").values().any(|bytes| bytes.windows(16).any(|part| part == b"5f0c0ffee0ddba11"));
    assert!(holds_the_id() && !desk.study("export p s answers").out.contains("5f0c0ffee0ddba11"));
    desk.study("delete p s 5f0c0ffee0ddba11").ok();
    assert!(!holds_the_id());
    desk.study("show p s").says(0, &["12 ratings by 3 raters"]);
}

#[test]
fn the_server_offers_nothing_but_the_study_and_has_limits() {
    let desk = audited();
    desk.study("serve p").says(2, &["no study that people can take"]);
    desk.study("new p other --ask fit --items 2").ok();
    desk.study("new p s --ask fit --items 2").ok();
    let served = Served::start(&desk);
    let home = json!({ "type": "Home", "args": {} }).to_string();
    for (method, path) in
        [("POST", "/api"), ("GET", "/"), ("GET", "/index.html"), ("GET", "/study/assets/..%2F..%2Findex.html")]
    {
        assert_eq!(served.request(method, path, &home).0, 404, "{path}");
    }
    assert_eq!(served.request("POST", &served.path, &home).0, 400);
    assert_eq!(served.request("POST", &served.path, &" ".repeat(3000)).0, 413);
    let look = json!({ "token": "7".repeat(32), "action": { "kind": "look" } }).to_string();
    assert_eq!(served.request("POST", "/study/other", &look).0, 404, "a study's name is not its key");
    assert_eq!(served.request("POST", &served.path, &look.replace("7777", "7")).0, 400);

    let (first, second) = (served.rater(1), served.rater(2));
    let stage = first.send("join");
    assert_eq!(second.answer(&stage, 0)["code"], "usage");
    assert_eq!(second.send("withdraw")["kind"], "withdrawn");
    assert_eq!(first.send("look"), stage);
    assert!((0..5000).any(|_| first.attempt(json!({ "kind": "undo", "turn": 0 })).0 == 429));
    assert_eq!(second.send("join")["kind"], "rating", "one rater's haste holds up no other");
    assert_eq!(second.send("withdraw")["kind"], "withdrawn");
    assert_eq!(desk.study_rows("s", "raters").len(), 1);
    assert!(desk.study_rows("other", "raters").is_empty());
}

#[test]
fn a_reader_delays_only_the_scrubbing_and_one_key_throughout_is_left_out() {
    let desk = audited();
    desk.study("new p s --ask fit --items 2").ok();
    let served = Served::start(&desk);
    let leaver = super::Rater { prolific: json!({ "participant": "5f0c0ffee0ddba11" }), ..served.rater(1) };
    leaver.send("join");
    let reader = rusqlite::Connection::open(desk.path("p/project.sqlite")).unwrap();
    reader.execute_batch("BEGIN").unwrap();
    assert_eq!(reader.query_row("SELECT count(*) FROM raters", [], |row| row.get::<_, u32>(0)).unwrap(), 1);
    assert_eq!(leaver.send("withdraw")["kind"], "withdrawn");

    let hasty = served.rater(2);
    let mut stage = hasty.send("join");
    while stage["screen"].is_object() {
        stage = hasty.answer(&stage, 0)["stage"].clone();
    }
    let name = hasty.send("finish")["pseudonym"].as_str().unwrap().to_owned();
    assert_eq!(desk.study_rows("s", "raters")[0]["excluded"], "failed attention checks");
    desk.study(&format!("delete p s {name}")).says(0, &["hold traces"]);

    drop(reader);
    let is_scrubbed = |_| {
        thread::sleep(Duration::from_millis(200));
        !desk.files("p").values().any(|bytes| bytes.windows(16).any(|part| part == b"5f0c0ffee0ddba11"))
    };
    assert!((0..100).any(is_scrubbed));
}
