//! `whyso verify`, on projects that were moved or altered.

use std::fs;

use serde_json::json;

use crate::{
    dialogue::{CHATS, chats},
    server::Server,
    support::{Desk, FILM_PLAN, Ran},
    thresholds::{CHECK, LOCK, threshold},
};

/// A locked and reviewed audit of a recommender and a classifier, in `p`.
fn audited() -> Desk {
    let desk = Desk::with_films();
    let rows = (0..200)
        .map(|row| format!("{},{},{}\n", row % 50, ["a", "b"][row / 100], if row % 50 > 30 { "yes" } else { "no" }));
    desk.write("people.csv", &format!("income,town,paid\n{}", rows.collect::<String>()));
    let recourse = "[recourse]\ntable = 'people.csv'\noutcome = 'paid'\nwanted = 'yes'\npeople = 12\nfeatures.income.direction = 'up'\n";
    let plan = format!(
        "{FILM_PLAN}users = 15\n{CHECK}{recourse}[groups]\nby = ['town']\n{}",
        threshold("success", "at_least = 0.5")
    );
    desk.write("plan.toml", &plan);
    desk.run(&LOCK).ok();
    desk.audit(&plan, "p").ok();
    let case = desk.table("p", "recourses")[0]["row"].to_string();
    desk.run(&["review", "p", "recourse", &case, "--flag", "--by", "Ana", "--reason", "Too steep"]).ok();
    desk
}

/// Verifies a copy of the project whose database was changed by `sql`.
fn altered(desk: &Desk, sql: &str) -> Ran {
    desk.altered_copy("p", "copy", sql);
    desk.run(&["verify", "copy"])
}

#[test]
fn whatever_is_changed_in_the_database_is_named() {
    let desk = audited();
    desk.run(&["verify", "p"])
        .says(0, &["confirms all 15 removal sets", "confirms all 12 recourses", "whole up to the lock"]);
    let user = desk.table("p", "removals")[3]["user"].as_str().unwrap().to_owned();
    let metric =
        |name: &str| format!("position = 3 AND series IN (SELECT id FROM series WHERE json ->> 'metric' = '{name}')");
    let case = format!("the observations of case {user}, in");
    for (sql, phrases) in [
        (format!("UPDATE observations SET value = value + 1 WHERE {}", metric("size")), &[&case, "`size` of smallest", "is stored as"][..]),
        // No finding rests on this one.
        (format!("UPDATE observations SET value = 0.123 WHERE {}", metric("p_value")), &[&case, "`p_value`"]),
        (format!("DELETE FROM observations WHERE {}", metric("queries")), &[&case, "`queries`"]),
        ("UPDATE parts SET findings = json_set(findings, '$[0].summary.low', 0.999)".into(), &["the stored findings"]),
        ("UPDATE parts SET findings = NULL".into(), &["the stored findings"]),
        ("UPDATE group_findings SET findings = json_set(findings, '$[0].summary.estimate', 0.1)".into(), &["town: a"]),
        ("DELETE FROM seals".into(), &["digests of its observations are gone"]),
        (
            "UPDATE records SET json = json_set(json, '$.removed', json('[]')) WHERE table_name = 'removals' AND position = 3".into(),
            &["the table `removals`", &format!("the smallest set of user {user} leaves the item at rank 1")],
        ),
        ("UPDATE records SET json = json_set(json, '$.changes', json('{}')) WHERE table_name = 'recourses'".into(), &["does not win"]),
        ("UPDATE ledger SET json = replace(json, '0.5', '0.1') WHERE book = 'plan'".into(), &["The lock was changed"]),
        ("UPDATE ledger SET date = '2020-01-01T00:00:00Z' WHERE book = 'plan'".into(), &["The lock was changed"]),
        ("DELETE FROM ledger WHERE book = 'plan'".into(), &["The lock was changed or removed"]),
        ("UPDATE ledger SET json = replace(json, 'Ana', 'Bo') WHERE book = 'reviews'".into(), &["Review 1 was changed"]),
        ("UPDATE runs SET plan = replace(plan, 'at_least = 0.5', 'at_least = 0.1')".into(), &["were changed in run 1"]),
        ("UPDATE runs SET started = '2020-01-01T00:00:00Z'".into(), &["were changed in run 1"]),
        ("UPDATE parts SET context = json_remove(context, '$.groups')".into(), &["were changed in run 1"]),
        ("DELETE FROM run_parts WHERE seq = 0".into(), &["were changed in run 1"]),
    ] {
        altered(&desk, &sql).says(1, phrases);
    }
    altered(&desk, "UPDATE observations SET value = 0.5 WHERE value = 1 AND position = 3");
    desk.run(&["report", "copy", "-o", "report.html"]).says(2, &["have changed since the audit"]);
    altered(&desk, "UPDATE ledger SET json = replace(json, 'Ana', 'Bo') WHERE book = 'reviews'");
    desk.run(&["report", "copy", "-o", "report.html"]).says(2, &["Review 1 was changed"]);
}

