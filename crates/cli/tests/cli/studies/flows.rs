//! Answers going back into the audit, and input that must be refused.

use serde_json::{Value, json};

use super::{Served, audited, by_genre};
use crate::{
    dialogue::{CHATS, chats},
    server::Server,
    support::{Desk, finding, number},
};

/// Imports the answers of two simulated raters, who agree.
fn answer_all(desk: &Desk, answer: impl Fn(&Value) -> String) {
    let rows = |item: &Value| {
        ["ann", "bo"].map(|rater| format!("{rater},{},{}\n", item["item"].as_str().unwrap(), answer(item)))
    };
    let rows: String = desk.study_rows("s", "items").iter().flat_map(rows).collect();
    desk.write("answers.csv", &format!("rater,item,answer\n{rows}"));
    desk.study("import p s answers.csv").ok();
}

#[test]
fn ratings_correct_the_judge_calibrate_it_and_test_a_model() {
    let desk = audited();
    desk.study("new p s --ask fit --items 70 --ratings 2 --per-rater 35").ok();
    let served = Served::start(&desk);
    (0..4).for_each(|number| drop(served.rater(number).complete(true, by_genre)));
    let findings = desk.study_rows("s", "findings");
    let of = |findings: &[Value], metric: &str, name: &str| {
        findings
            .iter()
            .find(|row| {
                row["metric"] == metric && (row["subject"] == name || row["subject"].is_null() && row["judge"] == name)
            })
            .unwrap()
            .clone()
    };
    let (good, bad) = (of(&findings, "corrected", "rules"), of(&findings, "corrected", "planted-wrong-genre"));
    assert!(number(&bad["high"]) < number(&good["low"]), "{good} {bad}");
    desk.run(&["audit", "plan.toml", "--project", "p"]).says(0, &["Corrected by the study s", "Corrected figure"]);

    desk.study("export p s match -o match.csv").says(0, &["Wrote 70 rows"]);
    let calibration =
        desk.run(&["calibrate", "match.csv", "--task", "match", "--judge", "rules", "--plan", "plan.toml"]).ok().rows();
    let accuracy = calibration.iter().find(|row| row["metric"] == "accuracy").unwrap();
    assert!((number(&accuracy["estimate"]) - number(&of(&findings, "accuracy", "rules")["estimate"])).abs() < 1e-9);

    desk.run(&[
        "train",
        "judge",
        "match.csv",
        "--task",
        "match",
        "--head",
        "tf-idf",
        "--rule-pairs",
        "0",
        "-o",
        "mine",
    ])
    .says(0, &["Held-out accuracy"]);

    let reply = |request: &Value| if request.to_string().contains("Horror") { "Hard to say" } else { "Yes." };
    let model = Server::start(move |request| {
        (200, json!({ "choices": [{ "message": { "content": reply(request) }, "finish_reason": "stop" }] }))
    });
    desk.write("llm.toml", &format!("{}[llm.eager]\nurl = '{}/v1'\nmodel = 'm'\n", desk.read("plan.toml"), model.url));
    for _ in 0..2 {
        desk.study("ask p s --llm eager --plan llm.toml")
            .says(0, &["140 questions", "Language models beside raters", "by 4 raters"]);
    }
    assert!(model.calls() <= 140 && model.asked().iter().all(|(request, _)| !request.to_string().contains("planted")));
    let findings = desk.study_rows("s", "findings");
    assert!(number(&of(&findings, "yes_difference", "eager")["low"]) > 0.1);
    assert!(number(&of(&findings, "unreadable", "eager")["estimate"]) > 0.05);
    assert!(desk.study_rows("s", "versus").iter().all(|row| row["samples"] == 1.0));
}

#[test]
fn comparisons_teach_a_cost_model() {
    let desk = Desk::new();
    let person = |at: usize| format!("{},{},{}\n", at * 7 % 50, at * 11 % 47, at * 7 % 50 + at * 11 % 47 > 55);
    desk.write("people.csv", &format!("hours,savings,paid\n{}", (0..200).map(person).collect::<String>()));
    let plan = "[recourse]\ntable = 'people.csv'\noutcome = 'paid'\nwanted = 'true'\npeople = 5\n\
        features = { hours = { direction = 'up' }, savings = { direction = 'up' } }\n";
    desk.audit(plan, "p").ok();
    desk.study("new p s --ask harder --items 240").ok();
    // To these raters more hours are hard, and saving is easy.
    answer_all(&desk, |item| {
        let [a, b] = ["text_a", "text_b"].map(|side| item[side].as_str().unwrap().contains("raise hours"));
        ["b", "same", "a"][1 + usize::from(a) - usize::from(b)].into()
    });
    assert!(desk.study_rows("s", "findings").iter().any(|row| row["metric"] == "parts" && row["estimate"] == 1.0));
    desk.study("export p s comparisons -o comparisons.csv").says(0, &["480 rows"]);
    desk.audit(&format!("{plan}comparisons = 'comparisons.csv'\ncosts = ['additive']\n"), "p").ok();
    let recourses = desk.table("p", "recourses");
    assert!(recourses.iter().all(|row| row["changes"]["savings"].is_number()), "{recourses:?}");
}

