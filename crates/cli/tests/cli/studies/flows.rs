//! Answers going back into the audit, and input that must be refused.

use serde_json::{Value, json};

use super::{Served, audited, by_genre};
use crate::{
    server::Server,
    support::{Desk, number},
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
    desk.study("new p s --ask fit --items 6").ok();
    desk.study("new p s --ask fit").says(2, &["already"]);
    desk.study("set p s --code https://x").says(2, &["just the code"]);
    desk.study("export p s comparisons").says(2, &["no table"]);
    desk.study("export p s answers -o p/project.sqlite").says(2, &["part of the project"]);
    desk.study("exclude p s nobody").says(2, &["no rater"]);
    for (rows, cause) in [
        ("ann,fit-9,yes", "unknown item \"fit-9\" in row 2"),
        ("ann,fit-2,maybe", "one of: yes, no, cannot_tell"),
        ("ann,fit-1,no", "second, different answer"),
        (",fit-2,no", "no rater"),
    ] {
        desk.write("bad.csv", &format!("rater,item,answer\nann,fit-1,yes\n{rows}\n"));
        desk.study("import p s bad.csv").says(2, &[cause, "Nothing was imported"]);
    }
    assert!(desk.study_rows("s", "answers").is_empty());

    desk.write("good.csv", "Rater;Item;Answer\nann;fit-1;TRUE\nann;fit-2;Can't tell\nbo;fit-1;0\n");
    (0..2).for_each(|_| drop(desk.study("import p s good.csv").says(0, &["3 answers"])));
    let answers = desk.study_rows("s", "answers");
    assert_eq!(answers.iter().map(|row| &row["answer"]).collect::<Vec<_>>(), ["yes", "cannot_tell", "no"]);
    desk.study("export p s answers -o own.csv").ok();
    desk.study("import p s own.csv").says(2, &["own raters"]);
    desk.study("delete p s --all").ok();
    desk.study("show p").says(0, &["no study"]);
}
