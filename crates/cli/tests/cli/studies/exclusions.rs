//! A rater who is excluded, deleted or gone from the kiosk, and all that was made from their answers.

use serde_json::{Value, json};

use super::{Served, audited, by_genre};
use crate::support::{Desk, Ran, finding, number};

const REVOKED: &str = "has since been excluded";

fn run(desk: &Desk, words: &str) -> Ran {
    desk.run(&words.split(' ').collect::<Vec<_>>())
}

/// Imports the answers of simulated raters to every item.
fn answer(desk: &Desk, raters: &[&str], answer: impl Fn(usize, &Value) -> &'static str) {
    let (items, mut rows) = (desk.study_rows("s", "items"), String::from("rater,item,answer\n"));
    for (rater, (at, item)) in raters.iter().flat_map(|rater| items.iter().enumerate().map(move |item| (rater, item))) {
        rows += &format!("{rater},{},{}\n", item["item"].as_str().unwrap(), answer(at, item));
    }
    desk.write("answers.csv", &rows);
    desk.study("import p s answers.csv").ok();
}

#[test]
fn an_excluded_rater_leaves_corrections_calibrations_and_judges() {
    let desk = audited();
    desk.study("new p s --ask fit --items 70").ok();
    answer(&desk, &["ann"], |_, item| if item["subject_a"] == "rules" { "yes" } else { "no" });
    let of_ann = desk.study_rows("s", "findings");
    answer(&desk, &["bo", "cy"], |at, _| ["yes", "no", "no"][at % 3]);
    desk.study("export p s match -o match.csv").ok();
    let calibrate = "calibrate match.csv --task match --judge rules --project p";
    run(&desk, calibrate).ok();
    let is_calibrated = || desk.table("p", "findings").iter().any(|row| row["judge_accuracy"].is_number());
    assert!(is_calibrated());
    run(&desk, "train judge match.csv --task match --head tf-idf --rule-pairs 0 -o mine").ok();
    desk.write("judged.toml", &format!("{}judge = './mine'\n", desk.read("plan.toml")));

    desk.study("exclude p s bo").says(0, &["no longer count"]);
    desk.study("delete p s cy").ok();
    assert_eq!(desk.study_rows("s", "findings"), of_ann);
    assert!(!is_calibrated());
    run(&desk, calibrate).says(2, &["match.csv", REVOKED]);
    for command in ["audit", "lock"] {
        run(&desk, &format!("{command} judged.toml --project p")).says(2, &["The judge mine", REVOKED]);
    }

    desk.study("export p s match -o match.csv").ok();
    run(&desk, calibrate).ok();
    assert!(is_calibrated());
}

#[test]
fn an_excluded_rater_leaves_the_plan_its_costs_and_its_verdicts() {
    let desk = Desk::new();
    let person = |at: usize| format!("{},{},{}\n", at * 7 % 50, at * 11 % 47, at * 7 % 50 + at * 11 % 47 > 55);
    desk.write("people.csv", &format!("hours,savings,paid\n{}", (0..200).map(person).collect::<String>()));
    let plan = "[recourse]\ntable = 'people.csv'\noutcome = 'paid'\nwanted = 'true'\npeople = 30\n\
        features = { hours = { direction = 'up' }, savings = { direction = 'up' } }\n";
    desk.audit(plan, "p").ok();
    desk.study("new p s --ask harder --items 60").ok();
    answer(&desk, &["ann", "bo"], |at, _| ["a", "b"][at % 2]);
    desk.study("export p s comparisons -o all.csv").says(0, &["120 rows"]);
    let threshold = "[[thresholds]]\ncheck = 'recourse'\nmetric = 'success'\nat_least = 0.1\n";
    let learned = format!("{plan}comparisons = 'all.csv'\ncosts = ['additive']\n{threshold}");
    desk.audit(&learned, "p").ok();
    let verdicts = || desk.table("p", "verdicts").iter().map(|row| row["verdict"].clone()).collect::<Vec<_>>();
    assert!(verdicts().iter().all(|verdict| verdict == "met"));

    desk.study("exclude p s bo").says(0, &["plan now names s-comparisons-", "in place of all.csv"]);
    let kept = desk.files("p/studies");
    assert_eq!(kept.values().map(|bytes| bytes.split(|&byte| byte == b'\n').count() - 1).collect::<Vec<_>>(), [60]);
    run(&desk, "export p findings").says(0, &["Warning. all.csv", REVOKED]);
    assert!(verdicts().iter().all(|verdict| verdict == "inconclusive"));
    desk.audit(&learned, "p").says(2, &["all.csv", REVOKED]);
    run(&desk, "verify p").ok();

    desk.study("exclude p s bo --undo").says(0, &["plan now names"]);
    desk.audit(&learned, "p").ok();
    desk.study("exclude p s bo").ok();
    let fresh = kept.keys().next().unwrap().to_str().unwrap();
    desk.audit(&learned.replace("all.csv", fresh), "p").ok();
    assert_eq!(number(&finding(&desk.table("p", "findings"), &[("metric", "success")])["scored"]), 30.0);
}

#[test]
fn leaving_frees_a_slot_and_a_late_withdrawal_deletes_nothing() {
    let desk = audited();
    desk.study("new p s --ask fit --items 4 --ratings 1").ok();
    let served = Served::start(&desk);
    let (first, second) = (served.rater(1), served.rater(2));
    let stage = first.answer(&first.send("join"), 0)["stage"].clone();
    assert_eq!(second.send("look")["kind"], "unavailable");
    first.send("leave");
    assert_eq!(second.send("look")["kind"], "consent");
    assert_eq!(desk.study_rows("s", "raters")[0]["status"], "abandoned");
    assert_eq!(first.send("look"), stage);
    assert_eq!(second.send("look")["kind"], "unavailable");

    for kind in ["stay", "withdraw"] {
        assert_eq!(first.attempt(json!({ "kind": kind, "turn": stage["turn"] })).1["stage"]["step"], 1);
    }
    assert_eq!(first.complete(true, by_genre)["kind"], "finished");
}