#[test]
fn preferences_go_back_into_the_dialogue_check() {
    let (desk, plan) =
        (chats(), format!("{CHATS}responders = ['planted-own-replies', 'planted-recommends-at-once']\n"));
    desk.audit(&plan, "p").ok();
    desk.study("new p s --ask better_reply --items 40").ok();
    // These raters dislike being sold to at once.
    answer_all(&desk, |item| if item["subject_a"] == "planted-recommends-at-once" { "b" } else { "a" }.into());
    desk.study("export p s preferences -o preferences.csv").says(0, &["80 rows"]);
    desk.audit(&format!("{plan}preferences = 'preferences.csv'"), "p").ok();
    let findings = desk.table("p", "findings");
    let kappa = finding(&findings, &[("subject", "alignment"), ("metric", "kappa")]);
    assert!(number(&kappa["scored"]) >= 20.0 && number(&kappa["estimate"]) > 0.0, "{kappa}");
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let desk = audited();
    for (words, cause) in [
        ("new p s --ask fits", "fit"),
        ("new p s --ask harder", "no recourse check"),
        ("new p s --ask fit --items 0", "can't have 0 items"),
        ("new p s --ask fit --subjects rule", "Did you mean `rules`"),
        ("new p s --ask better --subjects rules", "two subjects"),
        ("new p s --ask fit --method lime", "no method"),
        ("new p ../s --ask fit", "can't be a study's name"),
        ("show p s", "no study called"),
    ] {
        desk.study(words).says(2, &[cause]);
    }
    let preview = desk.study("new p s --ask fit --items 6 --dry-run").says(0, &["3 raters", "would take --items"]);
    assert_eq!(preview.rows().len(), 9);
    desk.study("new p s --ask fit --items 6 --precision 1 --dry-run")
        .says(0, &["only 3 of the run's users", "out of reach"]);
    desk.study("new p s --ask fit --items 6").ok();
    desk.study("new p s --ask fit").says(2, &["already"]);
    desk.study("set p s --code https://x").says(2, &["just the code"]);
    desk.study("export p s comparisons").says(2, &["no table"]);
    desk.study("export p s answers -o p/project.sqlite").says(2, &["part of the project"]);
    desk.study("exclude p s nobody").says(2, &["no rater"]);
    let items = desk.study_rows("s", "items");
    let write = |name: &str, text: &str| {
        let [first, second] = [0, 1].map(|at| items[at]["item"].as_str().unwrap());
        desk.write(name, &text.replace("FIRST", first).replace("SECOND", second));
    };
    for (rows, cause) in [
        ("ann,fit-2,yes", "unknown item \"fit-2\" in row 2"),
        ("ann,SECOND,maybe", "one of: yes, no, cannot_tell"),
        ("ann,FIRST,no", "second, different answer"),
        (",SECOND,no", "no rater"),
    ] {
        write("bad.csv", &format!("rater,item,answer\nann,FIRST,yes\n{rows}\n"));
        desk.study("import p s bad.csv").says(2, &[cause, "Nothing was imported"]);
    }
    assert!(desk.study_rows("s", "answers").is_empty());

    write("good.csv", "Rater;Item;Answer\nann;FIRST;TRUE\nann;SECOND;Can't tell\nbo;FIRST;0\n");
    (0..2).for_each(|_| drop(desk.study("import p s good.csv").says(0, &["3 answers"])));
    let answers = desk.study_rows("s", "answers");
    assert_eq!(answers.iter().map(|row| &row["answer"]).collect::<Vec<_>>(), ["yes", "cannot_tell", "no"]);
    desk.study("export p s answers -o own.csv").ok();
    desk.study("import p s own.csv").says(2, &["own raters"]);
    desk.study("new p other --ask fit --items 6").ok();
    desk.study("import p other own.csv").says(2, &["unknown item", "Another study"]);
    desk.study("delete p other --all").ok();

    for (counted, excluded) in [(false, json!("not counted in the imported file")), (true, Value::Null)] {
        write("again.csv", &format!("rater,item,answer,counted\nbo,FIRST,no,{counted}\n"));
        desk.study("import p s again.csv").ok();
        assert_eq!(desk.study_rows("s", "raters")[1]["excluded"], excluded);
    }

    std::fs::create_dir(desk.path("p/studies")).unwrap();
    let kept = ["p/studies/s-match-0123abcd.jsonl", "p/studies/s-2-match-0123abcd.jsonl"];
    kept.iter().for_each(|file| desk.write(file, "{}"));
    desk.study("delete p s bo").says(0, &["s-match-0123abcd.jsonl", "put in again"]);
    assert_eq!(kept.map(|file| desk.path(file).exists()), [false, true]);
    desk.study("delete p s --all").ok();
    desk.study("show p").says(0, &["no study"]);
}