#[test]
fn a_changed_file_is_named_and_a_moved_project_still_verifies() {
    let desk = audited();
    for (file, from, to, phrase) in [
        ("ratings.csv", ",5,", ",4,", "ratings.csv has changed"),
        ("people.csv", "no", "yes", "people.csv has changed"),
        ("plan.toml", "0.5", "0.4", "was changed: its limit went from 50% to 40%"),
    ] {
        let text = desk.read(file);
        desk.write(file, &text.replacen(from, to, 1));
        desk.run(&["verify", "p"]).says(1, &[phrase]);
        desk.write(file, &text);
    }

    let (elsewhere, verdicts) = (Desk::new(), desk.table("p", "verdicts"));
    for name in ["p", "ratings.csv", "films.csv", "people.csv", "plan.toml"] {
        fs::rename(desk.path(name), elsewhere.path(name)).unwrap();
    }
    elsewhere.run(&["verify", "p"]).says(0, &["confirms all 15 removal sets", "says what was locked"]);
    elsewhere.run(&["audit", "plan.toml", "--project", "p"]).says(0, &["already finished"]);

    let alone = Desk::new();
    fs::rename(elsewhere.path("p"), alone.path("renamed")).unwrap();
    drop(elsewhere);
    alone.run(&["verify", "renamed"]).says(0, &["not at hand", "Not replayed", "come out the same"]);
    alone.run(&["report", "renamed", "-o", "report.html"]).ok();
    assert_eq!(alone.table("renamed", "verdicts"), verdicts);
}

#[test]
fn files_of_one_name_keep_their_places_under_a_lock_before_and_after_a_run() {
    let desk = chats();
    let put = |live: &str, pilot: &str| {
        for (folder, text) in [("live", live), ("pilot", pilot)] {
            fs::create_dir_all(desk.path(folder)).unwrap();
            desk.write(&format!("{folder}/replies.csv"), &format!("dialogue,turn,text\nc1,2,{text}\n"));
        }
    };
    let own = ["live", "pilot"].map(|name| format!("[responder.{name}]\nreplies = '{name}/replies.csv'\n"));
    let plan = format!("{CHATS}responders = ['live', 'pilot']\n{}", own.concat());
    put("Hello", "Goodbye");
    desk.write("plan.toml", &plan);
    desk.run(&LOCK).ok();
    for _ in ["before", "after"] {
        for (live, pilot) in [("Goodbye", "Hello"), ("Hello", "Hello")] {
            put(live, pilot);
            desk.run(&["verify", "p"]).says(1, &["replies.csv has changed"]);
            desk.audit(&plan, "p").says(2, &["replies.csv has other contents"]);
        }
        put("Hello", "Goodbye");
        desk.audit(&plan.replace("live/", "pilot/"), "p").says(2, &["replies.csv has other contents"]);
        assert!(!desk.audit(&plan, "p").ok().err.contains("changed since"));
        desk.run(&["verify", "p"]).ok();
    }
    fs::remove_dir_all(desk.path("live")).unwrap();
    desk.run(&["verify", "p"]).says(0, &["not at hand"]);
}

#[test]
fn a_prompt_with_the_name_of_a_models_weights_is_locked_too() {
    let desk = Desk::with_films();
    desk.write("plan.toml", &format!("{FILM_PLAN}model = 'ease'\n{CHECK}"));
    desk.run(&["train", "recommender", "plan.toml", "-o", "m.onnx"]).ok();
    // Protobuf merges a second graph into the first. This one has a float, which is kept in `twin`.
    let field = |tag: u8, body: &[u8]| [&[tag, body.len() as u8][..], body].concat();
    let location = field(0x6a, &[field(0x0a, b"location"), field(0x12, b"twin")].concat());
    let tensor = [&[0x08, 1, 0x10, 1, 0x70, 1][..], &field(0x42, b"spare"), &location].concat();
    let model = [fs::read(desk.path("m.onnx")).unwrap(), field(0x3a, &field(0x2a, &tensor))].concat();
    fs::write(desk.path("m.onnx"), model).unwrap();
    desk.write("twin", "1234");

    fs::create_dir(desk.path("prompts")).unwrap();
    desk.write("prompts/twin", "[user]\nExplain {causes}\n");
    let server = Server::start(|_| (500, json!({})));
    let llm = format!("[llm.local]\nurl = '{}/v1'\nmodel = 'm'\nprompts.narrate = 'prompts/twin'\n", server.url);
    let plan = format!("{FILM_PLAN}model = 'm.onnx'\nitem_ids = 'm.item_ids.txt'\n{llm}{CHECK}");
    desk.write("plan.toml", &plan);
    desk.run(&LOCK).ok();
    desk.write("prompts/twin", "[user]\nPraise {causes}\n");
    desk.audit(&plan, "p").says(2, &["twin has other contents"]);
}
