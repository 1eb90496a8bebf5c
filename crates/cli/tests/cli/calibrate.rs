//! Judges against people's labels.

use serde_json::{Value, json};
use whyso_testing::shared;

use crate::{
    server::Server,
    support::{Desk, FILM_PLAN, finding, number},
};

/// For the rules judge: two true positives, a false one, a false negative, three true negatives, and
/// a sentence that it can't read.
const BY_HAND: &str = r#"text,item,label
comedy films from the 1990s,"{year=1994, genres=""Comedy, Drama""}",yes
Because you watched horror films.,"{""year"": 1980, ""genres"": [""Horror""]}",1
drama films,"{year=1950, genres=""Drama""}",0
comedy films from the 1990s,"{year=2000, genres=""Comedy""}",1
comedy films from the 1990s,"{year=1994, genres=""Horror""}",0
horror films,"{year=1950, genres=""Drama""}",no
drama films,{},0
gritty films,"{year=1950, genres=""Drama""}",1
"#;

fn calibrate(desk: &Desk, file: &str, task: &str, more: &[&str]) -> Vec<Value> {
    desk.run(&[&["calibrate", file, "--task", task], more].concat()).ok().rows()
}

fn figure(findings: &[Value], metric: &str) -> f64 {
    number(&finding(findings, &[("metric", metric)])["estimate"])
}

#[test]
fn the_figures_are_those_worked_by_hand() {
    let desk = Desk::new();
    desk.write("labels.csv", BY_HAND);
    let findings = calibrate(&desk, "labels.csv", "match", &["--judge", "rules"]);
    let counts = ["true_positive", "false_positive", "false_negative", "true_negative"]
        .map(|metric| finding(&findings, &[("metric", metric)])["count"].as_u64().unwrap());
    assert_eq!(counts, [2, 1, 1, 3]);
    for (metric, expected) in
        [("accuracy", 5. / 7.), ("strict_accuracy", 5. / 8.), ("coverage", 7. / 8.), ("kappa", 5. / 12.)]
    {
        assert!((figure(&findings, metric) - expected).abs() < 1e-12, "{metric}");
    }
    let accuracy = finding(&findings, &[("metric", "accuracy"), ("subject", "rules"), ("check", "calibration")]);
    assert_eq!(
        [&accuracy["scored"], &accuracy["unscored"], &accuracy["baseline"]],
        [&json!(7), &json!(1), &json!(4. / 7.)]
    );
    assert!(number(&accuracy["low"]) < 5. / 7. && 5. / 7. < number(&accuracy["high"]));
}

#[test]
fn the_rules_judge_reaches_its_targets_on_the_held_out_half() {
    let Some(folder) = shared("data/narrative-labels") else { return };
    for (task, rows, target) in [("match", 232, 0.95), ("readability", 231, 0.88)] {
        let file = folder.join(format!("{task}.csv"));
        let findings = calibrate(&Desk::new(), file.to_str().unwrap(), task, &["--judge", "rules"]);
        let held_out =
            findings.iter().find(|row| row["group"] == "held out" && row["metric"] == "strict_accuracy").unwrap();
        assert!(held_out["scored"] == rows && number(&held_out["estimate"]) >= target, "{held_out}");
    }
}

#[test]
fn a_language_model_that_always_says_yes_has_no_kappa_and_a_bad_grade_is_unscored() {
    let server = Server::start(|request| {
        let text = if request.to_string().contains("gritty") { "Hard to say." } else { "3" };
        (200, json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }] }))
    });
    let desk = Desk::new();
    desk.write("labels.csv", &BY_HAND.replace("drama films,{},0\n", ""));
    desk.write("plan.toml", &format!("[llm.local]\nurl = '{}/v1'\nmodel = 'any'\n", server.url));
    let findings = calibrate(&desk, "labels.csv", "match", &["--judge", "local", "--plan", "plan.toml"]);
    assert_eq!(["accuracy", "kappa", "coverage"].map(|metric| figure(&findings, metric)), [0.5, 0.0, 6. / 7.]);
}

#[test]
fn findings_say_that_nobody_knows_until_the_judge_is_calibrated() {
    let (desk, plan) = (Desk::with_films(), format!("{FILM_PLAN}users = 5\n[faithfulness]\nmethods = ['smallest']"));
    let known = |metric| finding(&desk.table("p", "findings"), &[("metric", metric)]).get("judge_accuracy").cloned();
    desk.audit(&plan, "p").says(0, &["Nobody knows how well the judge “rules” agrees with people"]);
    assert_eq!([known("correctness"), known("success")], [Some(Value::Null), None]);

    desk.write("labels.csv", BY_HAND);
    calibrate(&desk, "labels.csv", "match", &["--judge", "rules", "--project", "p"]);
    let phrases = ["already finished", "agrees with people in 71%", "abstained on 1", "On readability, nobody knows"];
    desk.audit(&plan, "p").says(0, &phrases);
    assert_eq!([known("correctness"), known("linguistic_quality")], [Some(json!(5. / 7.)), Some(Value::Null)]);
}

#[test]
fn bad_labels_and_unknown_judges_are_refused() {
    let desk = Desk::new();
    for (labels, task, judge, phrase) in [
        (BY_HAND, "readability", "rules", "seem to be of fit"),
        (BY_HAND, "match", "rulez", "Did you mean `rules`?"),
        ("text,label\ndramas,1\ncomedies,0\n", "match", "rules", "no column of items"),
        ("text,label\ndramas,1\ncomedies,3\n", "readability", "rules", "first at line 3 (its answer \"3\" is not"),
        ("text,item,label\ndramas,Alien,1\n", "match", "rules", "its item is not like"),
        ("text,label\n", "readability", "rules", "no rows"),
    ] {
        desk.write("labels.csv", labels);
        let ran = desk.run(&["calibrate", "labels.csv", "--task", task, "--judge", judge]).says(2, &[phrase]);
        assert_eq!(ran.out, "");
    }
}
